// A mail or one of its attachments, for another connection to save. It stays in the mailbox until then.
import { wallClock } from '../../../../schemas/values.ts'
import type { Holder } from '../../domain/connection.ts'
import { sha256 } from '../../domain/digest.ts'
import { Refusal } from '../../domain/refusal.ts'
import { clip } from '../../domain/text.ts'
import { attachmentOf } from './attachments.ts'
import type { Mailbox } from './mailbox.ts'
import type { Attachment, Mail } from './message.ts'
import { fetchAgain } from './send/read-mail.ts'
import { accessOf } from './settings.ts'
import { nameOf } from './showing.ts'

type Locator = { accountId: string; mailId: string; messageId: string | null }

const FILE_ID = /^([^:]+)(?::(document)|:attachment-(\d{1,4}))?$/

function isPdf({ name, type }: Attachment): boolean {
  return type === 'application/pdf' || /\.pdf$/i.test(name)
}

/** With several there is no telling which is meant, and the whole mail holds them all. */
function onlyPdf({ attachments }: Mail): Attachment | undefined {
  const pdfs = attachments.filter(isPdf)
  return pdfs.length === 1 ? pdfs[0] : undefined
}

function fileName(attachment: Attachment): string {
  return isPdf(attachment) && !/\.[a-z][a-z\d]*$/i.test(attachment.name) ? `${attachment.name}.pdf` : attachment.name
}

export function mailHolder(mailbox: Mailbox): Holder {
  return {
    async find(id, context) {
      const [, mailId, document, number] = FILE_ID.exec(id) ?? []
      const source = context.evidence
        .filter(({ connection }) => connection === 'mail')
        .flatMap(({ id: evidenceId, passages }) => passages.map(({ id: passageId }) => ({ evidenceId, passageId })))
        .findLast(({ passageId }) => passageId.split(':')[0] === mailId)
      if (!mailId || !source) return null

      const mail = await mailbox.read(mailId, context)
      const attachment = number ? attachmentOf(mail, Number(number)) : document ? onlyPdf(mail) : undefined
      // A hash of what was fetched would not show that the rest is missing.
      if (mail.flaw && (attachment || mail.raw.length < mail.size))
        throw new Refusal('invalid_input', `That can't be saved from the mail ${mailId}. ${mail.flaw}`)
      const bytes = attachment?.bytes ?? mail.raw
      const { date } = wallClock(mail.at, context.packet.zone)
      const about = `mail “${clip(mail.subject || '(no subject)', 100)}” from ${nameOf(mail.from)}, ${date}`
      return {
        name: attachment ? fileName(attachment) : `${date} ${clip(mail.subject, 60) || 'mail'}.eml`,
        size: bytes.length,
        sha256: sha256(bytes),
        origin: attachment ? `Attached to the ${about}` : `The whole ${about}`,
        source,
        locator: { accountId: accessOf(context).accountId, mailId, messageId: mail.messageId } satisfies Locator,
      }
    },

    async fetch(file, { accounts, signal }) {
      const locator = file.locator as Locator
      const mail = await fetchAgain(mailbox, { accountId: locator.accountId, accounts, signal }, locator)
      const held = mail ? [mail.raw, ...mail.attachments.map(({ bytes }) => bytes)] : []
      return held.find((bytes) => bytes.length === file.size && sha256(bytes) === file.sha256) ?? null
    },
  }
}
