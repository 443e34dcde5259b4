import type { QuietHours, Zone } from '../../../../schemas/types.generated.ts'
import { wallClock } from '../../../../schemas/values.ts'
import { isWithinHours } from '../../domain/authority.ts'
import { addDays, MINUTE } from '../../domain/time.ts'
import { zonedTime } from '../../domain/wall-time.ts'

/** When the quiet hours end, or null if it is not quiet now. */
export function quietUntil(hours: QuietHours | null, now: number, zone: Zone): number | null {
  const { date, time } = wallClock(now, zone)
  if (!hours || !isWithinHours(time, hours)) return null
  const before = hours.before === '24:00' ? '00:00' : hours.before
  const end = zonedTime(time < before ? date : addDays(date, 1), before, zone)
  // In the hour that comes twice when the clocks go back, the first end has already passed.
  return Math.max(Date.parse(end.instant), now + MINUTE)
}
