// Counts and times as the screens write them. No time is relative to now, so none goes stale in an idle window.
import type { Instant } from '../../../schemas/types.generated.ts'
import { formatDate, formatTime, wallClock } from '../../../schemas/values.ts'

export { count } from '../../../schemas/wording.ts'

export const ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone

/** Without a `max`, a date field takes years of six digits. */
export const LAST_DAY = '9999-12-31'

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1)
}

/** "Tue 5 Jan 2027, 08:30". */
export function fullTime(instant: Instant): string {
  return formatTime({ instant, zone: ZONE })
}

/** "Tue 5 Jan, 08:30", with the year only if it is not this one. */
export function shortTime(instant: Instant): string {
  return fullTime(instant).replace(` ${new Date().getFullYear()},`, ',')
}

/** "08:30". */
export function timeOfDay(instant: Instant): string {
  return wallClock(instant, ZONE).time
}

/** "Tue 5 Jan 2027". */
export function day(instant: Instant): string {
  const { weekday, date } = wallClock(instant, ZONE)
  return `${weekday} ${formatDate(date)}`
}

/** As a `datetime-local` input holds it. */
export function inputTime(instant: Instant | number): string {
  const { date, time } = wallClock(instant, ZONE)
  return `${date}T${time}`
}
