// A mail as it is frozen, and its bytes.
import type { ActionDescription, Digest, Id } from '../../../../../schemas/types.generated.ts'
import { digestOf } from '../../../domain/digest.ts'
import { oneLine } from '../../../domain/text.ts'
import { messageIdFor } from '../ids.ts'
import type { Attachment, Head } from '../message.ts'
import { type Access, type MailSettings, settingsOf } from '../settings.ts'
import type { FrozenAttachment } from './attachments.ts'

const MOST_REFERENCES = 20

export interface Outgoing {
  accountId: Id
  /** Of who sends it and through which servers. A new password leaves it as it is. */
  account: Digest
  from: { name: string; address: string }
  to: string[]
  cc: string[]
  subject: string
  body: string
  /** The last is the mail that it answers. */
  references: string[]
  attachments: FrozenAttachment[]
  /** An iTIP REPLY. */
  calendar?: string
}

export function accountDigest({ address, name, username, imap, smtp }: MailSettings): Digest {
  return digestOf([address, name, username, imap.host, smtp.host])
}

export function senderOf(access: Access): Pick<Outgoing, 'accountId' | 'account' | 'from'> {
  const settings = settingsOf(access)
  const from = { name: oneLine(settings.name), address: settings.address }
  return { accountId: access.accountId, account: accountDigest(settings), from }
}

export function referencesTo({ messageId, references }: Head): string[] {
  const all = messageId ? [...references.filter((id) => id !== messageId), messageId] : references
  return [...all.slice(0, 1), ...all.slice(1).slice(1 - MOST_REFERENCES)]
}

export const recipientsOf = ({ to, cc }: Outgoing): string[] => [...to, ...cc]

export function addressFields({ from, to, cc }: Outgoing): ActionDescription['fields'] {
  return [
    { label: 'From', value: from.name ? `${from.name} <${from.address}>` : from.address },
    { label: 'To', value: to.join(', ') },
    ...(cc.length > 0 ? [{ label: 'Cc', value: cc.join(', ') }] : []),
  ]
}

export async function compose(mail: Outgoing, key: Id, attachments: Attachment[]): Promise<Buffer> {
  const { default: MailComposer } = await import('nodemailer/lib/mail-composer')
  // The composer writes to what it is given, and an approved payload is frozen.
  const { from, to, cc, subject, body, references, calendar } = structuredClone(mail)
  return new MailComposer({
    from,
    to,
    cc,
    subject,
    text: body,
    messageId: messageIdFor(key, from.address),
    inReplyTo: references.at(-1),
    references,
    attachments: attachments.map(({ name, type, bytes }) => ({
      filename: name,
      contentType: type,
      content: Buffer.from(bytes),
      contentDisposition: 'attachment',
      // Anything else may rewrite line ends, and the bytes are what was approved.
      contentTransferEncoding: 'base64',
    })),
    alternatives: calendar ? [{ contentType: 'text/calendar; charset=utf-8; method=REPLY', content: calendar }] : [],
    newline: 'windows',
    disableFileAccess: true,
    disableUrlAccess: true,
  })
    .compile()
    .build()
}
