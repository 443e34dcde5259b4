// The report is worked out from claims, receipts and evidence alone. Nothing that the model says goes into it.
import type * as T from '../../../schemas/types.generated.ts'
import { digestOf } from './digest.ts'
import { type History, identityOf, isAllDone, mayHaveHappened } from './history.ts'
import { clip, count } from './text.ts'

/**
 * An action that failed in a round where others happened stays owed until the same thing is done.
 * The items of a batch that only prepares the way are not owed: of three garages asked, one may never get the mail.
 */
function leftSomethingUndone({ rounds }: History): boolean {
  const done = new Set(
    rounds.flatMap(({ fates }) => fates.filter(({ fate }) => fate === 'done').map(({ action }) => identityOf(action))),
  )
  return rounds
    .filter((round, index) => !(round.option.mode === 'batch' && round.request.continues && index < rounds.length - 1))
    .filter((round) => round.fates.some(mayHaveHappened))
    .some(({ fates }) =>
      fates.some(({ fate, action }) => (fate === 'not_done' || fate === 'skipped') && !done.has(identityOf(action))),
    )
}

function outcomeOf(history: History, ending: T.Ending): T.Outcome {
  const fates = history.standing()
  if (fates.some(({ fate }) => fate === 'unknown')) return 'unknown'
  if (fates.some(({ fate }) => fate === 'different')) return 'done_differently'
  if (!fates.some(({ fate }) => fate === 'done')) return ending === 'finished' ? 'not_done' : ending

  const round = history.currentRound
  if (!round || !isAllDone(round) || leftSomethingUndone(history)) return 'partly_done'
  // Cancelling while the agent looks for closing words takes nothing away from what was done.
  const cutShort = ending === 'cancelled' ? round.request.continues : ending !== 'finished'
  if (cutShort) return 'partly_done'

  // The weakest proof names the outcome. Once something is confirmed, the enquiries that led to it have done their work.
  const isConfirmed = fates.some(
    ({ receipt }) => receipt?.source && (receipt.proof === 'confirmed' || receipt.proof === 'your_word'),
  )
  const counted = isConfirmed ? [...round.fates, ...fates.filter(({ action }) => action.expects)] : fates
  const decisive = counted.filter(({ fate }) => fate === 'done')
  const proofs = decisive.map(({ receipt }) => receipt?.proof)
  if (proofs.includes('handed_off')) return 'handed_off'
  if (proofs.includes('accepted') || proofs.includes('reported')) return 'submitted'
  return proofs.includes('your_word') ? 'attested' : 'completed'
}

const ENDINGS: Record<T.Ending, string> = {
  finished: '',
  answered: 'It only read, and changed nothing.',
  nothing_to_do: 'There was nothing to do.',
  no_match: 'Nothing met your limits.',
  rejected: 'You rejected the request.',
  expired: 'The request expired.',
  cancelled: 'You cancelled the job.',
}

function headlineOf(outcome: T.Outcome, ending: T.Ending, actions: T.Report['actions']): string {
  const approved = actions.filter(({ fate }) => fate !== 'left_out')
  const what = (fate: T.Fate): string => {
    const matching = actions.filter((action) => action.fate === fate)
    const latest = matching.filter(({ decisionId }) => decisionId === matching.at(-1)?.decisionId)
    return latest.length <= 2 ? latest.map(({ sentence }) => sentence).join(' ') : `${count(latest.length, 'action')}.`
  }
  switch (outcome) {
    case 'completed':
      return `Done and ${actions.some(({ proof }) => proof === 'confirmed') ? 'confirmed' : 'read back'}: ${what('done')}`
    case 'handed_off':
      return `Left for you to do, and not confirmed: ${what('done')}`
    case 'submitted':
      return `${actions.some(({ proof }) => proof === 'reported') ? 'Reported by the server, not read back' : 'Submitted, not confirmed'}: ${what('done')}`
    case 'attested':
      return `Done, on your word: ${what('done')}`
    case 'done_differently':
      return `The other side has something other than what you approved: ${what('different')}`
    case 'unknown':
      return `It is not known whether this happened: ${what('unknown')}`
    case 'partly_done': {
      const done = approved.filter(({ fate }) => fate === 'done').length
      const rest = done === approved.length ? ', and the job was not finished' : ''
      return `Partly done: ${done} of ${count(approved.length, 'approved action')} happened${rest}. ${ENDINGS[ending]}`
    }
    case 'not_done':
      return 'What you approved did not go through.'
    case 'answered':
    case 'nothing_to_do':
      return ENDINGS[outcome]
    default:
      return `${ENDINGS[outcome]} Nothing was done.`
  }
}

function answerIn({ currentEvidence }: History, doubts: string[]): NonNullable<T.Report['answer']> {
  const all = currentEvidence.toReversed().flatMap(({ id, figures }) => (figures ? { evidenceId: id, figures } : []))
  const workings = [...new Map(all.map((working) => [digestOf(working.figures), working])).values()]
  const unread = currentEvidence.flatMap(({ figures, warnings }) => (figures ? [] : warnings))
  return {
    workings: workings.slice(0, 20),
    doubts: [...new Set([...doubts, ...unread])].slice(0, 50).map((doubt) => clip(doubt, 1000)),
  }
}

type Findings = Omit<T.Report, 'id' | 'jobId' | 'at'>

export function reportOn(history: History, ending: T.Ending, doubts: string[]): Findings {
  if (!history.isIntact) {
    const headline = `${ENDINGS[ending]} Its record was changed outside the app, so it can't say what was done.`
    return { outcome: 'unknown', ending, headline, authorisedBy: [], actions: [] }
  }
  const { rounds } = history
  const outcome = outcomeOf(history, ending)
  const actions = rounds.flatMap(({ decision, fates }) =>
    fates.map(({ action, fate, receipt }) => ({
      key: action.key,
      decisionId: decision.id,
      sentence: action.description.sentence,
      fate,
      proof: receipt?.proof ?? null,
      receiptId: receipt?.id ?? null,
    })),
  )
  return {
    outcome,
    ending,
    headline: clip(headlineOf(outcome, ending, actions).trim(), 2000),
    ...(outcome === 'answered' && { answer: answerIn(history, doubts) }),
    authorisedBy: rounds.map(({ decision: { id, requestId, requestDigest } }) => ({
      decisionId: id,
      requestId,
      requestDigest,
    })),
    actions,
  }
}
