import type { JsonObject, Passage, Zone } from '../../../../schemas/types.generated.ts'
import { formatDate, wallClock } from '../../../../schemas/values.ts'
import type { Finding, Read, ReadContext } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import { clip, count, oneLine } from '../../domain/text.ts'
import { MINUTE } from '../../domain/time.ts'
import { diaryPassage } from '../icalendar/diary.ts'
import { answerInWords, eventInWords, slotInWords, type Span } from '../icalendar/event.ts'
import { type Agenda, agendaFor, type Listed, reachOf } from './agenda.ts'
import { gapsIn, openHours } from './gaps.ts'
import { daysFrom, localText } from './local-time.ts'

const PAGE = 25
const MOST_PROBLEMS = 10

type Days = { from: string; to: string; page?: number }

/** What an action needs to find a listed event again. */
export type Pointer = Pick<Listed, 'accountId' | 'url' | 'calendar' | 'uid' | 'recurrence' | 'start' | 'end' | 'allDay'>

const DAYS = {
  from: { type: 'string', description: 'YYYY-MM-DD' },
  to: { type: 'string', description: 'Inclusive.' },
  page: { type: 'integer', minimum: 1 },
}

function pageOf<Item>(items: Item[], page = 1): { items: Item[]; more: JsonObject } {
  if (page > 1 && (page - 1) * PAGE >= items.length)
    throw new Refusal('invalid_input', `There is no page ${page}. The last is ${Math.ceil(items.length / PAGE) || 1}.`)
  return {
    items: items.slice((page - 1) * PAGE, page * PAGE),
    more: page * PAGE < items.length ? { next_page: page + 1 } : {},
  }
}

function finding(
  { events, calendars, unread, destinations }: Agenda,
  span: Span,
  context: ReadContext,
  parts: Pick<Finding, 'summary' | 'passages' | 'shown'>,
): Finding {
  const { packet } = context
  const reasons = unread
    .toSorted((one, other) => Number(other.mayBeBusy) - Number(one.mayBeBusy))
    .map(({ reason }) => reason)
  const warnings = reasons.slice(0, MOST_PROBLEMS)
  if (reasons.length > MOST_PROBLEMS) warnings.push(`Could not check ${reasons.length - MOST_PROBLEMS} more.`)
  const diary = diaryPassage(`Looked at the calendar ${daysInWords(span, packet.zone)}.`, {
    ...span,
    reach: reachOf(context),
    busy: events.filter(({ busy }) => busy),
    unchecked: unread.filter(({ mayBeBusy }) => mayBeBusy).map(({ reason }) => reason),
  })
  return {
    ...parts,
    passages: [...parts.passages, diary],
    source: clip(calendars.length > 0 ? `Calendar: ${calendars.join(', ')}` : 'Calendar', 500),
    warnings,
    shown: {
      summary: parts.summary,
      zone: packet.zone,
      ...(warnings.length > 0 && { could_not_check: warnings }),
      ...parts.shown,
      ...(destinations.length > 1 && { can_add_to: destinations.slice(0, PAGE).map(({ name }) => name) }),
    },
  }
}

function daysInWords({ start, end }: Span, zone: Zone): string {
  const [first, last] = [start, end - 1].map((time) => formatDate(wallClock(time, zone).date))
  return first === last ? `on ${first}` : `from ${first} to ${last}`
}

function passageOf(event: Listed, zone: Zone): Passage {
  const { id, accountId, url, calendar, uid, recurrence, start, end, allDay, organiser } = event
  const lines = [
    eventInWords(event, zone),
    event.location,
    organiser && `Organiser: ${organiser.address}`,
    event.role === 'guest' && `Your answer: ${answerInWords(event.answer)}`,
    event.notes,
  ]
  const data: Pointer = { accountId, url, calendar, uid, recurrence, start, end, allDay }
  return { id, place: calendar, text: lines.filter(Boolean).join('\n'), data }
}

function forModel(event: Listed, zone: Zone): JsonObject {
  const { id, title, start, end, allDay, busy, calendar, location, notes, organiser, guests } = event
  return {
    event_id: id,
    title,
    day: wallClock(start, zone).weekday,
    start: allDay ? wallClock(start, zone).date : localText(start, zone),
    end: allDay ? wallClock(Math.max(start, end - 1), zone).date : localText(end, zone),
    busy,
    calendar,
    ...(location && { location }),
    ...(notes && { notes: clip(oneLine(notes), 200) }),
    ...(event.recurrence !== null && { repeats: true }),
    ...(organiser && { organiser: event.role === 'organiser' ? 'the person' : organiser.address }),
    ...(guests.length > 0 && { guests: guests.length }),
    ...(event.role === 'guest' && { answer: answerInWords(event.answer) }),
    ...(event.url === null && { read_only: true }),
  }
}

export const listEvents: Read<Days & { text?: string; unanswered?: boolean }> = {
  name: 'list_events',
  description: 'List calendar events, in local time.',
  input: {
    type: 'object',
    properties: {
      ...DAYS,
      text: { type: 'string', description: 'Filter.' },
      unanswered: { type: 'boolean', description: 'Only open invitations.' },
    },
    required: ['from', 'to'],
  },
  async run({ from, to, page, text = '', unanswered }, context) {
    const { zone } = context.packet
    const span = daysFrom(from, to, zone)
    const agenda = await agendaFor(reachOf(context), context.files(), span, context)
    const wanted = text.trim().toLowerCase()
    const events = agenda.events
      .filter(({ answer }) => !unanswered || answer === 'NEEDS-ACTION')
      .filter(({ title, location, notes, organiser }) =>
        [title, location, notes, organiser?.address ?? ''].some((each) => each.toLowerCase().includes(wanted)),
      )
    const { items, more } = pageOf(events, page)
    const found = `Found ${count(events.length, 'event')} ${daysInWords(span, zone)}.`
    return finding(agenda, span, context, {
      summary: agenda.unread.length > 0 ? `Could not check everything, so there may be more. ${found}` : found,
      passages: items.map((event) => passageOf(event, zone)),
      shown: { events: items.map((event) => forModel(event, zone)), ...more },
    })
  },
}

export const freeTime: Read<Days & { minutes?: number }> = {
  name: 'free_time',
  description: 'List free time within the job’s hours, in local time.',
  input: {
    type: 'object',
    properties: {
      ...DAYS,
      minutes: { type: 'integer', minimum: 1, maximum: 1440, description: 'Shortest gap; default 30.' },
    },
    required: ['from', 'to'],
  },
  async run({ from, to, page, minutes = 30 }, context) {
    const { zone } = context.packet
    const span = daysFrom(from, to, zone)
    const agenda = await agendaFor(reachOf(context), context.files(), span, context)
    const busy = agenda.events.filter((event) => event.busy && event.end > event.start)
    const sure = !agenda.unread.some(({ mayBeBusy }) => mayBeBusy)
    const gaps = (agenda.calendars.length > 0 ? openHours(span, context) : [])
      .flatMap((hours) => gapsIn(hours, busy))
      .filter(({ start, end }) => end - start >= minutes * MINUTE)
    const { items, more } = pageOf(gaps, page)
    const listed = items.map(({ start, end }) => ({
      day: wallClock(start, zone).weekday,
      start: localText(start, zone),
      end: localText(end, zone),
    }))
    const days = daysInWords(span, zone)
    return finding(agenda, span, context, {
      summary: sure
        ? `Found ${count(gaps.length, 'free period')} ${days}.`
        : `Could not check everything ${days}, so any time may be taken.`,
      passages: items.map((gap) => ({
        id: `gap_${localText(gap.start, zone)}`,
        text: `${sure ? 'Free' : 'Could not check'}: ${slotInWords({ ...gap, allDay: false }, zone)}`,
      })),
      shown: { [sure ? 'free' : 'unconfirmed']: listed, ...more },
    })
  },
}
