// The entries of one bank statement. A row that is not counted is named.
import type { CalendarDate } from '../../../../../schemas/types.generated.ts'
import { currencyNamed } from '../../../domain/currency.ts'
import { Refusal } from '../../../domain/refusal.ts'
import { clip, count, oneLine, quote } from '../../../domain/text.ts'
import type { DateOrder } from '../../date-spelling.ts'
import { HEADER_WITHIN_ROWS } from '../../table.ts'
import { placesNamed, type Unit } from '../excerpt.ts'
import { NO_CURRENCY } from '../figures.ts'
import { commonest, type Row } from '../rows.ts'
import { amountReader, cellOf, hasFeesOnTop, type PaymentSign, type Signed } from './amount-column.ts'
import { datesOf } from './date-column.ts'
import { isHeader, type Layout, layoutOfHeader, plainWords } from './headings.ts'
import { layoutByContent, wordiest } from './headless.ts'

export interface Entry extends Signed {
  file: string
  /** Of a PDF, the page. */
  row: number
  unit: Unit
  date: CalendarDate
  payee: string
  details: string
}

export interface Statement {
  entries: Entry[]
  /** What was assumed, and what is not counted. */
  notes: string[]
  unread: { file: string; row: number; reason: string }[]
}

export interface StatementFile {
  id: string
  bytes: Uint8Array
}

/** What a file may leave open. It counts only then. */
export type Told = {
  date_order?: DateOrder
  payments_are?: PaymentSign
}

export const USE_CSV = 'Download it from the bank as CSV, and use that.'

const BALANCE =
  /^(?:(?:opening|closing|beginning|starting|ending|previous) balance|balance (?:brought|carried|[bc] f|forward|as|at|on)|(?:anfangs|end|begin|eind)saldo|(?:alter |neuer )?kontostand|(?:ancien|nouveau) solde|solde (?:au|initial|final)|saldo (?:inicial|final|anterior|iniziale|finale)|(?:balance|saldo|solde)$)(?: |$)/
/** Total is also a petrol station, so with a date it is a sum only as the whole of the last row's name. */
const TOTAL = /^(?:(?:sub|grand )?total[es]?|summe|gesamt|totaal)(?: |$)/
const NEVER_PAID = /^(?:declined|denied|failed|reverted|cancell?ed|rejected|storniert|abgelehnt)$/i
/** A hold, which the payment itself follows, or a move between the person's own balances. */
const NO_PAYMENT = /^(?:memo|neutral|(?:general |void of )?authori[sz]ation)$/i
/** It only passes the money on, and the details say to whom. */
const GO_BETWEEN = /^(?:paypal|klarna)\b(?! ?\*)/i

export const byDate = (one: Entry, other: Entry): number => (one.date < other.date ? -1 : Number(one.date > other.date))

const rowsNamed = (numbers: number[]): string => placesNamed('row', numbers)

/** From a line such as "Currency: EUR". */
function currencyAbove(rows: Row[]): string {
  const lines = rows.map(({ cells }) => plainWords(cells.join(' ')))
  const names = lines.flatMap((line) => /(?:^| )(?:currency|wahrung|devise|divisa|moneda) (\S+)/.exec(line)?.[1] ?? [])
  return names.find((name) => currencyNamed(name, NO_CURRENCY)) ?? ''
}

function tableOf(rows: Row[]): { layout: Layout; body: Row[]; width: number; notes: string[] } {
  const at = rows.slice(0, HEADER_WITHIN_ROWS).findIndex(({ cells }) => isHeader(cells))
  const header = rows[at]?.cells
  const layout = header ? layoutOfHeader(header) : layoutByContent(rows)
  if (layout.at.currency === undefined) layout.currency ||= currencyAbove(rows.slice(0, Math.max(at, 0)))
  // With no digit it is a heading or a remark.
  const body = rows
    .slice(at + 1)
    .filter(({ cells }) => cells.some((cell) => /\d/.test(cell)) && cells.join() !== header?.join())
  const usual = commonest(body.map(({ cells }) => cells.length)) ?? 0
  const columns = (['date', 'payee', 'amount', 'debit', 'credit'] as const).flatMap((column) =>
    layout.at[column] === undefined ? [] : `${layout.at[column] + 1} as the ${column}`,
  )
  const notes = header ? [] : [`It has no header that is known, so column ${columns.join(', ')} was read.`]
  if (header && (layout.at.payee ?? layout.at.details) === undefined) {
    const [payee] = wordiest(
      body,
      [...header.keys()].filter((index) => !Object.values(layout.at).includes(index)),
    )
    layout.at.payee = payee
    notes.push(payee === undefined ? 'It names no payees.' : `Column ${payee + 1} was read as the payee.`)
  }
  return { layout, body, width: header?.length ?? usual, notes }
}

export function isSum(row: Row, layout: Layout, hasDate: boolean, isLast: boolean): boolean {
  if (hasDate) {
    const payee = plainWords(cellOf(row, layout, 'payee') || cellOf(row, layout, 'details'))
    return BALANCE.test(payee) || (isLast && payee !== '' && payee.replace(TOTAL, '') === '')
  }
  const mayBeTotal = !/\d/.test(cellOf(row, layout, 'date'))
  return row.cells.map(plainWords).some((words) => BALANCE.test(words) || (mayBeTotal && TOTAL.test(words)))
}

function whyNoDate(cell: string): string {
  if (cell === '') return 'It has no date.'
  return `${quote(cell)} is not a date.${/^\d{5}$/.test(cell) ? ' Format the column as dates, and save it again.' : ''}`
}

function partyOf(row: Row, layout: Layout, cameIn: boolean): Pick<Entry, 'payee' | 'details'> {
  const named = (cameIn && cellOf(row, layout, 'payer')) || cellOf(row, layout, 'payee')
  const [payee = '', details = ''] = [named, cellOf(row, layout, 'details')]
    .filter(Boolean)
    .map((text) => clip(oneLine(text), 200))
  const via = details && GO_BETWEEN.exec(payee)?.[0]
  return via ? { payee: `${via} ${details}`, details: payee } : { payee, details }
}

export function statementIn(file: string, rows: Row[], told: Told): Statement {
  if (rows.length === 0) throw new Refusal('invalid_input', 'It is empty.')
  const { layout, body, width, notes } = tableOf(rows)
  const cell = (row: Row, column: keyof Layout['at']): string => cellOf(row, layout, column)
  const { dates, notes: ofDates } = datesOf(
    body.map((row) => ({ cell: cell(row, 'date'), row: row.number })),
    told.date_order,
  )

  const unread: Statement['unread'] = []
  const skipped = {
    'a total or a balance': [] as number[],
    'never paid': [] as number[],
    'a hold or an exchange': [] as number[],
  }
  const widest = Math.max(width, commonest(body.map(({ cells }) => cells.length)) ?? 0)
  const dated = body.filter((row) => {
    const date = cell(row, 'date')
    const isShifted = row.cells.length > widest || row.cells.slice(width).some(Boolean)
    const reason = isShifted ? 'It has more cells than the header.' : !dates.has(date) && whyNoDate(date)
    if (isSum(row, layout, dates.has(date), row === body.at(-1))) skipped['a total or a balance'].push(row.number)
    else if (NEVER_PAID.test(cell(row, 'status'))) skipped['never paid'].push(row.number)
    else if (NO_PAYMENT.test(cell(row, 'effect'))) skipped['a hold or an exchange'].push(row.number)
    else if (reason) unread.push({ file, row: row.number, reason })
    else return true
    return false
  })

  const amounts = amountReader(dated, layout, told.payments_are)
  const entries = dated.flatMap((row): Entry[] => {
    try {
      const { minor, currency } = amounts.read(row)
      const { payee, details } = partyOf(row, layout, minor > 0)
      return [
        {
          file,
          row: row.number,
          unit: 'row',
          date: dates.get(cell(row, 'date')) ?? '',
          payee,
          details,
          minor,
          currency,
        },
      ]
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      unread.push({ file, row: row.number, reason: error.message })
      return []
    }
  })
  unread.sort((one, other) => one.row - other.row)
  if (entries.length === 0) {
    const why = unread[0]
      ? `None of its rows can be read. Row ${unread[0].row}: ${unread[0].reason}`
      : 'It lists no entries.'
    throw new Refusal('invalid_input', why)
  }

  const withFees = dated.filter((row) => /[1-9]/.test(cell(row, 'fee'))).map(({ number }) => number)
  notes.push(...ofDates, ...amounts.notes)
  if (unread.length > 0)
    notes.unshift(
      `${count(unread.length, 'row')} could not be read and ${unread.length > 1 ? 'are' : 'is'} in no figure: ${rowsNamed(unread.map(({ row }) => row))}.`,
    )
  for (const [why, numbers] of Object.entries(skipped))
    if (numbers.length > 0) notes.push(`Not counted, as ${why}: ${rowsNamed(numbers)}.`)
  if (withFees.length > 0)
    notes.push(
      `The separate fees of ${rowsNamed(withFees)} are ${hasFeesOnTop(layout) ? 'counted with them' : 'not counted'}.`,
    )
  return { entries, unread, notes }
}
