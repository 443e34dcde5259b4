// The offers of a CSV file.
import { refuse } from '../../domain/refusal.ts'
import { quote } from '../../domain/text.ts'
import { checkQuotes, checkWidth, eachRecord, HEADER_WITHIN_ROWS, tableIn } from '../table.ts'
import { checkRowCount, layoutFault, layoutOf, offerRow } from './offer-columns.ts'
import type { Layout, OfferRow } from './offer-columns.ts'

interface Header {
  cells: string[]
  layout: Layout
  delimiter: string
  /** The rows and bytes above it. */
  above: { rows: number; bytes: number }
}

/** The row that looks most like the header, under whichever delimiter makes it so. */
async function findHeader(bytes: Buffer, delimiters: string[]): Promise<Header> {
  const found: Header[] = []
  for (const delimiter of delimiters) {
    let above = { rows: 0, bytes: 0 }
    await eachRecord(bytes, delimiter, 0, (cells, row, end) => {
      checkWidth(cells, row)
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
  const { bytes, delimiters } = tableIn(text)
  const { cells: headings, layout, delimiter, above } = await findHeader(bytes, delimiters)

  const rows: OfferRow[] = []
  let headerPassed = false
  // The parser is slow on each row that is not as wide as its first, so it starts at the header, not at a title.
  await eachRecord(bytes.subarray(above.bytes), delimiter, above.rows, (cells, number) => {
    if (headerPassed && cells.some((cell) => cell.trim() !== '')) {
      checkQuotes(cells, number, delimiter)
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
