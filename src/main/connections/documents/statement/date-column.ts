// Settles from the whole column what one date leaves open.
import type { CalendarDate } from '../../../../../schemas/types.generated.ts'
import { formatDate } from '../../../../../schemas/values.ts'
import { Refusal } from '../../../domain/refusal.ts'
import { quote } from '../../../domain/text.ts'
import { instant } from '../../../domain/time.ts'
import { type DateOrder, isOpen, type Spelling, spellingReader } from '../../date-spelling.ts'
import { unguarded } from '../rows.ts'

type Written = { cell: string; row: number }
type Spelt = Written & Spelling

/** The day counts as the bank wrote it, in whatever zone. */
const ZONE = /(?<=:\d\d(?: [AP]M)?) [A-Z]{2,4}$/

const dayOf = (time: number | null): CalendarDate => instant(time ?? 0).slice(0, 10)
const named = ({ cell, row }: Written): string => `${quote(cell)} in row ${row}`
const spanOf = (times: number[]): number =>
  times.reduce((a, b) => Math.max(a, b)) - times.reduce((a, b) => Math.min(a, b))

/** "26-01-05" passes for a day in 2005, but a statement read so is strewn over many years. */
function checkYearIsLast(all: Spelt[], order: DateOrder): void {
  const yearFirst = all.map(({ cell }) =>
    Date.parse(cell.replace(/^(\d\d)\D(\d\d)\D(\d\d)(?!\d).*|.*/s, '20$1-$2-$3T00:00Z')),
  )
  const [first] = all
  if (first && spanOf(yearFirst) * 2 < spanOf(all.map(({ dates }) => dates[order] ?? 0)))
    throw new Refusal(
      'invalid_input',
      `The date ${named(first)} may have its year first. Write years with four digits.`,
    )
}

function orderOf(all: Spelt[], told: DateOrder | undefined): { order: DateOrder; notes: string[] } {
  const dayFirst = all.find(({ dates }) => dates['month first'] === null)
  const monthFirst = all.find(({ dates }) => dates['day first'] === null)
  if (dayFirst && monthFirst)
    throw new Refusal(
      'invalid_input',
      `The date ${named(dayFirst)} has the day first, and ${named(monthFirst)} the month. Export it afresh.`,
    )
  if (monthFirst) return { order: 'month first', notes: [] }
  const open = all.find((spelt) => isOpen(spelt) && !spelt.dotted)
  if (dayFirst || !open) return { order: 'day first', notes: [] }
  if (told) return { order: told, notes: [`Its dates don’t show their order, and were read ${told}.`] }
  const readings = Object.values(open.dates).map((time) => formatDate(dayOf(time)))
  throw new Refusal(
    'invalid_input',
    `The date ${named(open)} could be ${readings.join(' or ')}, and no other row settles whether the day or the month comes first.`,
  )
}

/** The day that each spelling stands for. Those that are no date are left out. */
export function datesOf(column: Written[], told?: DateOrder): { dates: Map<string, CalendarDate>; notes: string[] } {
  const spell = spellingReader(false)
  const distinct = new Map(column.toReversed().map((written) => [written.cell, written]))
  const all = [...distinct.values()]
    .toSorted((one, other) => one.row - other.row)
    .flatMap((written): Spelt[] => {
      const spelling = spell(unguarded(written.cell).replace(ZONE, ''))
      return typeof spelling === 'string' ? [] : [{ ...written, ...spelling }]
    })
  const { order, notes } = orderOf(all, told)
  checkYearIsLast(all, order)
  return { dates: new Map(all.map(({ cell, dates }) => [cell, dayOf(dates[order])])), notes }
}
