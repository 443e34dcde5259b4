// Settles from the whole column what one amount leaves open: its decimal mark, its currency and its way.
import type { Currency } from '../../../../../schemas/types.generated.ts'
import { currencyNamed } from '../../../domain/currency.ts'
import { decimalMarkOf, parseMoney } from '../../../domain/money.ts'
import { refuse } from '../../../domain/refusal.ts'
import { quote } from '../../../domain/text.ts'
import { NO_CURRENCY, sum } from '../figures.ts'
import type { Row } from '../rows.ts'
import { isBlank, type Marked, marked, type Way, wayNamed } from './amounts.ts'
import { type Column, type Layout, plainWords } from './headings.ts'

export type PaymentSign = 'negative' | 'positive'

/** Below zero if it went out. */
export type Signed = { minor: number; currency: Currency }

type WayReader = { wayOf: (mark: Marked, row: Row) => Way; notes: string[] }

/** How a card lists the payment of its bill. */
const BILL_PAID = /thank you|payment received|directpay|zahlung .*erhalten|paiement recu/

const opposite = (way: Way): Way => (way === 'out' ? 'in' : 'out')
const signed = (normal: Way, { isNegative }: Marked): Way => (isNegative ? opposite(normal) : normal)

export function cellOf({ cells }: Row, { at }: Layout, column: Column): string {
  return cells[at[column] ?? cells.length] ?? ''
}

/** A column of any name in which nearly every cell says "debit" or "credit". */
function wayColumn(rows: Row[]): number | undefined {
  const sample = rows.slice(0, 500)
  return [...(sample[0]?.cells.keys() ?? [])].find(
    (index) => sample.filter(({ cells }) => wayNamed(cells[index] ?? '')).length > sample.length * 0.7,
  )
}

/** Banks write payments with a minus, and many cards without. This is for a file in which most amounts have none. */
function likelySign(rows: Row[], layout: Layout, negatives: number): PaymentSign {
  const showsCard = (row: Row): boolean =>
    marked(cellOf(row, layout, 'amount')).isNegative
      ? BILL_PAID.test(plainWords(cellOf(row, layout, 'payee')))
      : /^purchase$/i.test(cellOf(row, layout, 'effect'))
  // Accounts list a running balance, and cards do not.
  if (layout.at.balance !== undefined && negatives > 0) return 'negative'
  if (layout.at.balance === undefined && (negatives === 0 || rows.some(showsCard))) return 'positive'
  if (negatives * 2 >= rows.length) return 'negative'
  return refuse(
    'Most of its amounts are positive, as on a credit card, and it does not say whether those are payments.',
  )
}

function waysOfAmounts(rows: Row[], layout: Layout, told: PaymentSign | undefined): WayReader {
  const cells = rows.map((row) => cellOf(row, layout, 'amount')).filter((cell) => /[1-9]/.test(cell))
  const marks = cells.map(marked)
  const negatives = marks.filter(({ isNegative }) => isNegative).length
  const worded = new Set(marks.flatMap(({ way }) => way ?? []))
  const column = wayColumn(rows)
  const inColumn = (row: Row): Way | null => (column === undefined ? null : wayNamed(row.cells[column] ?? ''))
  const unsaid = (): never => refuse('It does not say whether the money went out or came in.')
  const bySign = (plain: Way, notes: string[] = []): WayReader => ({
    wayOf: (mark) => mark.way ?? signed(plain, mark),
    notes,
  })

  if (negatives === 0 && column !== undefined)
    return { wayOf: (mark, row) => mark.way ?? inColumn(row) ?? unsaid(), notes: [] }
  if (worded.size === 2) return { wayOf: ({ way }) => way ?? unsaid(), notes: [] }
  if (negatives === 0 && worded.size === 1) return bySign(worded.has('in') ? 'out' : 'in')
  const witness = rows.find((row) => inColumn(row) && marked(cellOf(row, layout, 'amount')).isNegative)
  const proven = witness && inColumn(witness)
  if (proven) return bySign(opposite(proven))
  if (negatives === 0 && cells.some((cell) => cell.includes('+')))
    return { wayOf: (_mark, row) => (cellOf(row, layout, 'amount').includes('+') ? 'in' : 'out'), notes: [] }

  if (negatives * 2 > cells.length) return bySign('in')
  const sign = told ?? likelySign(rows, layout, negatives)
  return bySign(sign === 'negative' ? 'in' : 'out', [`Its ${sign} amounts were read as payments.`])
}

/** Some banks write all of such a column with a minus. The rarer sign is a reversal. */
function waysOfColumn(rows: Row[], layout: Layout, column: 'debit' | 'credit' | 'fee'): WayReader {
  const marks = rows
    .map((row) => cellOf(row, layout, column))
    .filter((cell) => /[1-9]/.test(cell))
    .map(marked)
  const way = column === 'credit' ? 'in' : 'out'
  const plain = marks.filter(({ isNegative }) => isNegative).length * 2 > marks.length ? opposite(way) : way
  return { wayOf: (mark) => signed(plain, mark), notes: [] }
}

/** What bare numbers are in: what the heading or the lines above it name, or else most of the amounts. */
function currencyOfAll(cells: string[], stated: string): Currency {
  const names = cells.map((cell) => marked(cell).bare.replaceAll(/[\d\s.,'’–-]+/g, '')).filter(Boolean)
  const named = new Set([...new Set(names)].flatMap((name) => currencyNamed(name, NO_CURRENCY) ?? []))
  const [common = NO_CURRENCY] = named.size === 1 && names.length * 2 >= cells.length ? named : []
  return currencyNamed(stated, NO_CURRENCY) ?? common
}

/** Beside a net amount, a fee may already be part of the payment. */
export function hasFeesOnTop({ at }: Layout): boolean {
  return at.net === undefined
}

/** Returns a reader, which throws a `Refusal` for a row whose amount can't be read. */
export function amountReader(
  rows: Row[],
  layout: Layout,
  told?: PaymentSign,
): { read: (row: Row) => Signed; notes: string[] } {
  const columns = (['amount', 'debit', 'credit', 'fee'] as const)
    .filter((column) => layout.at[column] !== undefined && (column !== 'fee' || hasFeesOnTop(layout)))
    .map((column) => ({
      column,
      ...(column === 'amount' ? waysOfAmounts(rows, layout, told) : waysOfColumn(rows, layout, column)),
    }))
  const written = (column: Column): string[] =>
    rows.map((row) => cellOf(row, layout, column)).filter((cell) => !isBlank(cell))
  const cells = [...new Set(columns.flatMap(({ column }) => written(column)))]
  const marks = new Set(
    [...cells, ...written('balance').slice(0, 200)].flatMap((cell) => decimalMarkOf(marked(cell).bare) ?? []),
  )
  const [decimalMark = null] = marks.size === 1 ? marks : []
  const common = currencyOfAll(
    cells.filter((cell) => /[1-9]/.test(cell)),
    layout.currency,
  )

  function read(row: Row): Signed {
    // A heading that names the currency outranks a column, which is then that of the purchase.
    const name = layout.currency ? '' : cellOf(row, layout, 'currency')
    const stated = name ? (currencyNamed(name, common) ?? refuse(`${quote(name)} is not a currency code.`)) : common
    const [first, ...others] = columns.flatMap(({ column, wayOf }): Signed[] => {
      const cell = cellOf(row, layout, column)
      if (isBlank(cell) || (column === 'fee' && !/[1-9]/.test(cell))) return []
      const mark = marked(cell)
      const { minor, currency } = parseMoney(mark.bare, stated, decimalMark).money
      if (name && currency !== stated) refuse(`${quote(cell)} is not in ${stated}, as its row says.`)
      return [{ minor: minor > 0 && wayOf(mark, row) === 'out' ? -minor : minor, currency }]
    })
    if (!first) return refuse('It has no amount.')
    const moved = [first, ...others].filter(({ minor }) => minor !== 0)
    if (new Set(moved.map(({ currency }) => currency)).size > 1) refuse('It has amounts in two currencies.')
    return { minor: sum(moved.map(({ minor }) => minor)), currency: (moved[0] ?? first).currency }
  }
  return { read, notes: columns.flatMap(({ notes }) => notes) }
}
