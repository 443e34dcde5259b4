import { EventEmitter } from 'node:events'
import { setImmediate as nextTurn } from 'node:timers/promises'
import pLimit from 'p-limit'
import type { Id } from '../../../../schemas/types.generated.ts'
import { messageOf } from '../../domain/refusal.ts'
import { dueByThisClock } from '../../domain/routine.ts'
import { MINUTE } from '../../domain/time.ts'
import type { Arrival, RoutineRow } from '../../store/routines.ts'
import type { Parts } from '../parts.ts'
import { caughtUp, slowedUntil, unseenArrivals, watchOf } from './arrivals.ts'
import { earlierRuns, obstacleTo } from './holds.ts'
import { startRun } from './runs.ts'

/** After a failure that nothing will announce the end of, such as a full disk or a mail server that is down. */
const TRY_AGAIN_AFTER = 5 * MINUTE

interface Scheduling {
  drive: (jobId: Id) => void
  wakeBy: (at: number) => void
}

/** Starts the runs of routines. Each routine has a lane of its own while it is looked at, so none waits for another. */
export class Starter extends EventEmitter<{ run: [jobId: Id] }> {
  readonly #parts: Parts
  readonly #scheduling: Scheduling
  readonly #lanes = new Map<Id, Promise<void>>()
  /** Routines for which something has changed since their look began. */
  readonly #stale = new Set<Id>()
  readonly #wakes = new Map<Id, number>()
  /** By account. */
  readonly #listeners = new Map<Id, { routineIds: Id[]; stop: () => void }>()
  readonly #turns = pLimit(1)
  readonly #closing = new AbortController()
  #started = false

  constructor(parts: Parts, scheduling: Scheduling) {
    super()
    this.#parts = parts
    this.#scheduling = scheduling
  }

  start(): void {
    this.#started = true
    this.review()
  }

  /** Looks at one routine or at all, and listens to the accounts that they watch. Call it when either has changed. */
  review(only?: Id): void {
    if (!this.#started) return
    const active = this.#parts.store.routines.all().filter((row): row is RoutineRow => row.state === 'active')
    // Listening starts before looking, so that nothing can arrive between the two unnoticed.
    this.#listenFor(active)
    for (const id of only ? [only] : active.map((row) => row.id)) this.#look(id)
  }

  #listenFor(rows: RoutineRow[]): void {
    const { accounts } = this.#parts
    for (const listener of this.#listeners.values()) listener.routineIds = []
    for (const { id, routine } of rows) {
      const watch = obstacleTo(this.#parts, routine) === null ? watchOf(this.#parts, routine) : null
      for (const accountId of watch?.grant.accounts ?? []) {
        const changed = (): void => this.#listeners.get(accountId)?.routineIds.forEach((each) => this.#look(each))
        const listener = this.#listeners.get(accountId) ?? {
          routineIds: [],
          stop: watch?.trigger.listen(accountId, accounts, changed) ?? (() => {}),
        }
        listener.routineIds.push(id)
        this.#listeners.set(accountId, listener)
      }
    }
    for (const [accountId, { routineIds, stop }] of this.#listeners)
      if (routineIds.length === 0 && this.#listeners.delete(accountId)) stop()
  }

  /** For the scheduler's timer, which is set afresh each time that it fires. */
  tick(now: number): void {
    for (const [id, at] of this.#wakes)
      if (at <= now) this.#look(id)
      else this.#scheduling.wakeBy(at)
  }

  /** A job needs the person or has ended. If it is a run, that changes where its routine stands. */
  rested(jobId: Id): void {
    const id = this.#started ? this.#parts.store.routines.routineOf(jobId) : undefined
    if (id === undefined) return
    this.#look(id)
    this.#parts.emit({ type: 'routines_changed' })
  }

  /** After anything that may let the routine start a run. */
  #look(id: Id): void {
    if (!this.#started) return
    this.#stale.add(id)
    if (!this.#lanes.has(id)) this.#lanes.set(id, this.#runLane(id))
  }

  async #runLane(id: Id): Promise<void> {
    // One routine to a turn, so that all of them falling due at start-up do not hold up the window.
    await this.#turns(() => nextTurn())
    while (this.#started && this.#stale.delete(id)) {
      this.#wakes.delete(id)
      await this.#advance(id).catch((error: unknown) => this.#failed(id, error))
    }
    this.#lanes.delete(id)
  }

  #wake(id: Id, at: number): void {
    this.#wakes.set(id, at)
    this.#scheduling.wakeBy(at)
  }

  #failed(id: Id, error: unknown): void {
    if (!this.#started) return
    const { store, clock, emit } = this.#parts
    this.#wake(id, clock.now() + TRY_AGAIN_AFTER)
    try {
      if (store.routines.note(id, { problem: messageOf(error) })) emit({ type: 'routines_changed' })
    } catch {
      emit({ type: 'problem', message: `A routine could not start. ${messageOf(error)}` })
    }
  }

  /** Null if it may start nothing until the person changes something, which leads to a review. */
  #ready(id: Id): RoutineRow | null {
    const row = this.#parts.store.routines.find(id)
    const isReady = row?.state === 'active' && obstacleTo(this.#parts, row.routine) === null
    // No run and no note would tell the screens of an edit to the database.
    if (row?.state === 'altered') this.#parts.emit({ type: 'routines_changed' })
    return isReady ? row : null
  }

  async #advance(id: Id): Promise<void> {
    const { store, clock, emit } = this.#parts
    let row = this.#ready(id)
    if (!row) return
    let waiting: Arrival[] = []
    if (row.routine.repeat.on === 'arrival') {
      const [asked, askedAt] = [JSON.stringify([row.routine, row.watchFrom]), clock.now()]
      waiting = await unseenArrivals(this.#parts, row, this.#closing.signal)
      row = this.#started ? this.#ready(id) : null
      if (!row || JSON.stringify([row.routine, row.watchFrom]) !== asked) return
      const progress = caughtUp(this.#parts, row, waiting, askedAt)
      if (progress) store.routines.update(id, progress)
    }
    const dueAt = row.dueAt === null ? null : dueByThisClock(row.routine, row.dueAt, clock.now())
    if (dueAt !== null) {
      store.routines.update(id, { dueAt })
      emit({ type: 'routines_changed' })
      row = { ...row, dueAt }
    }
    const jobId = this.#startIfDue(row, waiting[0])
    if (jobId) {
      waiting.shift()
      this.emit('run', jobId)
      this.#scheduling.drive(jobId)
      if (row.dueAt !== null) this.#stale.add(id)
    }
    // A run that has just become due and is held changes nothing that is stored, but it changes what is shown.
    const isHeld = !jobId && row.dueAt !== null && row.dueAt <= clock.now()
    if (store.routines.note(id, { waiting: waiting.length, problem: null }) || isHeld)
      emit({ type: 'routines_changed' })
  }

  #startIfDue(row: RoutineRow, arrival: Arrival | undefined): Id | null {
    const now = this.#parts.clock.now()
    const dueAt = arrival ? (slowedUntil(this.#parts, row.id) ?? now) : row.dueAt
    if (dueAt === null) return null
    if (dueAt > now) {
      this.#wake(row.id, dueAt)
      return null
    }
    // The routine is looked at again whenever one of its runs comes to rest.
    const { holding, givingWay } = earlierRuns(this.#parts, row)
    return holding ? null : startRun(this.#parts, row, { cause: row.routine.repeat.on, arrival, givingWay })
  }

  /** Resolves once no routine is being looked at. */
  async settled(): Promise<void> {
    while (this.#lanes.size > 0) await Promise.all(this.#lanes.values())
  }

  /** A look that is under way writes nothing after this. */
  close(): void {
    this.#started = false
    this.#closing.abort()
    this.#listenFor([])
  }
}
