// The mails that an action builds on: only those that the job has read.
import type { PassageRef } from '../../../../../schemas/types.generated.ts'
import type { PrepareContext } from '../../../domain/connection.ts'
import { Refusal } from '../../../domain/refusal.ts'
import { clip, oneLine } from '../../../domain/text.ts'
import type { Mailbox } from '../mailbox.ts'
import type { Mail } from '../message.ts'
import type { Access } from '../settings.ts'

export const MAIL_ID = { type: 'string', minLength: 1, maxLength: 100 }

export interface ReadMail {
  mail: Mail
  source: PassageRef
  warnings: string[]
}

export async function readMail(mailbox: Mailbox, id: string, context: PrepareContext): Promise<ReadMail> {
  for (const { id: evidenceId, connection, passages } of context.evidence.toReversed()) {
    const passage = passages.find((each) => (each.letter?.head.id ?? each.id) === id)
    if (connection !== 'mail' || !passage?.letter) continue
    const mail = await mailbox.read(id, context)
    const doubt = `Your mail server doubts that the mail from ${mail.from.address} really comes from there.`
    return { mail, source: { evidenceId, passageId: passage.id }, warnings: passage.letter.looksForged ? [doubt] : [] }
  }
  throw new Refusal(
    'invalid_input',
    `The mail "${clip(oneLine(id), 100)}" has not been read in this job. Read it first.`,
  )
}

/** A mail gets a new id when it is moved, which an earlier action of the same approval may have done. */
export async function fetchAgain(
  mailbox: Mailbox,
  access: Access,
  { mailId, messageId }: { mailId: string; messageId: string | null },
): Promise<Mail | null> {
  const mail = await mailbox.fetch(access, mailId)
  if (mail || !messageId) return mail
  const moved = (await mailbox.thread(access, [messageId])).find((head) => head.messageId === messageId)
  return moved ? mailbox.fetch(access, moved.id) : null
}
