// One IMAP connection for each account, used by one caller at a time and closed when nobody needs it.
import type { ImapFlow } from 'imapflow'
import type { Id } from '../../../../schemas/types.generated.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { MINUTE, systemClock, Timeout, within } from '../../domain/time.ts'
import { saidWithout } from './failures.ts'
import { Session } from './session.ts'
import { type Access, settingsOf } from './settings.ts'
import { signIn } from './sign-in.ts'

const LONGEST_USE = 2 * MINUTE

interface Line {
  queue: Promise<unknown>
  client?: ImapFlow
  /** The settings and password that `client` signed in with. */
  signedInAs?: string
  idle?: NodeJS.Timeout
  dropped?: boolean
}

export class Pool {
  readonly #lines = new Map<Id, Line>()
  readonly #keptOpen: number

  constructor(keptOpen = MINUTE) {
    this.#keptOpen = keptOpen
  }

  /** Never retries. A failure to connect is a `Refusal`; one during `work` is not, as a write may have happened. */
  use<Value>(access: Access, work: (session: Session) => Promise<Value>): Promise<Value> {
    const line = this.#lines.get(access.accountId) ?? { queue: Promise.resolve() }
    this.#lines.set(access.accountId, line)
    const turn = line.queue.then(async () => {
      clearTimeout(line.idle)
      try {
        return await this.#run(line, access, work)
      } finally {
        if (line.dropped) line.client?.close()
        else line.idle = setTimeout(() => line.client?.close(), this.#keptOpen).unref()
      }
    })
    line.queue = turn.catch(() => {})
    return turn
  }

  disconnect(accountId?: Id): void {
    for (const [id, line] of this.#lines) {
      if (accountId !== undefined && id !== accountId) continue
      this.#lines.delete(id)
      line.dropped = true
      clearTimeout(line.idle)
      line.client?.close()
    }
  }

  async #run<Value>(line: Line, access: Access, work: (session: Session) => Promise<Value>): Promise<Value> {
    const { accountId, accounts, signal } = access
    const settings = settingsOf(access)
    const password = await accounts.secret(accountId, 'password')
    const signedInAs = JSON.stringify([settings, password])
    if (!line.client?.usable || line.signedInAs !== signedInAs) {
      line.client?.close()
      line.client = await signIn(settings, password, signal).catch((error: unknown) => {
        if (!signal.aborted) accounts.report(accountId, messageOf(error))
        throw error
      })
      line.signedInAs = signedInAs
    }
    signal.throwIfAborted()
    const { client } = line
    const abort = (): void => client.close()
    signal.addEventListener('abort', abort)
    try {
      const value = await within(systemClock, LONGEST_USE, () => work(new Session(client)))
      // On a closed connection the library answers some commands with nothing, which would pass for "none".
      if (!client.usable) throw new Error('The connection was lost.')
      accounts.report(accountId, null)
      return value
    } catch (error) {
      signal.throwIfAborted()
      if (error instanceof Timeout) client.close()
      if (error instanceof Refusal && client.usable) throw error
      const problem = `The incoming mail server ${settings.imap.host} failed: ${saidWithout(password, settings.username, error)}`
      if (!line.dropped) accounts.report(accountId, problem)
      throw new Error(problem)
    } finally {
      signal.removeEventListener('abort', abort)
    }
  }
}
