import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Id } from '../../../schemas/types.generated.ts'
import { quitting } from '../domain/refusal.ts'
import type { AuditLog } from './audit-log.ts'
import type { Database } from './database.ts'
import { type Facts, factsOf, originOf, tombstoneFacts, wordsOf } from './search-facts.ts'
import { firstTermFrom } from './search-query.ts'
import { termsOf } from './search-terms.ts'

/** Indexing waits for a lull this long, so that it holds up no job and takes a burst of steps together. */
const LULL_MS = 1000
/** The work of one transaction, in bytes of records. Taking up a job costs about as much as `JOB_BYTES` of them. */
const SLICE_BYTES = 32_000
const JOB_BYTES = 6000

interface Indexed {
  facts: Facts
  words: string[]
}

interface Change {
  position: number
  gone: string[]
  added: string[]
}

/**
 * Follows the audit chain from a watermark, in transactions of its own, so that no step of a job waits for it.
 * Each of them reads the watermark afresh: another process may have moved it, or a restore replaced the database.
 */
export class SearchIndex {
  readonly #db: Database
  readonly #log: AuditLog
  #timer: NodeJS.Timeout | undefined
  #catchingUp: Promise<void> | undefined
  #closed = false

  constructor(db: Database, log: AuditLog) {
    this.#db = db
    this.#log = log
  }

  /** Call after a commit, and at the start. */
  catchUpSoon(): void {
    if (this.#closed) return
    // A fault here loses nothing. The next search meets it again, and has someone to tell.
    this.#timer = this.#timer?.refresh() ?? setTimeout(() => void this.#inBackground().catch(() => {}), LULL_MS).unref()
  }

  async #inBackground(): Promise<void> {
    this.#timer = undefined
    // An action under way goes first, and any commit ends the lull. Either way the timer is set again.
    const sql = `SELECT 1 FROM jobs WHERE ended = 0 AND wake_at IS NULL AND state = 'executing'`
    while (!this.#closed && !this.#timer && !this.#db.get(sql) && this.#isBehind()) {
      this.indexSlice()
      await nextTurn()
    }
  }

  /** Searches that arrive meanwhile share the work, so that together they hold up the process no longer than one. */
  catchUp(): Promise<void> {
    return (this.#catchingUp ??= this.#toTheEnd().finally(() => (this.#catchingUp = undefined)))
  }

  async #toTheEnd(): Promise<void> {
    while (this.#isBehind()) {
      this.indexSlice()
      await nextTurn()
      if (this.#closed) throw quitting()
    }
  }

  #isBehind(): boolean {
    return this.#db.get('SELECT 1 FROM audit WHERE seq > (SELECT seq FROM search_mark)') !== undefined
  }

  /** Returns whether there was anything to index. An entry is never split, however long. */
  indexSlice(bytes = SLICE_BYTES): boolean {
    return this.#db.write(() => {
      const entries = this.#db.all<{ seq: number; jobId: Id; size: number | null }>(
        `SELECT seq, job_id AS jobId, octet_length(body) AS size FROM audit LEFT JOIN contents USING (seq)
         WHERE seq > (SELECT seq FROM search_mark) ORDER BY seq LIMIT ?`,
        Math.ceil(bytes / 500),
      )
      const after = (entries[0]?.seq ?? 0) - 1
      const jobIds = new Set<Id>()
      let through = 0
      let left = bytes
      for (const { seq, jobId, size } of entries) {
        left -= (size ?? 0) + (jobIds.has(jobId) ? 0 : JOB_BYTES)
        if (left < 0 && through > 0) break
        jobIds.add(jobId)
        through = seq
      }
      if (through === 0) return false
      const changes = [...jobIds].flatMap((jobId) => this.#extend(jobId, after, through) ?? [])
      this.#db.run('UPDATE search_mark SET (seq, hash) = (SELECT seq, hash FROM audit WHERE seq = ?)', through)
      // Last and in order, since FTS5 writes a new segment whenever a rowid goes back or another statement comes between.
      for (const change of changes.toSorted((a, b) => a.position - b.position)) this.#post(change)
      return true
    }, 'unflushed')
  }

  #extend(jobId: Id, after: number, through: number): Change | null {
    const job = originOf(this.#db, jobId)
    if (!job) return null
    const before = this.#indexed(job.position)
    const words = job.erased
      ? []
      : [...new Set([...(before?.words ?? []), ...wordsOf(this.#db, jobId, after, through)])]
    return this.#keep(jobId, job.position, before, { facts: factsOf(this.#log, job, through), words })
  }

  #indexed(position: number): Indexed | null {
    const row = this.#db.get<{ facts: string; words: string }>(
      'SELECT facts, words FROM search_jobs JOIN search_words USING (position) WHERE position = ?',
      position,
    )
    return row ? { facts: JSON.parse(row.facts) as Facts, words: row.words.split(' ').filter(Boolean) } : null
  }

  #keep(jobId: Id, position: number, before: Indexed | null, { facts, words }: Indexed): Change {
    const db = this.#db
    db.run('REPLACE INTO search_jobs VALUES (?, ?, ?)', position, jobId, JSON.stringify(facts))
    db.run('REPLACE INTO search_words VALUES (?, ?)', position, words.join(' '))
    for (const [name, at, seq] of before?.facts.figures ?? [])
      db.run('DELETE FROM search_figures WHERE name = ? AND at = ? AND seq = ?', name, at, seq)
    for (const figure of facts.figures) db.run('INSERT OR IGNORE INTO search_figures VALUES (?, ?, ?, ?)', ...figure)
    const old = before ? termsOf(before.facts, before.words) : new Set<string>()
    const terms = termsOf(facts, words)
    return {
      position,
      gone: [...old].filter((term) => !terms.has(term)),
      added: [...terms].filter((term) => !old.has(term)),
    }
  }

  /**
   * With no content, positions or sizes, the index is a set of (term, rowid) pairs, and only the difference is written.
   * Replacing the whole row would securely delete each word of a job at each of its steps.
   */
  #post({ position, gone, added }: Change): void {
    if (gone.length + added.length === 0) return
    const rowid = BigInt(position)
    if (gone.length > 0)
      this.#db.run(
        `INSERT INTO search_index (search_index, rowid, terms) VALUES ('delete', ?, ?)`,
        rowid,
        gone.join(' '),
      )
    // Even with nothing to add: FTS5 counts its rows, and takes more deletions than insertions for damage.
    this.#db.run('INSERT INTO search_index (rowid, terms) VALUES (?, ?)', rowid, added.join(' '))
  }

  /** Leaves only a tombstone of the job, and none of its words in any page. Call inside the transaction that erases it. */
  remove(jobId: Id): void {
    this.#db.write(() => {
      const job = originOf(this.#db, jobId)
      const before = job && this.#indexed(job.position)
      if (!before) return
      const facts = tombstoneFacts(job)
      const change = this.#keep(jobId, job.position, before, { facts, words: [] })
      // All of its terms again, so that there is a new segment: an index with only one is never merged.
      this.#post({ ...change, added: [...termsOf(facts, [])] })
      if (this.#keysAPage(before.words)) this.#db.run(`INSERT INTO search_index (search_index) VALUES ('optimize')`)
    })
  }

  /** FTS5 keys each page by the start of its first term. Secure deletion leaves that key, and only a merge renews it. */
  #keysAPage(words: string[]): boolean {
    const starts = new Set(words.flatMap((word) => Array.from(word.split(''), (_, end) => word.slice(0, end + 1))))
    return this.#db
      .all<{ key: string }>(
        'SELECT DISTINCT CAST(substr(term, 2) AS TEXT) AS key FROM search_index_idx WHERE length(term) > 1',
      )
      .map(({ key }) => key.replace(/\uFFFD+$/, ''))
      .some((key) => starts.has(key.replace(/^_/, '')) && !firstTermFrom(this.#db, key)?.startsWith(key))
  }

  /** Empties an index that no longer matches the records, so that it is drawn from them again. */
  rebuild(): void {
    const db = this.#db
    db.write(() => {
      db.run(`INSERT INTO search_index (search_index) VALUES ('delete-all')`)
      db.run(`INSERT INTO search_index (search_index, rank) VALUES ('secure-delete', 1)`)
      for (const table of ['search_jobs', 'search_words', 'search_figures', 'credits', 'search_days'])
        db.run(`DELETE FROM ${table}`)
      db.run('INSERT INTO credits SELECT * FROM credits_due')
      db.run(`REPLACE INTO search_mark VALUES (1, 0, '')`)
    })
    this.catchUpSoon()
  }

  close(): void {
    this.#closed = true
    clearTimeout(this.#timer)
  }
}
