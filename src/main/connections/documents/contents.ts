// The text of a file of any kind that can be read, whether it was dropped, lies in a folder or came with a mail.
import type { Zone } from '../../../../schemas/types.generated.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { clip, oneLine } from '../../domain/text.ts'
import { eventDetails } from '../mail/event-details.ts'
import { textOfHtml } from '../mail/words.ts'
import type { Excerpt } from './excerpt.ts'
import { type Document, kindOf } from './kinds.ts'
import { plainText } from './plain-text.ts'
import { proseExcerpt, tableExcerpt } from './text-excerpts.ts'

async function textOfMail(bytes: Uint8Array): Promise<string> {
  const { default: PostalMime } = await import('postal-mime')
  const email = await PostalMime.parse(bytes, { forceRfc822Attachments: true }).catch((error: unknown) => {
    throw new Refusal('invalid_input', `It is damaged: ${clip(oneLine(messageOf(error)), 200)}`)
  })
  const heading = Object.entries({
    From: email.from?.address,
    To: email.to?.flatMap(({ address }) => address ?? []).join(', '),
    Date: email.date,
    Subject: email.subject,
    'Attached, and not shown': email.attachments.map(({ filename, mimeType }) => filename ?? mimeType).join(', '),
  }).flatMap(([label, value]) => (value ? `${label}: ${clip(oneLine(value), 500)}` : []))
  return `${heading.join('\n')}\n\n${email.text?.trim() || (await textOfHtml(email.html ?? ''))}`
}

/** `from` is a page of a PDF, a row of a table, or else a part. Throws a `Refusal` if none of it can be read. */
export async function excerpt(document: Document, from: number, zone: Zone): Promise<Excerpt> {
  const kind = kindOf(document)
  if (kind === 'pdf') return (await import('./pdf.ts')).pdfExcerpt(document.bytes, from)
  if (kind === 'mail') return proseExcerpt(await textOfMail(document.bytes), from)
  const { text, notes } = plainText(document.bytes)
  const prose = kind === 'calendar' ? eventDetails(text, zone) : kind === 'html' ? textOfHtml(text) : text
  const read = kind === 'table' ? await tableExcerpt(text, from) : proseExcerpt(await prose, from)
  return { ...read, notes: [...read.notes, ...notes] }
}
