import type { ActionDescription } from '../../../../../schemas/types.generated.ts'
import { formatMoney, formatTime, wallClock } from '../../../../../schemas/values.ts'
import type { ActionKind } from '../../../domain/connection.ts'
import { offeredFields, PRICE_INPUT, TIME_INPUT, TIME_SPELLING } from '../../../domain/offered.ts'
import { Refusal } from '../../../domain/refusal.ts'
import { domainOf } from '../../../domain/spending.ts'
import { clip, count } from '../../../domain/text.ts'
import type { Mailbox } from '../mailbox.ts'
import { accessFor, accessOf } from '../settings.ts'
import { freezeAttachments } from './attachments.ts'
import { deliver, obstacleToSending, readBackDelivery, SENDING } from './delivery.ts'
import { addressFields, type Outgoing, recipientsOf, senderOf } from './outgoing.ts'
import { MAIL_ID } from './read-mail.ts'
import { newsInThread, type Reply, replyTo } from './reply.ts'
import { contentWarnings, recipientWarnings } from './warnings.ts'
import { addressesIn, subjectFrom, visibleText } from './wording.ts'

type Input = {
  to: string
  cc?: string
  subject: string
  body: string
  reply_to_id?: string
  attachments?: { mail_id: string; name: string }[]
  accepts_price?: string
  accepts_time?: string
  expects_confirmation?: boolean
}
type Payload = { [Key in keyof (Outgoing & Reply)]: (Outgoing & Reply)[Key] }

const ADDRESSES = { type: 'string', maxLength: 2000, description: 'Bare addresses, comma-separated.' }
const EDITABLE = {
  to: { ...ADDRESSES, title: 'To', minLength: 1 },
  cc: { ...ADDRESSES, title: 'Cc' },
  subject: { type: 'string', title: 'Subject', minLength: 1, maxLength: 300 },
  body: { type: 'string', title: 'Text', minLength: 1, maxLength: 20_000 },
  accepts_price: {
    ...PRICE_INPUT,
    title: 'Price accepted',
    description: 'The offered price that it accepts, like $139.',
  },
  accepts_time: {
    ...TIME_INPUT,
    title: 'Time accepted',
    description: `The offered time that it accepts, ${TIME_SPELLING}.`,
  },
}
const FORM = { type: 'object', properties: EDITABLE, required: ['to', 'subject', 'body'], additionalProperties: false }
const INPUT = {
  ...FORM,
  properties: {
    ...EDITABLE,
    reply_to_id: { ...MAIL_ID, description: 'The mail it answers, already read.' },
    expects_confirmation: {
      type: 'boolean',
      description: 'True if they must confirm, as for a cancellation or dispute.',
    },
    attachments: {
      type: 'array',
      description: 'From mails already read.',
      maxItems: 10,
      items: {
        type: 'object',
        properties: { mail_id: MAIL_ID, name: { type: 'string', maxLength: 200 } },
        required: ['mail_id', 'name'],
        additionalProperties: false,
      },
    },
  },
}

function describe(mail: Payload): ActionDescription {
  const { subject, body, attachments, references, accepts } = mail
  const { price, time } = accepts
  const recipients = recipientsOf(mail)
  const whom = recipients.length > 3 ? count(recipients.length, 'recipient') : recipients.join(', ')
  const cost = price && formatMoney(price)
  const clock = time && wallClock(time.instant, time.zone)
  const offer = [time && formatTime(time), cost].filter(Boolean).join(' for ')
  const shortOffer = [clock && `${clock.weekday} ${clock.time}`, cost].filter(Boolean).join(' for ')
  const verb = references.length > 0 ? 'Reply' : 'Send a mail'
  const files = attachments.length > 0 ? `, with ${count(attachments.length, 'attachment')}` : ''
  return {
    title: clip(whom, 300),
    sentence: `${verb} to ${whom}${offer && `, accepting ${offer}`}${files}.`,
    button: offer ? `Accept ${shortOffer}` : clip(`Send to ${whom}`, 100),
    fields: [
      ...addressFields(mail),
      ...offeredFields(accepts),
      { label: 'Subject', value: subject, freeText: true },
      { label: 'Text', value: body, freeText: true },
      ...attachments.map(({ name, size, sender }, index) => ({
        label: `Attachment ${index + 1}`,
        value: `${name} (${count(size, 'byte')}), from a mail by ${sender}`,
      })),
    ],
    irreversible: 'A mail can’t be taken back once it is sent.',
  }
}

export function sendMail(mailbox: Mailbox): ActionKind<Input, Payload> {
  return {
    ...SENDING,
    kind: 'mail.send',
    label: 'send a mail or a reply',
    mayCost: true,
    input: INPUT,
    editable: () => FORM,

    async prepare(input, context) {
      const { reply_to_id: id, accepts_price: price, accepts_time: time } = input
      const to = addressesIn(input.to)
      const body = visibleText(input.body)
      if (to.length === 0 || !body) throw new Refusal('invalid_input', 'A mail needs a recipient and some text.')
      if (!id && (price || time))
        throw new Refusal('invalid_input', 'Only a reply to the mail with the offer can accept a price or a time.')
      const mail: Outgoing = {
        ...senderOf(accessOf(context)),
        to,
        cc: addressesIn(input.cc).filter((address) => !to.includes(address)),
        subject: subjectFrom(input.subject),
        body,
        references: [],
        attachments: await freezeAttachments(mailbox, input.attachments ?? [], context),
      }
      const answer = id ? await replyTo(mailbox, { ...input, reply_to_id: id }, mail, context) : null
      const expects = answer?.expects ?? (input.expects_confirmation && { from: to, inThread: true })
      return {
        payload: { ...mail, answered: [], thread: [], accepts: {}, ...answer?.reply },
        facts: answer?.facts ?? [],
        warnings: [
          ...(answer?.warnings ?? []),
          ...(await recipientWarnings(mailbox, mail, context)),
          ...contentWarnings(`${mail.subject}\n${body}`, mail, context),
        ],
        ...(expects && { expects }),
      }
    },

    terms: (mail) => ({
      recipients: recipientsOf(mail),
      answered: mail.answered,
      ...(mail.accepts.price && {
        cost: mail.accepts.price,
        deal: { step: 'accepts', with: domainOf(mail.answered[0] ?? '') },
      }),
      ...(mail.accepts.time && { starts: mail.accepts.time }),
    }),
    describe,
    recheck: async (call) =>
      (await obstacleToSending(mailbox, call)) ?? newsInThread(mailbox, accessFor(call), call.payload),
    execute: (call) => deliver(mailbox, call),
    readBack: (call, reported) => readBackDelivery(mailbox, call, reported),
  }
}
