// A mail, parsed.
import { isMainThread } from 'node:worker_threads'
import type { Address, Email, Header } from 'postal-mime'
import type { Id, Instant, Letter } from '../../../../schemas/types.generated.ts'
import { sha256 } from '../../domain/digest.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { clip, oneLine } from '../../domain/text.ts'
import { inBackground } from '../background/index.ts'
import { textOfHtml } from '../html-text.ts'
import { keysOf, messageIdsIn } from './ids.ts'
import { type Nature, NATURE_FIELDS, natureOf, returnedIds } from './nature.ts'
import { ownWords } from './words.ts'

const LARGEST_LIGHT = 100_000
const MOST_LIGHT_PARTS = 200

export interface Person {
  name: string
  /** In lower case. Empty if the mail names none. */
  address: string
}

export interface Stored {
  /** How a read names it. */
  id: string
  folder: string
  uid: number
  /** When it arrived, by the clock of the server. */
  at: Instant
  seen: boolean
  size: number
}

export interface Head extends Stored {
  from: Person
  to: Person[]
  cc: Person[]
  bcc: Person[]
  replyTo: Person[]
  subject: string
  messageId: string | null
  /** References, then In-Reply-To. */
  references: string[]
  /** From the headers alone, a notice of delay can pass for a bounce. */
  nature: Nature
  /** The keys of the actions whose thread it is in, or which it returns. */
  answers: Id[]
  /** Keys are in lower case. A `Head` has only `HEAD_FIELDS`; a `Mail` has all. */
  headers: Header[]
}

export interface Attachment {
  name: string
  type: string
  bytes: Uint8Array
}

export interface Mail extends Head {
  text: string
  /** What its sender wrote, without quoted text. */
  words: string
  attachments: Attachment[]
  /** Its first iCalendar part. */
  calendar: string | null
  raw: Buffer
  /** Why its text or attachments may be incomplete. */
  flaw: string | null
}

export const HEAD_FIELDS = [
  ...'from to cc bcc reply-to subject message-id references in-reply-to'.split(' '),
  ...'list-id list-unsubscribe list-unsubscribe-post'.split(' '),
  ...NATURE_FIELDS,
]

export function header({ headers }: Pick<Head, 'headers'>, key: string): string | undefined {
  return headers.find((each) => each.key === key)?.value
}

function people(addresses: Address[] = []): Person[] {
  return addresses
    .flatMap((each) => each.group ?? [each])
    .map(({ name, address }) => ({
      name: clip(oneLine(name), 200),
      address: clip(oneLine(address).toLowerCase(), 320),
    }))
}

function headOf(stored: Stored, email: Email, text: string, attachments: Attachment[]): Head {
  const from = people(email.from && [email.from])[0] ?? { name: '', address: '' }
  const subject = clip(oneLine(email.subject ?? ''), 500)
  const references = [...new Set([...messageIdsIn(email.references), ...messageIdsIn(email.inReplyTo)])]
  const nature = natureOf({ headers: email.headers, from: from.address, subject, text, attachments })
  const returned = nature === 'bounce' || nature === 'delivery_notice' ? returnedIds(text, attachments) : []
  return {
    ...stored,
    from,
    to: people(email.to),
    cc: people(email.cc),
    bcc: people(email.bcc),
    replyTo: people(email.replyTo),
    subject,
    messageId: messageIdsIn(email.messageId)[0] ?? null,
    references,
    nature,
    // A report also refers to the earlier mails of the thread, and those did arrive.
    answers: keysOf(returned.length > 0 ? returned : nature === 'bounce' ? references.slice(-1) : references),
    headers: email.headers,
  }
}

let library: Promise<typeof import('postal-mime')> | undefined

async function parse(raw: Uint8Array): Promise<Email> {
  const { default: PostalMime } = await (library ??= import('postal-mime'))
  // Inlined, the text of an enclosed mail would pass for the sender's own.
  return PostalMime.parse(raw, { forceRfc822Attachments: true })
}

/** One unreadable mail must not hide the others, so it comes out blank. */
function parseHeaders(raw: Uint8Array): Promise<Email> {
  return parse(raw).catch(() => ({ headers: [], headerLines: [], attachments: [] }))
}

function endOfHeaders(raw: Buffer): number {
  return /\r?\n\r?\n/.exec(raw.toString('latin1', 0, 2 ** 20))?.index ?? raw.length
}

export async function parseHead(stored: Stored, headers: Uint8Array): Promise<Head> {
  return headOf(stored, await parseHeaders(headers), '', [])
}

const unreadable = (error: unknown): string => `Its body could not be read: ${clip(messageOf(error), 200)}`

/** An ordinary mail is parsed in less time than a worker takes to start. Parts cost more than their size shows. */
function isHeavy(raw: Buffer): boolean {
  return raw.length > LARGEST_LIGHT || raw.toString('latin1').split('\n--').length > MOST_LIGHT_PARTS
}

export async function parseMail(stored: Stored, raw: Buffer, isCut = false): Promise<Mail> {
  if (!isMainThread || !isHeavy(raw)) return { ...(await mailFrom(stored, raw, isCut)), raw }
  const mail = await inBackground('mail', 'mailFrom', [stored, raw, isCut]).catch(async (error: unknown) => {
    if (!(error instanceof Refusal)) throw error
    const headers = raw.subarray(0, Math.min(endOfHeaders(raw), LARGEST_LIGHT))
    return { ...(await mailFrom(stored, headers, false)), flaw: unreadable(error) }
  })
  return { ...mail, raw }
}

export async function mailFrom(stored: Stored, bytes: Uint8Array, isCut: boolean): Promise<Omit<Mail, 'raw'>> {
  const raw = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  let flaw = isCut
    ? `It is too large to read whole: only its first ${Math.round(raw.length / 2 ** 20)} MB were read.`
    : null
  let email: Email
  let text = ''
  try {
    email = await parse(raw)
    text = (email.text?.trim() || (email.html ? await textOfHtml(email.html) : '')).replaceAll('\r\n', '\n')
    if (!text && email.attachments.length === 0 && /^multipart/i.test(header(email, 'content-type') ?? '')) {
      flaw ??= 'No parts were found in it, so its body is shown as it came.'
      text = raw.toString('utf8', endOfHeaders(raw)).replaceAll('\r\n', '\n').trim()
    }
    if (!email.from) flaw ??= 'Its headers are damaged or name no sender, so some of them may show in its text.'
  } catch (error) {
    flaw = unreadable(error)
    email = await parseHeaders(raw.subarray(0, endOfHeaders(raw)))
  }
  const attachments = email.attachments.map(({ filename, mimeType, content }, index) => ({
    name: clip(oneLine(filename ?? ''), 200) || `attachment-${index + 1}`,
    type: clip(oneLine(mimeType), 100),
    bytes: typeof content === 'string' ? Buffer.from(content) : new Uint8Array(content),
  }))
  const calendar = attachments.find(isCalendar)
  return {
    ...headOf(stored, email, text, attachments),
    text,
    words: ownWords(text),
    attachments,
    calendar: calendar ? new TextDecoder().decode(calendar.bytes) : null,
    flaw,
  }
}

function isCalendar({ name, type }: Attachment): boolean {
  return type === 'text/calendar' || type === 'application/ics' || /\.ics$/i.test(name)
}

export function letterOf(head: Head): Letter {
  const { id, messageId, from, subject, at, answers, nature } = head
  // With no Message-ID, the time of arrival is what a move leaves as it was.
  const identity = sha256(messageId ? identityOf(head) : `${at} ${from.address} ${subject}`)
  return {
    id,
    identity,
    from: from.address,
    at,
    answers,
    kind: nature === 'delivery_notice' ? 'automatic_reply' : nature,
  }
}

/** The same for each copy of one mail, in whichever folder. */
export function identityOf({ id, messageId, from, subject }: Head): string {
  return messageId ? `${messageId} ${from.address} ${subject}` : id
}
