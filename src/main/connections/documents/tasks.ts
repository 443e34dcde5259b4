// All that parses a document. It runs in the background.
import type { Zone } from '../../../../schemas/types.generated.ts'
import type { FileCheck } from '../../../../schemas/views.ts'
import type { Finding } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import { count } from '../../domain/text.ts'
import { excerpt } from './contents.ts'
import { type Document, kindOf } from './kinds.ts'
import type { StatementFile, Told } from './statement/entries.ts'
import { periodOf, warningsOf } from './statement/finding.ts'
import { recurringIn } from './statement/recurring.ts'
import { readStatements } from './statement/statements.ts'
import { type Filter, totalsIn } from './statement/totals.ts'

export { excerpt }
export { locate } from './locate.ts'

export async function recurring(files: StatementFile[], told: Told): Promise<Finding> {
  return recurringIn(await readStatements(files, told))
}

export async function totals(files: StatementFile[], asked: Told & Filter): Promise<Finding> {
  return totalsIn(await readStatements(files, asked), asked)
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
