import { EventEmitter } from 'node:events'
import type { AppEvent, Ask } from '../../../schemas/api.ts'
import { describeModel } from '../../../schemas/models.ts'
import type { Channel, Id } from '../../../schemas/types.generated.ts'
import type { AppStatus } from '../../../schemas/views.ts'
import { note } from '../domain/incidents.ts'
import { messageOf, quitting, readingOnly, restoring } from '../domain/refusal.ts'
import { systemClock, systemZone } from '../domain/time.ts'
import type { Engine } from '../engine/engine.ts'
import { type EngineOptions, openEngine } from '../engine/open-engine.ts'
import type { EngineEvent } from '../engine/parts.ts'
import { Client, type Door } from './client.ts'
import { dataFolder } from './data-folder.ts'
import { type Dialogs, Files } from './files.ts'
import { handlersFor, type Services } from './handlers/index.ts'
import { Lock, Visitor } from './lock.ts'

export type AppOptions = Omit<EngineOptions, 'folder' | 'emit'> & { dialogs?: Dialogs; copy?: Services['copy'] }

/** What every shell holds: the running engine, and a client for each window, browser or command. */
export class App extends EventEmitter<{ event: [AppEvent]; reminder: [jobId: Id] }> {
  readonly folder: string
  /** For the shell itself, which must know what is waiting even while locked, and decides how little of it to show. */
  readonly observer: Client
  readonly #engine: Engine
  readonly #lock: Lock
  readonly #door: Door
  readonly #problems = new Map<string, string>()
  readonly #changed = new Set<Id>()
  #closed = false

  /** Throws a `Refusal` if the data folder can't be used. */
  static async open(options: AppOptions): Promise<App> {
    let app: App | undefined
    const folder = dataFolder(options.env)
    const engine = await openEngine({ ...options, folder, emit: (event) => app && app.#onEngineEvent(event) })
    if (options.ownWithin === null)
      await engine.recordWhatIsDue().catch(async (error: unknown) => {
        await engine.close()
        throw error
      })
    note({ event: 'opened' })
    return (app = new App(options, folder, engine))
  }

  private constructor({ ownWithin, dialogs, copy, clock = systemClock }: AppOptions, folder: string, engine: Engine) {
    super()
    // Each open browser tab listens.
    this.setMaxListeners(0)
    const appChanged = (): void => this.#appChanged()
    this.folder = folder
    this.#engine = engine
    this.#lock = new Lock(engine, clock, appChanged)
    this.#door = {
      handlers: handlersFor({
        engine,
        status: () => this.#status(),
        appChanged,
        files: new Files(dialogs),
        dialogs,
        folder,
        copy,
      }),
      catalogue: engine.catalogue,
      assertAvailable: (access) => {
        if (this.#closed) throw quitting()
        if (access === 'write' && ownWithin === null) throw readingOnly()
        if (access === 'write' && engine.record.isSwapping) throw restoring()
      },
      subscribe: (listener) => {
        this.on('event', listener)
        return () => this.off('event', listener)
      },
    }
    this.observer = new Client(this.#door, new Visitor(this.#lock, false), 'observer')
  }

  /** Recovers, and from now on keeps every job moving. */
  async start(): Promise<void> {
    await this.#engine.catalogue.load()
    if (!this.#closed) this.#engine.start()
  }

  /** Call after the machine has slept. */
  wake(): void {
    if (!this.#closed) this.#engine.wake()
  }

  /** A new client, not signed in. */
  client(channel: Channel): Client {
    return new Client(this.#door, new Visitor(this.#lock, channel === 'console'), channel)
  }

  /** Typed calls through a new client. */
  through(channel: Channel): Ask {
    return this.client(channel).asking()
  }

  /** For when the screen locks. */
  signOutEveryone(): void {
    this.#lock.dismissAll()
  }

  /** Shows a problem with the app itself until it is cleared with null. */
  setProblem(subject: string, message: string | null): void {
    if ((this.#problems.get(subject) ?? null) === message) return
    if (message === null) this.#problems.delete(subject)
    else this.#problems.set(subject, message)
    this.#appChanged()
  }

  async #status(): Promise<AppStatus> {
    const ofRoutines = await this.#engine.routines.problems()
    const status = {
      zone: systemZone(),
      brokenChain: this.#engine.record.brokenChain,
      problems: [...this.#problems.values(), ...this.#engine.accounts.problems(), ...ofRoutines],
    }
    try {
      const settings = this.#engine.models.inUse()
      return { ...status, model: settings && describeModel(settings), practiceMode: settings === null }
    } catch (error) {
      return { ...status, model: null, practiceMode: false, problems: [...status.problems, messageOf(error)] }
    }
  }

  /** Listeners hear of things a moment later, so that none of them stands between a click and its effect. */
  #later(tell: () => void): void {
    setImmediate(() => this.#closed || tell())
  }

  #appChanged(): void {
    this.#later(() => this.emit('event', { type: 'app_changed' }))
  }

  #onEngineEvent(event: EngineEvent): void {
    if (event.type === 'problem') return this.setProblem('engine', event.message)
    if (event.type === 'progress') return void this.emit('event', event)
    if (!('jobId' in event)) return this.#appChanged()
    if (event.type === 'reminder') return this.#later(() => this.emit('reminder', event.jobId))
    if (this.#changed.size === 0)
      this.#later(() => {
        const jobIds = [...this.#changed]
        this.#changed.clear()
        this.emit('event', { type: 'jobs_changed', jobIds })
      })
    this.#changed.add(event.jobId)
  }

  /** Stops the agents, lets an action under way be read back, and gives up the data folder. */
  async close(): Promise<void> {
    if (this.#closed) return
    this.#closed = true
    this.#lock.dismissAll()
    await this.#engine.close()
    note({ event: 'closed' })
  }
}
