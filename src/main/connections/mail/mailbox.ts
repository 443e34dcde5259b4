// The one way into a mailbox. What takes a `ReadContext` keeps within the job's grant; what takes an `Access` is for
// checking an approved action, and must not be shown to the model.
import type { Id } from '../../../../schemas/types.generated.ts'
import type { ReadContext } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import { oneLine } from '../../domain/text.ts'
import { keptFolders } from './folders.ts'
import { type Head, identityOf, type Mail } from './message.ts'
import { Pool } from './pool.ts'
import { referringTo, Scope } from './scope.ts'
import type { Session } from './session.ts'
import { type Access, accessOf } from './settings.ts'

const MOST_IN_THREAD = 200
const IDS_PER_SEARCH = 15
const THREAD_ROUNDS = 6

export async function mailWithin(session: Session, id: string, scope: Scope): Promise<Mail> {
  const mail = await session.mail(id)
  if (!mail)
    throw new Refusal('invalid_input', `The mail ${id} is no longer there. It may have been moved: search again.`)
  if (!scope.allows(mail, await session.folders()))
    throw new Refusal('outside_authority', `The mail ${id} is outside the folders, senders or dates of this job.`)
  return mail
}

/** Oldest first. It goes round again for mail programs that name only the mail that they answer. */
export async function threadAround(session: Session, messageIds: string[]): Promise<Head[]> {
  const known = new Set(messageIds)
  const asked = new Set<string>()
  const thread = new Map<string, Head>()
  const idsOf = ({ messageId, references }: Head): string[] => [...references, ...(messageId ? [messageId] : [])]
  for (let round = 0; round < THREAD_ROUNDS && asked.size < known.size; round++) {
    const fresh = [...known].filter((id) => !asked.has(id))
    // The first is the root, which most of the thread refers to. The last are the newest.
    const wanted = [...fresh.slice(0, 1), ...fresh.slice(1).slice(1 - IDS_PER_SEARCH)]
    for (const id of wanted) asked.add(id)
    const or = [...wanted.map((id) => ({ header: { 'message-id': id } })), ...referringTo(wanted)]
    for (const { path } of keptFolders(await session.folders()))
      for (const head of await session.find(path, { or, draft: false }, MOST_IN_THREAD)) {
        if (thread.has(identityOf(head)) || !idsOf(head).some((id) => known.has(id))) continue
        thread.set(identityOf(head), head)
        for (const id of idsOf(head)) known.add(id)
      }
  }
  return [...thread.values()].toSorted((a, b) => a.at.localeCompare(b.at))
}

export async function copiesIn(session: Session, path: string, messageId: string): Promise<Head[]> {
  const heads = await session.find(path, { header: { 'message-id': messageId } }, 50)
  return heads.filter((head) => head.messageId === messageId)
}

async function sentFolder(session: Session): Promise<string | undefined> {
  return (await session.folders()).find(({ role }) => role === 'Sent')?.path
}

export class Mailbox {
  readonly #pool: Pool

  /** An unused connection is closed after `keptOpen` milliseconds. */
  constructor(keptOpen?: number) {
    this.#pool = new Pool(keptOpen)
  }

  /** `work` must not call the mailbox again: it would wait for itself. */
  use<Value>(access: Access, work: (session: Session) => Promise<Value>): Promise<Value> {
    return this.#pool.use(access, work)
  }

  async read(id: string, context: ReadContext): Promise<Mail> {
    const scope = Scope.of(context)
    return this.use(accessOf(context), (session) => mailWithin(session, id, scope))
  }

  /** Null if it has been moved or deleted. */
  fetch(access: Access, id: string): Promise<Mail | null> {
    return this.use(access, (session) => session.mail(id))
  }

  /** Every mail that has or refers to one of these Message-IDs, our own included, oldest first. */
  thread(access: Access, messageIds: string[]): Promise<Head[]> {
    return this.use(access, (session) => threadAround(session, messageIds))
  }

  hasWrittenTo(access: Access, address: string): Promise<boolean> {
    const wanted = oneLine(address).toLowerCase()
    return this.use(access, async (session) => {
      const path = await sentFolder(session)
      if (!path || !wanted) return false
      const heads = await session.find(path, { or: [{ to: wanted }, { cc: wanted }, { bcc: wanted }] }, 200)
      return heads.some(({ to, cc, bcc }) => [...to, ...cc, ...bcc].some((person) => person.address === wanted))
    })
  }

  /** Every copy with exactly this Message-ID. */
  findInSent(access: Access, messageId: string): Promise<Mail[]> {
    return this.use(access, async (session) => {
      const path = await sentFolder(session)
      const copies: Mail[] = []
      for (const { id } of path ? await copiesIn(session, path, messageId) : []) {
        const copy = await session.mail(id)
        if (copy) copies.push(copy)
      }
      return copies
    })
  }

  appendToSent(access: Access, raw: Uint8Array | string): Promise<void> {
    return this.use(access, async (session) => {
      const path = (await sentFolder(session)) ?? (await session.client.mailboxCreate('Sent')).path
      // The library drops flags that the open folder does not allow, and one that is open read-only allows none.
      await session.client.mailboxOpen(path)
      if (!(await session.client.append(path, Buffer.from(raw), ['\\Seen'])))
        throw new Error('It kept no copy in Sent.')
    })
  }

  disconnect(accountId?: Id): void {
    this.#pool.disconnect(accountId)
  }
}
