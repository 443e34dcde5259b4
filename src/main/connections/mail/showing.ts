// How a mail looks to the model, and what is kept of it as evidence.
import type { JsonObject, Passage, Zone } from '../../../../schemas/types.generated.ts'
import { formatTime } from '../../../../schemas/values.ts'
import type { ReadContext } from '../../domain/connection.ts'
import { sha256 } from '../../domain/digest.ts'
import { Refusal } from '../../domain/refusal.ts'
import { clip, count } from '../../domain/text.ts'
import { eventDetails } from '../icalendar/event-details.ts'
import { looksForged } from './forgery.ts'
import { type Attachment, type Head, header, letterOf, type Mail, type Person } from './message.ts'
import type { Nature } from './nature.ts'
import { accessOf, settingsOf } from './settings.ts'

const LONGEST_PASSAGE = 20_000
const PAGE_LENGTH = 6000
const MOST_PEOPLE = 10
const MOST_ATTACHMENTS = 20

export const ID_INPUT = { type: 'string', maxLength: 60, description: 'Mail id.' }
export const PAGE_INPUT = { type: 'integer', minimum: 1, maximum: 100 }

const NOT_AN_ANSWER: Record<Nature, string | null> = {
  answer: null,
  bounce: 'A bounce: a mail was not delivered. It is not an answer.',
  automatic_reply: 'An automatic reply. It is not an answer.',
  delivery_notice: 'A notice from a mail server, such as of a delay. It is neither a bounce nor an answer.',
}

export function sourceOf(context: ReadContext): string {
  return `The mailbox of ${settingsOf(accessOf(context)).address}`
}

/** A name that looks like an address is left out, so that it can't pass for the real one. */
export function nameOf({ name, address }: Person): string {
  return name && !/[@<>]/.test(name) ? `${clip(name, 80)} <${address}>` : address || '(no address)'
}

function namesOf(people: Person[]): string {
  const more = people.length - MOST_PEOPLE
  return people.slice(0, MOST_PEOPLE).map(nameOf).join(', ') + (more > 0 ? ` and ${more} more` : '')
}

export function pageOf(text: string, page: number): { text: string; page?: string; next_page?: number } {
  const pages = Math.max(1, Math.ceil(text.length / PAGE_LENGTH))
  if (page > pages) throw new Refusal('invalid_input', `It has only ${count(pages, 'page')}.`)
  const edge = (at: number): number => ((text.codePointAt(at - 1) ?? 0) > 0xffff ? at + 1 : at)
  return {
    text: text.slice(edge((page - 1) * PAGE_LENGTH), edge(page * PAGE_LENGTH)).toWellFormed(),
    ...(pages > 1 && { page: `${page} of ${pages}` }),
    ...(page < pages && { next_page: page + 1 }),
  }
}

export function lineOf(head: Head, zone: Zone): Record<string, string | boolean> {
  const note = NOT_AN_ANSWER[head.nature]
  return {
    id: head.id,
    from: nameOf(head.from),
    subject: clip(head.subject, 200),
    received: formatTime({ instant: head.at, zone }),
    folder: head.folder,
    ...(!head.seen && { unread: true }),
    ...(note && { note }),
  }
}

export function fileOf({ name, type, bytes }: Attachment): {
  name: string
  type: string
  size: number
  sha256: string
} {
  return { name, type, size: bytes.length, sha256: sha256(bytes) }
}

/** `about` is all that the model sees of it but the text. */
export async function opened(
  mail: Mail,
  zone: Zone,
): Promise<{ about: JsonObject; passage: Passage; warnings: string[] }> {
  const { id, from, to, cc, replyTo, subject } = mail
  const isDoubted = looksForged(mail)
  const warnings = [isDoubted && 'Its sender may be forged: it failed the checks on who sent it.', mail.flaw].filter(
    (warning) => typeof warning === 'string',
  )
  const invitation = mail.calendar && clip(await eventDetails(mail.calendar, zone), 2500)
  const files = mail.attachments.slice(0, MOST_ATTACHMENTS).map(fileOf)
  const repliesElsewhere = replyTo.some(({ address }) => address !== from.address)
  const heading = Object.entries({
    From: nameOf(from),
    'Reply-To': repliesElsewhere ? namesOf(replyTo) : '',
    To: namesOf(to),
    Cc: namesOf(cc),
    Subject: subject,
    Attached: files.map(({ name }) => name).join(', '),
  }).flatMap(([label, value]) => (value ? `${label}: ${value}` : []))
  return {
    warnings: warnings.map((warning) => `The mail from ${nameOf(from)}: ${warning}`),
    about: {
      ...lineOf(mail, zone),
      to: namesOf(to),
      ...(cc.length > 0 && { cc: namesOf(cc) }),
      ...(repliesElsewhere && { reply_to: namesOf(replyTo) }),
      ...(header(mail, 'list-unsubscribe') && { mailing_list: true }),
      ...(files.length > 0 && {
        attachments: files.map(({ name, size }, index) => ({ number: index + 1, name, size })),
      }),
      ...(mail.attachments.length > files.length && { more_attachments: mail.attachments.length - files.length }),
      ...(invitation && { invitation }),
      ...(warnings.length > 0 && { warnings }),
    },
    passage: {
      id,
      place: clip(`${mail.folder}, ${formatTime({ instant: mail.at, zone })}`, 200),
      text: clip([heading.join('\n'), invitation, mail.text].filter(Boolean).join('\n\n'), LONGEST_PASSAGE),
      data: { messageId: mail.messageId, from: from.address, subject, attachments: files },
      letter: { head: letterOf(mail), words: clip(mail.words, LONGEST_PASSAGE), looksForged: isDoubted },
    },
  }
}
