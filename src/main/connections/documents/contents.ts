// The text of a file of any kind that can be read, whether it was dropped, lies in a folder or came with a mail.
import type { Zone } from '../../../../schemas/types.generated.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { clip, count, oneLine } from '../../domain/text.ts'
import { textOfHtml } from '../html-text.ts'
import { eventDetails } from '../icalendar/event-details.ts'
import { plainText } from '../plain-text.ts'
import { type Excerpt, LONGEST_PART, noSuchPart } from './excerpt.ts'
import { type Document, kindOf } from './kinds.ts'
import { proseExcerpt, tableExcerpt } from './text-excerpts.ts'

const EVENTS_AT_ONCE = 8
const EVENT = /^BEGIN:VEVENT\b.*?^END:VEVENT\b[ \t]*\r?\n?/gims

async function mailExcerpt(bytes: Uint8Array, from: number): Promise<Excerpt> {
  const { default: PostalMime } = await import('postal-mime')
  const email = await PostalMime.parse(bytes, { forceRfc822Attachments: true }).catch((error: unknown) => {
    throw new Refusal('invalid_input', `It is damaged: ${clip(oneLine(messageOf(error)), 200)}`)
  })
  const heading = Object.entries({
    From: email.from?.address,
    To: email.to?.flatMap(({ address }) => address ?? []).join(', '),
    Date: email.date,
    Subject: email.subject,
  }).flatMap(([label, value]) => (value ? `${label}: ${clip(oneLine(value), 500)}` : []))
  const read = proseExcerpt(
    `${heading.join('\n')}\n\n${email.text?.trim() || (await textOfHtml(email.html ?? ''))}`,
    from,
  )
  const attached = email.attachments
    .filter(({ related }) => !related)
    .map(({ filename, mimeType }) => filename ?? mimeType)
  const note = `Its attachments were not read: ${clip(oneLine(attached.join(', ')), 500)}. Save them from it, and add them as files.`
  return attached.length > 0 ? { ...read, notes: [...read.notes, note] } : read
}

async function calendarExcerpt(text: string, from: number, zone: Zone): Promise<Excerpt> {
  const last = from + EVENTS_AT_ONCE - 1
  let events = 0
  // Its time zones stay, whichever events do.
  const some = text.replaceAll(EVENT, (event) => (++events >= from && events <= last ? event : ''))
  const size = count(events, 'event')
  if (from > Math.max(events, 1)) throw noSuchPart(size)
  const place = events > from ? `events ${from}–${Math.min(last, events)}` : `event ${from}`
  const parts = [{ place, text: clip(await eventDetails(some, zone), LONGEST_PART) }]
  return { size, parts, notes: [], next: last < events ? last + 1 : null }
}

/** `from` is a page of a PDF, a row of a table, an event, or else a part. Throws a `Refusal` if none of it can be read. */
export async function excerpt(document: Document, from: number, zone: Zone): Promise<Excerpt> {
  const kind = kindOf(document)
  if (kind === 'pdf') return (await import('./pdf.ts')).pdfExcerpt(document.bytes, from)
  if (kind === 'mail') return mailExcerpt(document.bytes, from)
  const { text, notes } = plainText(document.bytes)
  const read =
    kind === 'table'
      ? await tableExcerpt(text, from)
      : kind === 'calendar'
        ? await calendarExcerpt(text, from, zone)
        : proseExcerpt(kind === 'html' ? await textOfHtml(text) : text, from)
  return { ...read, notes: [...read.notes, ...notes] }
}
