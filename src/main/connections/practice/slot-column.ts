// Turns a file's slots into instants, settling from the whole column what one cell leaves open.
import { Temporal } from 'temporal-polyfill'
import type { Zone, ZonedTime } from '../../../../schemas/types.generated.ts'
import { formatDate } from '../../../../schemas/values.ts'
import { eachPaced } from '../../domain/pace.ts'
import { refuse } from '../../domain/refusal.ts'
import { DAY, instant } from '../../domain/time.ts'
import { quote } from '../../domain/text.ts'
import type { OfferRow } from './offer-columns.ts'
import { isOpen, spellingReader } from '../date-spelling.ts'
import type { DateOrder, Spelling } from '../date-spelling.ts'

/** Returns a function from a wall-clock time to the instants at which `zone` shows it: none in a gap, two in a fold. */
function clockOf(zone: Zone): (wall: number) => number[] {
  const offsetAt = (time: number): number =>
    Temporal.Instant.fromEpochMilliseconds(time).toZonedDateTimeISO(zone).offsetNanoseconds / 1e6
  const offsets = new Map<number, number>()
  const offsetOn = (day: number): number => {
    const offset = offsets.get(day) ?? offsetAt(day * DAY)
    offsets.set(day, offset)
    return offset
  }
  const nearChanges = new Map<number, number[]>()
  return (wall) => {
    const day = Math.floor(wall / DAY)
    const [before, after] = [offsetOn(day - 1), offsetOn(day + 2)]
    if (before === after) return [wall - before]
    const times =
      nearChanges.get(wall) ??
      [before, after].filter((offset) => offsetAt(wall - offset) === offset).map((offset) => wall - offset)
    nearChanges.set(wall, times)
    return times
  }
}

function refuseOrder({ place, slot }: OfferRow, { dates }: Spelling): never {
  const readings = Object.values(dates).map((date) => instant(date ?? 0).slice(0, 10))
  return refuse(
    `The slot ${quote(slot)} in ${place} could be ${readings.map(formatDate).join(' or ')}, and the other rows ` +
      `don't settle which. Write the dates year first, as ${readings.join(' or ')}.`,
  )
}

/** Returns a reader for the slots of these rows, which throws a `Refusal` for one that can't be read. */
export async function slotReader(rows: OfferRow[], zone: Zone): Promise<(row: OfferRow) => ZonedTime> {
  const spell = spellingReader()
  const spellings = new Map<string, Spelling | string>()
  const proven = new Set<DateOrder>()
  const open: [OfferRow, Spelling][] = []
  await eachPaced(rows, (row) => {
    if (row.fault !== null || spellings.has(row.slot)) return
    const spelling = spell(row.slot)
    spellings.set(row.slot, spelling)
    if (typeof spelling === 'string') return
    if (spelling.dates['month first'] === null) proven.add('day first')
    if (spelling.dates['day first'] === null) proven.add('month first')
    if (isOpen(spelling)) open.push([row, spelling])
  })
  const unsettled = open.find(([, { dotted }]) => (dotted ? proven.has('month first') : true) && proven.size !== 1)
  if (unsettled !== undefined) refuseOrder(...unsettled)
  const order = proven.has('month first') ? 'month first' : 'day first'

  const clock = clockOf(zone)
  return ({ slot }) => {
    const spelling = spellings.get(slot) ?? spell(slot)
    if (typeof spelling === 'string') return refuse(`The slot ${quote(slot)} ${spelling}`)
    const { dates, time, offset } = spelling
    const wall = (dates[order] ?? dates['day first'] ?? dates['month first'] ?? 0) + time
    const [first, second] = offset === null ? clock(wall) : [wall - offset]
    if (first === undefined) refuse(`The slot ${quote(slot)} does not exist in ${zone}: the clocks skip that time.`)
    if (second !== undefined) {
      refuse(`The slot ${quote(slot)} happens twice in ${zone}, as the clocks go back. Add its offset from UTC.`)
    }
    return { instant: instant(first), zone }
  }
}
