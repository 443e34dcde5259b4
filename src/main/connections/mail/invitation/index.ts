import type { ZonedTime } from '../../../../../schemas/types.generated.ts'
import type { ActionCall, ActionKind, PrepareContext } from '../../../domain/connection.ts'
import { refuse } from '../../../domain/refusal.ts'
import { clip } from '../../../domain/text.ts'
import { EVERY_DATE, newClash, type Surroundings } from '../../calendar/surroundings.ts'
import { neighboursIn } from '../../icalendar/diary.ts'
import type { Slot } from '../../icalendar/event.ts'
import { neighbourFields, type Neighbours, neighbourWarnings } from '../../icalendar/neighbours.ts'
import type { Mailbox } from '../mailbox.ts'
import type { Mail } from '../message.ts'
import { deliver, obstacleToSending, readBackDelivery, SENDING } from '../send/delivery.ts'
import { addressFields, type Outgoing, referencesTo, senderOf } from '../send/outgoing.ts'
import { MAIL_ID, readMail } from '../send/read-mail.ts'
import { contentWarnings, recipientWarnings } from '../send/warnings.ts'
import { visibleText } from '../send/wording.ts'
import { accessFor, accessOf } from '../settings.ts'
import { eventsIn, type Invited } from './itip.ts'
import { type Received, updateTo } from './updates.ts'

const ANSWERS = {
  accept: { status: 'ACCEPTED', verb: 'Accept', said: 'Accepted' },
  decline: { status: 'DECLINED', verb: 'Decline', said: 'Declined' },
  tentative: { status: 'TENTATIVE', verb: 'Tentatively accept', said: 'Tentatively accepted' },
} as const

type Input = { mail_id: string; answer: keyof typeof ANSWERS; note?: string }
type Answer = Pick<Outgoing, keyof Outgoing> & {
  answer: Input['answer']
  invitation: Received
  event: Pick<Invited, 'summary' | 'location' | 'when'>
  starts?: ZonedTime
  /** Absent if the job has not read that day of the calendar. */
  around?: Surroundings & { slot: Slot }
}

const EDITABLE = {
  answer: {
    type: 'string',
    title: 'Answer',
    oneOf: Object.entries(ANSWERS).map(([answer, { verb }]) => ({ const: answer, title: verb })),
  },
  note: { type: 'string', title: 'Note for the organiser', maxLength: 2000 },
}

async function invitationIn(mail: Mail, { packet }: PrepareContext): Promise<Invited & { organiser: string }> {
  const events = await eventsIn(mail.calendar, packet.zone)
  const [first] = events
  if (!first) refuse('That mail holds no invitation that can be read.')
  const series = events.find(({ occurrence }) => occurrence === null)
  if (events.some(({ uid }) => uid !== first.uid) || (!series && events.length > 1))
    refuse('That mail holds several invitations, and one answer can’t cover them.')
  const event = series ?? first
  if (event.method === 'CANCEL') refuse('That mail cancels the event, so there is nothing to answer.')
  if (event.method !== 'REQUEST') refuse('That mail holds an event, but asks for no answer.')
  return { ...event, organiser: event.organiser ?? refuse('The invitation names no organiser with a mail address.') }
}

function doubtsAbout(event: Invited, sender: string, own: string): string[] {
  return [
    event.organiser !== sender &&
      `The invitation came from ${sender}, but the answer goes to ${event.organiser}, whom it names as organiser.`,
    !event.attendees.includes(own) &&
      `The invitation does not list ${own}, so the organiser’s calendar may ignore the answer.`,
    event.zoneUnknown && 'Its time zone is not known, so its time was not checked against your limits.',
    event.repeats &&
      'The answer is for the whole series. Later dates were not checked against your limits or your calendar.',
  ].filter((doubt) => doubt !== false)
}

function calendarWarnings(around: Neighbours | null, answer: Input['answer']): string[] {
  if (answer === 'decline') return []
  return around ? neighbourWarnings(around) : ['Its time was not checked against your calendar.']
}

/** Only in the calendars that the card's own clashes came from. A file can't have changed. */
async function clashSince(call: ActionCall<Answer>): Promise<string | null> {
  const { around, answer, invitation } = call.payload
  if (answer === 'decline' || !around?.reach.accountIds.length) return null
  return newClash(around, around.slot, { uid: invitation.uid, recurrence: EVERY_DATE }, call)
}

export function answerInvitation(mailbox: Mailbox): ActionKind<Input, Answer> {
  return {
    ...SENDING,
    kind: 'mail.answer_invitation',
    label: 'answer an invitation',
    input: {
      type: 'object',
      properties: {
        mail_id: { ...MAIL_ID, description: 'Already read. Read that day’s calendar too.' },
        answer: { type: 'string', enum: Object.keys(ANSWERS) },
        note: EDITABLE.note,
      },
      required: ['mail_id', 'answer'],
      additionalProperties: false,
    },
    editable: () => ({ type: 'object', properties: EDITABLE, required: ['answer'], additionalProperties: false }),

    async prepare({ mail_id: id, answer, note: written = '' }, context) {
      const access = accessOf(context)
      const { mail, source, warnings } = await readMail(mailbox, id, context)
      const event = await invitationIn(mail, context)
      const { uid, occurrence, sequence, stamp, organiser, location, starts, repeats } = event
      const invitation = { uid, occurrence, sequence, stamp, organiser, sender: mail.from.address, at: mail.at }
      const update = await updateTo(mailbox, access, invitation)
      if (update) refuse(update)

      const sender = senderOf(access)
      const { status, said } = ANSWERS[answer]
      const summary = event.summary || 'Untitled event'
      const when = repeats ? `${event.when}, and repeating` : event.when
      const note = visibleText(written)
      const outgoing: Outgoing = {
        ...sender,
        to: [organiser],
        cc: [],
        subject: `${said}: ${summary}`,
        body: note || `${said}.`,
        references: referencesTo(mail),
        attachments: [],
        calendar: event.reply(sender.from.address, status, context.now),
      }
      // Declining takes none of the person's time, and a series that has begun can still be joined.
      const takesTime = starts && answer !== 'decline' && !(repeats && Date.parse(starts.instant) <= context.now)
      const slot = event.slot()
      const around = slot && neighboursIn(context.evidence, slot, uid, context.packet.zone)
      return {
        payload: {
          ...outgoing,
          answer,
          invitation,
          event: { summary, location, when },
          ...(takesTime && { starts }),
          ...(around && { around: { ...around, slot } }),
        },
        facts: [{ text: `The invitation from ${mail.from.address} is for ${when}`, source }],
        warnings: [
          ...warnings,
          ...doubtsAbout(event, mail.from.address, sender.from.address),
          ...calendarWarnings(around, answer),
          ...(await recipientWarnings(mailbox, outgoing, context)),
          ...contentWarnings(note, outgoing, context),
        ],
      }
    },

    // The invitation names its organiser for answers, as a Reply-To does, and a calendar service often sends it.
    terms: ({ to, starts }) => ({ recipients: to, answered: to, ...(starts && { starts }) }),

    describe(payload) {
      const { answer, event, to, invitation, around, subject, body } = payload
      const { verb } = ANSWERS[answer]
      return {
        title: `${verb}: ${event.summary}`,
        sentence: `${verb} the invitation from ${to.join()} for ${event.when}.`,
        button: clip(`${verb} ${event.when}`, 100),
        fields: [
          ...addressFields(payload),
          { label: 'Event', value: event.summary, freeText: true },
          { label: 'When', value: invitation.occurrence ? `${event.when} (this date only)` : event.when },
          ...(event.location ? [{ label: 'Where', value: event.location, freeText: true }] : []),
          ...(around ? neighbourFields(around) : []),
          { label: 'Answer', value: verb },
          { label: 'Subject', value: subject, freeText: true },
          { label: 'Text', value: body, freeText: true },
        ],
        irreversible: 'The organiser is told at once. Changing your answer takes another mail.',
      }
    },

    recheck: async (call) =>
      (await obstacleToSending(mailbox, call)) ??
      (await updateTo(mailbox, accessFor(call), call.payload.invitation)) ??
      clashSince(call),
    execute: (call) => deliver(mailbox, call),
    readBack: (call, reported) => readBackDelivery(mailbox, call, reported),
  }
}
