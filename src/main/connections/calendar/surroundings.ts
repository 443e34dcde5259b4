// What else is in the calendar around a slot: for the card, and again just before the write.
import { wallClock } from '../../../../schemas/values.ts'
import type { PrepareContext } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import type { Slot } from '../icalendar/event.ts'
import { clashesInWords, type Neighbours, neighboursOf, neighbourWarnings } from '../icalendar/neighbours.ts'
import { type Access, type Agenda, agendaFor, type Listed, type Reach, reachOf } from './agenda.ts'
import { timeOn } from './local-time.ts'

export type Surroundings = Neighbours & { reach: Reach }

/** The event that the action is about, which does not clash with itself. A feed may show a copy of it. */
type Subject = Pick<Listed, 'uid' | 'recurrence'> | { uid: string; recurrence: typeof EVERY_DATE } | null

export const EVERY_DATE = Symbol()
export const CLASH_INTENDED = { type: 'boolean', description: 'Meant to overlap a busy event.' }

export function agendaAround(
  { start, end }: Slot,
  reach: Reach,
  access: Access & Partial<Pick<PrepareContext, 'files'>>,
): Promise<Agenda> {
  const { zone } = reach
  const days = {
    start: timeOn(wallClock(start, zone).date, '00:00', zone),
    end: timeOn(wallClock(Math.max(start, end - 1), zone).date, '24:00', zone),
  }
  return agendaFor(reach, access.files?.() ?? [], days, access)
}

export function surroundingsIn({ events, unread }: Agenda, slot: Slot, subject: Subject, reach: Reach): Surroundings {
  const others = events.filter(
    ({ uid, recurrence, busy }) =>
      busy && !(uid === subject?.uid && [EVERY_DATE, recurrence].includes(subject.recurrence)),
  )
  const unchecked = unread.filter(({ mayBeBusy }) => mayBeBusy).map(({ reason }) => reason)
  return { reach, ...neighboursOf(slot, others, unchecked, reach.zone) }
}

export async function surroundingsOf(slot: Slot, subject: Subject, context: PrepareContext): Promise<Surroundings> {
  const reach = reachOf(context)
  return surroundingsIn(await agendaAround(slot, reach, context), slot, subject, reach)
}

/** Refuses the agent a clash that it did not mean. The person's own edit is only warned about. */
export function clashWarnings(
  around: Surroundings,
  intended: boolean | undefined,
  { byAgent }: PrepareContext,
): string[] {
  const warnings = neighbourWarnings(around)
  if (around.clashes.length > 0 && byAgent && !intended)
    throw new Refusal(
      'invalid_input',
      `${warnings[0]} Choose a free time, or set clash_intended if the person wants both.`,
    )
  return warnings
}

/** What is in the way now that was not on the card. */
export async function newClash(
  shown: Surroundings,
  slot: Slot,
  subject: Subject,
  { accounts, signal }: Access,
): Promise<string | null> {
  // A file can't have changed, so it is not read again.
  const agenda = await agendaAround(slot, shown.reach, { accounts, signal })
  const now = surroundingsIn(agenda, slot, subject, shown.reach)
  const clashes = now.clashes.filter(({ key }) => !shown.clashes.some((clash) => clash.key === key))
  if (clashes.length > 0) return `It now clashes with ${clashesInWords(clashes)}.`
  const unread = agenda.unread.find(({ reason, mayBeBusy }) => mayBeBusy && !shown.unchecked.includes(reason))
  if (unread?.down) throw new Refusal('service_down', unread.reason)
  return unread?.reason ?? null
}
