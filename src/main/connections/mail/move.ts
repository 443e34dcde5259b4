// Archiving a mail, or moving it to another folder.
import type { ImapFlow } from 'imapflow'
import type { Id } from '../../../../schemas/types.generated.ts'
import { formatTime } from '../../../../schemas/values.ts'
import type { ActionKind } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import { clip, oneLine } from '../../domain/text.ts'
import { MINUTE } from '../../domain/time.ts'
import { type Folder, folderNamed } from './folders.ts'
import { copiesIn, type Mailbox, mailWithin } from './mailbox.ts'
import { Scope } from './scope.ts'
import type { Session } from './session.ts'
import { accessFor, accessOf, settingsOf } from './settings.ts'
import { ID_INPUT, nameOf } from './showing.ts'

type Input = { id: string; folder?: string }
type Move = {
  accountId: Id
  account: string
  id: string
  messageId: string
  sender: string
  subject: string
  received: string
  from: string
  to: string
  /** How many mails with this Message-ID the destination holds once it is moved. */
  copiesAfter: number
}

// Enough for its headers.
const START_OF_MAIL = 2 ** 16

/** With neither, the only way to take a mail out of a folder also erases every other that is marked as deleted. */
function assertMovesAlone({ capabilities }: ImapFlow): void {
  if (!capabilities.has('MOVE') && !capabilities.has('UIDPLUS') && !capabilities.has('IMAP4rev2'))
    throw new Refusal('invalid_input', "This mail server can't move one mail without the risk of erasing others.")
}

function destinationIn(all: Folder[], name: string): Folder {
  // Trash is emptied, and what lies in Sent or Drafts passes for the person's own writing.
  const open = all.filter(({ role }) => !['Trash', 'Sent', 'Drafts', 'Flagged'].includes(role ?? ''))
  const isArchive = !name || name.toLowerCase() === 'archive'
  const folder =
    folderNamed(open, name || 'Archive') ?? (isArchive ? open.find(({ role }) => role === 'All') : undefined)
  if (folder) return folder
  const choices = clip(open.map(({ path }) => path).join(', '), 1000)
  throw new Refusal(
    'invalid_input',
    `Mail can't be moved to "${clip(name || 'Archive', 100)}". It can be moved to: ${choices}.`,
  )
}

/** The UID to move, or what stands in the way. */
async function locate(session: Session, { id, messageId, from, to }: Move): Promise<number | string> {
  if (!(await session.folders()).some(({ path }) => path === to)) return `The folder ${to} no longer exists.`
  const mail = await session.mail(id, START_OF_MAIL)
  return mail?.messageId === messageId ? mail.uid : `The mail is no longer in ${from}.`
}

export function moveMail(mailbox: Mailbox): ActionKind<Input, Move> {
  return {
    kind: 'mail.move',
    label: 'archive a mail or move it to another folder',
    oncePerJob: false,
    landsWithin: MINUTE,
    whatToCheck: 'Look for the mail in both folders, in your own mail program.',
    input: {
      type: 'object',
      properties: {
        id: ID_INPUT,
        folder: { type: 'string', maxLength: 200, description: 'An existing folder; omit to archive.' },
      },
      required: ['id'],
      additionalProperties: false,
    },

    editable: () => ({
      type: 'object',
      properties: { folder: { type: 'string', title: 'Folder (empty to archive)', maxLength: 200 } },
      additionalProperties: false,
    }),

    async prepare({ id, folder = '' }, context) {
      const access = accessOf(context)
      const scope = Scope.of(context)
      return mailbox.use(access, async (session) => {
        assertMovesAlone(session.client)
        const mail = await mailWithin(session, id, scope)
        const { messageId } = mail
        const all = await session.folders()
        const to = destinationIn(all, folder.trim())
        if (to.path === mail.folder) throw new Refusal('invalid_input', `That mail is already in ${to.path}.`)
        if (all.some(({ path, role }) => path === mail.folder && role === 'All'))
          throw new Refusal('invalid_input', `Mail can't be taken out of ${mail.folder}. Search its own folder for it.`)
        if (!messageId)
          throw new Refusal('invalid_input', 'That mail has no Message-ID, so its move could not be checked.')
        const payload = {
          accountId: access.accountId,
          account: settingsOf(access).address,
          id,
          messageId,
          sender: nameOf(mail.from),
          subject: mail.subject || '(no subject)',
          received: formatTime({ instant: mail.at, zone: context.packet.zone }),
          from: mail.folder,
          to: to.path,
          // A folder of all mail has it already.
          copiesAfter: to.role === 'All' ? 1 : (await copiesIn(session, to.path, messageId)).length + 1,
        }
        const warnings = to.role === 'Junk' ? [`Most providers erase what is in ${to.path} after some weeks.`] : []
        return { payload, facts: [], warnings }
      })
    },

    terms: () => ({}),

    describe({ account, sender, subject, received, from, to }) {
      const folder = clip(oneLine(to), 60)
      return {
        title: clip(subject, 100),
        sentence: `Move “${clip(subject, 100)}” from ${sender} to ${folder}.`,
        button: `Move to ${folder}`,
        fields: [
          { label: 'Account', value: account },
          { label: 'Sender', value: sender },
          { label: 'Subject', value: subject },
          { label: 'Received', value: received },
          { label: 'Now in', value: oneLine(from) },
          { label: 'Move to', value: oneLine(to) },
        ],
        irreversible: null,
      }
    },

    async recheck(call) {
      const found = await mailbox.use(accessFor(call), (session) => locate(session, call.payload))
      return typeof found === 'string' ? found : null
    },

    execute: (call) =>
      mailbox.use(accessFor(call), async (session) => {
        const { client } = session
        const { from, to } = call.payload
        assertMovesAlone(client)
        const uid = await locate(session, call.payload)
        if (typeof uid === 'string') throw new Refusal('wrong_state', uid)
        await client.mailboxOpen(from)
        const moved = await client.messageMove([uid], to, { uid: true })
        if (!moved) throw new Error(`It did not move the mail to ${to}.`)
        return { status: 'moved', folder: to }
      }),

    readBack: (call) =>
      mailbox.use(accessFor(call), async (session) => {
        const { id, messageId, from, to, copiesAfter } = call.payload
        const hasLeft = (await session.mail(id, START_OF_MAIL)) === null
        const folder = (await session.folders()).find(({ path }) => path === to)
        const copies = folder ? await copiesIn(session, to, messageId) : []
        const arrived = copies.length >= copiesAfter ? copies.at(-1) : undefined
        if (!hasLeft && (!arrived || folder?.role === 'All')) return { status: 'absent' }
        if (!arrived) return { status: 'unknown', reason: `The mail is neither in ${from} nor in ${to}.` }
        return {
          status: 'found',
          proof: 'read_back',
          record: { id: arrived.id, messageId, folder: to },
          comparison: [{ label: 'Folder', approved: to, found: hasLeft ? to : `${to}, and still ${from}` }],
        }
      }),
  }
}
