// A statement in a PDF. Its columns are only guessed from where its text stands, so its balance has to prove them.
import { Refusal } from '../../../domain/refusal.ts'
import { DAY } from '../../../domain/time.ts'
import { spellingReader } from '../../date-spelling.ts'
import { pdfPieces } from '../pdf.ts'
import { linesOf } from '../printed-lines.ts'
import { cellOf } from './amount-column.ts'
import { minorOf } from './amounts.ts'
import { placesNamed } from '../excerpt.ts'
import { type Entry, type Statement, type StatementFile, statementIn, type Told, USE_CSV } from './entries.ts'
import { NO_YEAR, printedTable } from './printed-table.ts'
import { daysBetween } from './series.ts'

type Step = { minor: number; balance: number | null }

const FULL_DATE = /(?:\d\d?(?:st|nd|rd|th)?[ ./-]+[\p{L}\d]+|\p{L}+ \d\d?(?:st|nd|rd|th)?)[ ,./-]+20\d\d\b/gu
/** How far the date of a statement may lie from its last entry. */
const NEAR = 45 * DAY

function refuse(cause: string): never {
  throw new Refusal('invalid_input', `${cause} ${USE_CSV}`)
}

/** Oldest first, every amount leads from one printed balance to the next. Only the very first may lack one before it. */
function addsUp(steps: Step[]): boolean {
  const [first, ...rest] = steps
  let running = first?.balance ?? NaN
  for (const { minor, balance } of rest) {
    running += minor
    if (balance !== null && balance !== running) return false
  }
  return rest.length > 0 && rest.at(-1)?.balance === running
}

/** `entries` are oldest first. The last is in the one year that puts it near a date printed above the table. */
function withYears(entries: Entry[], above: string[]): Entry[] {
  const spell = spellingReader(false)
  const printed = (above.join('\n').match(FULL_DATE) ?? [])
    .map(spell)
    .flatMap((spelling) =>
      typeof spelling === 'string' ? [] : Object.values(spelling.dates).filter((time) => time !== null),
    )
  const last = entries.at(-1)?.date.slice(4) ?? ''
  const years = printed.flatMap((time) =>
    [-1, 0, 1]
      .map((shift) => new Date(time).getUTCFullYear() + shift)
      .filter((year) => Math.abs(Date.parse(year + last) - time) <= NEAR),
  )
  let [year = 0] = years
  if (new Set(years).size !== 1) refuse('Its dates have no year, and its heading does not settle it.')
  let later = entries.at(-1)?.date ?? ''
  return entries
    .toReversed()
    .map((entry) => {
      // A few days out of order are not a year.
      year -= Math.floor((daysBetween(later, entry.date) + 300) / 365)
      later = entry.date
      return { ...entry, date: year + entry.date.slice(4) }
    })
    .toReversed()
}

export async function printedStatement({ id, bytes }: StatementFile, told: Told): Promise<Statement> {
  const pages = (await pdfPieces(bytes)).map(linesOf)
  const blank = pages.flatMap((lines, index) => (lines.length === 0 ? index + 1 : []))
  if (blank.length === pages.length) refuse('It holds no text, and may be a scan.')
  const table = printedTable(pages)
  if (table?.layout.at.balance === undefined)
    refuse('A PDF is summed only if it has a table with a running balance, against which the amounts can be checked.')
  const { header, layout, rows, above } = table

  const read = statementIn(id, [{ number: 1, cells: header }, ...rows.filter(({ isEntry }) => isEntry)], told)
  const byRow = new Map(read.entries.map((entry) => [entry.row, entry]))
  const steps = rows.map((row) => ({
    minor: byRow.get(row.number)?.minor ?? 0,
    balance: minorOf(cellOf(row, layout, 'balance')),
  }))
  const isOldestFirst = addsUp(steps)
  if (read.unread.length > 0 || !(isOldestFirst || addsUp(steps.toReversed())))
    refuse('The amounts that were read from this PDF don’t add up to its running balance.')

  const entries = (isOldestFirst ? rows : rows.toReversed()).flatMap(({ number, page }): Entry[] => {
    const entry = byRow.get(number)
    return entry ? [{ ...entry, row: page, unit: 'page' }] : []
  })
  const notes = [
    'The amounts that were read from this PDF add up to its running balance.',
    // The others name rows, which a PDF does not have.
    ...read.notes.filter((note) => !/\brows? \d/.test(note)),
    ...(blank.length > 0 ? [`There is no text on ${placesNamed('page', blank)}: scanned, or blank.`] : []),
  ]
  return {
    entries: entries.some(({ date }) => date.startsWith(NO_YEAR)) ? withYears(entries, above) : entries,
    notes,
    unread: [],
  }
}
