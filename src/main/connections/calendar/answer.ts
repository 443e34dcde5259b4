import type { ZonedTime } from '../../../../schemas/types.generated.ts'
import type { ActionKind } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import { clip } from '../../domain/text.ts'
import { instant } from '../../domain/time.ts'
import { answerInWords, slotInWords } from '../icalendar/event.ts'
import { neighbourFields } from '../icalendar/neighbours.ts'
import { CALENDAR_WRITE, compared, placeField, whenField } from './card.ts'
import { CLASH_INTENDED, clashWarnings, newClash, type Surroundings, surroundingsOf } from './surroundings.ts'
import {
  audienceField,
  audienceTerms,
  changeTo,
  currentOf,
  EVENT_ID,
  rewrite,
  seriesFields,
  type Target,
  targetOf,
  untoldWarnings,
} from './target.ts'

const ANSWERS = {
  accept: { partstat: 'ACCEPTED', verb: 'Accept' },
  tentative: { partstat: 'TENTATIVE', verb: 'Tentatively accept' },
  decline: { partstat: 'DECLINED', verb: 'Decline' },
}

type Input = { event_id: string; answer: keyof typeof ANSWERS; whole_series?: boolean; clash_intended?: boolean }
type Reply = { target: Target; answer: keyof typeof ANSWERS; around: Surroundings; starts?: ZonedTime }

export const answerInvitation: ActionKind<Input, Reply> = {
  ...CALENDAR_WRITE,
  kind: 'calendar.answer_invitation',
  label: 'answer an invitation in your calendar',
  input: {
    type: 'object',
    properties: {
      event_id: EVENT_ID,
      answer: { type: 'string', enum: Object.keys(ANSWERS) },
      whole_series: { type: 'boolean', description: 'Answer for every occurrence.' },
      clash_intended: CLASH_INTENDED,
    },
    required: ['event_id', 'answer'],
    additionalProperties: false,
  },

  editable: () => ({
    type: 'object',
    properties: {
      answer: {
        type: 'string',
        title: 'Answer',
        oneOf: Object.entries(ANSWERS).map(([answer, { verb }]) => ({ const: answer, title: verb })),
      },
    },
    required: ['answer'],
    additionalProperties: false,
  }),

  async prepare({ event_id: eventId, answer, whole_series: wholeSeries, clash_intended: intended }, context) {
    const { target, facts } = await targetOf(eventId, context, wholeSeries)
    if (target.role !== 'guest' || !target.organiser)
      throw new Refusal('invalid_input', 'This event is not an invitation to any of this account’s addresses.')
    if (target.answer === ANSWERS[answer].partstat && !target.wholeSeries)
      throw new Refusal('invalid_input', `The answer is "${answerInWords(target.answer)}" already.`)
    const around = await surroundingsOf(target.slot, target, context)
    const attends = answer !== 'decline'
    const warnings = [
      ...(attends ? clashWarnings(around, intended, context) : []),
      ...(attends && target.wholeSeries
        ? ['Its other dates were not checked against your limits or your calendar.']
        : []),
      ...untoldWarnings(target),
    ]
    const { slot, zone } = target
    // As for an invitation by mail: a whole day has no hour, and a series that has begun can still be joined.
    const takesTime = attends && !slot.allDay && !(target.wholeSeries && slot.start <= context.now)
    const starts = { instant: instant(slot.start), zone }
    return { payload: { target, answer, around, ...(takesTime && { starts }) }, facts, warnings }
  },

  terms: ({ target, starts }) => ({ ...audienceTerms(target), ...(starts && { starts }) }),

  describe({ target, answer, around }) {
    const { title, slot, zone, organiser, wholeSeries, told } = target
    const { verb } = ANSWERS[answer]
    const when = `${wholeSeries ? 'the whole series, including ' : ''}${slotInWords(slot, zone)}`
    return {
      title: clip(`${verb} ${title}`, 300),
      sentence: `${verb} the invitation to “${title}” (${when})${told.length > 0 ? '' : ', in your own calendar only'}.`,
      button: told.length > 0 ? `${verb} and tell the organiser` : `${verb} in my calendar`,
      fields: [
        { label: 'Event', value: title },
        whenField('When', slot, zone),
        ...seriesFields(target),
        { label: 'Organiser', value: organiser || 'Unknown' },
        placeField(target),
        ...neighbourFields(around),
        audienceField(target, 'your answer'),
      ],
      irreversible: told.length > 0 ? 'You can answer again, but the organiser will have seen this answer.' : null,
    }
  },

  async recheck(call) {
    const { target, answer, around } = call.payload
    return (await changeTo(target, call)) ?? (answer === 'decline' ? null : newClash(around, target.slot, target, call))
  },

  execute(call) {
    const { target, answer } = call.payload
    return rewrite(target, call, (stored, found) =>
      stored.answered(found, ANSWERS[answer].partstat, target.wholeSeries, Date.now()),
    )
  },

  async readBack(call) {
    const { target, answer } = call.payload
    const current = await currentOf(target, call)
    if (!current?.found) return { status: 'unknown', reason: 'The invitation is no longer in the calendar.' }
    const { stored, found } = current
    const { occurrence } = found
    const parts = target.wholeSeries ? stored.parts.filter(({ role }) => role === 'guest') : [occurrence]
    const given = [...new Set(parts.map((part) => answerInWords(part.answer)))].join(', ')
    const approved = answerInWords(ANSWERS[answer].partstat)
    if (given !== approved && stored.version(found, target.wholeSeries) === target.version) return { status: 'absent' }
    return compared(occurrence, {
      Event: [target.title, occurrence.title],
      When: [slotInWords(target.slot, target.zone), slotInWords(occurrence, target.zone)],
      Answer: [approved, given],
      'Version of the invitation': [String(target.sequence), String(occurrence.sequence)],
      Reference: [target.uid, occurrence.uid],
    })
  },
}
