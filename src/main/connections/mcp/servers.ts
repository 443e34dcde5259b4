// The servers that are running. Each starts on first use, takes one call at a time, and stops when idle or in doubt.
import pLimit, { type LimitFunction } from 'p-limit'
import type { FormValues, Id, JsonObject } from '../../../../schemas/types.generated.ts'
import type { Account, Accounts } from '../../domain/connection.ts'
import { digestOf } from '../../domain/digest.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { type Clock, MINUTE } from '../../domain/time.ts'
import { type Launch, launchFrom, SECRET_FIELDS } from './launch.ts'
import { Misconduct } from './meter.ts'
import type { Result } from './results.ts'
import type { Session } from './session.ts'
import { changesIn, type Tool, toolsOf } from './tools.ts'

const IDLE_TIME = 5 * MINUTE

/** A server whose tools have just been listed. */
export interface Visit {
  /** Whether it still defines the tool as it was pinned. */
  has: (tool: Tool) => boolean
  /** Only a `Refusal` means that nothing was sent. */
  call: (tool: Tool, args: JsonObject) => Promise<Result>
}

interface Place {
  inTurn: LimitFunction
  running: { session: Session; settings: string } | null
  cancelIdling?: () => void
}

type Caller = { accounts: Accounts; signal: AbortSignal }

export class Servers {
  readonly #env: NodeJS.ProcessEnv
  readonly #clock: Clock
  readonly #places = new Map<Id, Place>()
  readonly #sessions = new Set<Session>()
  #isClosed = false

  constructor(env: NodeJS.ProcessEnv, clock: Clock) {
    this.#env = env
    this.#clock = clock
  }

  async #open(launch: Launch): Promise<Session> {
    const { Session } = await import('./session.ts')
    if (this.#isClosed) throw new Misconduct('The app is quitting.')
    const session = new Session(launch, this.#env)
    this.#sessions.add(session)
    return session
  }

  async #end(session: Session): Promise<void> {
    await session.close()
    this.#sessions.delete(session)
  }

  async #stop(place: Place): Promise<void> {
    const { running } = place
    place.running = null
    place.cancelIdling?.()
    if (running) await this.#end(running.session)
  }

  /** The tools of a server that may not have been saved yet. */
  async probe(launch: Launch, signal: AbortSignal): Promise<Tool[]> {
    const session = await this.#open(launch)
    const end = (): Promise<void> => this.#end(session)
    signal.addEventListener('abort', () => void end())
    return session.tools(signal).finally(end)
  }

  async #launchOf({ id, settings }: Account, accounts: Accounts): Promise<Launch> {
    const { command = '', url = '', folder = '' } = settings
    const values: FormValues = { command, url, folder }
    for (const field of SECRET_FIELDS) if (settings[`has_${field}`]) values[field] = await accounts.secret(id, field)
    return launchFrom(values, this.#env)
  }

  /** One that was running may have ended or forgotten the session, which is no fault: it is started afresh. */
  async #listed(place: Place, account: Account, caller: Caller): Promise<{ session: Session; live: Tool[] }> {
    const settings = digestOf(account.settings)
    if (place.running?.settings === settings) {
      const { session } = place.running
      const live = await session.tools(caller.signal).catch(() => null)
      if (live) return { session, live }
    }
    await this.#stop(place)
    const session = await this.#open(await this.#launchOf(account, caller.accounts))
    place.running = { session, settings }
    return { session, live: await session.tools(caller.signal) }
  }

  /** Throws a `Refusal` if the server can't be reached, and then `work` was not begun. */
  visit<Value>(account: Account, caller: Caller, work: (visit: Visit) => Value | Promise<Value>): Promise<Value> {
    const { accounts, signal } = caller
    const place = this.#places.get(account.id) ?? { inTurn: pLimit(1), running: null }
    this.#places.set(account.id, place)
    const stop = (): void => void this.#stop(place)
    const failed = async (error: unknown): Promise<string> => {
      await this.#stop(place)
      // A job that was cancelled says nothing about the server.
      if (!signal.aborted || Object(signal.reason).name === 'Timeout') accounts.report(account.id, messageOf(error))
      return messageOf(error).startsWith(account.label) ? messageOf(error) : `${account.label}: ${messageOf(error)}`
    }

    return place.inTurn(async () => {
      signal.throwIfAborted()
      place.cancelIdling?.()
      signal.addEventListener('abort', stop)
      try {
        const { session, live } = await this.#listed(place, account, caller).catch(async (error: unknown) => {
          throw new Refusal('service_down', await failed(error))
        })
        const changes = changesIn(toolsOf(account), live)
        accounts.report(account.id, changes)
        const has: Visit['has'] = (tool) => live.some(({ hash }) => hash === tool.hash)
        const call: Visit['call'] = async (tool, args) => {
          if (!has(tool)) throw new Refusal('service_down', `${account.label}: ${changes}`)
          return session.call(tool, args, signal).catch(async (error: unknown) => {
            throw new (error instanceof Misconduct ? Misconduct : Error)(await failed(error))
          })
        }
        return await work({ has, call })
      } finally {
        signal.removeEventListener('abort', stop)
        if (place.running)
          place.cancelIdling = this.#clock.at(this.#clock.now() + IDLE_TIME, () => this.disconnect(account.id))
      }
    })
  }

  /** A call that is under way is left to finish. */
  disconnect(accountId?: Id): void {
    for (const [id, place] of this.#places) if ((accountId ?? id) === id) void place.inTurn(() => this.#stop(place))
  }

  async close(): Promise<void> {
    this.#isClosed = true
    await Promise.all([
      ...[...this.#places.values()].map((place) => this.#stop(place)),
      ...[...this.#sessions].map((session) => this.#end(session)),
    ])
  }
}
