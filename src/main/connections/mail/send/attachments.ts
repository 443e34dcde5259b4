// Attachments stay in the mailbox until they are sent. The approval covers their hashes.
import type { Digest } from '../../../../../schemas/types.generated.ts'
import type { PrepareContext } from '../../../domain/connection.ts'
import { sha256 } from '../../../domain/digest.ts'
import { Refusal } from '../../../domain/refusal.ts'
import { clip, oneLine } from '../../../domain/text.ts'
import type { Mailbox } from '../mailbox.ts'
import type { Attachment } from '../message.ts'
import type { Access } from '../settings.ts'
import { fetchAgain, readMail } from './read-mail.ts'

/** Encoded, this stays under the 25 MB that most providers take. */
const MOST_BYTES = 18 * 2 ** 20

export interface FrozenAttachment {
  mailId: string
  messageId: string | null
  sender: string
  name: string
  type: string
  size: number
  sha256: Digest
}

export async function freezeAttachments(
  mailbox: Mailbox,
  wanted: { mail_id: string; name: string }[],
  context: PrepareContext,
): Promise<FrozenAttachment[]> {
  const frozen: FrozenAttachment[] = []
  for (const { mail_id: mailId, name } of wanted) {
    const { mail } = await readMail(mailbox, mailId, context)
    if (mail.flaw) throw new Refusal('invalid_input', `Nothing can be attached from ${mailId}. ${mail.flaw}`)
    const [found, ...namesakes] = mail.attachments.filter((attachment) => attachment.name === name)
    if (!found || namesakes.length > 0) {
      const names = clip(mail.attachments.map((attachment) => attachment.name).join(', '), 500) || 'none'
      throw new Refusal('invalid_input', `${mailId} has no single attachment "${oneLine(name)}". It has: ${names}.`)
    }
    const type = /^(?!multipart)[\w.+-]+\/[\w.+-]+$/.test(found.type) ? found.type : 'application/octet-stream'
    const origin = { mailId, messageId: mail.messageId, sender: mail.from.address }
    frozen.push({ ...origin, name, type, size: found.bytes.length, sha256: sha256(found.bytes) })
  }
  if (frozen.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES)
    throw new Refusal('invalid_input', `The attachments come to more than ${MOST_BYTES / 2 ** 20} MB.`)
  return frozen
}

/** Or why they can't be had as they were approved. */
export async function fetchAttachments(
  mailbox: Mailbox,
  access: Access,
  frozen: FrozenAttachment[],
): Promise<Attachment[] | string> {
  const attachments: Attachment[] = []
  for (const each of frozen) {
    const mail = await fetchAgain(mailbox, access, each)
    const found = mail?.attachments.find(({ bytes }) => sha256(bytes) === each.sha256)
    if (!found) return `The attachment ${each.name} is no longer in the mailbox as it was.`
    attachments.push({ name: each.name, type: each.type, bytes: found.bytes })
  }
  return attachments
}
