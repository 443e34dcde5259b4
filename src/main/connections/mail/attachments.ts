// Reading a file that came with a mail.
import type { Read } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import { count } from '../../domain/text.ts'
import { excerptShown, FROM_INPUT } from '../documents/excerpt.ts'
import { excerptOf } from '../documents/read.ts'
import type { Mailbox } from './mailbox.ts'
import type { Attachment, Mail } from './message.ts'
import { fileOf, ID_INPUT, nameOf, sourceOf } from './showing.ts'

export function attachmentOf({ id, attachments }: Mail, number: number): Attachment {
  const attachment = attachments[number - 1]
  if (!attachment) throw new Refusal('invalid_input', `The mail ${id} has ${count(attachments.length, 'attachment')}.`)
  return attachment
}

export function readAttachment(mailbox: Mailbox): Read<{ id: string; number: number; from?: number }> {
  return {
    name: 'read_attachment',
    description: 'Read a text, HTML, calendar or PDF attachment.',
    input: {
      type: 'object',
      properties: {
        id: ID_INPUT,
        number: { type: 'integer', minimum: 1, description: 'From read_mail.' },
        from: FROM_INPUT,
      },
      required: ['id', 'number'],
    },
    async run({ id, number, from = 1 }, context) {
      const mail = await mailbox.read(id, context)
      const attachment = attachmentOf(mail, number)
      const file = fileOf(attachment)
      const excerpt = await excerptOf(attachment, from, context)
      if (mail.flaw) excerpt.notes.push(mail.flaw)
      const passageId = `${id}:attachment-${number}`
      const { passages, warnings, shown } = excerptShown(excerpt, passageId, file.name)
      return {
        source: sourceOf(context),
        summary: `${excerpt.parts.length > 0 ? 'Read' : 'Found'} the attachment ${file.name} from ${nameOf(mail.from)}.`,
        passages: passages.map((passage) => ({ ...passage, data: { mailId: id, number, ...file } })),
        warnings,
        shown: { passage_id: passageId, ...file, ...shown },
      }
    },
  }
}
