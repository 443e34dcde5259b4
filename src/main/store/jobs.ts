import type { Digest, Group, Id } from '../../../schemas/types.generated.ts'
import type { RequestState } from '../../../schemas/views.ts'
import type { JobFields } from '../domain/bookkeeping.ts'
import { Refusal } from '../domain/refusal.ts'
import { clip } from '../domain/text.ts'
import { DAY } from '../domain/time.ts'
import type { Database } from './database.ts'

export interface JobRow extends JobFields {
  id: Id
  /** These three are of the open request. */
  requestId: Id | null
  expiresAt: number | null
  snoozedUntil: number | null
}

export interface RequestRow {
  id: Id
  jobId: Id
  state: RequestState
  digest: Digest
}

export interface DecisionRow {
  id: Id
  jobId: Id
  requestId: Id
  state: 'pending' | 'claimed' | 'withdrawn' | 'lapsed' | 'final'
}

const JOBS = `
  SELECT jobs.id, jobs.state, title, headline, practice, planned_by_rules AS plannedByRules, created_at AS createdAt,
         updated_at AS updatedAt, moved_seq AS movedSeq, wake_at AS wakeAt, owes_closing_words AS owesClosingWords,
         archived, erased, requests.id AS requestId, expires_at AS expiresAt, snoozed_until AS snoozedUntil
  FROM jobs LEFT JOIN requests ON requests.job_id = jobs.id AND requests.state = 'open'`
const REQUESTS = 'SELECT id, job_id AS jobId, state, digest FROM requests'
const DECISIONS = 'SELECT id, job_id AS jobId, request_id AS requestId, state FROM decisions'
/** Spelt so that `jobs_live` finds them without passing the jobs that wait. */
const BUSY = `(ended = 0 OR owes_closing_words) AND ended IN (0, 1) AND wake_at IS NULL AND state <> 'stopped'`

/**
 * Live jobs are few, so their cursor is an offset. Ended jobs are paged by position.
 * Requests that expire within a day come first, by deadline; urgency orders the others.
 */
const LIVE_GROUPS: Record<Exclude<Group, 'done'>, { where: string; order: string }> = {
  needs_you: {
    where: `jobs.state IN ('needs_decision', 'stopped') AND snoozed_until IS NULL`,
    order: 'expires_at IS NULL, min(expires_at, @soon), coalesce(urgency, 0.5) DESC, expires_at, moved_seq DESC',
  },
  working: { where: `jobs.state IN ('working', 'approved', 'executing')`, order: 'moved_seq DESC' },
  waiting: { where: `(jobs.state = 'waiting' OR snoozed_until IS NOT NULL)`, order: 'wake_at, moved_seq DESC' },
}

function found<Row>(row: Row | undefined, what: string, id: string): Row {
  if (!row) throw new Refusal('not_found', `There is no ${what} "${clip(id, 64)}".`)
  return row
}

export function jobRow(db: Database, id: Id): Readonly<JobRow> | undefined {
  const { rows } = db.memory
  const row = rows.get(id) ?? db.get<JobRow>(`${JOBS} WHERE jobs.id = ?`, id)
  if (row) rows.set(id, row)
  return row
}

/** Queries on the state of jobs. */
export class Jobs {
  readonly #db: Database

  constructor(db: Database) {
    this.#db = db
  }

  get(id: Id): Readonly<JobRow> {
    return found(jobRow(this.#db, id), 'job', id)
  }

  page(group: Group, cursor: number | undefined, limit: number, now: number): { rows: JobRow[]; next: number | null } {
    const rows =
      group === 'done'
        ? this.#db.all<JobRow>(
            `${JOBS} WHERE ended = 1 AND archived = 0 AND moved_seq < ? ORDER BY moved_seq DESC LIMIT ?`,
            cursor ?? Number.MAX_SAFE_INTEGER,
            limit + 1,
          )
        : this.#db.all<JobRow>(
            `${JOBS} WHERE ended = 0 AND ${LIVE_GROUPS[group].where}
             ORDER BY ${LIVE_GROUPS[group].order} LIMIT @limit OFFSET @cursor`,
            { limit: limit + 1, cursor: cursor ?? 0, soon: now + DAY },
          )
    if (rows.splice(limit).length === 0) return { rows, next: null }
    return { rows, next: group === 'done' ? (rows.at(-1)?.movedSeq ?? null) : (cursor ?? 0) + limit }
  }

  /** Null for the ended jobs, since counting them would take longer as the history grows. */
  count(group: Group): number | null {
    if (group === 'done') return null
    const sql = `SELECT count(*) AS total FROM (${JOBS} WHERE ended = 0 AND ${LIVE_GROUPS[group].where})`
    return this.#db.get<{ total: number }>(sql)?.total ?? 0
  }

  /** Jobs with work to do at once, oldest first. */
  busy(): Id[] {
    return this.#db.all<{ id: Id }>(`SELECT id FROM jobs WHERE ${BUSY} ORDER BY moved_seq`).map(({ id }) => id)
  }

  unfinished(): Id[] {
    return this.#db.all<{ id: Id }>('SELECT id FROM jobs WHERE ended = 0').map(({ id }) => id)
  }

  waiting(): Id[] {
    const sql = `SELECT id FROM jobs WHERE ended = 0 AND state = 'waiting' ORDER BY moved_seq`
    return this.#db.all<{ id: Id }>(sql).map(({ id }) => id)
  }

  countBusy(): number {
    return this.#db.get<{ total: number }>(`SELECT count(*) AS total FROM jobs WHERE ${BUSY}`)?.total ?? 0
  }

  due(now: number): Id[] {
    const sql = 'SELECT id FROM jobs WHERE ended = 0 AND wake_at <= ? ORDER BY wake_at'
    return this.#db.all<{ id: Id }>(sql, now).map(({ id }) => id)
  }

  nextWake(after: number): number | null {
    const sql = 'SELECT min(wake_at) AS at FROM jobs WHERE ended = 0 AND wake_at > ?'
    return this.#db.get<{ at: number | null }>(sql, after)?.at ?? null
  }

  request(id: Id): RequestRow {
    return found(this.#db.get<RequestRow>(`${REQUESTS} WHERE id = ?`, id), 'request', id)
  }

  requestsOf(jobId: Id): RequestRow[] {
    return this.#db.all(`${REQUESTS} WHERE job_id = ?`, jobId)
  }

  decision(id: Id): DecisionRow {
    return found(this.#db.get<DecisionRow>(`${DECISIONS} WHERE id = ?`, id), 'decision', id)
  }

  pendingDecision(jobId: Id): DecisionRow | undefined {
    return this.#db.get(`${DECISIONS} WHERE job_id = ? AND state = 'pending'`, jobId)
  }

  savedRun(jobId: Id): { run: string; seenSeq: number } | undefined {
    return this.#db.get('SELECT run, seen_seq AS seenSeq FROM runs WHERE job_id = ?', jobId)
  }

  file(jobId: Id, sha256: Digest): Uint8Array | undefined {
    return this.#db.get<{ bytes: Buffer }>('SELECT bytes FROM files WHERE job_id = ? AND sha256 = ?', jobId, sha256)
      ?.bytes
  }
}
