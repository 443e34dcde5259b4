// From a job's packet to a routine's terms, and from those to the packet of each run.
import type * as T from '../../../schemas/types.generated.ts'
import { formatTime, wallClock } from '../../../schemas/values.ts'
import type { JobState } from '../../../schemas/views.ts'
import { Refusal } from './refusal.ts'
import { durationInWords, MINUTES_A_DAY, nextRun } from './schedule/index.ts'
import { count } from './text.ts'
import { addDays, DAY, instant, MINUTE } from './time.ts'

type Terms = Pick<T.Routine, 'authority' | 'minutesToFinish' | 'daysAhead'>

/** A run that ended in one of these ways left nothing over for the next. */
export const SEEN_THROUGH: JobState[] = [
  'completed',
  'submitted',
  'attested',
  'handed_off',
  'done_differently',
  'answered',
  'nothing_to_do',
  'no_match',
  'rejected',
]

/** The packet's deadline and days, which are fixed, become spans counted from when it was given. */
export function termsFrom(packet: T.TaskPacket): Terms {
  const { objective, zone, reads, actions, forbidden, modelBudget, manualMinutes } = packet
  const { dates, ...limits } = packet.limits
  const minutes = (Date.parse(packet.deadline) - Date.parse(packet.at)) / MINUTE
  // A form that offered seven days has stood open for some minutes.
  const grain = minutes > MINUTES_A_DAY / 2 ? 60 : 1
  const ahead = (date: T.CalendarDate): number => (Date.parse(date) - Date.parse(wallClock(packet.at, zone).date)) / DAY
  if (dates && ahead(dates.to) < 0) throw new Refusal('invalid_input', 'The days that it may choose have passed.')
  return {
    authority: { objective, zone, reads, actions, limits, forbidden, modelBudget, manualMinutes },
    minutesToFinish: Math.max(1, Math.round(minutes / grain) * grain),
    ...(dates && { daysAhead: { from: Math.max(0, ahead(dates.from)), to: ahead(dates.to) } }),
  }
}

export function packetOfRun(
  { authority, minutesToFinish, daysAhead }: Terms,
  head: Pick<T.TaskPacket, 'id' | 'jobId' | 'at'>,
  routine: T.RunOfRoutine,
): T.TaskPacket {
  const today = wallClock(head.at, authority.zone).date
  const dates = daysAhead && { from: addDays(today, daysAhead.from), to: addDays(today, daysAhead.to) }
  return {
    ...authority,
    ...head,
    limits: { ...authority.limits, ...(dates && { dates }) },
    deadline: instant(Date.parse(head.at) + minutesToFinish * MINUTE),
    routine,
  }
}

/** Each completes "It may not …". */
export function spansInWords({ minutesToFinish, daysAhead }: Terms): string[] {
  const days = daysAhead && `${daysAhead.from} to ${count(daysAhead.to, 'day')}`
  return [
    ...(days ? [`choose a day that is not ${days} after the run starts`] : []),
    `do anything more than ${durationInWords(minutesToFinish)} after the run starts`,
  ]
}

/** What the agent is told of its run. It holds times and an id, and no word that came from outside. */
export function occasionOf({ routine, zone }: T.TaskPacket): string | null {
  if (!routine) return null
  const { dueAt, lastRunAt, seenThroughAt, arrival } = routine
  const shown = (at: T.Instant): string => formatTime({ instant: at, zone })
  const earlier = seenThroughAt ? `the last that was finished began ${shown(seenThroughAt)}` : 'none has been finished'
  return [
    'This job repeats. Do this one run only.',
    dueAt && `It was due ${shown(dueAt)}.`,
    lastRunAt ? `The last run began ${shown(lastRunAt)}.` : 'This is the first run.',
    lastRunAt && lastRunAt !== seenThroughAt && `It was not finished: ${earlier}.`,
    arrival && `This run is about one thing that has arrived. First call ${arrival.read} with id "${arrival.id}".`,
  ]
    .filter(Boolean)
    .join(' ')
}

/** A clock that was days or years ahead has left `dueAt` there. Null if it stands. */
export function dueByThisClock(
  { schedule, authority: { zone } }: T.Routine,
  dueAt: number,
  now: number,
): number | null {
  if (!schedule || dueAt <= nextRun(schedule, zone, now + DAY)) return null
  // The first run is at most a year after the routine was made. Before that, it is this clock that is wrong.
  const first = Date.parse(schedule.minutes === undefined ? schedule.first : schedule.from)
  return now < first - 367 * DAY ? null : nextRun(schedule, zone, now)
}
