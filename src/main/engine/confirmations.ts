import type * as T from '../../../schemas/types.generated.ts'
import { matchesAddress } from '../domain/authority.ts'
import type { History } from '../domain/history.ts'
import { Refusal } from '../domain/refusal.ts'
import { clip } from '../domain/text.ts'
import type { Parts } from './parts.ts'
import { type Findings, receiptFor } from './receipts.ts'

const FATES = { confirmed: 'done', different: 'different', ambiguous: 'unknown' } as const

/** Every letter that the job knows of, whether the agent has opened it or not. */
function lettersIn(history: History): T.Letter[] {
  const read = history.all('evidence').flatMap(({ passages }) => passages.flatMap(({ letter }) => letter?.head ?? []))
  return [...read, ...history.all('wake').flatMap(({ letters }) => letters)]
}

/** The agent only points at a letter. What it says is taken from the stored evidence and judged by code. */
export async function confirmationIn(parts: Parts, history: History, letterId: string): Promise<T.Receipt> {
  const mistake = (message: string): Refusal => new Refusal('invalid_input', message)
  const isIt = ({ id, letter }: T.Passage): boolean => id === letterId && letter !== undefined
  const evidence = history.evidence.findLast(({ passages }) => passages.some(isIt))
  const letter = evidence?.passages.find(isIt)?.letter
  if (!evidence || !letter) throw mistake(`You have not read a message "${clip(letterId, 100)}". Read it first.`)
  if (history.all('receipt').some(({ source }) => source?.passageId === letterId))
    throw mistake('That message has been checked already.')

  const { checkConfirmation } = await import('../domain/confirmation/check.ts')
  let reason = 'Nothing that was approved is waiting for a confirmation.'
  for (const { claim, fates } of history.rounds.toReversed())
    for (const { action, fate, attemptedAt } of fates) {
      const { key, expects } = action
      if (!expects || attemptedAt === null || (fate !== 'done' && fate !== 'different')) continue
      const result = checkConfirmation({ key, expects, attemptedAt }, letter, history.packet.zone)
      reason = result.reason
      if (result.verdict === 'not_an_answer') continue
      // Or a confirmation could be picked out from before the mail that took it back.
      const later = lettersIn(history).find(
        ({ kind, answers, from, at }) =>
          kind === 'answer' && at > letter.head.at && (answers.includes(key) || matchesAddress(expects.from, from)),
      )
      if (later) throw mistake(`There is a later reply, "${later.id}". Read and check that one.`)
      const findings: Findings = {
        fate: FATES[result.verdict],
        proof: result.verdict === 'ambiguous' ? null : 'confirmed',
        comparison: result.comparison,
        note: result.reason,
        source: { evidenceId: evidence.id, passageId: letterId },
      }
      return receiptFor(parts, claim, action, findings)
    }
  throw mistake(`That is not a confirmation. ${reason}`)
}
