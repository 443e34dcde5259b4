// When a schedule is next due, and what it says in plain words.
import type { CalendarDate, CalendarSchedule, Schedule, Zone } from '../../../../schemas/types.generated.ts'
import { formatTime, wallClock } from '../../../../schemas/values.ts'
import { count } from '../text.ts'
import { addDays, DAY, MINUTE, mondayOf } from '../time.ts'
import { zonedTime } from '../wall-time.ts'

export const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday']
export const MONTHS = 'January February March April May June July August September October November December'.split(' ')
export const WORKING_DAYS = [0, 1, 2, 3, 4]
/** Past the end of every month, and so the last. */
export const LAST = 32
export const MINUTES_A_DAY = DAY / MINUTE

const weekdayOf = (date: CalendarDate): number => (new Date(date).getUTCDay() + 6) % 7

/** How many days, weeks, months or years there were before it. */
const NUMBER_OF: Record<CalendarSchedule['unit'], (date: CalendarDate) => number> = {
  day: (date) => Date.parse(date) / DAY,
  week: (date) => Math.floor(Date.parse(mondayOf(date)) / (7 * DAY)),
  month: (date) => Number(date.slice(0, 4)) * 12 + Number(date.slice(5, 7)),
  year: (date) => Number(date.slice(0, 4)),
}

function fallsOn({ unit, every, first, month, weekdays, places }: CalendarSchedule, date: CalendarDate): boolean {
  const counts = (day: CalendarDate): boolean => weekdays?.includes(weekdayOf(day)) ?? true
  if ((NUMBER_OF[unit](date) - NUMBER_OF[unit](first)) % every !== 0 || !counts(date)) return false
  if (month !== undefined && month !== Number(date.slice(5, 7))) return false
  if (!places) return true
  const itsMonth = date.slice(0, 8)
  const days = Array.from({ length: 31 }, (_, index) => addDays(`${itsMonth}01`, index)).filter(
    (day) => day.startsWith(itsMonth) && counts(day),
  )
  return places.some((place) => (days[place - 1] ?? days.at(-1)) === date)
}

/** Strictly after. A time that the clocks skip comes as much later as they jump; one that they repeat, the first time. */
export function nextRun(schedule: Schedule, zone: Zone, after: number): number {
  if (schedule.minutes !== undefined) {
    const [from, step] = [Date.parse(schedule.from), schedule.minutes * MINUTE]
    return from + Math.max(1, Math.floor((after - from) / step) + 1) * step
  }
  // From the day before, since a skipped 23:30 belongs to it and happens after midnight.
  const yesterday = addDays(wallClock(after, zone).date, -1)
  for (let date = yesterday < schedule.first ? schedule.first : yesterday; ; date = addDays(date, 1)) {
    if (!fallsOn(schedule, date)) continue
    const times = schedule.times.map((time) => Date.parse(zonedTime(date, time, zone).instant))
    if (times.some((time) => time > after)) return Math.min(...times.filter((time) => time > after))
  }
}

/** Evenly through the day, from midnight. */
export function timesEvery(minutes: number): string[] {
  return Array.from({ length: MINUTES_A_DAY / minutes }, (_, index) =>
    new Date(index * minutes * MINUTE).toISOString().slice(11, 16),
  )
}

export function ordinal(place: number): string {
  if (place === LAST) return 'last'
  return `${place}${(Math.floor(place / 10) !== 1 && ['th', 'st', 'nd', 'rd'][place % 10]) || 'th'}`
}

export function durationInWords(minutes: number): string {
  if (minutes % MINUTES_A_DAY === 0) return count(minutes / MINUTES_A_DAY, 'day')
  return minutes % 60 === 0 ? count(minutes / 60, 'hour') : count(minutes, 'minute')
}

const listed = (items: string[]): string =>
  items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : items.join('')

function weekdaysInWords(weekdays: number[]): string {
  return weekdays.join() === WORKING_DAYS.join() ? 'weekday' : listed(weekdays.map((day) => WEEKDAYS[day] ?? ''))
}

function daysInWords({ unit, every, month, weekdays, places = [] }: CalendarSchedule): string {
  const period = `Every ${every > 1 ? count(every, unit) : unit}`
  const named = weekdays && weekdaysInWords(weekdays)
  if (unit === 'day') return period
  if (unit === 'week') return every > 1 ? `${period} on ${named === 'weekday' ? 'weekdays' : named}` : `Every ${named}`
  const noun = named ?? (places.includes(LAST) ? 'day' : null)
  const day = `the ${listed(places.map(ordinal))}${noun ? ` ${noun}` : ''}`
  return `${period} on ${day}${month === undefined ? '' : ` of ${MONTHS[month - 1]}`}`
}

function timesInWords(times: string[]): string {
  const step = MINUTES_A_DAY / times.length
  const isEven = times.length > 4 && Number.isInteger(step) && timesEvery(step).join() === times.join()
  return isEven ? `, every ${durationInWords(step).replace(/^1 /, '')} from midnight` : ` at ${listed(times)}`
}

export function scheduleInWords(schedule: Schedule, zone: Zone): string {
  if (schedule.minutes !== undefined)
    return `Every ${durationInWords(schedule.minutes)}, counted from ${formatTime({ instant: schedule.from, zone })} (${zone})`
  return `${daysInWords(schedule)}${timesInWords(schedule.times)} (${zone})`
}
