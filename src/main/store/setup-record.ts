import type { Digest } from '../../../schemas/types.generated.ts'
import type { Bookkeeping, SetupTable } from '../domain/bookkeeping.ts'
import { APP_ID, contentHashOf, type Link, linkHash } from '../domain/chain.ts'
import { sha256 } from '../domain/digest.ts'
import type { Clock } from '../domain/time.ts'
import type { AuditLog } from './audit-log.ts'
import type { Database } from './database.ts'

/** Without the last problems and the count of wrong passcodes, which change with no decision behind them. */
const ROWS: Record<SetupTable, string> = {
  settings: 'SELECT name, value FROM settings ORDER BY name',
  accounts: 'SELECT id, connection, label, typed, settings, choices FROM accounts ORDER BY rowid',
  secrets: 'SELECT name, hex(sealed) FROM secrets ORDER BY name',
  passcode: 'SELECT hex(salt), hex(hash) FROM passcode',
  routines: `SELECT * FROM (SELECT json_array(id, title, routine, state, due_at, watch_from, caught_up_to, paused_at) FROM routines
    UNION ALL SELECT json_array(routine_id, sha256) FROM routine_files
    UNION ALL SELECT json_array(routine_id, identity, arrived_at, started_at) FROM routine_arrivals) ORDER BY 1`,
}

const LAST_CHANGE = `SELECT seq, job_id AS jobId, kind, at, content_hash AS contentHash, hash, salt, body
  FROM audit JOIN contents USING (seq)
  WHERE job_id = ? AND kind = 'setup' AND iif(json_valid(body), body ->> 'table', NULL) = ? ORDER BY seq DESC LIMIT 1`

export const SETUP_TABLES = Object.keys(ROWS) as SetupTable[]

export const EMPTY_TABLE = sha256('[]')

export function tableDigest(db: Database, table: SetupTable): Digest {
  return sha256(JSON.stringify(db.all<object>(ROWS[table]).map((row) => Object.values(row))))
}

/** Puts each change to the app's own tables on the record. The digest before it keeps an earlier edit from being absorbed. */
export class SetupRecord {
  readonly #db: Database
  readonly #log: AuditLog
  readonly #clock: Clock

  constructor(db: Database, log: AuditLog, clock: Clock) {
    this.#db = db
    this.#log = log
    this.#clock = clock
  }

  /** Whether the table is as the app last left it, by an entry that is intact and that no break has put in doubt. */
  vouchesFor(table: SetupTable): boolean {
    const found = tableDigest(this.#db, table)
    const last = this.#db.get<Link & { hash: Digest; salt: string; body: string }>(LAST_CHANGE, APP_ID, table)
    if (!last) return found === EMPTY_TABLE
    return (
      contentHashOf(last.salt, last.body) === last.contentHash &&
      linkHash(this.#log.hashAt(last.seq - 1) ?? null, last) === last.hash &&
      (JSON.parse(last.body) as Bookkeeping['setup']).after === found &&
      this.#log.breaks().every(({ doubtsBefore = 0 }) => doubtsBefore <= last.seq)
    )
  }

  change(table: SetupTable, work: () => unknown): void {
    this.#db.write(() => {
      const before = tableDigest(this.#db, table)
      work()
      const after = tableDigest(this.#db, table)
      if (after !== before) this.#log.keep(APP_ID, 'setup', { table, before, after }, this.#clock.now())
    })
  }
}
