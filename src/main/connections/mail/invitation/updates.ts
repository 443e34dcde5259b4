// Whether the organiser has replaced or cancelled an invitation. Updates need not be in its thread.
import type { Instant } from '../../../../../schemas/types.generated.ts'
import { DAY } from '../../../domain/time.ts'
import { keptFolders } from '../folders.ts'
import type { Mailbox } from '../mailbox.ts'
import type { Access } from '../settings.ts'
import { eventsIn, type Invited, type Version } from './itip.ts'

const MOST_LOOKED_AT = 300

export interface Received extends Version {
  sender: string
  at: Instant
}

function replaces(other: Invited, arrived: Instant, ours: Received): boolean {
  if (other.uid !== ours.uid || !['REQUEST', 'CANCEL'].includes(other.method)) return false
  // A series and its occurrences count their versions apart. An answer to a series outlasts a change to one date.
  if (other.occurrence !== ours.occurrence)
    return other.occurrence === null && arrived >= ours.at && other.stamp > ours.stamp
  if (other.sequence !== ours.sequence) return other.sequence > ours.sequence
  return other.method === 'CANCEL' ? other.stamp >= ours.stamp : other.stamp > ours.stamp
}

export function updateTo(mailbox: Mailbox, access: Access, ours: Received): Promise<string | null> {
  // Not every server searches inside an encoded part, so all that these two have sent since is looked at.
  const senders = [...new Set([ours.sender, ours.organiser ?? ''])].filter(Boolean).map((from) => ({ from }))
  const byUid = /^[ -~]{8,200}$/.test(ours.uid) ? [{ body: ours.uid }] : []
  const query = { or: [...senders, ...byUid], since: new Date(Date.parse(ours.at) - 2 * DAY) }
  return mailbox.use(access, async (session) => {
    const folders = await session.folders()
    // Some calendar programs delete an update once they have applied it.
    for (const { path } of [...keptFolders(folders), ...folders.filter(({ role }) => role === 'Trash')]) {
      const heads = await session.find(path, query, MOST_LOOKED_AT + 1)
      if (heads.length > MOST_LOOKED_AT) return 'Too much mail has come since the invitation to tell whether it stands.'
      for (const { id, at, nature } of heads.toReversed()) {
        const mail = nature === 'answer' ? await session.mail(id) : null
        const newer = (await eventsIn(mail?.calendar ?? null, 'UTC')).find((event) => replaces(event, at, ours))
        if (newer?.method === 'CANCEL') return 'A cancellation of this event has come.'
        if (newer) return 'A newer version of this invitation has come.'
      }
    }
    return null
  })
}
