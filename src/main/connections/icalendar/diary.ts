// The busy times that a calendar read saw, kept in its evidence for any connection's card to go by.
import type { Evidence, Passage, Zone } from '../../../../schemas/types.generated.ts'
import { wallClock } from '../../../../schemas/values.ts'
import { clip } from '../../domain/text.ts'
import type { Reach } from '../calendar/agenda.ts'
import type { Slot, Span } from './event.ts'
import { type Busy, type Neighbours, neighboursOf } from './neighbours.ts'

const PASSAGE_ID = 'days_read'
const MOST_KEPT = 300

type Entry = Busy & { uid: string }
type Diary = Span & { busy: Entry[]; unchecked: string[]; reach: Reach }

/** `busy` is in order of start, and whole: a filter or a page of the read would hide a clash. */
export function diaryPassage(text: string, { start, end, busy, unchecked, reach }: Diary): Passage {
  const diary: Diary = {
    start,
    end: Math.min(end, busy[MOST_KEPT]?.start ?? end),
    busy: busy.slice(0, MOST_KEPT).map((event) => ({
      id: event.id,
      uid: event.uid,
      title: clip(event.title, 100),
      start: event.start,
      end: event.end,
      allDay: event.allDay,
    })),
    unchecked: unchecked.slice(0, MOST_KEPT),
    reach,
  }
  return { id: PASSAGE_ID, text, data: diary }
}

/** By the newest read that covers the slot, or null if none does. The event `uid` does not clash with its own copy. */
export function neighboursIn(
  evidence: Evidence[],
  slot: Slot,
  uid: string,
  zone: Zone,
): (Neighbours & { reach: Reach }) | null {
  const diary = evidence
    .flatMap(({ passages }) => passages.flatMap(({ id, data }) => (id === PASSAGE_ID && data ? [data as Diary] : [])))
    .findLast(({ start, end }) => start <= slot.start && slot.start < end && slot.end <= end)
  if (!diary) return null
  const firstDay = ({ start }: Span): string => wallClock(start, zone).date
  const lastDay = ({ start, end }: Span): string => wallClock(Math.max(start, end - 1), zone).date
  const [first, last] = [firstDay(slot), lastDay(slot)]
  const sameDays = diary.busy.filter((event) => event.uid !== uid && firstDay(event) <= last && lastDay(event) >= first)
  return { reach: diary.reach, ...neighboursOf(slot, sameDays, diary.unchecked, zone) }
}
