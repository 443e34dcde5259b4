// Builds what the person is shown.
import type * as T from '../../../schemas/types.generated.ts'
import type { StopCall } from '../domain/agent.ts'
import type { Permit } from '../domain/connection.ts'
import type { ActionFate, History } from '../domain/history.ts'
import { clip, count } from '../domain/text.ts'
import { DAY, instant } from '../domain/time.ts'
import { type Parts, recordHead } from './parts.ts'
import type { CapReached } from './usage.ts'

/** Long enough for a weekend away, and short enough that the evidence still holds. */
const LONGEST_WAIT = 3 * DAY
/** The facts behind an unknown outcome do not go stale, and the person may have to ask someone. */
const LONGEST_WAIT_TO_SETTLE = 30 * DAY

const inWords = new Intl.ListFormat('en')

const GAPS = {
  restored:
    'This may already have happened: the job was restored from a backup, and nothing done since then is on its record.',
  altered: 'This may already have happened: the record was changed outside the app, and steps may be missing from it.',
}

/** Ends the run from inside a read or a review, with a request for the person. */
export class AskThePerson extends Error {
  readonly request: T.DecisionRequest

  constructor(request: T.DecisionRequest) {
    super(request.question)
    this.request = request
  }
}

/** What every request of the job has to say, whatever it asks. */
function standingWarnings({ store }: Parts, history: History): string[] {
  const gap = store.log.gapIn(history.jobId)
  const missed = history.all('advice').findLast(({ use, problem }) => use === 'guard' && problem)
  return [
    ...(gap ? [GAPS[gap]] : []),
    ...(missed
      ? [clip(`Not screened: the Decider could not check all that the agent read. ${missed.problem}`, 1000)]
      : []),
  ]
}

function blankRequest(
  parts: Parts,
  history: History,
  expiresAt: number,
): Omit<T.DecisionRequest, 'kind' | 'question' | 'whyYours' | 'takes'> {
  const { packet, effects } = history
  const nothing = effects.length > 0 ? 'Nothing more is done' : 'Nothing is done'
  return {
    ...recordHead(parts, 'req', history.jobId),
    packetId: packet.id,
    options: [],
    recommendation: null,
    suggestedAnswers: [],
    unsettled: null,
    ruledOut: [],
    forbidden: parts.catalogue.authorityInWords(packet).mayNot.map((text) => clip(text, 2000)),
    ifRejected: `${nothing}, and the job ends.`,
    ifSilent: `${nothing}, and the request expires.`,
    warnings: standingWarnings(parts, history),
    continues: false,
    edited: null,
    expiresAt: instant(expiresAt),
  }
}

function latestExpiry({ clock }: Parts, history: History): number {
  return Math.min(clock.now() + LONGEST_WAIT, Date.parse(history.packet.deadline))
}

/** A warning that concerns only some options says which. */
function warningsOf(options: T.Option[]): string[] {
  const holders = (warning: string): T.Option[] =>
    options.filter(({ actions }) => actions.some((action) => action.warnings.includes(warning)))
  const all = new Set(options.flatMap(({ actions }) => actions.flatMap((action) => action.warnings)))
  return [...all].map((warning) => {
    const ids = holders(warning).map(({ id }) => id)
    return ids.length === options.length ? warning : clip(`Option ${ids.join(', ')}: ${warning}`, 1000)
  })
}

export function requestToAct(
  parts: Parts,
  history: History,
  options: T.Option[],
  reason: string,
  flagged: string[],
): T.DecisionRequest {
  const terms = options.map(({ actions }) => actions.map((action) => parts.catalogue.terms(action)))
  // "Answer by" must hold for what is recommended. Another option whose time has passed is refused when it is chosen.
  const lastChance = Math.min(...(terms[0] ?? []).map(({ starts }) => (starts ? Date.parse(starts.instant) : Infinity)))
  const grounds = [
    terms.flat().some(({ cost }) => cost && cost.minor > 0) && 'commits your money',
    terms.flat().some(({ starts }) => starts) && 'takes your time',
    terms.flat().some(({ recipients }) => recipients?.length) && 'speaks for you',
  ].filter((ground) => ground !== false)
  const blank = blankRequest(parts, history, Math.min(latestExpiry(parts, history), lastChance))
  const warnings = [
    ...blank.warnings,
    ...flagged,
    ...warningsOf(options),
    ...history.currentEvidence.flatMap((each) => each.warnings),
  ]
  const ruledOut = history.currentPassages.flatMap(({ passage: { text, ruledOut: why }, source }) =>
    why ? { text, reason: why, source } : [],
  )
  return {
    ...blank,
    kind: 'act',
    question:
      options.length > 1 ? `Which of these ${count(options.length, 'option')} do you want?` : 'Do you want this done?',
    whyYours: `It ${inWords.format(grounds) || 'is done in your name'}.`,
    options,
    recommendation: options[0] ? { optionId: options[0].id, reason: clip(reason, 2000) } : null,
    ruledOut: ruledOut.slice(0, 50),
    warnings: [...new Set(warnings)].slice(0, 200),
    takes: ['approve', 'edit', 'send_back', 'reject'],
  }
}

export function question(
  parts: Parts,
  history: History,
  call: StopCall & { call: 'ask' },
  flagged: string[],
): T.DecisionRequest {
  return {
    ...blankRequest(parts, history, latestExpiry(parts, history)),
    kind: 'question',
    question: clip(call.question, 2000),
    whyYours: 'The agent needs your answer to go on. An answer approves nothing.',
    suggestedAnswers: call.suggestedAnswers.slice(0, 5).map((answer) => clip(answer, 200)),
    warnings: [...standingWarnings(parts, history), ...flagged],
    takes: ['answer', 'reject'],
  }
}

export function release(
  parts: Parts,
  history: History,
  held: NonNullable<T.DecisionRequest['held']>,
): T.DecisionRequest {
  const isObjective = held.evidenceId === null
  return {
    ...blankRequest(parts, history, latestExpiry(parts, history)),
    kind: 'release',
    question: `May the agent see ${isObjective ? 'the words of this job' : 'this text'}?`,
    whyYours:
      'The Decider thinks that it holds instructions meant to mislead the agent. Releasing it approves nothing.',
    held,
    choices: [
      { allow: true, label: 'Let the agent read it' },
      ...(isObjective ? [] : [{ allow: false, label: 'Go on without it' }]),
    ],
    takes: ['allow', 'reject'],
  }
}

export function permitRequest(
  parts: Parts,
  history: History,
  { question: asked, whyYours, fields, warnings, button }: Permit,
  call: T.Digest,
): T.DecisionRequest {
  return {
    ...blankRequest(parts, history, latestExpiry(parts, history)),
    kind: 'permit',
    question: asked,
    whyYours,
    permit: { call, fields },
    warnings: [...standingWarnings(parts, history), ...warnings],
    choices: [
      { allow: true, label: button },
      { allow: false, label: 'Go on without it' },
    ],
    takes: ['allow', 'reject'],
  }
}

export function capRequest(parts: Parts, history: History, { message, cap, more }: CapReached): T.DecisionRequest {
  return {
    ...blankRequest(parts, history, latestExpiry(parts, history)),
    kind: 'raise_cap',
    question: `${message} May it go on?`,
    whyYours: 'Using a model can cost money, and only you can raise a cap.',
    cap,
    choices: [{ allow: true, label: `Allow ${more}` }],
    takes: ['allow', 'reject'],
  }
}

export function settlement(
  parts: Parts,
  history: History,
  claimId: T.Id,
  { action, receipt }: ActionFate,
): T.DecisionRequest {
  const { sentence } = action.description
  const source = receipt?.source
  const doubt = source
    ? "A reply has come, and the app can't tell whether it confirms this."
    : "The app tried once and can't tell whether it worked."
  const whatToCheck = source
    ? 'Read the reply, and compare it with what you approved.'
    : parts.catalogue.kind(action.kind).whatToCheck
  return {
    ...blankRequest(parts, history, parts.clock.now() + LONGEST_WAIT_TO_SETTLE),
    kind: 'settle',
    question: `${source ? 'Does the reply confirm this?' : 'Did this happen?'} ${sentence}`,
    whyYours: clip(`${doubt} ${receipt?.note ?? ''}`.trim(), 1000),
    unsettled: { claimId, action, whatToCheck, ...(source && { source }) },
    ifRejected: 'It is not tried again without a new approval.',
    ifSilent: 'It is not tried again. The job ends with its outcome unknown.',
    takes: ['settle'],
  }
}
