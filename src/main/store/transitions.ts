import type { Step } from '../../../schemas/entries.ts'
import type * as T from '../../../schemas/types.generated.ts'
import type { JobState } from '../../../schemas/views.ts'
import { APP_ID } from '../domain/chain.ts'
import type { JobFile } from '../domain/connection.ts'
import { LIVE_STATES, nextWake } from '../domain/states.ts'
import { clip, oneLine } from '../domain/text.ts'
import { type Clock, instant } from '../domain/time.ts'
import type { AuditLog } from './audit-log.ts'
import type { Commit } from './database-file.ts'
import type { Database } from './database.ts'
import { JobChange, type Progress } from './job-change.ts'

const WORKING = 'The agent is working on it.'
const EXECUTING = 'Carrying out what you approved.'

/** Every way in which a job can change. Each is one transaction, which writes its own audit entries. */
export class Transitions {
  readonly #db: Database
  readonly #log: AuditLog
  readonly #clock: Clock
  readonly #committed: (jobId: T.Id) => void

  constructor(db: Database, log: AuditLog, clock: Clock, committed: (jobId: T.Id) => void) {
    this.#db = db
    this.#log = log
    this.#clock = clock
    this.#committed = committed
  }

  #commit(jobId: T.Id, work: (change: JobChange) => void, commit?: Commit): void {
    this.#db.write(() => {
      const change = new JobChange(this.#db, this.#log, jobId, this.#clock.now())
      work(change)
      change.seal()
    }, commit)
    this.#committed(jobId)
  }

  /** `alongside` is whatever must be written with the job or not at all. */
  createJob(
    packet: T.TaskPacket,
    files: JobFile[],
    labels: { practice: boolean; plannedByRules: boolean; activeMs: number },
    alongside?: () => void,
  ): void {
    this.#commit(packet.jobId, (change) => {
      change.append({ kind: 'packet', body: packet })
      const [practice, plannedByRules] = [labels.practice ? 1 : 0, labels.plannedByRules ? 1 : 0] as const
      const title = clip(oneLine(packet.objective), 200)
      change.create({ title, headline: WORKING, practice, plannedByRules }, labels.activeMs, packet.manualMinutes)
      for (const file of files)
        this.#db.run('REPLACE INTO files VALUES (?, ?, ?)', packet.jobId, file.sha256, file.bytes)
      alongside?.()
    })
  }

  /** A step that changes no state. */
  note(jobId: T.Id, ...steps: Step[]): void {
    this.#commit(jobId, (change) => change.append(...steps))
  }

  /** A draft or a test, which counts towards the day's use. */
  noteCallOutsideJobs(call: T.ModelCallEvent): void {
    this.#db.write(() => this.#log.append(APP_ID, { kind: 'model_call', body: call }, this.#clock.now()))
  }

  /** Reads and turns can be had again, so the agent does not wait for the disk. A receipt does. */
  saveRun(jobId: T.Id, progress: Progress): void {
    const save = (change: JobChange): void => {
      change.expect('working')
      change.keep(progress)
    }
    this.#commit(jobId, save, progress.steps.some(({ kind }) => kind === 'receipt') ? 'flushed' : 'unflushed')
  }

  openRequest(request: T.DecisionRequest, progress?: Progress): void {
    this.#commit(request.jobId, (change) => {
      change.expect('working')
      if (progress) change.keep(progress)
      change.openRequest(request)
    })
  }

  snooze(request: T.DecisionRequest, until: number, by: T.Actor): void {
    this.#commit(request.jobId, (change) => {
      change.snooze(request.id, until, until)
      change.append({ kind: 'snooze', body: { requestId: request.id, until: instant(until), by } })
    })
  }

  /** Ends any snooze, by the clock or by the person, and sets the next reminder. */
  bringBack(request: T.DecisionRequest, by?: T.Actor): void {
    this.#commit(request.jobId, (change) => {
      change.snooze(request.id, null, nextWake(Date.parse(request.expiresAt), change.now))
      if (by) change.append({ kind: 'snooze', body: { requestId: request.id, until: null, by } })
    })
  }

  approve(decision: T.HumanDecision): void {
    this.#commit(decision.jobId, (change) => {
      change.decide(decision, 'pending')
      change.move('approved', 'Approved. It can still be undone.', Date.parse(decision.notBefore))
    })
  }

  withdraw(decisionId: T.Id, request: T.DecisionRequest, by: T.Actor): void {
    this.#commit(request.jobId, (change) => {
      change.consumeApproval(decisionId, 'withdrawn')
      change.append({ kind: 'withdrawal', body: { decisionId, by } })
      change.moveRequest(request.id, 'decided', 'open')
      change.awaitDecision(request)
    })
  }

  /** With `decision`, the approval is written too: with no undo delay, one commit stands between click and effect. */
  claim(claim: T.Claim, firstKey: T.Id, decision?: T.HumanDecision): void {
    this.#commit(claim.jobId, (change) => {
      if (decision) change.decide(decision, 'claimed')
      else change.consumeApproval(claim.decisionId, 'claimed')
      change.append({ kind: 'claim', body: claim })
      change.startAttempt(claim, firstKey)
      change.move('executing', EXECUTING)
    })
  }

  /** Stale facts go back to the agent. If the other side could not be asked, the person can approve again. */
  lapse(lapse: T.LapseEvent, request: T.DecisionRequest): void {
    this.#commit(request.jobId, (change) => {
      change.consumeApproval(lapse.decisionId, 'lapsed')
      change.append({ kind: 'lapse', body: lapse })
      if (lapse.cause === 'stale') return change.move('working', `Not carried out: ${lapse.reason}`)
      change.moveRequest(request.id, 'decided', 'open')
      change.awaitDecision(request)
    })
  }

  startAttempt(claim: T.Claim, actionKey: T.Id): void {
    this.#commit(claim.jobId, (change) => {
      change.expect('executing')
      change.startAttempt(claim, actionKey)
    })
  }

  /** The last receipt, if there is one. With a report the job ends there, and without one it goes back to the agent. */
  finishExecution(jobId: T.Id, receipts: T.Receipt[], report?: T.Report): void {
    this.#commit(jobId, (change) => {
      change.expect('executing')
      for (const body of receipts) change.append({ kind: 'receipt', body })
      if (report) change.end(report, true)
      else change.move('working', 'Checking what is left to do.')
    })
  }

  /** A decision that only lets the agent go on, with what follows from it: a receipt, or a packet with a higher cap. */
  reply(decision: T.HumanDecision, ...steps: Step[]): void {
    this.#commit(decision.jobId, (change) => {
      change.decide(decision, 'final')
      change.append(...steps)
      change.move('working', WORKING)
    })
  }

  edit(decision: T.HumanDecision, edited: T.DecisionRequest): void {
    this.#commit(decision.jobId, (change) => {
      change.decide(decision, 'final', 'superseded')
      change.openRequest(edited)
    })
  }

  reject(decision: T.HumanDecision, report: T.Report): void {
    this.#commit(decision.jobId, (change) => {
      change.decide(decision, 'final')
      change.end(report, true)
    })
  }

  /** If a power cut takes them, they are still owed. */
  addClosingWords(jobId: T.Id, steps: Step[]): void {
    const add = (change: JobChange): void => {
      change.append(...steps)
      change.set({ owesClosingWords: 0 })
    }
    this.#commit(jobId, add, 'unflushed')
  }

  /** With `pendingId`, the request expired during the undo delay of that approval. */
  expire(requestId: T.Id, report: T.Report, pendingId?: T.Id): void {
    this.#commit(report.jobId, (change) => {
      if (pendingId) change.consumeApproval(pendingId, 'lapsed')
      change.moveRequest(requestId, pendingId ? 'decided' : 'open', 'expired')
      change.append({ kind: 'expiry', body: { requestId } })
      change.end(report)
    })
  }

  wait(jobId: T.Id, wait: T.WaitEvent, headline: string, progress: Progress): void {
    this.#commit(jobId, (change) => {
      change.expect('working')
      change.keep(progress)
      change.append({ kind: 'wait', body: wait })
      change.move('waiting', headline, Date.parse(wait.until))
    })
  }

  /** The receipts are for mail that has bounced. */
  wake(jobId: T.Id, wake: T.WakeEvent, receipts: T.Receipt[]): void {
    this.#commit(jobId, (change) => {
      change.expect('waiting')
      change.append({ kind: 'wake', body: wake })
      for (const body of receipts) change.append({ kind: 'receipt', body })
      change.move('working', WORKING)
    })
  }

  /** Without `progress`, the engine has ended the job by itself, and the agent is still owed its closing words. */
  finish(report: T.Report, progress?: Progress): void {
    this.#commit(report.jobId, (change) => {
      change.expect('working')
      if (progress) change.keep(progress)
      change.end(report, !progress)
    })
  }

  stop(stop: T.Stop, progress?: Progress): void {
    this.#commit(stop.jobId, (change) => {
      change.expect(...LIVE_STATES)
      if (progress) change.keep(progress)
      change.stop(stop)
    })
  }

  /** With `by`, the cancellation is written too; without, it was noted while an action was under way. */
  cancel(report: T.Report, by?: T.Actor): void {
    this.#commit(report.jobId, (change) => {
      change.expect(...LIVE_STATES)
      if (by) change.append({ kind: 'cancellation', body: { by } })
      change.voidWhatIsOpen()
      change.end(report)
    })
  }

  archive(jobId: T.Id, archive: T.ArchiveEvent): void {
    this.#commit(jobId, (change) => {
      change.append({ kind: 'archive', body: archive })
      change.set({ archived: archive.archived ? 1 : 0 })
    })
  }

  retry(jobId: T.Id, from: JobState, to: 'working' | 'executing', by: T.Actor, packet: T.TaskPacket | null): void {
    this.#commit(jobId, (change) => {
      change.expect(from)
      change.append({ kind: 'retry', body: { by, newPacketId: packet?.id ?? null } })
      if (packet) change.append({ kind: 'packet', body: packet })
      change.set({ archived: 0 })
      change.move(to, to === 'working' ? WORKING : EXECUTING)
    })
  }
}
