import type { FormValues, Id } from '../../../schemas/types.generated.ts'
import type { Database } from './database.ts'
import type { SetupRecord } from './setup-record.ts'

export interface AccountRow {
  id: Id
  connection: string
  label: string
  typed: FormValues
  settings: FormValues
  choices: FormValues
  problem: string | null
}

type Forms = 'typed' | 'settings' | 'choices'

export class AccountsTable {
  readonly #db: Database
  readonly #record: SetupRecord

  constructor(db: Database, record: SetupRecord) {
    this.#db = db
    this.#record = record
  }

  /** Oldest first. */
  all(): AccountRow[] {
    return this.#db
      .all<Omit<AccountRow, Forms> & Record<Forms, string>>('SELECT * FROM accounts ORDER BY rowid')
      .map((row) => ({
        ...row,
        typed: JSON.parse(row.typed) as FormValues,
        settings: JSON.parse(row.settings) as FormValues,
        choices: JSON.parse(row.choices) as FormValues,
      }))
  }

  save({ id, connection, label, typed, settings, choices }: Omit<AccountRow, 'problem'>): void {
    this.#record.change('accounts', () =>
      this.#db.run(
        `INSERT INTO accounts VALUES (?, ?, ?, ?, ?, ?, NULL) ON CONFLICT (id) DO UPDATE
       SET label = excluded.label, typed = excluded.typed, settings = excluded.settings,
           choices = excluded.choices, problem = NULL`,
        id,
        connection,
        label,
        JSON.stringify(typed),
        JSON.stringify(settings),
        JSON.stringify(choices),
      ),
    )
  }

  /** Returns whether that is a change. */
  setProblem(id: Id, problem: string | null): boolean {
    return (
      this.#db.run('UPDATE accounts SET problem = @problem WHERE id = @id AND problem IS NOT @problem', {
        id,
        problem,
      }) > 0
    )
  }

  delete(id: Id): void {
    this.#record.change('accounts', () => this.#db.run('DELETE FROM accounts WHERE id = ?', id))
  }
}
