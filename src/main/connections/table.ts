// The rows of a CSV file, as spreadsheets and banks save them.
import { finished } from 'node:stream/promises'
import { setImmediate } from 'node:timers/promises'
import { CsvError, parse } from 'csv-parse'
import { Refusal } from '../domain/refusal.ts'

export const HEADER_WITHIN_ROWS = 100
const DELIMITERS = [',', ';', '\t', '|']
const MAX_COLUMNS = 1000
const CHUNK_BYTES = 4096

/** The bytes of its rows, and the delimiters that it may have. */
export function tableIn(text: string): { bytes: Buffer; delimiters: string[] } {
  // Excel obeys this line and does not show it, so it is not row 1.
  const [hint = '', declared] = /^"?sep=(.)"?[,;\t ]*(?:\r\n?|\n)/i.exec(text) ?? []
  return { bytes: Buffer.from(text.slice(hint.length)), delimiters: declared ? [declared] : DELIMITERS }
}

/** Visits each record with its row number and the byte at which it ends, until `visit` says that it has enough. */
export async function eachRecord(
  bytes: Buffer,
  delimiter: string,
  rowsAbove: number,
  visit: (cells: string[], row: number, end: number) => boolean,
): Promise<void> {
  let enough = false
  let records = 0
  const row = (): number => rowsAbove + records + parser.info.empty_lines
  const parser = parse({
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    skip_empty_lines: true,
    ltrim: true,
    on_record: (cells: string[], info) => {
      records += 1
      enough ||= visit(cells, row(), info.bytes)
      return null
    },
  })
  const failure = finished(parser.resume()).catch((error: unknown) => error)
  for (let at = 0; at < bytes.length && !enough && !parser.errored; at += CHUNK_BYTES) {
    parser.write(bytes.subarray(at, at + CHUNK_BYTES))
    await setImmediate()
  }
  parser.end()
  const error = await failure
  if (enough || error === undefined) return
  if (error instanceof CsvError) refuseOpenQuote(row() + 1)
  throw error
}

function refuseOpenQuote(row: number): never {
  throw new Refusal(
    'invalid_input',
    `A quotation mark in row ${row} is not closed, so the rows below it run together. Close or remove it.`,
  )
}

export function checkWidth(cells: string[], row: number): void {
  if (cells.length > MAX_COLUMNS) throw new Refusal('invalid_input', `Row ${row} has more than ${MAX_COLUMNS} columns.`)
}

/** A stray quotation mark swallows rows up to the next one, and is then kept as text. */
export function checkQuotes(cells: string[], row: number, delimiter: string): void {
  if (cells.some((cell) => cell.startsWith('"') && /[\r\n]/.test(cell) && cell.split(delimiter, 3).length > 2))
    refuseOpenQuote(row)
}
