import type { Id } from '../../../schemas/types.generated.ts'
import { APP_ID } from '../domain/chain.ts'
import { systemClock } from '../domain/time.ts'
import { AttentionTable } from './attention.ts'
import { ENTRIES, type StoredEntry } from './audit-log.ts'
import type { Snapshot } from './snapshot.ts'

const LINKS_A_PAGE = 500
const ENTRIES_A_PAGE = 16

/** What an export reads, a small page at a time. */
export class ExportReads {
  readonly #db: Snapshot['db']
  readonly attention: Pick<AttentionTable, 'get'>

  constructor({ db, log }: Snapshot) {
    this.#db = db
    this.attention = new AttentionTable(db, log, systemClock)
  }

  /**
   * Oldest first, by the chain, so that no edit to a job's row can hide it.
   * A page may be empty, so that a narrow range is no long search.
   */
  *jobsStarted(from: number, before: number): Generator<Id[]> {
    const sql = `
      SELECT seq, job_id AS id, CASE WHEN at >= ? AND at < ? AND job_id <> ?
        THEN seq = (SELECT min(seq) FROM audit WHERE job_id = entry.job_id) END AS isStart
      FROM audit AS entry WHERE seq > ? ORDER BY seq LIMIT ?`
    for (let after: number | undefined = 0; after !== undefined;) {
      const rows: { seq: number; id: Id; isStart: number | null }[] = this.#db.all(
        sql,
        from,
        before,
        APP_ID,
        after,
        LINKS_A_PAGE,
      )
      yield rows.filter(({ isStart }) => isStart).map(({ id }) => id)
      after = rows[LINKS_A_PAGE - 1]?.seq
    }
  }

  *entriesOf(jobId: Id): Generator<StoredEntry> {
    const sql = `${ENTRIES} WHERE entry.job_id = ? AND entry.seq > ? ORDER BY entry.seq LIMIT ?`
    for (let after: number | undefined = 0; after !== undefined;) {
      const rows: StoredEntry[] = this.#db.all(sql, jobId, after, ENTRIES_A_PAGE)
      yield* rows
      after = rows[ENTRIES_A_PAGE - 1]?.seq
    }
  }
}
