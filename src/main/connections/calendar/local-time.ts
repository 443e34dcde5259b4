// Times as the agent and the person write them: on the clock of the packet's zone.
import { Temporal } from 'temporal-polyfill'
import type { Zone } from '../../../../schemas/types.generated.ts'
import { wallClock } from '../../../../schemas/values.ts'
import type { PrepareContext } from '../../domain/connection.ts'
import { ungroundedValues, unsourced } from '../../domain/grounding.ts'
import { Refusal } from '../../domain/refusal.ts'
import { clip } from '../../domain/text.ts'
import { addDays, DAY } from '../../domain/time.ts'
import { localTime, zonedTime } from '../../domain/wall-time.ts'
import type { Slot, Span } from '../icalendar/event.ts'

const MOST_DAYS = 366
const PLAUSIBLE_YEAR = /^(?:19|2\d)/

function parse(written: string): { date: string; time: string | undefined } {
  const text = written.trim()
  if (!PLAUSIBLE_YEAR.test(text) || !localTime(text, 'UTC', '00:00'))
    throw new Refusal(
      'invalid_input',
      `"${clip(written, 50)}" is not a date like 2027-01-08 or a local time like 2027-01-08T09:00, with no zone.`,
    )
  return { date: text.slice(0, 10), time: text.slice(11, 16) || undefined }
}

export const timeOn = (date: string, time: string, zone: Zone): number =>
  time === '24:00' ? timeOn(addDays(date, 1), '00:00', zone) : Date.parse(zonedTime(date, time, zone).instant)

export function localText(time: number, zone: Zone): string {
  const clock = wallClock(time, zone)
  return `${clock.date}T${clock.time}`
}

/** Whole days, the last included. */
export function daysFrom(from: string, to: string, zone: Zone): Span {
  const [first, last] = [parse(from).date, parse(to).date]
  if (last < first) throw new Refusal('invalid_input', `${last} is before ${first}.`)
  if (Date.parse(last) - Date.parse(first) >= MOST_DAYS * DAY)
    throw new Refusal('invalid_input', `That is more than ${MOST_DAYS} days. Take fewer.`)
  return { start: timeOn(first, '00:00', zone), end: timeOn(last, '24:00', zone) }
}

export function slotFrom(start: string, end: string, zone: Zone): Slot {
  const [first, last] = [parse(start), parse(end)]
  const days = daysFrom(start, end, zone)
  if (!first.time && !last.time) return { ...days, allDay: true }
  const exactly = ({ date, time }: typeof first): number => {
    if (!time) throw new Refusal('invalid_input', 'Give start and end a time each, or neither for whole days.')
    const found = timeOn(date, time, zone)
    if (localText(found, zone) === `${date}T${time}`) return found
    throw new Refusal('invalid_input', `There is no ${time} on ${date} in ${zone}: the clocks go forward.`)
  }
  const slot = { start: exactly(first), end: exactly(last), allDay: false }
  if (slot.end <= slot.start) throw new Refusal('invalid_input', 'The end has to be after the start.')
  return slot
}

/** What the person should know about where the start time came from. */
export function timeWarnings(slot: Slot, { byAgent, evidence, personsWords, packet }: PrepareContext): string[] {
  if (slot.allDay) return []
  const { date, time } = wallClock(slot.start, packet.zone)
  const later = Temporal.PlainDateTime.from(`${date}T${time}`).toZonedDateTime(packet.zone, { disambiguation: 'later' })
  const sources = (): string[] => [
    ...personsWords,
    ...evidence.flatMap(({ passages }) => passages.map(({ text }) => text)),
  ]
  const isUnsourced = byAgent && ungroundedValues(time, sources, 'USD').length > 0
  return [
    ...(isUnsourced ? [unsourced(`The start time, ${time},`)] : []),
    ...(later.epochMilliseconds === slot.start ? [] : [`The clocks go back that night. This is the first ${time}.`]),
  ]
}
