// Tells the columns of a statement with no header by what they hold, or says why it can't.
import { currencyNamed } from '../../../domain/currency.ts'
import { Refusal } from '../../../domain/refusal.ts'
import { spellingReader } from '../../date-spelling.ts'
import { NO_CURRENCY } from '../figures.ts'
import { commonest, type Row } from '../rows.ts'
import { isBlank, marked, minorOf } from './amounts.ts'
import type { Layout } from './headings.ts'

const SAMPLED = 200
const ADD_HEADER = 'Add a header row that names the columns Date, Description and Amount (or Debit and Credit).'

function mostly<Item>(items: Item[], holds: (item: Item, index: number) => boolean): boolean {
  return items.filter(holds).length > items.length * 0.7
}

/** A balance moves by each row's amount, whether the newest row is first or last. */
function isBalance(balances: string[], amounts: string[]): boolean {
  const moves = balances
    .slice(1)
    .map((cell, index) => Math.abs((minorOf(cell) ?? NaN) - (minorOf(balances[index] ?? '') ?? NaN)))
  return [0, 1].some((lag) =>
    mostly(moves, (move, index) => move === Math.abs(minorOf(amounts[index + lag] ?? '') ?? NaN)),
  )
}

/** Those of these columns that hold words, the most varied first. */
export function wordiest(rows: Row[], indexes: number[]): number[] {
  const sample = rows.slice(0, SAMPLED)
  return indexes
    .map((index) => ({ index, texts: sample.map(({ cells }) => cells[index]?.match(/\p{L}{3,}/gu)?.join(' ') ?? '') }))
    .map(({ index, texts }) => ({ index, kinds: new Set(texts.filter(Boolean)).size, letters: texts.join('').length }))
    .filter(({ kinds }) => kinds > 0)
    .toSorted((one, other) => other.kinds - one.kinds || other.letters - one.letters)
    .map(({ index }) => index)
}

export function layoutByContent(rows: Row[]): Layout {
  const spell = spellingReader(false)
  const dateIn = ({ cells }: Row): number => cells.slice(0, 30).findIndex((cell) => typeof spell(cell) !== 'string')
  const sample = rows.slice(0, SAMPLED)
  const date = commonest(sample.map(dateIn).filter((index) => index >= 0))
  if (date === undefined) throw new Refusal('invalid_input', `It has no column of dates. ${ADD_HEADER}`)
  const dated = sample.filter((row) => dateIn(row) === date)
  const indexes = [...Array(commonest(dated.map(({ cells }) => cells.length)) ?? 0).keys()]
  const cellsAt = (index: number): string[] => dated.map(({ cells }) => cells[index] ?? '')
  const filled = (index: number): string[] => cellsAt(index).filter((cell) => !isBlank(cell))

  // Whole numbers with no sign may be an account or a cheque.
  const isAmount = (cell: string): boolean => marked(cell).bare !== cell || /\d[.,]\d/.test(cell)
  const numeric = indexes.filter((index) => mostly(filled(index), (cell) => minorOf(cell) !== null))
  const money = numeric.filter((index) => filled(index).some(isAmount))
  const [first, second, third] = money
  if (first === undefined) throw new Refusal('invalid_input', `It has no column of amounts. ${ADD_HEADER}`)

  const [payee, details] = wordiest(
    dated,
    indexes.filter((index) => index !== date && !numeric.includes(index)),
  )
  const currency = indexes.find((index) =>
    mostly(cellsAt(index), (cell) => /^[A-Z]{3}$/.test(cell) && currencyNamed(cell, NO_CURRENCY) !== null),
  )
  const at = { date, payee, details, currency }
  if (second === undefined) return { at: { ...at, amount: first }, currency: '' }
  if (third === undefined && isBalance(cellsAt(second), cellsAt(first)))
    return { at: { ...at, amount: first, balance: second }, currency: '' }
  // Of two columns that take turns, the fuller one is the payments, and banks put it first.
  const takeTurns = dated.every(({ cells }) => isBlank(cells[first] ?? '') || isBlank(cells[second] ?? ''))
  if (takeTurns && money.length <= 3 && filled(first).length > filled(second).length)
    return { at: { ...at, debit: first, credit: second, balance: third }, currency: '' }
  const columns = money.map((index) => index + 1).join(' and ')
  throw new Refusal('invalid_input', `Columns ${columns} hold amounts, and nothing says which is which. ${ADD_HEADER}`)
}
