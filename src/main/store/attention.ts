import type { Id } from '../../../schemas/types.generated.ts'
import type { StateChange } from '../domain/bookkeeping.ts'
import type { Clock } from '../domain/time.ts'
import { EVER, totalOf } from './amounts.ts'
import type { AuditLog } from './audit-log.ts'
import type { Database } from './database.ts'

interface TimeSpent {
  activeMs: number
  manualMinutes: number
}

const TIME_SPENT = 'active_ms AS activeMs, manual_minutes AS manualMinutes'

export class AttentionTable {
  readonly #db: Database
  readonly #log: AuditLog
  readonly #clock: Clock

  constructor(db: Database, log: AuditLog, clock: Clock) {
    this.#db = db
    this.#log = log
    this.#clock = clock
  }

  /** An erased job has no row, and gets no entry. */
  #change(jobId: Id, change: StateChange, set: string, value: number): void {
    this.#db.write(() => {
      if (this.#db.run(`UPDATE attention SET ${set} WHERE job_id = ?`, value, jobId) > 0)
        this.#log.keep(jobId, 'state', change, this.#clock.now())
    })
  }

  get(jobId: Id): TimeSpent {
    return (
      this.#db.get(`SELECT ${TIME_SPENT} FROM attention WHERE job_id = ?`, jobId) ?? { activeMs: 0, manualMinutes: 0 }
    )
  }

  add(jobId: Id, activeMs: number): void {
    this.#change(jobId, { addedMs: activeMs }, 'active_ms = active_ms + ?', activeMs)
  }

  estimate(jobId: Id, manualMinutes: number): void {
    this.#change(jobId, { manualMinutes }, 'manual_minutes = ?', manualMinutes)
  }

  /** The sums over the jobs completed in a span, practice apart. */
  credited(from: number = EVER[0], before: number = EVER[1]): TimeSpent & { jobs: number } {
    const total = (what: string): number => totalOf(this.#db, `credit ${what}`, from, before)
    return { jobs: total('jobs'), manualMinutes: total('minutes'), activeMs: total('ms') }
  }
}
