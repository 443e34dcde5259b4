import type { CalendarDate, Instant, Zone } from '../../../schemas/types.generated.ts'

export const SECOND = 1000
export const MINUTE = 60 * SECOND
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

/** A letter is dated by the mail server, whose clock is not this computer's. */
export const CLOCK_SKEW = 5 * MINUTE

export interface Clock {
  now: () => number
  /** Calls back at or after `time`, unless the returned function is called first. It may also call back early. */
  at: (time: number, callback: () => void) => () => void
}

/** Timers stand still while the machine sleeps, and nothing tells the console of that, or anyone of a clock set forward. */
const LONGEST_TIMER = 5 * MINUTE

export const systemClock: Clock = {
  now: () => Date.now(),
  at(time, callback) {
    let timer: ReturnType<typeof setTimeout>
    const wait = (): void => {
      const left = Math.max(0, time - Date.now())
      timer = left > LONGEST_TIMER ? setTimeout(wait, LONGEST_TIMER) : setTimeout(callback, left)
    }
    wait()
    return () => clearTimeout(timer)
  },
}

export function instant(time: number): Instant {
  return new Date(time).toISOString()
}

export function systemZone(): Zone {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions()
  return isZone(timeZone) ? timeZone : 'UTC'
}

const knownZones = new Set<string>()

export function isZone(zone: string | undefined): zone is Zone {
  if (zone === undefined) return false
  if (knownZones.has(zone)) return true
  try {
    new Intl.DateTimeFormat('en-US', { timeZone: zone }).format(0)
    knownZones.add(zone)
    return true
  } catch {
    return false
  }
}

export function addDays(date: CalendarDate, days: number): CalendarDate {
  return instant(Date.parse(date) + days * DAY).slice(0, 10)
}

export function mondayOf(date: CalendarDate): CalendarDate {
  return addDays(date, -((new Date(date).getUTCDay() + 6) % 7))
}

export class Timeout extends Error {
  override readonly name = 'Timeout'
}

/** Gives up on `work` after `limit` milliseconds, whether or not it heeds its signal. */
export async function within<Value>(
  clock: Clock,
  limit: number,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const controller = new AbortController()
  const late = Promise.withResolvers<never>()
  const cancel = clock.at(clock.now() + limit, () => {
    const timeout = new Timeout(`There was no answer within ${limit / SECOND} seconds.`)
    late.reject(timeout)
    controller.abort(timeout)
  })
  try {
    return await Promise.race([work(controller.signal), late.promise])
  } finally {
    cancel()
  }
}
