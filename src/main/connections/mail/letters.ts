// What others have sent. Each mail is fetched once; a folder that has not changed costs one command.
import type { Id, Letter } from '../../../../schemas/types.generated.ts'
import { SECOND } from '../../domain/time.ts'
import { type Folder, keptFolders } from './folders.ts'
import type { Mailbox } from './mailbox.ts'
import { type Head, header, identityOf, letterOf } from './message.ts'
import { mayBeReport } from './nature.ts'
import { around } from './scope.ts'
import type { Session } from './session.ts'
import { type Access, settingsOf } from './settings.ts'

// Enough to reach the headers of the mail that a report returns.
const START_OF_REPORT = 2 ** 20

interface Known {
  identity: string
  letter: Required<Letter>
  head: Pick<Head, 'answers' | 'messageId' | 'from' | 'subject' | 'at' | 'folder'>
  cameByList: boolean
}

type Test = (mail: Known, folder: Folder, all: Folder[]) => boolean

function knownAs(mail: Head): Known {
  const { answers, messageId, from, subject, at, folder } = mail
  const [identity, head] = [identityOf(mail), { answers, messageId, from, subject, at, folder }]
  return { identity, letter: { identity, ...letterOf(mail) }, head, cameByList: header(mail, 'list-id') !== undefined }
}

interface Remembered {
  validity: bigint
  /** Changes whenever a mail comes or goes. */
  state: string
  since: number
  mails: Map<number, Known>
}

async function catchUp(session: Session, path: string, since: number, before?: Remembered): Promise<Remembered> {
  const { uidValidity: validity, uidNext, exists } = await session.open(path)
  const state = `${uidNext} ${exists}`
  const known = before?.validity === validity ? before : undefined
  if (known && uidNext && known.state === state && known.since <= since) return known
  const earliest = Math.min(since, known?.since ?? since)
  const uids = await session.search(path, { ...around({ start: earliest, end: Infinity }), draft: false })
  const present = new Set(uids)
  const mails = new Map([...(known?.mails ?? [])].filter(([uid]) => present.has(uid)))
  const unknown = uids.filter((uid) => !mails.has(uid))
  for (const head of await session.heads(path, unknown)) {
    const whole = mayBeReport(head) ? await session.mail(head.id, START_OF_REPORT) : head
    if (whole) mails.set(head.uid, knownAs(whole))
  }
  return { validity, state, since: earliest, mails }
}

export class Letters {
  readonly #mailbox: Mailbox
  readonly #accounts = new Map<Id, Map<string, Remembered>>()

  constructor(mailbox: Mailbox) {
    this.#mailbox = mailbox
  }

  /** Oldest first. Without a test, all that is not from the account itself. */
  async since(access: Access, since: number, test?: Test): Promise<Required<Letter>[]> {
    const { address } = settingsOf(access)
    const counts: Test = test ?? (({ letter }) => letter.from !== address)
    // A server keeps the time of arrival in whole seconds.
    const start = Math.floor(since / SECOND) * SECOND
    const folders = this.#accounts.get(access.accountId) ?? new Map<string, Remembered>()
    this.#accounts.set(access.accountId, folders)
    return this.#mailbox.use(access, async (session) => {
      const letters = new Map<string, Required<Letter>>()
      const all = await session.folders()
      for (const kept of keptFolders(all)) {
        const { path, role } = kept
        if (role === 'Sent') continue
        const folder = await catchUp(session, path, start, folders.get(path))
        folders.set(path, folder)
        for (const mail of folder.mails.values())
          if (Date.parse(mail.letter.at) >= start && !letters.has(mail.identity) && counts(mail, kept, all))
            letters.set(mail.identity, mail.letter)
      }
      return [...letters.values()].toSorted((a, b) => a.at.localeCompare(b.at))
    })
  }

  forget(accountId: Id): void {
    this.#accounts.delete(accountId)
  }
}
