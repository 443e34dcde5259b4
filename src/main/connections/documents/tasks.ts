// All that parses a document. It runs in the background.
import type { Zone } from '../../../../schemas/types.generated.ts'
import type { FileCheck } from '../../../../schemas/views.ts'
import type { Finding } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import { count } from '../../domain/text.ts'
import { excerpt } from './contents.ts'
import { type Document, kindOf } from './kinds.ts'
import { type StatementFile, type Told, USE_CSV } from './statement/entries.ts'
import { periodOf, warningsOf } from './statement/finding.ts'
import { recurringIn } from './statement/recurring.ts'
import { readStatements } from './statement/statements.ts'
import { type Filter, totalsIn } from './statement/totals.ts'

export { excerpt }
export { hasPercent, locate } from './locate.ts'

/** Only the person can bring another file, so that goes into the report, and not just back to the agent. */
function unsummed(error: unknown): Finding {
  if (!(error instanceof Refusal) || !error.message.endsWith(USE_CSV)) throw error
  const warnings = [error.message]
  const passages = [{ id: 'unread', text: error.message }]
  return { source: 'Your documents', summary: 'Nothing was summed.', passages, warnings, shown: { warnings } }
}

export async function recurring(files: StatementFile[], told: Told): Promise<Finding> {
  return readStatements(files, told).then(recurringIn, unsummed)
}

export async function totals(files: StatementFile[], asked: Told & Filter): Promise<Finding> {
  return readStatements(files, asked).then((statement) => totalsIn(statement, asked), unsummed)
}

/** A table that is no statement can still be read, so that is only a warning. */
export async function inspect(document: Document, zone: Zone): Promise<FileCheck> {
  let doubts: string[] = []
  if (kindOf(document) === 'table')
    try {
      const statement = await readStatements([{ id: document.name, bytes: document.bytes }], {})
      const summary = `${count(statement.entries.length, 'row')}, ${periodOf(statement)}`
      return { summary, warnings: warningsOf(statement), currency: null }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      doubts = [error.message]
    }
  const { size, notes } = await excerpt(document, 1, zone)
  return { summary: size === '1 part' ? 'Text' : size, warnings: [...notes, ...doubts], currency: null }
}
