// The plain words for the records' codes, the same in the window and in the terminal.
import type { Restore } from './history-views.ts'
import type { Actor, Channel, Fate, Proof, Report, TaskPacket, Zone } from './types.generated.ts'
import { formatTime } from './values.ts'
import type { JobState } from './views.ts'

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en-US')} ${noun}${amount === 1 ? '' : 's'}`
}

export const STATE_WORDS: Record<JobState, string> = {
  working: 'Working',
  needs_decision: 'Needs you',
  approved: 'Approved',
  executing: 'Carrying it out',
  waiting: 'Waiting',
  stopped: 'Stopped',
  completed: 'Completed',
  submitted: 'Submitted',
  attested: 'Done, on your word',
  handed_off: 'Handed to you',
  partly_done: 'Partly done',
  done_differently: 'Done differently',
  not_done: 'Not done',
  unknown: 'Outcome unknown',
  answered: 'Answered',
  nothing_to_do: 'Nothing to do',
  no_match: 'No match',
  rejected: 'Rejected',
  expired: 'Expired',
  cancelled: 'Cancelled',
}

export const FATE_WORDS: Record<Fate, string> = {
  done: 'Done',
  different: 'Done differently',
  not_done: 'Not done',
  unknown: 'Unknown',
  skipped: 'Not attempted',
  left_out: 'Left out by you',
}

export const PROOF_WORDS: Record<Proof, string> = {
  confirmed: 'confirmed by the other party',
  handed_off: 'left for you to do, not confirmed',
  read_back: 'read back from the other side',
  accepted: 'accepted by the server, not confirmed',
  reported: 'reported by the server, not read back',
  your_word: 'on your word',
}

export const NO_FIGURES = 'The app has worked out no figure: the answer is the agent’s own.'

/** An answer as plain text. */
export function answerLines({ answer }: Report): string[] {
  if (!answer) return []
  const worked = answer.workings.flatMap(({ figures: { summary, notes, lines } }) => [
    summary,
    ...notes,
    ...lines.map(({ text }) => `• ${text}`),
  ])
  return [...(worked.length > 0 ? worked : [NO_FIGURES]), ...answer.doubts]
}

export const PRACTICE_OBJECTIVE =
  'Schedule my annual car service under $180. I prefer a morning appointment and want the best balance of rating and price'

export function fateWords(fate: Fate, proof: Proof | null | undefined): string {
  return `${FATE_WORDS[fate]}${proof ? `, ${PROOF_WORDS[proof]}` : ''}`
}

export function startWords({ routine }: TaskPacket): string {
  if (!routine) return 'You started the job'
  return {
    schedule: 'Its routine started this run, on schedule',
    arrival: 'Its routine started this run, for something that arrived',
    person: 'You started this run of its routine',
  }[routine.cause]
}

export const CHANNEL_WORDS: Record<Channel, string> = {
  window: 'in the app',
  notification: 'from a notification',
  console: 'in the browser console',
  cli: 'on the command line',
}

export function actorWords({ who, channel, signIn }: Actor): string {
  return `${who}, ${CHANNEL_WORDS[channel]}${signIn ? `, signed in by ${signIn.method}` : ''}`
}

export function restoreWords({ at, by, backupMadeAt, signer }: Restore, zone: Zone): string {
  return (
    `Restored on ${formatTime({ instant: at, zone })} by ${actorWords(by)}, ` +
    `from a backup made on ${formatTime({ instant: backupMadeAt, zone })} and signed by ${signer}. ` +
    'What happened between those times is not on this record.'
  )
}
