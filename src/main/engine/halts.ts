// Whether the agent may stop the way that it asks to. What it says of its own work is checked, never believed.
import type * as T from '../../../schemas/types.generated.ts'
import type { StopCall } from '../domain/agent.ts'
import { limitsInWords } from '../domain/authority.ts'
import { ungroundedValues, unsourced } from '../domain/grounding.ts'
import type { History } from '../domain/history.ts'
import type { Failure } from '../domain/model.ts'
import { Refusal } from '../domain/refusal.ts'
import { occasionOf } from '../domain/routine.ts'
import { clip } from '../domain/text.ts'
import { confirmationIn } from './confirmations.ts'
import type { Parts } from './parts.ts'
import { proposal } from './proposals.ts'
import { question } from './requests.ts'
import { waitFor } from './waits.ts'

export type Halt =
  | { to: 'ask'; request: T.DecisionRequest }
  | { to: 'wait'; wait: T.WaitEvent; headline: string }
  /** The run goes on once the receipt is on the record. */
  | { to: 'note'; receipt: T.Receipt }
  | { to: 'stop'; failure: Failure; words: string }
  | { to: 'end'; ending: T.Ending; words: string; failure?: Failure; doubts?: string[] }

/** The evidence, the person's own words, and what the host itself has told the agent. */
function sourcesIn(history: History): string[] {
  return [
    ...history.personsWords,
    ...history.all('packet').flatMap(({ limits }) => limitsInWords(limits)),
    occasionOf(history.packet) ?? '',
    ...history.evidence.flatMap(({ summary, passages }) => [summary, ...passages.map(({ text }) => text)]),
  ]
}

function mistake(message: string): Refusal {
  return new Refusal('invalid_input', message)
}

/** Giving up is allowed only after looking, and not while something that meets the limits has yet to be put to the person. */
function assertMayGiveUp(history: History, candidate: T.Passage | undefined): void {
  const { packet, rounds } = history
  const wasKeptFromLooking = history
    .all('decision')
    .some(({ response }) => response.verb === 'allow' && !response.allow)
  if (rounds.length > 0 || wasKeptFromLooking) return
  if (history.currentEvidence.length === 0 && packet.reads.length > 0)
    throw mistake('You have not looked yet. Read first.')
  const wasSentBack = history
    .all('decision')
    .some(({ response }) => response.verb === 'send_back' || response.verb === 'answer')
  if (candidate && packet.actions.length > 0 && !wasSentBack)
    throw mistake(`That is not so: "${candidate.id}" meets the limits. Put it to the person.`)
}

function finishing(history: History, { result, words }: StopCall & { call: 'finish' }): Halt {
  const hasActed = history.rounds.length > 0
  const hasFigures = history.currentEvidence.some(({ figures }) => figures)
  const onlyReads = history.packet.actions.length === 0
  if (!hasActed && (result === 'done' ? onlyReads : result !== 'missing_authority' && hasFigures)) {
    assertMayGiveUp(history, history.currentPassages.find(({ passage }) => passage.candidate)?.passage)
    return { to: 'end', ending: 'answered', words }
  }
  if (result === 'done' && !hasActed)
    throw mistake('Nothing has been done. You cannot act: only a request that the person approves gets anything done.')
  if (hasActed && (result === 'done' || result === 'nothing_to_do')) return { to: 'end', ending: 'finished', words }

  const passages = history.currentPassages.map(({ passage }) => passage)
  const candidate = passages.find((passage) => passage.candidate)
  assertMayGiveUp(history, candidate)
  // Only a read that judged its finds against the limits can say why none of them would do.
  const judged = history.currentEvidence.findLast((evidence) => evidence.passages.some(({ ruledOut }) => ruledOut))
  const why = judged ? [judged.summary, ...judged.warnings].join(' ') : ''
  if (result === 'missing_authority') {
    const message = `The agent says that it needs more authority than it has. ${why}`.trim()
    return {
      to: 'stop',
      words,
      failure: { reason: 'missing_authority', message, fix: 'Widen the limits and try again, or cancel the job.' },
    }
  }
  if (candidate || (result === 'nothing_to_do' && !judged)) return { to: 'end', ending: 'nothing_to_do', words }
  const message = why || 'The agent found nothing that meets your limits.'
  return {
    to: 'end',
    ending: 'no_match',
    words,
    failure: { reason: 'no_match', message, fix: 'Change the limits and try again.' },
  }
}

function checked(history: History, prose: string): { ungrounded: string[]; flagged: string[] } {
  const currency = history.packet.limits.spendUnder?.currency ?? 'USD'
  const ungrounded = ungroundedValues(clip(prose, 4000), () => sourcesIn(history), currency)
    .slice(0, 20)
    .map((value) => clip(value, 200))
  const flagged = ungrounded.map((value) => unsourced(`The agent mentions ${value}, which`))
  return { ungrounded, flagged }
}

/** Throws a `Refusal` with the reason that goes back to the agent. */
export async function judgeStop(
  parts: Parts,
  history: History,
  call: StopCall,
  signal: AbortSignal,
): Promise<{ halt: Halt; ungrounded: string[] }> {
  if (call.call === 'finish') {
    const halt = finishing(history, call)
    if (halt.to !== 'end' || halt.ending !== 'answered') return { halt, ungrounded: [] }
    const { ungrounded, flagged } = checked(history, halt.words)
    return { halt: { ...halt, doubts: flagged }, ungrounded }
  }
  if (call.call === 'wait') return { halt: { to: 'wait', ...waitFor(parts, history, call) }, ungrounded: [] }
  if (call.call === 'confirm')
    return { halt: { to: 'note', receipt: await confirmationIn(parts, history, call.letterId) }, ungrounded: [] }

  if (call.call === 'ask' && call.question.trim() === '') throw mistake('The question needs some words.')
  const prose = call.call === 'ask' ? [call.question, ...call.suggestedAnswers].join('\n') : call.reason
  const { ungrounded, flagged } = checked(history, prose)
  const request =
    call.call === 'ask'
      ? question(parts, history, call, flagged)
      : await proposal(parts, history, call, flagged, signal)
  return { halt: { to: 'ask', request }, ungrounded }
}
