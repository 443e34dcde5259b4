// What the person should notice before a mail goes out in their name.
import { formatMoney } from '../../../../../schemas/values.ts'
import type { PrepareContext } from '../../../domain/connection.ts'
import { ungroundedValues, unsourced } from '../../../domain/grounding.ts'
import { findAmounts } from '../../../domain/money.ts'
import { clip } from '../../../domain/text.ts'
import type { Mailbox } from '../mailbox.ts'
import type { Head } from '../message.ts'
import { accessOf } from '../settings.ts'
import { borrowedText } from './borrowed.ts'
import { type Outgoing, recipientsOf } from './outgoing.ts'

export async function recipientWarnings(mailbox: Mailbox, mail: Outgoing, context: PrepareContext): Promise<string[]> {
  const warnings: string[] = []
  for (const address of recipientsOf(mail))
    if (address !== mail.from.address && !(await mailbox.hasWrittenTo(accessOf(context), address)))
      warnings.push(`This is the first time that you write to ${address}, going by your Sent folder.`)
  return warnings
}

export function replyToWarnings({ from, replyTo }: Head): string[] {
  const others = replyTo.map(({ address }) => address).filter((address) => address !== from.address)
  if (others.length === 0) return []
  return [`The mail came from ${from.address}, but asks for replies to go to ${clip(others.join(', '), 500)}.`]
}

/** `text` is the part of the mail that the agent or the person wrote. */
export function contentWarnings(text: string, mail: Outgoing, context: PrepareContext): string[] {
  const { evidence, personsWords, byAgent, packet } = context
  const limit = packet.limits.spendUnder
  const currency = limit?.currency ?? 'USD'
  const recipients = recipientsOf(mail).filter((address) => address !== mail.from.address)
  const sources = (): string[] => [
    ...personsWords,
    ...recipients,
    mail.from.address,
    ...evidence.flatMap(({ passages }) => passages.flatMap((each) => [each.text, each.letter?.head.from ?? ''])),
  ]
  const amounts = findAmounts(text, currency).flatMap(({ money, text: written }) => {
    if (money.minor === 0) return []
    if (!limit) return `It names ${written}, and this job may not spend money.`
    if (money.currency !== currency) return `It names ${written}, and your limit is in ${currency}.`
    return money.minor >= limit.minor ? `It names ${written}, which is not under your ${formatMoney(limit)} limit.` : []
  })
  const passedOn = mail.attachments.flatMap(({ name, sender }) => {
    const others = recipients.filter((address) => address !== sender)
    return others.length > 0 ? `It passes ${name}, from a mail by ${sender}, on to ${others.join(', ')}.` : []
  })
  const ungrounded = byAgent ? ungroundedValues(text, sources, currency) : []
  return [
    ...passedOn,
    ...borrowedText(text, recipients, evidence, personsWords),
    ...new Set(amounts),
    ...ungrounded.map((value) => unsourced(clip(value, 200))),
  ]
}
