// The rows of a CSV file, as spreadsheets save them.
import { finished } from 'node:stream/promises'
import { setImmediate } from 'node:timers/promises'
import { CsvError, parse } from 'csv-parse'
import { quote } from '../../domain/text.ts'
import { checkRowCount, layoutFault, layoutOf, offerRow, refuse } from './offer-columns.ts'
import type { Layout, OfferRow } from './offer-columns.ts'

const DELIMITERS = [',', ';', '\t', '|']
const HEADER_WITHIN_ROWS = 100
const MAX_COLUMNS = 1000
const CHUNK_BYTES = 4096

interface Header {
  cells: string[]
  layout: Layout
  delimiter: string
  /** The rows and bytes above it. */
  above: { rows: number; bytes: number }
}

/** Visits each record with its row number and the byte at which it ends, until `visit` says that it has enough. */
async function eachRecord(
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
  return refuse(`A quotation mark in row ${row} is not closed, so the rows below it run together. Close or remove it.`)
}

/** The row that looks most like the header, under whichever delimiter makes it so. */
async function findHeader(bytes: Buffer, delimiters: string[]): Promise<Header> {
  const found: Header[] = []
  for (const delimiter of delimiters) {
    let above = { rows: 0, bytes: 0 }
    await eachRecord(bytes, delimiter, 0, (cells, row, end) => {
      if (cells.length > MAX_COLUMNS) refuse(`Row ${row} has more than ${MAX_COLUMNS} columns.`)
      const header = { cells, layout: layoutOf(cells), delimiter, above }
      found.push(header)
      above = { rows: row, bytes: end }
      return header.layout.missing.length === 0 || row >= HEADER_WITHIN_ROWS
    })
    if (found.at(-1)?.layout.missing.length === 0) break
  }
  const [best] = found.toSorted((a, b) => a.layout.missing.length - b.layout.missing.length)
  if (best === undefined || best.layout.missing.length > 2) {
    refuse('It has no header row. Add one that names the columns provider, slot, price and rating.')
  }
  const fault = layoutFault(best.layout, 'column')
  if (fault === null) return best
  const headings = best.cells.filter(Boolean).slice(0, 12).map(quote).join(', ')
  return refuse(`It has ${fault}. Its headings are ${headings}; it needs one each of provider, slot, price and rating.`)
}

export async function readTable(text: string): Promise<OfferRow[]> {
  // Excel obeys this line and does not show it, so it is not row 1.
  const [hint = '', declared] = /^"?sep=(.)"?[,;\t ]*(?:\r\n?|\n)/i.exec(text) ?? []
  const bytes = Buffer.from(text.slice(hint.length))
  const { cells: headings, layout, delimiter, above } = await findHeader(bytes, declared ? [declared] : DELIMITERS)

  const rows: OfferRow[] = []
  let headerPassed = false
  // The parser is slow on each row that is not as wide as its first, so it starts at the header, not at a title.
  await eachRecord(bytes.subarray(above.bytes), delimiter, above.rows, (cells, number) => {
    if (headerPassed && cells.some((cell) => cell.trim() !== '')) {
      // A stray quotation mark swallows rows up to the next one, and is then kept as text.
      if (cells.some((cell) => cell.startsWith('"') && /[\r\n]/.test(cell) && cell.split(delimiter, 4).length > 3)) {
        refuseOpenQuote(number)
      }
      const row = offerRow(`row ${number}`, cells, layout)
      if (cells.slice(headings.length).some((cell) => cell.trim() !== '')) {
        row.fault = `It has more cells than the header. Put quotation marks around a value that holds “${delimiter}”.`
      }
      checkRowCount(rows.push(row))
    }
    headerPassed = true
    return false
  })
  return rows
}
