// The table of a printed statement, as the rows that an export would have.
import { spellingReader } from '../../date-spelling.ts'
import type { Cell, Line } from '../printed-lines.ts'
import type { Row } from '../rows.ts'
import { minorOf } from './amounts.ts'
import { isSum } from './entries.ts'
import { type Column, isHeader, type Layout, layoutOfHeader } from './headings.ts'

/** Stands in for a year that is not printed. It has a 29 February. */
export const NO_YEAR = '2000'

type PrintedRow = Row & { page: number; isEntry: boolean }

interface PrintedTable {
  header: string[]
  layout: Layout
  rows: PrintedRow[]
  /** The lines above its first header. */
  above: string[]
}

type Placed = { page: number; cells: string[]; isClose: boolean }

const textsOf = ({ cells }: Line): string[] => cells.map(({ text }) => text)

/** Each cell goes under the heading that it overlaps most, or else lies nearest to. */
function under(headings: Cell[], { cells }: Line): string[] {
  const placed = headings.map((): string[] => [])
  for (const { text, left, right } of cells) {
    const overlaps = headings.map((heading) => Math.min(right, heading.right) - Math.max(left, heading.left))
    placed[overlaps.indexOf(Math.max(...overlaps))]?.push(text)
  }
  return placed.map((texts) => texts.join(' '))
}

/** An entry may take several lines, with its amount on the first or on the last, and a day's date is often printed once. */
function rowsFrom(placed: Placed[], layout: Layout): PrintedRow[] {
  const spell = spellingReader(false)
  const { date: dateAt = 0, payee: payeeAt = layout.at.details ?? dateAt + 1 } = layout.at
  const lines = placed.flatMap(({ page, cells, isClose }) => {
    const has = (...columns: Column[]): boolean =>
      columns
        .map((column) => cells[layout.at[column] ?? -1] ?? '')
        .some((cell) => /[.,]\d/.test(cell) && minorOf(cell) !== null)
    const written = cells[dateAt] ?? ''
    const date = written && [written, `${written} ${NO_YEAR}`].find((each) => typeof spell(each) !== 'string')
    const [hasAmount, hasBalance] = [has('amount', 'debit', 'credit'), has('balance')]
    return date === undefined ? [] : { page, cells, isClose, date, words: cells[payeeAt] ?? '', hasAmount, hasBalance }
  })
  // Undated amounts below the last balance are totals and small print.
  const end = lines.findLastIndex(({ date, hasAmount, hasBalance }) => hasBalance || (date && hasAmount))
  const isAmountLast = lines.slice(0, end).some(({ date, hasAmount, hasBalance }) => date && !hasAmount && !hasBalance)

  const rows: PrintedRow[] = []
  let day = ''
  let waiting: string[] = []
  let open: string[] | null = null
  for (const [index, { page, cells, isClose, date, words, hasAmount, hasBalance }] of lines.entries()) {
    day = date || day
    if (date) waiting = []
    if (hasAmount || hasBalance) {
      if (index > end) break
      const row = { number: rows.length + 2, cells }
      const isEntry = hasAmount && (date !== '' || !isSum(row, layout, false, false))
      if (isEntry) Object.assign(cells, { [dateAt]: day, [payeeAt]: [...waiting, words].join(' ').trim() })
      if (isEntry || hasBalance) rows.push({ ...row, page, isEntry })
      waiting = []
      open = cells
    } else if (isAmountLast) waiting.push(words)
    else if (open && isClose) open[payeeAt] += ` ${words}`
    else open = null
  }
  return rows
}

/** Null if no page has a header that is known. A page without one goes on in the columns of the last. */
export function printedTable(pages: Line[][]): PrintedTable | null {
  const all = pages.flat()
  const start = all.findIndex((line) => isHeader(textsOf(line)))
  const first = all[start]
  if (!first) return null
  const header = textsOf(first)
  let headings: Cell[] = []
  const placed = pages.flatMap((lines, index) => {
    const at = lines.findIndex((line) => textsOf(line).join() === header.join())
    headings = lines[at]?.cells ?? headings
    if (headings.length === 0) return []
    return lines.slice(at + 1).map((line) => ({ page: index + 1, cells: under(headings, line), isClose: line.isClose }))
  })
  const layout = layoutOfHeader(header)
  return {
    header,
    layout,
    rows: rowsFrom(placed, layout),
    above: all.slice(0, start).map((line) => textsOf(line).join(' ')),
  }
}
