import Sqlite from 'better-sqlite3'
import type { Phases } from './phases.ts'

/** Makes each statement of a write transaction, and each side of its commit, a moment. It changes nothing that they do. */
export function watchSqlite(phases: Phases): void {
  const statements = Object.getPrototypeOf(new Sqlite(':memory:').prepare('SELECT 1')) as {
    run: (this: Sqlite.Statement, ...values: unknown[]) => Sqlite.RunResult
  }
  const { run } = statements
  let leaveTransaction: (() => void) | null = null

  statements.run = function (...values) {
    const leaveCommit = leaveTransaction && this.source === 'COMMIT' ? phases.enter('inside a commit') : null
    if (leaveTransaction) phases.moment(leaveCommit ? 'inside a commit' : 'inside a transaction')
    try {
      const result = run.apply(this, values)
      if (leaveCommit) phases.moment('inside a commit')
      if (this.source === 'BEGIN IMMEDIATE') leaveTransaction = phases.enter('inside a transaction')
      return result
    } finally {
      leaveCommit?.()
      if (!this.database.inTransaction) {
        leaveTransaction?.()
        leaveTransaction = null
      }
    }
  }
}
