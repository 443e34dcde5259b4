// Hears of new mail by IMAP IDLE, and keeps doing so across lost connections.
import { setTimeout as sleep } from 'node:timers/promises'
import type { ImapFlow } from 'imapflow'
import type { Id } from '../../../../schemas/types.generated.ts'
import type { Accounts } from '../../domain/connection.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { HOUR, MINUTE, SECOND, systemClock, within } from '../../domain/time.ts'
import { PasswordRefused, saidWithout } from './failures.ts'
import { Session } from './session.ts'
import { settingsOf } from './settings.ts'
import { signIn } from './sign-in.ts'

/** In milliseconds. */
export const PACE = {
  firstRetry: SECOND,
  slowestRetry: 5 * MINUTE,
  /** Providers also refuse a good password now and then, so it is tried again, but rarely. */
  refusedRetry: HOUR,
  /** Routers drop a silent connection long before the 29 minutes that IMAP allows. */
  renewal: 9 * MINUTE,
}

const ANSWER_WITHIN = MINUTE

export class Listener {
  readonly accountId: Id
  readonly #accounts: Accounts
  readonly #changed: () => void
  readonly #pace: typeof PACE
  #run = new AbortController()

  constructor(accountId: Id, accounts: Accounts, changed: () => void, pace = PACE) {
    this.accountId = accountId
    this.#accounts = accounts
    this.#changed = changed
    this.#pace = pace
  }

  /** Drops what it has and connects at once, whatever pause it was in. */
  start(): void {
    this.stop()
    this.#run = new AbortController()
    // It ends only by being stopped.
    this.#keepListening(this.#run.signal).catch(() => {})
  }

  stop(): void {
    this.#run.abort()
  }

  async #keepListening(stopped: AbortSignal): Promise<never> {
    const { firstRetry, slowestRetry, refusedRetry } = this.#pace
    let pause = firstRetry
    for (;;) {
      const began = Date.now()
      const failure = await this.#listen(stopped).catch((error: unknown) => error)
      stopped.throwIfAborted()
      if (failure instanceof Refusal) this.#accounts.report(this.accountId, messageOf(failure))
      // Only a connection that lasted counts: a server that accepts and then hangs up is backed away from too.
      else if (Date.now() - began > slowestRetry) pause = firstRetry
      await sleep(failure instanceof PasswordRefused ? refusedRetry : pause, undefined, { signal: stopped, ref: false })
      pause = Math.min(pause * 2, slowestRetry)
    }
  }

  /** Ends when a connection does. It throws a `Refusal` if it could not begin. */
  async #listen(stopped: AbortSignal): Promise<void> {
    const settings = settingsOf({ accountId: this.accountId, accounts: this.#accounts })
    const password = await this.#accounts.secret(this.accountId, 'password')
    const lost = new AbortController()
    const signal = AbortSignal.any([stopped, lost.signal])
    const clients: ImapFlow[] = []
    const changed = (): void => {
      if (!signal.aborted) this.#changed()
    }
    const watch = async (path: string): Promise<ImapFlow> => {
      const client = await signIn(settings, password, signal)
      clients.push(client)
      client.on('close', () => lost.abort())
      await client.mailboxOpen(path, { readOnly: true })
      return client.on('exists', changed)
    }
    const closeAll = (): void => clients.forEach((client) => client.close())
    stopped.addEventListener('abort', closeAll)
    try {
      // IDLE covers one folder, and bounces often land in Junk.
      await within(systemClock, ANSWER_WITHIN, async () => {
        const junk = (await new Session(await watch('INBOX')).folders()).find(({ role }) => role === 'Junk')
        if (junk) await watch(junk.path)
      }).catch((error: unknown) => {
        if (error instanceof Refusal) throw error
        const said = saidWithout(password, settings.username, error)
        throw new Refusal('service_down', `New mail on ${settings.imap.host} can't be watched for: ${said}`)
      })
      signal.throwIfAborted()
      this.#accounts.report(this.accountId, null)
      for (;;) {
        for (const client of clients) client.idle().catch(() => lost.abort())
        // Also at each renewal, for mail that a rule filed into a folder that is not watched.
        changed()
        await sleep(this.#pace.renewal, undefined, { signal, ref: false })
        await within(systemClock, ANSWER_WITHIN, () => Promise.all(clients.map((client) => client.noop())))
      }
    } finally {
      lost.abort()
      stopped.removeEventListener('abort', closeAll)
      closeAll()
    }
  }
}
