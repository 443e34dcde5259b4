import type * as T from '../../../schemas/types.generated.ts'
import type * as V from '../../../schemas/views.ts'
import { quitting, Refusal } from '../domain/refusal.ts'
import { hasEnded } from '../domain/states.ts'
import { Attention } from './attention.ts'
import { Browsing } from './browsing.ts'
import { draftPacket, readyMadeJobs } from './drafts.ts'
import { report } from './endings.ts'
import { Execution } from './execution.ts'
import { Exports } from './export/exports.ts'
import { Gate } from './gate.ts'
import { expireLateRequests, lateRequests } from './late-requests.ts'
import { fileFrom, inspectFile, labelsFor, packetFrom, refuseIfQueueIsFull } from './packets.ts'
import type { Parts } from './parts.ts'
import { Passcode } from './passcode.ts'
import { editForm } from './proposals.ts'
import { RecordKeeping } from './record-keeping.ts'
import { retry } from './retries.ts'
import { Routines } from './routines/index.ts'
import { Scheduler } from './scheduler.ts'
import { dailyUsage } from './usage.ts'
import { jobView, summaryOf } from './views.ts'

const PAGE = 100

/** All that a person can ask of their jobs. A command returns once it is on disk; the work that follows goes on. */
export class Engine {
  readonly #parts: Parts
  #gate: Gate
  #scheduler: Scheduler
  #isStarted = false
  #isClosing = false
  /** While the data is being replaced. */
  #isAtRest = false
  readonly #release: () => void
  readonly attention: Attention
  readonly browsing: Browsing
  readonly exports: Exports
  readonly passcode: Passcode
  readonly record: RecordKeeping
  readonly routines: Routines

  constructor(parts: Parts, release: () => void) {
    const execution = new Execution(parts)
    this.#parts = parts
    this.#gate = new Gate(parts, execution)
    this.#scheduler = new Scheduler(parts, this.#gate, execution)
    this.#release = release
    this.attention = new Attention(parts)
    this.browsing = new Browsing(parts)
    this.exports = new Exports(parts)
    this.passcode = new Passcode(parts)
    this.record = new RecordKeeping(parts, {
      abortRun: (jobId) => this.#scheduler.abortRun(jobId),
      atRest: (work) => this.#atRest(work),
    })
    this.routines = new Routines(parts, { scheduler: () => this.#scheduler, scrub: () => this.record.scrub() })
  }

  get catalogue(): Pick<Parts['catalogue'], 'load' | 'isLoaded'> {
    return this.#parts.catalogue
  }

  get settings(): Parts['store']['settings'] {
    return this.#parts.store.settings
  }

  get models(): Parts['models'] {
    return this.#parts.models
  }

  get accounts(): Parts['accounts'] {
    return this.#parts.accounts
  }

  get decider(): Parts['decider'] {
    return this.#parts.decider
  }

  usage(params: T.ApiParams['usage.days']): V.DailyUsage {
    return dailyUsage(this.#parts, params)
  }

  readyMade(): V.ReadyMadeJob[] {
    return readyMadeJobs(this.#parts)
  }

  async inspectFile({ connection, file, zone }: T.ApiParams['connections.inspectFile']): Promise<V.FileCheck> {
    return inspectFile(this.#parts, connection, await fileFrom(file), zone)
  }

  draft(params: T.ApiParams['jobs.draft']): Promise<V.Draft> {
    return draftPacket(this.#parts, params)
  }

  list({ group, cursor, limit = PAGE }: T.ApiParams['jobs.list']): V.GroupPage {
    const { store, clock } = this.#parts
    const { rows, next } = store.jobs.page(group, cursor, limit, clock.now())
    const isWhole = cursor === undefined && next === null
    return { jobs: rows.map(summaryOf), next, total: isWhole ? rows.length : store.jobs.count(group) }
  }

  view(jobId: T.Id): V.JobView {
    return jobView(this.#parts, jobId)
  }

  jobOf(requestId: T.Id): T.Id {
    return this.#parts.store.jobs.request(requestId).jobId
  }

  async create({ packet: draft, activeMs = 0 }: T.ApiParams['jobs.create']): Promise<T.Id> {
    const { packet, files } = await packetFrom(this.#parts, draft)
    if (this.#isClosing) throw quitting()
    const labels = { ...labelsFor(this.#parts, packet), activeMs }
    refuseIfQueueIsFull(this.#parts)
    this.#parts.store.transitions.createJob(packet, files, labels)
    return this.#moved(packet.jobId)
  }

  #moved(jobId: T.Id): T.Id {
    this.#scheduler.drive(jobId)
    return jobId
  }

  async decide(params: T.ApiParams['requests.decide'], by: T.Actor): Promise<T.Id> {
    return this.#moved(await this.#gate.decide(params, by))
  }

  withdraw(decisionId: T.Id, by: T.Actor): T.Id {
    const { jobId } = this.#parts.store.jobs.decision(decisionId)
    this.#scheduler.callOff(jobId, () => this.#gate.withdraw(decisionId, by))
    return this.#moved(jobId)
  }

  editForm({ requestId, actionKey }: T.ApiParams['requests.editForm']): V.EditForm {
    const { store } = this.#parts
    const { request } = this.#gate.open(store.jobs.request(requestId))
    const action = request.options.flatMap(({ actions }) => actions).find(({ key }) => key === actionKey)
    if (!action) throw new Refusal('invalid_input', 'The request has no such action.')
    return editForm(this.#parts, store.log.history(request.jobId).intact(), action)
  }

  snooze({ requestId, until }: T.ApiParams['requests.snooze'], by: T.Actor): T.Id {
    const { store, clock } = this.#parts
    const { request } = this.#gate.open(store.jobs.request(requestId))
    if (until === null) store.transitions.bringBack(request, by)
    else if (Date.parse(until) <= clock.now()) throw new Refusal('invalid_input', 'That time has already passed.')
    else if (until >= request.expiresAt)
      throw new Refusal('invalid_input', 'The request expires before then. Choose an earlier time.')
    else store.transitions.snooze(request, Date.parse(until), by)
    return this.#moved(request.jobId)
  }

  cancel(jobId: T.Id, by: T.Actor): T.Id {
    this.#scheduler.callOff(jobId, () => this.#cancel(jobId, by))
    return this.#moved(jobId)
  }

  #cancel(jobId: T.Id, by: T.Actor): void {
    const { store } = this.#parts
    const { state } = store.jobs.get(jobId)
    if (hasEnded(state)) throw new Refusal('wrong_state', 'This job has already ended.')
    const history = store.log.decisions(jobId)
    if (state !== 'executing') store.transitions.cancel(report(this.#parts, history, 'cancelled'), by)
    // An action under way can't be called back. It is read back, and no further one is started.
    else if (!history.isCancelled) store.transitions.note(jobId, { kind: 'cancellation', body: { by } })
    this.#scheduler.abortRun(jobId)
  }

  retry(params: T.ApiParams['jobs.retry'], by: T.Actor): T.Id {
    retry(this.#parts, params, by)
    return this.#moved(params.jobId)
  }

  async follow(jobId: T.Id): Promise<T.Id> {
    await this.#scheduler.follow(this.#parts.store.jobs.get(jobId).id)
    return jobId
  }

  /** Takes up all that is unfinished or due, and keeps doing so. Returns the jobs that it found. */
  start(): T.Id[] {
    this.#isStarted = true
    if (this.#isAtRest) return []
    this.#parts.store.search.index.catchUpSoon()
    return this.#scheduler.start()
  }

  /** Timers stand still while the machine sleeps, and connections do not outlast it. */
  wake(): void {
    if (!this.#isStarted || this.#isAtRest) return
    this.#scheduler.reconnect()
    this.start()
  }

  /** Starts, and resolves with the jobs that it found and the runs that were due, once they all rest. */
  async resume(): Promise<T.Id[]> {
    const { routines } = this.#scheduler
    const jobIds = new Set(this.start())
    const add = (jobId: T.Id): void => void jobIds.add(jobId)
    routines.on('run', add)
    try {
      // A run that ends may let the next of its routine start.
      for (let known = -1; known < jobIds.size; await routines.settled()) {
        known = jobIds.size
        await Promise.all([...jobIds].map((jobId) => this.follow(jobId)))
      }
      return [...jobIds]
    } finally {
      routines.off('run', add)
    }
  }

  /** Routines that could not start without a model may now. */
  async saveModel(params: T.ApiParams['model.save']): Promise<V.ModelSetup> {
    const setup = await this.#parts.models.save(params)
    this.#scheduler.routines.review()
    return setup
  }

  /** An account was saved or removed: jobs and routines that wait on it look again. */
  reconnect(accountId: T.Id): void {
    this.#scheduler.reconnect(accountId)
  }

  /** For a reader. A request that it has seen expired must stay so if the clock is set back, and only an owner writes. */
  async recordWhatIsDue(): Promise<void> {
    const { store, asOwner } = this.#parts
    if (store.needsOwner() || lateRequests(this.#parts).length > 0) await asOwner(0, expireLateRequests)
  }

  /** Nothing that the gate or the scheduler holds in memory outlives the data that it was about. */
  async #atRest<Value>(work: () => Promise<Value>): Promise<Value> {
    if (this.#scheduler.isActing)
      throw new Refusal('wrong_state', 'An approved action is under way. Try again when it has finished.')
    this.#isAtRest = true
    try {
      await this.#scheduler.close()
      return await work()
    } finally {
      this.#parts.accounts.disconnect()
      const execution = new Execution(this.#parts)
      this.#gate = new Gate(this.#parts, execution)
      this.#scheduler = new Scheduler(this.#parts, this.#gate, execution)
      this.#isAtRest = false
      if (this.#isStarted) this.start()
    }
  }

  async close(): Promise<void> {
    this.#isClosing = true
    // At once, so that an approval which is being checked hears of it first. A restore makes a new scheduler.
    const resting = this.#scheduler
    await Promise.all([resting.close(), this.record.close(), this.exports.close()])
    if (this.#scheduler !== resting) await this.#scheduler.close()
    await this.#parts.accounts.close()
    this.#parts.store.close()
    this.#release()
  }
}
