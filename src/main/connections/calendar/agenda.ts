// Everything in a span of time, from all that a job may read, and what of it could not be checked.
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Zone } from '../../../../schemas/types.generated.ts'
import type { Account, Accounts, JobFile, ReadContext } from '../../domain/connection.ts'
import { sha256 } from '../../domain/digest.ts'
import { eachPaced } from '../../domain/pace.ts'
import { messageOf } from '../../domain/refusal.ts'
import { clip, itemsOf, oneLine } from '../../domain/text.ts'
import { inBackground } from '../background/index.ts'
import type { Occurrence, Span, Unread, Viewer } from '../icalendar/event.ts'
import { addressesOf, fetchFeed, isFeed, reporting, withServer } from './account.ts'
import type { RemoteCalendar } from './caldav.ts'
import type { Expansion, Text } from './expansion.ts'
import { MOST_BYTES } from './http.ts'

const LONGEST_LIGHT = 300_000

/** What a job may read. An action keeps it, to look again just before it runs. */
export type Reach = { accountIds: string[]; names: string[]; zone: Zone }
export type Access = { accounts: Accounts; signal: AbortSignal }

export type Listed = Occurrence & {
  id: string
  calendar: string
  accountId: string | null
  /** Null where it can't be changed. */
  url: string | null
}

export type Destination = RemoteCalendar & { accountId: string; account: string }

export interface Agenda {
  events: Listed[]
  /** `down` is a whole account or calendar. */
  unread: (Unread & { down?: true })[]
  /** The names of those that were read. */
  calendars: string[]
  destinations: Destination[]
}

export function reachOf({ grant, packet }: ReadContext): Reach {
  return { accountIds: grant.accounts, names: itemsOf(grant.scope.calendars), zone: packet.zone }
}

export const isSameName = (one: string, other: string): boolean =>
  one.trim().normalize().toLowerCase() === other.trim().normalize().toLowerCase()

/** `expand` pauses between events, but can't within one. So only a text that could hold a huge one needs a worker. */
export async function expanded(texts: Text[], span: Span, viewer: Viewer, signal?: AbortSignal): Promise<Expansion> {
  if (texts.some(({ text }) => text.length > LONGEST_LIGHT))
    return inBackground('calendar', 'expand', [texts, span, viewer], signal)
  const { expand } = await import('./expansion.ts')
  return expand(texts, span, viewer, signal)
}

export async function expandFile({ bytes }: JobFile, span: Span, zone: Zone, signal?: AbortSignal): Promise<Expansion> {
  if (bytes.length > MOST_BYTES) throw new Error(`It is larger than ${MOST_BYTES / 1024 / 1024} MB.`)
  return expanded([{ url: null, text: bytes }], span, { zone, addresses: [] }, signal)
}

export async function agendaFor(
  { accountIds, names, zone }: Reach,
  files: JobFile[],
  span: Span,
  access: Access,
): Promise<Agenda> {
  const { accounts, signal } = access
  const agenda: Agenda = { events: [], unread: [], calendars: [], destinations: [] }
  const seen: string[] = []
  const inScope = (name: string): boolean => names.length === 0 || names.some((each) => isSameName(each, name))
  const fail = (name: string, error: unknown): void => {
    signal.throwIfAborted()
    agenda.unread.push({
      reason: clip(`Could not check ${name}. ${messageOf(error)}`, 600),
      mayBeBusy: true,
      down: true,
    })
  }
  const keep = async (
    calendar: string,
    accountId: string | null,
    { occurrences, unread }: Expansion,
    writable = false,
  ): Promise<void> => {
    agenda.calendars.push(calendar)
    for (const each of unread)
      agenda.unread.push({ ...each, reason: `Could not check all of ${calendar}. ${each.reason}` })
    await eachPaced(occurrences, (event) => {
      const identity = [
        accountId,
        event.url ?? [calendar, event.title, event.start, event.end],
        event.uid,
        event.recurrence,
      ]
      const id = `ev_${sha256(JSON.stringify(identity)).slice(0, 10)}`
      agenda.events.push({ ...event, id, calendar, accountId, url: writable ? event.url : null })
    })
  }

  async function readAccount(account: Account): Promise<void> {
    const { id, label } = account
    const viewer = { zone, addresses: addressesOf(account) }
    if (isFeed(account)) {
      if (!inScope(label)) return
      seen.push(label)
      const read = async (): Promise<Expansion> =>
        expanded([await fetchFeed(await accounts.secret(id, 'feed'), signal)], span, viewer, signal)
      return keep(label, id, await reporting(accounts, id, read))
    }
    await withServer(access, id, async (server) => {
      const calendars = (await server.calendars(account.settings.home ?? '')).filter(({ name }) => inScope(name))
      if (calendars.length === 0 && names.length === 0) throw new Error('The account has no calendars.')
      seen.push(...calendars.map(({ name }) => name))
      for (const each of calendars)
        if (each.writable) agenda.destinations.push({ ...each, accountId: id, account: label })
      const failures: string[] = []
      for (const { url, name, writable } of calendars)
        try {
          await keep(name, id, await expanded(await server.eventsNear(url, span), span, viewer, signal), writable)
        } catch (error) {
          signal.throwIfAborted()
          failures.push(`${name}: ${messageOf(error)}`)
        }
      if (failures.length > 0) throw new Error(failures.join(' '))
    })
  }

  await Promise.all(
    accountIds.map(async (id) => {
      let label = 'an account'
      try {
        const account = accounts.get(id)
        label = account.label
        await readAccount(account)
      } catch (error) {
        fail(label, error)
      }
    }),
  )
  // A file was handed over for this very job, so the scope does not narrow it.
  for (const file of files) {
    const name = clip(oneLine(file.name), 80)
    await expandFile(file, span, zone, signal).then(
      (expansion) => keep(name, null, expansion),
      (error: unknown) => fail(name, error),
    )
  }
  for (const name of names)
    if (!seen.some((each) => isSameName(each, name))) fail(clip(name, 80), 'No calendar of that name was found.')
  if (accountIds.length + files.length === 0) fail('your calendar', 'This job was given no account and no file.')
  // Sorting a full calendar is a turn's work, and so is what the caller does with it.
  await nextTurn()
  agenda.events.sort((one, other) => one.start - other.start || one.end - other.end || (one.id < other.id ? -1 : 1))
  agenda.calendars.sort()
  await nextTurn()
  return agenda
}
