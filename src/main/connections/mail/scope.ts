// What a job may read of a mailbox. The server narrows a search, but only this code decides.
import type { SearchObject } from 'imapflow'
import type { FormValues, Id, Zone } from '../../../../schemas/types.generated.ts'
import type { FormField } from '../../../../schemas/views.ts'
import { matchesAddress } from '../../domain/authority.ts'
import type { ReadContext } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import { clip, itemsOf } from '../../domain/text.ts'
import { addDays, DAY } from '../../domain/time.ts'
import { localTime, startOfDay } from '../../domain/wall-time.ts'
import { type Folder, folderNamed } from './folders.ts'
import { keyOf } from './ids.ts'
import type { Head } from './message.ts'

export const SCOPE_FIELDS: FormField[] = [
  { name: 'folders', label: 'Only these folders', type: 'list', optional: true, hint: 'One a line, such as Inbox.' },
  {
    name: 'senders',
    label: 'Only mail from',
    type: 'list',
    optional: true,
    hint: 'One address a line, or a whole domain as @example.org.',
  },
  { name: 'since', label: 'Only mail since', type: 'date', optional: true },
  { name: 'until', label: 'Only mail until', type: 'date', optional: true },
]

/** From `start` up to but not including `end`. */
export interface Period {
  start: number
  end: number
}

/** Both days are included, as the clocks in `zone` count them. */
export function periodOf(since: string | undefined, until: string | undefined, zone: Zone): Period {
  const midnight = (date: string, daysLater: number): number => {
    if (!/^[12].{9}$/.test(date) || !localTime(date, zone, '00:00'))
      throw new Refusal('invalid_input', `"${clip(date, 40)}" is not a date such as 2027-01-08.`)
    return startOfDay(addDays(date, daysLater), zone)
  }
  const period = { start: since ? midnight(since, 0) : -Infinity, end: until ? midnight(until, 1) : Infinity }
  if (period.start >= period.end) throw new Refusal('invalid_input', `${since} is after ${until}.`)
  return period
}

export function isWithin({ start, end }: Period, { at }: Pick<Head, 'at'>): boolean {
  return Date.parse(at) >= start && Date.parse(at) < end
}

/** Wider than the period, because IMAP compares days in a zone of the server's choosing. */
export function around({ start, end }: Period): SearchObject {
  return {
    ...(Number.isFinite(start) && { since: new Date(start - DAY) }),
    ...(Number.isFinite(end) && { before: new Date(end + DAY) }),
  }
}

export function referringTo(texts: string[]): SearchObject[] {
  return texts.flatMap((text): SearchObject[] => [
    { header: { references: text } },
    { header: { 'in-reply-to': text } },
  ])
}

export function senderFrom(typed: string): string {
  const sender = (typed.includes('@') ? typed : `@${typed}`).toLowerCase()
  if (/^[^\s@<>,;*]*@[^\s@<>,;*]+\.[^\s@<>,;*]+$/.test(sender)) return sender
  throw new Refusal('invalid_input', `"${clip(typed, 100)}" is neither an address nor a domain such as @example.org.`)
}

export class Scope {
  readonly #folders: string[]
  readonly #senders: string[]
  readonly #period: Period
  readonly #sent: Id[]

  /** Throws a `Refusal` for a limit that it can't read, rather than going without it. */
  constructor(values: FormValues, zone: Zone, sent: Id[]) {
    this.#folders = itemsOf(values.folders)
    this.#senders = itemsOf(values.senders).map(senderFrom)
    this.#period = periodOf(values.since, values.until, zone)
    this.#sent = sent
  }

  static of({ grant, packet, sent }: ReadContext): Scope {
    return new Scope(grant.scope, packet.zone, sent)
  }

  get namesFolders(): boolean {
    return this.#folders.length > 0
  }

  missingFolders(all: Folder[]): string[] {
    return this.#folders.filter((name) => !folderNamed(all, name))
  }

  covers(path: string, all: Folder[]): boolean {
    return !this.namesFolders || this.#folders.some((name) => folderNamed(all, name)?.path === path)
  }

  allows(head: Pick<Head, 'answers' | 'messageId' | 'from' | 'at' | 'folder'>, all: Folder[]): boolean {
    const keys = [...head.answers, keyOf(head.messageId ?? '')]
    if (this.#sent.some((key) => keys.includes(key))) return true
    const isFromSender = this.#senders.length === 0 || matchesAddress(this.#senders, head.from.address)
    return isFromSender && isWithin(this.#period, head) && this.covers(head.folder, all)
  }

  /** What to add to a search of this folder, or null if nothing in it can be allowed. */
  narrowing(path: string, all: Folder[]): SearchObject | null {
    const replies = referringTo(this.#sent.slice(-25).map((key) => `${key}.who-decides@`))
    if (!this.covers(path, all)) return replies.length > 0 ? { or: replies } : null
    const limits = {
      ...around(this.#period),
      ...(this.#senders.length > 0 && { or: this.#senders.map((from) => ({ from })) }),
    }
    return Object.keys(limits).length > 0 ? { or: [limits, ...replies] } : {}
  }
}
