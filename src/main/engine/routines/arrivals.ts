// What has arrived for a routine. Those that have yet to have their run stay where they are: the mailbox is the queue.
import type { Id, ReadGrant, Routine } from '../../../../schemas/types.generated.ts'
import type { Trigger } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import { CLOCK_SKEW, DAY, HOUR, MINUTE, within } from '../../domain/time.ts'
import type { Arrival, RoutineChange, RoutineRow } from '../../store/routines.ts'
import type { Parts } from '../parts.ts'

export const MOST_RUNS_AN_HOUR = 12
/** Something that is taken out of junk, or that a server lists late, is still found if it is no older than this. */
const LOOK_BACK = 7 * DAY
/** For this much longer, a second copy of it is known for what it is. */
const REMEMBERED_FOR = 30 * DAY
const LOOK_LIMIT = 2 * MINUTE

export interface Watch {
  trigger: Trigger
  grant: ReadGrant
  values: Record<string, string>
}

/** Null for a routine on a schedule. */
export function watchOf({ catalogue }: Parts, { repeat, authority }: Routine): Watch | null {
  if (repeat.on === 'schedule') return null
  const { trigger, label } = catalogue.connection(repeat.connection)
  const grant = authority.reads.find(({ connection }) => connection === repeat.connection)
  if (!trigger) throw new Refusal('invalid_input', `${label} can't start a routine.`)
  if (!grant) throw new Refusal('invalid_input', `To be started by ${label}, the job must also read it.`)
  return { trigger, grant, values: repeat.values }
}

/** Oldest first. */
async function arrivalsSince(parts: Parts, routine: Routine, since: number, cancel?: AbortSignal): Promise<Arrival[]> {
  const watch = watchOf(parts, routine)
  if (!watch) return []
  const { trigger, grant, values } = watch
  const wanted = { values, scope: grant.scope, zone: routine.authority.zone, since }
  const found = await within(parts.clock, LOOK_LIMIT, (limit) => {
    const signal = cancel ? AbortSignal.any([limit, cancel]) : limit
    return Promise.all(grant.accounts.map((id: Id) => trigger.arrivals(id, wanted, parts.accounts, signal)))
  })
  return found.flat().toSorted((a, b) => a.at.localeCompare(b.at))
}

/** The server's clock is not this one, so "before the routine" is told by what is there already, and not by the time. */
export async function startWatching(parts: Parts, routine: Routine): Promise<RoutineChange> {
  const now = parts.clock.now()
  const watchFrom = now - CLOCK_SKEW
  return { dueAt: null, watchFrom, caughtUpTo: now, seen: await arrivalsSince(parts, routine, watchFrom) }
}

/** All that is not known to have had its run, oldest first. */
export async function unseenArrivals(parts: Parts, row: RoutineRow, cancel?: AbortSignal): Promise<Arrival[]> {
  const now = parts.clock.now()
  const since = Math.max(row.watchFrom ?? now, Math.min(row.caughtUpTo ?? now, now) - LOOK_BACK)
  const arrivals = await arrivalsSince(parts, row.routine, since, cancel)
  const seen = parts.store.routines.seen(row.id)
  return arrivals.filter(({ identity }) => !seen.has(identity))
}

/** Moves on the start of the next look, never past anything that waits. Null while it would gain less than a day. */
export function caughtUp({ store }: Parts, row: RoutineRow, waiting: Arrival[], now: number): RoutineChange | null {
  const { id, caughtUpTo, watchFrom } = row
  const upTo = Math.min(now, waiting[0] ? Date.parse(waiting[0].at) : now)
  const isFarOn = upTo - (caughtUpTo ?? 0) >= DAY
  // Something old has only just been found, and must not drop out of sight while it waits.
  const isFarBack = waiting.length > 0 && (caughtUpTo ?? 0) - upTo >= DAY
  if (!isFarOn && !isFarBack) return null
  // By the server's clock too, since this one may be wrong. What is forgotten is never looked at again.
  const forgetBefore = Math.min(upTo, store.routines.lastArrival(id) ?? 0) - LOOK_BACK - REMEMBERED_FOR
  return { caughtUpTo: upTo, forgetBefore, watchFrom: Math.max(watchFrom ?? 0, forgetBefore) }
}

/** When the rate next allows a run, or null if it does now. */
export function slowedUntil({ store, clock }: Parts, routineId: Id): number | null {
  const now = clock.now()
  const recent = [...store.routines.seen(routineId).values()].flatMap((at) =>
    at !== null && at > now - HOUR && at <= now ? at : [],
  )
  return recent.length < MOST_RUNS_AN_HOUR ? null : Math.min(...recent) + HOUR
}
