import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { readStatements } from '../../src/main/connections/documents/statement/statements.ts'
import { anyCase, check, csvLine, jumble, moments, orRefused, REFUSED, wallIn, written } from './property.ts'

const entries = fc.array(
  fc.record({
    time: moments,
    payee: fc.constantFrom('Müller', 'Smith, Jones', 'A; B', 'Shop "24"', 'TOTAL 1234', '7-Eleven'),
    minor: fc.integer({ min: -500_000, max: 500_000 }).filter(Boolean),
  }),
  { maxLength: 6 },
)
/** With these a statement shows which way its signs go, and which part of a date is the day. */
const TELLING = [
  { time: Date.UTC(2027, 0, 28), payee: 'Salary', minor: 250_000 },
  ...Array.from({ length: 8 }, (_, day) => ({ time: Date.UTC(2027, 0, 13 + day), payee: 'Bakery', minor: -350 })),
]

const size = (minor: number, locale: string) =>
  (Math.abs(minor) / 100).toLocaleString(locale, { minimumFractionDigits: 2 })

/** The headings of the amount, and its cells. */
const SIGNS = {
  minus: [['Amount'], (amount, isOut) => [isOut ? `-${amount}` : amount]],
  'minus last': [['Amount'], (amount, isOut) => [isOut ? `${amount}-` : amount]],
  brackets: [['Amount'], (amount, isOut) => [isOut ? `(${amount})` : amount]],
  words: [['Amount'], (amount, isOut) => [`${amount} ${isOut ? 'DR' : 'CR'}`]],
  columns: [['Debit', 'Credit'], (amount, isOut) => (isOut ? [amount, ''] : ['', amount])],
} as const

const banks = fc.record({
  separator: fc.constantFrom(',', ';', '\t'),
  numbers: fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH'),
  dates: fc.constantFrom('en-US', 'en-GB', 'de-DE', 'sv-SE'),
  signs: fc.constantFrom(...(Object.keys(SIGNS) as (keyof typeof SIGNS)[])),
  above: fc.constantFrom([], ['Account 12345678', '']),
  recase: anyCase,
})

function exportOf(rows, { separator, numbers, dates, signs, above, recase }, id = 'statement.csv') {
  const [headings, cellsOf] = SIGNS[signs]
  const lines = rows.map(({ time, payee, minor }) => [
    written(time, dates, { year: 'numeric', month: '2-digit', day: '2-digit' }),
    payee,
    ...cellsOf(size(minor, numbers), minor < 0),
  ])
  const table = [['Date', 'Payee', ...headings].map((each) => recase(each)), ...lines]
  return { id, bytes: Buffer.from([...above, ...table.map((cells) => csvLine(cells, separator))].join('\r\n')) }
}

const asMeant = (rows) =>
  rows.map(({ time, payee, minor }) => `${wallIn(time, 'UTC').slice(0, 10)} ${payee} ${minor}`).sort()
const asRead = async (...files) =>
  (await readStatements(files, {})).entries.map(({ date, payee, minor }) => `${date} ${payee} ${minor}`).sort()

describe('a bank statement', () => {
  it('gives the same entries however the bank writes its dates, amounts and signs', () =>
    check(
      fc.asyncProperty(entries, banks, async (some, bank) => {
        const rows = [...some, ...TELLING]
        expect(await asRead(exportOf(rows, bank))).toEqual(asMeant(rows))
      }),
      200,
    ))

  it('that is too short to settle its dates is refused, or read with no day for a month', () =>
    check(
      fc.asyncProperty(entries, banks, async (rows, bank) => {
        const read = await orRefused(() => asRead(exportOf(rows, { ...bank, signs: 'columns' })))
        expect([asMeant(rows), REFUSED]).toContainEqual(read)
      }),
      200,
    ))

  it('that overlaps another is counted once, while two like payments on a day stay two', () =>
    check(
      fc.asyncProperty(entries, banks, banks, async (some, one, other) => {
        const [earlier, later] = [
          [...TELLING, TELLING[1]],
          [...TELLING, TELLING[1], ...some],
        ]
        expect(await asRead(exportOf(earlier, one), exportOf(later, other, 'later.csv'))).toEqual(asMeant(later))
      }),
      100,
    ))

  it('counts each row with a digit in it, or names it', () =>
    check(
      fc.asyncProperty(
        jumble(['2027-01-30', 'Shop', '1', '.50', ',', ',', '-', '(', 'DR', '€', 'Total', ' ']),
        async (row) => {
          fc.pre(/\d/.test(row))
          const text = `Date,Payee,Amount\n${row}\n2027-01-14,Bakery,-3.50\n2027-01-15,Bakery,-3.50`
          const read = await orRefused(() => readStatements([{ id: 'a.csv', bytes: Buffer.from(text) }], {}))
          if (read !== REFUSED && !read.entries.some((entry) => entry.row === 2))
            expect(read.notes.join()).toMatch(/rows? 2\b/)
        },
      ),
    ))
})
