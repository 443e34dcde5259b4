import { userInfo } from 'node:os'
import type { AppEvent, Ask, Method, Result } from '../../../schemas/api.ts'
import type { Channel } from '../../../schemas/types.generated.ts'
import { wellFormed } from '../domain/digest.ts'
import { note } from '../domain/incidents.ts'
import { Refusal } from '../domain/refusal.ts'
import { paramsProblem } from '../domain/validation.ts'
import type { Engine } from '../engine/engine.ts'
import { type Access, type Handlers, NEEDS_NO_CONNECTIONS } from './handlers/index.ts'
import type { Visitor } from './lock.ts'
import { asking, refused } from './results.ts'

export interface Door {
  handlers: Handlers
  catalogue: Engine['catalogue']
  /** Throws if the app as a whole can't take a call with this access. */
  assertAvailable: (access: Access) => void
  subscribe: (listener: (event: AppEvent) => void) => () => void
}

function accountName(): string {
  try {
    return userInfo().username
  } catch {
    // A container's user may have no entry in the password file.
    return `uid ${process.getuid?.()}`
  }
}

const WHO = accountName()

/** One window, browser or command: its way in to the api, and its sign-in. */
export class Client {
  readonly #door: Door
  readonly #channel: Channel
  readonly #visitor: Visitor
  readonly #isObserver: boolean

  constructor(door: Door, visitor: Visitor, role: Channel | 'observer') {
    this.#door = door
    this.#visitor = visitor
    this.#isObserver = role === 'observer'
    this.#channel = role === 'observer' ? 'window' : role
  }

  #admit(access: Access): void {
    this.#door.assertAvailable(access)
    if (this.#isObserver) {
      if (access !== 'read') throw new Refusal('forbidden', 'An observer can only read.')
      return
    }
    const state = access === 'open' ? 'open' : this.#visitor.state
    if (state === 'locked') throw new Refusal('locked', 'Who Decides is locked. Sign in first.')
    if (state === 'watching' && access !== 'read')
      throw new Refusal('locked', 'Watch mode is read-only. Sign in to make changes.')
  }

  /**
   * The one door. `method` and `params` may be anything: they are checked here. It never throws.
   * `channel` is for a notification, which acts under the window's sign-in.
   */
  async call(method: unknown, params: unknown, channel: Channel = this.#channel): Promise<Result<unknown>> {
    const { handlers, catalogue } = this.#door
    const known = typeof method === 'string' && Object.hasOwn(handlers, method) ? (method as Method) : null
    try {
      if (!known) throw new Refusal('invalid_input', 'There is no such call.')
      const [access, handle] = handlers[known]
      if (!catalogue.isLoaded && !NEEDS_NO_CONNECTIONS.has(known)) await catalogue.load()
      this.#admit(access)
      const problem = paramsProblem(known, params)
      if (problem) throw new Refusal('invalid_input', problem)
      const visitor = this.#visitor
      return {
        ok: true,
        value: await handle(wellFormed(params) as never, {
          by: { who: WHO, channel, signIn: visitor.signedIn },
          visitor,
        }),
      }
    } catch (error) {
      note({ event: 'refused', method: known, error })
      return refused(error)
    }
  }

  /** The same door, typed, for code in this process. It throws a `Refusal`. */
  asking(channel: Channel = this.#channel): Ask {
    return asking((method, params) => this.call(method, params, channel))
  }

  /** While locked, it hears only that the app has changed, which is how it learns of being unlocked. */
  subscribe(listener: (event: AppEvent) => void): () => void {
    return this.#door.subscribe((event) => {
      if (this.#isObserver || event.type === 'app_changed' || this.#visitor.state !== 'locked') listener(event)
    })
  }

  signInByLink(): boolean {
    return this.#visitor.signInByLink()
  }

  /** Ends its sign-in. */
  leave(): void {
    this.#visitor.leave()
  }
}
