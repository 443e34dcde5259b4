import type { Digest } from '../../../schemas/types.generated.ts'
import type { SetupTable } from '../domain/bookkeeping.ts'
import { APP_ID } from '../domain/chain.ts'
import { sha256 } from '../domain/digest.ts'
import type { Clock } from '../domain/time.ts'
import type { AuditLog } from './audit-log.ts'
import type { Database } from './database.ts'

/** Without an account's last problem and the count of wrong passcodes, which change with no decision behind them. */
const ROWS: Record<SetupTable, string> = {
  settings: 'SELECT name, value FROM settings ORDER BY name',
  accounts: 'SELECT id, connection, label, typed, settings, choices FROM accounts ORDER BY rowid',
  secrets: 'SELECT name, hex(sealed) FROM secrets ORDER BY name',
  passcode: 'SELECT hex(salt), hex(hash) FROM passcode',
}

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

  change(table: SetupTable, work: () => unknown): void {
    this.#db.write(() => {
      const before = tableDigest(this.#db, table)
      work()
      const after = tableDigest(this.#db, table)
      if (after !== before) this.#log.keep(APP_ID, 'setup', { table, before, after }, this.#clock.now())
    })
  }
}
