// From what a clock on the wall shows to an instant. Apart from time.ts, which has to load without Temporal.
import { Temporal } from 'temporal-polyfill'
import type { CalendarDate, Zone, ZonedTime } from '../../../schemas/types.generated.ts'
import { addDays, instant } from './time.ts'

/** The moment at which the clocks in `zone` show that date and time. */
export function zonedTime(date: CalendarDate, time: string, zone: Zone): ZonedTime {
  return {
    instant: instant(Temporal.PlainDateTime.from(`${date}T${time}`).toZonedDateTime(zone).epochMilliseconds),
    zone,
  }
}

/** Reads "2027-01-08T17:00" or "2027-01-08 17:00", and with `defaultTime` a date alone. Null if it is none of these. */
export function localTime(text: string, zone: Zone, defaultTime?: string): ZonedTime | null {
  const [, date, time = defaultTime] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::\d\d)?)?$/.exec(text.trim()) ?? []
  try {
    return date && time ? zonedTime(date, time, zone) : null
  } catch {
    return null
  }
}

export function startOfDay(date: CalendarDate, zone: Zone): number {
  return Date.parse(zonedTime(date, '00:00', zone).instant)
}

/** The first moment of the next day. The day after the last that can be written has no date. */
export function endOfDay(date: CalendarDate, zone: Zone): number {
  return date < '9999' ? startOfDay(addDays(date, 1), zone) : Number.MAX_SAFE_INTEGER
}
