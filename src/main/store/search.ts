import type { Id } from '../../../schemas/types.generated.ts'
import { totalOf } from './amounts.ts'
import type { AuditLog } from './audit-log.ts'
import type { Database } from './database.ts'
import { SearchIndex } from './search-index.ts'
import { type Criteria, findJobs, type Found } from './search-query.ts'

/** The history as a whole. Its answers are as of the last entry indexed, so wait for `index.catchUp()` first. */
export class Search {
  readonly #db: Database
  readonly index: SearchIndex

  constructor(db: Database, log: AuditLog) {
    this.#db = db
    this.index = new SearchIndex(db, log)
  }

  page(criteria: Criteria, cursor: number | undefined, limit: number): { found: Found[]; next: number | null } {
    const found = findJobs(this.#db, criteria, cursor, limit + 1)
    return { found, next: found.splice(limit).length > 0 ? (found.at(-1)?.position ?? null) : null }
  }

  /** Such as "decision approve", "outcome expired", "committed USD" and "practice". */
  figureNames(): string[] {
    const after = (name: string): string | null | undefined =>
      this.#db.get<{ name: string | null }>('SELECT min(name) AS name FROM search_figures WHERE name > ?', name)?.name
    const names: string[] = []
    for (let name = after(''); name; name = after(name)) names.push(name)
    return names
  }

  total(name: string, from: number, before: number): number {
    return totalOf(this.#db, name, from, before)
  }

  /** Call inside the transaction that erases the job. */
  remove(jobId: Id): void {
    this.index.remove(jobId)
  }
}
