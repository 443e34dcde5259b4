// What a mail takes on by answering another: its thread, and perhaps its offer.
import type { Digest, Expectation, FrozenAction } from '../../../../../schemas/types.generated.ts'
import { formatMoney, formatTime } from '../../../../../schemas/values.ts'
import type { PrepareContext } from '../../../domain/connection.ts'
import { sha256 } from '../../../domain/digest.ts'
import type { Offered } from '../../../domain/offered.ts'
import { Refusal } from '../../../domain/refusal.ts'
import { priceIn, timeIn } from '../../../domain/stated.ts'
import { keyOf } from '../ids.ts'
import type { Mailbox } from '../mailbox.ts'
import { type Head, identityOf } from '../message.ts'
import { type Access, accessOf } from '../settings.ts'
import { offerAccepted } from './offer.ts'
import { type Outgoing, recipientsOf, referencesTo } from './outgoing.ts'
import { readMail } from './read-mail.ts'
import { replyToWarnings } from './warnings.ts'

export interface Reply {
  references: string[]
  /** The recipients who wrote the mail that it answers, or whom that mail names for replies. */
  answered: string[]
  /** The real mails that the thread held at the proposal. */
  thread: Digest[]
  accepts: Offered['values']
}

type Asked = { reply_to_id: string; accepts_price?: string; accepts_time?: string }
type Findings = { reply: Reply; facts: FrozenAction['facts']; warnings: string[]; expects?: Expectation }

const markOf = (head: Head): Digest => sha256(identityOf(head))

/** Not bounces, automatic replies or the app's own. One that the person sent by hand counts. */
async function realMails(mailbox: Mailbox, access: Access, references: string[], own: string): Promise<Head[]> {
  const thread = references.length > 0 ? await mailbox.thread(access, references) : []
  return thread.filter(
    ({ nature, from, messageId }) => nature === 'answer' && !(from.address === own && keyOf(messageId ?? '')),
  )
}

export async function newsInThread(mailbox: Mailbox, access: Access, mail: Outgoing & Reply): Promise<string | null> {
  const heads = await realMails(mailbox, access, mail.references, mail.from.address)
  const fresh = heads.findLast((head) => !mail.thread.includes(markOf(head)))
  return fresh ? `A new mail from ${fresh.from.address} has come in this thread.` : null
}

/** The limits are checked against what is said to be accepted, while the recipient goes by the text. */
function disagreements({ price, time }: Offered['values'], { body }: Outgoing, context: PrepareContext): string[] {
  const stated = [
    price && { value: formatMoney(price), ...priceIn(body, price) },
    time && { value: formatTime(time), ...timeIn(body, time, context.now, context.packet.zone) },
  ]
  return stated.flatMap((each) =>
    each && /other/.test(each.stands) ? `It accepts ${each.value}, but its text names ${each.found}.` : [],
  )
}

export async function replyTo(
  mailbox: Mailbox,
  { reply_to_id: id, accepts_price: price, accepts_time: time }: Asked,
  outgoing: Outgoing,
  context: PrepareContext,
): Promise<Findings> {
  const { mail, source, warnings: doubts } = await readMail(mailbox, id, context)
  const own = outgoing.from.address
  const sender = mail.from.address
  const authors = sender === own ? [] : [mail.from, ...mail.replyTo].map(({ address }) => address)
  const answered = recipientsOf(outgoing).filter((address) => authors.includes(address))

  const { values, facts, warnings } = offerAccepted({ price, time }, id, sender, context)
  const isAcceptance = Object.keys(values).length > 0
  if (isAcceptance && (mail.nature !== 'answer' || answered.length === 0))
    throw new Refusal(
      'invalid_input',
      'An acceptance must answer the mail with the offer, and go to the one who made it.',
    )

  const references = referencesTo(mail)
  const thread = await realMails(mailbox, accessOf(context), references, own)
  // What came between the reading and the proposal would otherwise pass for known.
  const read = new Set(context.evidence.flatMap(({ passages }) => passages.map(({ letter }) => letter?.head.id)))
  const unread = thread.findLast((head) => head.at >= mail.at && markOf(head) !== markOf(mail) && !read.has(head.id))
  return {
    reply: { references, answered, thread: [...new Set([mail, ...thread].map(markOf))], accepts: values },
    facts: facts.length > 0 ? facts : [{ text: `It answers the mail from ${sender}`, source }],
    warnings: [
      ...doubts,
      ...replyToWarnings(mail),
      ...(unread ? [`The thread has a later mail from ${unread.from.address} that the agent has not read.`] : []),
      ...warnings,
      ...disagreements(values, outgoing, context),
    ],
    ...(isAcceptance && { expects: { from: [...new Set([sender, ...answered])], inThread: true, ...values } }),
  }
}
