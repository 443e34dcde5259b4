import { once } from 'node:events'
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import type { Id } from '../../../schemas/types.generated.ts'
import { recordAltered } from '../domain/history.ts'
import { note } from '../domain/incidents.ts'
import { messageOf } from '../domain/refusal.ts'
import { MINUTE, SECOND } from '../domain/time.ts'
import type { JobRow } from '../store/jobs.ts'
import { collectClosingWords, runToNextStop, stepWithoutAgent } from './agent-runs.ts'
import { CallOffs } from './call-offs.ts'
import { failureFrom, stop } from './endings.ts'
import type { Execution } from './execution.ts'
import type { Gate } from './gate.ts'
import type { Parts } from './parts.ts'
import { Starter } from './routines/starter.ts'
import { Waiting } from './waiting.ts'

/** Effects are not counted here: an approval never waits behind a slow model. */
const AGENTS_AT_ONCE = 4
/** On quitting, an action under way gets this long to be read back. After that, the next start looks into it. */
const QUIT_GRACE = 10 * SECOND
/** For a job that could not even be stopped, as on a full disk, or whose mail could not be checked. */
const LOOK_AGAIN_AFTER = MINUTE

/**
 * Moves each job on from whatever state the store says it is in, so recovery is the ordinary path.
 * A job has a lane only while there is something to do for it; all waiting jobs and routines share one timer.
 */
export class Scheduler {
  readonly routines: Starter
  readonly #parts: Parts
  readonly #gate: Gate
  readonly #execution: Execution
  readonly #waiting: Waiting
  readonly #stuck = new Set<Id>()
  /** Why a job's last step failed, if not even that could be written. */
  readonly #unwritten = new Map<Id, unknown>()
  readonly #callOffs = new CallOffs()
  readonly #agents = pLimit(AGENTS_AT_ONCE)
  readonly #lanes = new Map<Id, Promise<void>>()
  readonly #runs = new Map<Id, AbortController>()
  readonly #followers = new Map<Id, PromiseWithResolvers<void>>()
  #timer: { at: number; cancel: () => void } | null = null
  /** Until started, only the jobs that are asked for move: a command acts on its own job. */
  #started = false
  #closing = false

  constructor(parts: Parts, gate: Gate, execution: Execution) {
    this.#parts = parts
    this.#gate = gate
    this.#execution = execution
    this.#waiting = new Waiting(parts, {
      drive: (jobId) => this.drive(jobId),
      later: (jobId) => this.#later(jobId),
      listens: () => this.#started,
    })
    this.routines = new Starter(parts, { drive: (jobId) => this.drive(jobId), wakeBy: (at) => this.#wakeBy(at) })
  }

  /** Takes up all that is unfinished or due, now and from now on. Asked again, it has every waiting job look again. */
  start(): Id[] {
    const { jobs } = this.#parts.store
    // Until the start, a job that waits has looked once and is not listening.
    this.#waiting.stopListening()
    if (this.#started) this.routines.review()
    else this.routines.start()
    this.#started = true
    const [busy, waiting] = [jobs.busy(), jobs.waiting()]
    for (const jobId of [...busy, ...waiting]) this.drive(jobId)
    const due = this.#tick()
    return [...new Set([...busy, ...waiting, ...due])]
  }

  get isActing(): boolean {
    return [...this.#lanes.keys()].some((jobId) => this.#parts.store.jobs.get(jobId).state === 'executing')
  }

  reconnect(accountId?: Id): void {
    const jobIds = this.#waiting.stopListening(accountId)
    this.#parts.accounts.disconnect(accountId)
    for (const jobId of jobIds) this.drive(jobId)
    this.routines.review()
  }

  #later(jobId: Id): void {
    this.#stuck.add(jobId)
    this.#wakeBy(this.#parts.clock.now() + LOOK_AGAIN_AFTER)
  }

  #tick(): Id[] {
    const { store, clock } = this.#parts
    this.#timer?.cancel()
    this.#timer = null
    const now = clock.now()
    const due = store.jobs.due(now).filter((jobId) => this.#started || this.#followers.has(jobId))
    const stuck = [...this.#stuck]
    this.#stuck.clear()
    if (stuck.length > 0) this.#parts.emit({ type: 'problem', message: null })
    for (const jobId of stuck) this.#waiting.markChanged(jobId)
    for (const jobId of [...due, ...stuck]) this.drive(jobId)
    this.routines.tick(now)
    this.#wakeBy(store.jobs.nextWake(now))
    return due
  }

  #wakeBy(at: number | null): void {
    if (at === null || this.#closing || (this.#timer && this.#timer.at <= at)) return
    this.#timer?.cancel()
    this.#timer = { at, cancel: this.#parts.clock.at(at, () => this.#reportingProblems(() => this.#tick())) }
  }

  /** Returns whether it worked. */
  #reportingProblems(work: () => void): boolean {
    try {
      work()
      return true
    } catch (error) {
      note({ event: 'failed', where: 'engine', error })
      this.#parts.emit({ type: 'problem', message: messageOf(error) })
      return false
    }
  }

  /** Call after anything that may have given the job something to do. */
  drive(jobId: Id): void {
    if (this.#lanes.has(jobId)) return
    const lane = Promise.withResolvers<void>()
    this.#lanes.set(jobId, lane.promise)
    void this.#runLane(jobId).finally(lane.resolve)
  }

  async #runLane(jobId: Id): Promise<void> {
    let inUndoDelay = false
    try {
      // A committed attempt is made even while quitting: otherwise the approval would be spent on nothing.
      while (!this.#closing || this.#execution.holds(jobId)) {
        if (!this.#execution.holds(jobId)) this.#callOffs.catchUp(jobId)
        const job = this.#parts.store.jobs.get(jobId)
        if (job.state !== 'waiting') this.#waiting.forget(jobId)
        const step = this.#nextStep(job)
        if (step) await step()
        this.#unwritten.delete(jobId)
        if (step) continue
        inUndoDelay = job.state === 'approved'
        this.#wakeBy(job.wakeAt)
        break
      }
    } catch (error) {
      this.#waiting.forget(jobId)
      const { jobs, transitions } = this.#parts.store
      const stopJob = (): void => {
        // A step fails when a break has stopped its job under it, and that reason must stand.
        if (jobs.get(jobId).state !== 'stopped') transitions.stop(stop(this.#parts, jobId, failureFrom(error)))
      }
      if (this.#closing || this.#reportingProblems(stopJob)) this.#unwritten.delete(jobId)
      else {
        this.#unwritten.set(jobId, error)
        this.#later(jobId)
      }
    }
    // In the same turn as the last look at the job, so that no call to `drive` can fall between the two.
    this.#lanes.delete(jobId)
    if (inUndoDelay) return
    this.#reportingProblems(() => this.routines.rested(jobId))
    this.#followers.get(jobId)?.resolve()
    this.#followers.delete(jobId)
  }

  #nextStep({ id, state, wakeAt, requestId, owesClosingWords }: JobRow): (() => void | Promise<void>) | null {
    const parts = this.#parts
    const isDue = wakeAt !== null && wakeAt <= parts.clock.now()
    switch (state) {
      case 'working':
        return (
          stepWithoutAgent(parts, parts.store.log.decisions(id).intact()) ?? (() => this.#inTurn(id, runToNextStop))
        )
      case 'waiting':
        return isDue || this.#waiting.needsCheck(id) ? () => this.#waiting.check(id) : null
      case 'needs_decision':
        if (requestId === null) throw recordAltered()
        return isDue ? () => this.#gate.wake(requestId) : null
      case 'approved':
        return isDue ? () => this.#gate.release(id) : null
      case 'executing':
        return () => this.#execution.step(id)
      default:
        return owesClosingWords ? () => this.#inTurn(id, collectClosingWords) : null
    }
  }

  /** Comes before the agent's turn, so that the model is not paid again and again for work that can't be kept. */
  #noteFailure(jobId: Id): void {
    if (!this.#unwritten.has(jobId)) return
    const body = stop(this.#parts, jobId, failureFrom(this.#unwritten.get(jobId)))
    this.#parts.store.transitions.note(jobId, { kind: 'stop', body })
  }

  async #inTurn(jobId: Id, run: typeof runToNextStop): Promise<void> {
    this.#noteFailure(jobId)
    const controller = new AbortController()
    this.#runs.set(jobId, controller)
    const { signal } = controller
    const turn = this.#agents(async () => {
      // A model that answers at once would otherwise keep a long queue from ever yielding to the window.
      await nextTurn()
      if (!signal.aborted) await run(this.#parts, jobId, signal)
    })
    try {
      // An aborted run writes nothing more, so its lane need not wait for its place in the queue.
      await Promise.race([turn, once(signal, 'abort')])
    } finally {
      this.#runs.delete(jobId)
    }
  }

  /** For an undo or a cancellation. If it can't be written now, that is the job's next step. */
  callOff(jobId: Id, write: () => void): void {
    this.#callOffs.make(jobId, write, () => this.#later(jobId))
  }

  abortRun(jobId: Id): void {
    this.#runs.get(jobId)?.abort()
  }

  /** Resolves once the job needs the person or has ended. */
  follow(jobId: Id): Promise<void> {
    const follower = this.#followers.get(jobId) ?? Promise.withResolvers<void>()
    this.#followers.set(jobId, follower)
    this.drive(jobId)
    return follower.promise
  }

  async close(): Promise<void> {
    this.#closing = true
    this.#timer?.cancel()
    this.#waiting.close()
    this.routines.close()
    for (const run of this.#runs.values()) run.abort()
    await this.#gate.close()
    const grace = new AbortController()
    await Promise.race([Promise.all(this.#lanes.values()), sleep(QUIT_GRACE, null, { signal: grace.signal })])
    grace.abort()
    for (const follower of this.#followers.values()) follower.resolve()
  }
}
