import { USUAL_THRESHOLDS } from '../../../schemas/models.ts'
import type { Settings } from '../../../schemas/types.generated.ts'
import { Refusal } from '../domain/refusal.ts'
import { isMisshapen } from './database-file.ts'
import type { Database } from './database.ts'
import { frozen } from './memory.ts'
import type { SetupRecord } from './setup-record.ts'

const DEFAULTS: Settings = {
  undoSeconds: 5,
  model: null,
  reveal: 'action',
  quietHours: null,
  startAtLogin: false,
  welcomed: false,
  watchMode: false,
  deciderUrl: null,
  thresholds: USUAL_THRESHOLDS,
  tiers: {},
  prices: [],
  dailyCap: { calls: 500, tokens: 5_000_000 },
  raisedCap: null,
}

export class SettingsTable {
  readonly #db: Database
  readonly #record: SetupRecord

  constructor(db: Database, record: SetupRecord) {
    this.#db = db
    this.#record = record
  }

  get(): Settings {
    return (this.#db.memory.settings ??= frozen(this.#read()))
  }

  #read(): Settings {
    try {
      const rows = this.#db.all<{ name: string; value: string }>('SELECT name, value FROM settings')
      return { ...DEFAULTS, ...Object.fromEntries(rows.map(({ name, value }) => [name, JSON.parse(value)])) }
    } catch (error) {
      if (!(error instanceof SyntaxError) && !isMisshapen(error)) throw error
      throw new Refusal(
        'database_damaged',
        `The settings in ${this.#db.file} are damaged. ` +
          'Quit Who Decides, move the whole data folder away, and restore a backup into a new one.',
        { cause: error },
      )
    }
  }

  update(changes: Partial<Settings>): Settings {
    this.#record.change('settings', () => {
      for (const [name, value] of Object.entries(changes))
        if (value !== undefined) this.#db.run('REPLACE INTO settings VALUES (?, ?)', name, JSON.stringify(value))
      this.#db.memory.settings = undefined
    })
    return this.get()
  }
}
