import type { Step } from '../../../schemas/entries.ts'
import type * as T from '../../../schemas/types.generated.ts'
import type { JobState, RequestState } from '../../../schemas/views.ts'
import { type JobFields, runDigest, type StateChange } from '../domain/bookkeeping.ts'
import { sha256 } from '../domain/digest.ts'
import { Refusal } from '../domain/refusal.ts'
import { nextWake } from '../domain/states.ts'
import type { AuditLog } from './audit-log.ts'
import type { Database } from './database.ts'
import { type DecisionRow, jobRow, type JobRow } from './jobs.ts'

/** What the agent has done since its last save. */
export interface Progress {
  steps: Step[]
  /** Null leaves the saved run as it is. */
  run: { run: string; seenSeq: number } | null
}

export const JOB_COLUMNS: Record<keyof JobFields, string> = {
  state: 'state',
  title: 'title',
  headline: 'headline',
  practice: 'practice',
  plannedByRules: 'planned_by_rules',
  createdAt: 'created_at',
  updatedAt: 'updated_at',
  movedSeq: 'moved_seq',
  wakeAt: 'wake_at',
  owesClosingWords: 'owes_closing_words',
  archived: 'archived',
  erased: 'erased',
}

const NO_REQUEST = { requestId: null, expiresAt: null, snoozedUntil: null }

/** The writes that transitions are made of, on one job inside one transaction. Each checks the state that it leaves. */
export class JobChange {
  readonly #db: Database
  readonly #log: AuditLog
  readonly #jobId: T.Id
  readonly #written: StateChange = {}
  readonly now: number

  constructor(db: Database, log: AuditLog, jobId: T.Id, now: number) {
    this.#db = db
    this.#log = log
    this.#jobId = jobId
    this.now = now
  }

  append(...steps: Step[]): void {
    for (const step of steps) this.#log.append(this.#jobId, step, this.now)
  }

  /** Puts on the record what has been written to the job's rows. Call it last. */
  seal(): void {
    if (Object.keys(this.#written).length > 0) this.#log.keep(this.#jobId, 'state', this.#written, this.now)
  }

  create(
    given: Pick<JobFields, 'title' | 'headline' | 'practice' | 'plannedByRules'>,
    activeMs: number,
    manualMinutes: number,
  ): void {
    const { now } = this
    const job = { ...given, state: 'working', createdAt: now, updatedAt: now, movedSeq: this.#log.tip().seq } as const
    this.#db.run(
      `INSERT INTO jobs (id, state, title, headline, practice, planned_by_rules, created_at, updated_at, moved_seq)
       VALUES (@id, @state, @title, @headline, @practice, @plannedByRules, @createdAt, @updatedAt, @movedSeq)`,
      { ...job, id: this.#jobId },
    )
    this.#db.run('INSERT INTO attention VALUES (?, ?, ?)', this.#jobId, activeMs, manualMinutes)
    Object.assign(this.#written, { job, addedMs: activeMs, manualMinutes })
  }

  set(fields: Partial<JobFields>): void {
    const columns = Object.keys(fields).map((field) => `${JOB_COLUMNS[field as keyof JobFields]} = ?`)
    this.#db.run(`UPDATE jobs SET ${columns.join(', ')} WHERE id = ?`, ...Object.values(fields), this.#jobId)
    this.#written.job = { ...this.#written.job, ...fields }
    this.#remember(fields)
  }

  #remember(fields: Partial<JobRow>): void {
    const { rows } = this.#db.memory
    const row = rows.get(this.#jobId)
    if (row) rows.set(this.#jobId, { ...row, ...fields })
  }

  /** With null, ends the snooze. */
  snooze(requestId: T.Id, until: number | null, wakeAt: number): void {
    this.moveRequest(requestId, 'open', 'open')
    this.#db.run('UPDATE requests SET snoozed_until = ? WHERE id = ?', until, requestId)
    this.#written.snoozedUntil = until
    this.set({ wakeAt })
  }

  expect(...states: JobState[]): void {
    const state = jobRow(this.#db, this.#jobId)?.state
    if (!state || !states.includes(state)) throw new Refusal('wrong_state', 'The job has moved on. Look at it again.')
  }

  /** Call after the entries that cause the move have been appended. */
  move(state: JobState, headline: string, wakeAt: number | null = null, owesClosingWords: 0 | 1 = 0): void {
    this.set({ state, headline, wakeAt, updatedAt: this.now, owesClosingWords, movedSeq: this.#log.tip().seq })
  }

  keep({ steps, run }: Progress): void {
    this.append(...steps)
    if (!run) return
    const sql =
      'INSERT INTO runs VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET seen_seq = excluded.seen_seq, run = excluded.run'
    this.#db.run(sql, this.#jobId, run.seenSeq, run.run)
    this.#written.run = runDigest(run)
  }

  openRequest(request: T.DecisionRequest): void {
    const digest = sha256(this.#log.append(this.#jobId, { kind: 'request', body: request }, this.now))
    const expiresAt = Date.parse(request.expiresAt)
    this.#db.run(
      `INSERT INTO requests VALUES (?, ?, 'open', ?, ?, NULL, ?)`,
      request.id,
      this.#jobId,
      digest,
      expiresAt,
      request.urgency ?? null,
    )
    this.#remember({ requestId: request.id, expiresAt })
    this.awaitDecision(request)
  }

  awaitDecision(request: T.DecisionRequest): void {
    const [recommended, ...others] = request.options[0]?.actions ?? []
    // A question is the agent's prose, which a list has no way to mark.
    const asked = request.kind === 'question' ? 'The agent has a question for you.' : request.question
    const more = others.length > 0 ? ` And ${others.length} more.` : ''
    const headline = recommended ? recommended.description.sentence + more : asked
    this.move('needs_decision', headline, nextWake(Date.parse(request.expiresAt), this.now))
  }

  moveRequest(id: T.Id, from: RequestState, to: RequestState): void {
    if (
      this.#db.run('UPDATE requests SET state = ?, snoozed_until = NULL WHERE id = ? AND state = ?', to, id, from) !== 1
    )
      throw new Refusal('already_decided', 'This request is no longer open.')
    if (to === 'open') this.#db.memory.rows.delete(this.#jobId)
    else this.#remember(NO_REQUEST)
  }

  decide(decision: T.HumanDecision, state: DecisionRow['state'], request: RequestState = 'decided'): void {
    this.moveRequest(decision.requestId, 'open', request)
    this.#db.run('INSERT INTO decisions VALUES (?, ?, ?, ?)', decision.id, decision.requestId, this.#jobId, state)
    this.append({ kind: 'decision', body: decision })
  }

  consumeApproval(decisionId: T.Id, to: 'claimed' | 'withdrawn' | 'lapsed'): void {
    if (this.#db.run(`UPDATE decisions SET state = ? WHERE id = ? AND state = 'pending'`, to, decisionId) !== 1)
      throw new Refusal('too_late', 'This approval is no longer waiting to be carried out.')
  }

  startAttempt(claim: T.Claim, actionKey: T.Id): void {
    this.#db.run('INSERT INTO attempts VALUES (?, ?)', actionKey, claim.decisionId)
    this.append({ kind: 'attempt', body: { claimId: claim.id, actionKey } })
  }

  /** After this nothing of the job can be approved or claimed. */
  voidWhatIsOpen(): void {
    this.#db.run(
      `UPDATE requests SET state = 'void', snoozed_until = NULL WHERE job_id = @jobId AND (state = 'open'
         OR id IN (SELECT request_id FROM decisions WHERE job_id = @jobId AND state = 'pending'))`,
      { jobId: this.#jobId },
    )
    this.#db.run(`UPDATE decisions SET state = 'lapsed' WHERE job_id = ? AND state = 'pending'`, this.#jobId)
    this.#remember(NO_REQUEST)
  }

  stop(stop: T.Stop): void {
    this.voidWhatIsOpen()
    this.append({ kind: 'stop', body: stop })
    this.move('stopped', stop.message)
  }

  /** With `owesClosingWords`, the saved run is resumed once more, for those alone. */
  end(report: T.Report, owesClosingWords = false): void {
    this.append({ kind: 'report', body: report })
    this.move(report.outcome, report.headline, null, owesClosingWords ? 1 : 0)
  }
}
