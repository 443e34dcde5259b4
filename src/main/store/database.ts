import { realpathSync } from 'node:fs'
import type Sqlite from 'better-sqlite3'
import { restoring } from '../domain/refusal.ts'
import { type Commit, COMMITS, OPEN, storageError } from './database-file.ts'
import { Memory } from './memory.ts'
import { copyDatabase, upkeep } from './upkeep.ts'

/**
 * SQLite compiles a statement again at every run if a parameter's value might suit another plan, which takes ten times
 * as long as a look-up. better-sqlite3 has no switch for that, but a unary plus hides the value from the planner.
 */
function plannedOnce(sql: string): string {
  return sql.replaceAll(/'[^']*'|(\?|@\w+)/g, (text, parameter) => (parameter ? `+${text}` : text))
}

/** Hears of each outermost write transaction. */
export interface WriteWatcher {
  /** Asked once the lock is held, since another program may have had it until then. */
  objects: () => boolean
  /** In a transaction of its own, after which the write is begun again. */
  recordObjection: () => void
  /** Returns what to do once the commit has succeeded. */
  beforeCommit: () => () => void
}

export class Database {
  watcher: WriteWatcher | null = null
  #isFrozen = false
  readonly #db: Sqlite.Database
  readonly #statements = new Map<string, Sqlite.Statement>()
  readonly #transaction: Sqlite.Transaction<(work: () => unknown) => unknown>
  #memory = new Memory()
  #dataVersion: unknown
  /** Inside a transaction, which no other connection's commit can reach. */
  #isIsolated = false

  constructor(file: string, use: keyof typeof OPEN = 'live') {
    try {
      this.#db = OPEN[use](file)
    } catch (error) {
      throw storageError(error, file)
    }
    this.#transaction = this.#db.transaction((work) => {
      const wasIsolated = this.#isIsolated
      this.#noticeOtherWriters()
      this.#isIsolated = true
      try {
        return work()
      } finally {
        this.#isIsolated = wasIsolated
      }
    })
  }

  /** As true as SQLite's own cache of pages, since the same signal empties both. Take it afresh for each use. */
  get memory(): Memory {
    this.#noticeOtherWriters()
    if (this.#memory.isFull) this.forget()
    return this.#memory
  }

  /** A mark that changes whenever another connection has committed. */
  get othersCommits(): unknown {
    return this.#use('PRAGMA data_version', (statement) => statement.pluck().get())
  }

  #noticeOtherWriters(): void {
    if (this.#isIsolated) return
    const version = this.othersCommits
    if (version !== this.#dataVersion) this.forget()
    this.#dataVersion = version
  }

  forget(): void {
    this.#memory = new Memory()
  }

  get file(): string {
    return this.#db.name
  }

  /** The write-ahead log. SQLite holds no lock on it, so unlike the database it may be opened and closed. */
  get journal(): string {
    return `${realpathSync(this.file)}-wal`
  }

  get bytes(): number {
    const sql = 'SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size'
    return this.get<{ bytes: number }>(sql)?.bytes ?? 0
  }

  #assertNotFrozen(): void {
    if (this.#isFrozen) throw restoring()
  }

  #use<Value>(sql: string, work: (statement: Sqlite.Statement) => Value): Value {
    return this.#guard(() => {
      let statement = this.#statements.get(sql)
      if (!statement) this.#statements.set(sql, (statement = this.#db.prepare(plannedOnce(sql))))
      return work(statement)
    })
  }

  #guard<Value>(work: () => Value): Value {
    try {
      return work()
    } catch (error) {
      throw storageError(error, this.#db.name)
    }
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: unknown[]): number {
    this.#assertNotFrozen()
    return this.#use(sql, (statement) => statement.run(...values).changes)
  }

  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.#use(sql, (statement) => statement.get(...values) as Row | undefined)
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.#use(sql, (statement) => statement.all(...values) as Row[])
  }

  /** One row at a time. For a snapshot: a connection can't write while this is under way. */
  *each<Row>(sql: string, ...values: unknown[]): Generator<Row> {
    try {
      yield* this.#db.prepare(sql).iterate(...values) as Iterable<Row>
    } catch (error) {
      throw storageError(error, this.file)
    }
  }

  /** Only work that can be done again may go unflushed. The next flush takes it along. */
  write<Value>(work: () => Value, commit: Commit = 'flushed'): Value {
    this.#assertNotFrozen()
    if (this.#isIsolated) return this.#within('immediate', work)
    const { watcher } = this
    const done = this.#committing(commit, () =>
      this.#within('immediate', () =>
        watcher?.objects() ? null : { value: work(), committed: watcher?.beforeCommit() },
      ),
    )
    if (!done) {
      watcher?.recordObjection()
      return this.write(work, commit)
    }
    done.committed?.()
    return done.value
  }

  #committing<Value>(commit: Commit, transaction: () => Value): Value {
    if (commit === 'flushed') return transaction()
    try {
      this.#guard(() => this.#db.exec(COMMITS[commit]))
      return transaction()
    } finally {
      this.#guard(() => this.#db.exec(COMMITS.flushed))
    }
  }

  /** Several queries that see one moment, while another process may be writing. */
  read<Value>(work: () => Value): Value {
    return this.#within('deferred', work)
  }

  #within<Value>(mode: 'immediate' | 'deferred', work: () => Value): Value {
    try {
      return this.#transaction[mode](work) as Value
    } catch (error) {
      // Memory may hold what has just been rolled back.
      this.forget()
      throw storageError(error, this.file)
    }
  }

  /** Refuses every write through this connection until `work` is done. */
  async frozen<Value>(work: () => Promise<Value>): Promise<Value> {
    this.#isFrozen = true
    try {
      return await work()
    } finally {
      this.#isFrozen = false
    }
  }

  /** The copy is sure to be flushed only once the head has been signed. */
  async replaceWith(other: Database, progress: (done: number, total: number) => void): Promise<void> {
    await copyDatabase(other.file, this.file, { progress })
    // If this fails, a later commit moves the whole copy out of the journal, on this thread.
    await upkeep(this.file, 'PRAGMA wal_checkpoint').catch(() => {})
  }

  /** Moves the write-ahead log into the database and empties it. False, at once, if a reader still needs it. */
  emptyJournal(): boolean {
    this.#assertNotFrozen()
    return this.#guard(() => {
      const patience = Number(this.#db.pragma('busy_timeout', { simple: true }))
      this.#db.pragma('busy_timeout = 0')
      try {
        return this.#db.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0
      } finally {
        this.#db.pragma(`busy_timeout = ${patience}`)
      }
    })
  }

  close(): void {
    this.#db.close()
  }
}
