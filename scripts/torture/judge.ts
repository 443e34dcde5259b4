// Holds the journal against the app's final records. It uses none of the app's code.
import { isDeepStrictEqual } from 'node:util'
import type { Id } from '../../schemas/types.generated.ts'
import type { JobView } from '../../schemas/views.ts'
import type { Click, Line } from './journal.ts'

export interface Records {
  jobs: Pick<JobView, 'job' | 'report' | 'stop' | 'timeline'>[]
  chainProblem: string | null
}

export const FAULTS = [
  'unapprovedEffects',
  'duplicateEffects',
  'falseCompletions',
  'lostDecisions',
  'brokenChains',
] as const

/** Each fault that was found, in words. */
export type Verdict = Record<(typeof FAULTS)[number], string[]>

/** A click, with its place in the journal and that of its end: the answer, or the death of the process. */
interface Exchange {
  click: Click
  jobId: Id
  sent: number
  ended: number
  answer: (Line & { is: 'acknowledged' | 'refused' }) | undefined
}

function exchangesIn(lines: Line[]): Exchange[] {
  return lines.flatMap((line, sent): Exchange[] => {
    if (line.is !== 'sent') return []
    const answers = lines.filter((each) => each.is === 'acknowledged' || each.is === 'refused')
    const answer = answers.find(({ id }) => id === line.id)
    const ending = answer ?? lines.slice(sent).find((each) => each.is === 'life')
    const ended = ending ? lines.indexOf(ending) : lines.length
    const { click } = line
    return [{ click, jobId: click.does === 'decide' ? click.card.jobId : click.jobId, sent, ended, answer }]
  })
}

const isAcknowledged = ({ answer }: Exchange): boolean => answer?.is === 'acknowledged'

const tookEffect = (lines: Line[], key: Id): boolean => lines.some((line) => line.is === 'effect' && line.key === key)

const wasDoneAsAsked = (lines: Line[], key: Id): boolean =>
  lines.some((line) => line.is === 'effect' && line.key === key && line.did === line.asked)

/** Whether a later word of the person, or an expiry that they were told of, rules out a call at `place`. */
function overrules(other: Exchange, approval: Exchange, requestId: Id, lines: Line[], place: number): boolean {
  const { click, answer } = other
  if (click.does === 'decide') {
    if (click.card.id !== requestId) return false
    return answer?.is === 'refused' ? answer.code === 'expired' : !!answer && click.response.verb !== 'approve'
  }
  if (answer?.is !== 'acknowledged') return false
  if (click.does === 'withdraw')
    return click.requestId === requestId && approval.ended < other.sent && other.sent < place
  return click.jobId === approval.jobId && lines.indexOf(answer) < place
}

/** An approval with no answer may have been stored before the kill, so it counts. */
function allows(approval: Exchange, all: Exchange[], lines: Line[], call: Line & { is: 'call' }): boolean {
  const { click, sent, answer } = approval
  const place = lines.indexOf(call)
  if (click.does !== 'decide' || click.response.verb !== 'approve' || sent > place) return false
  const { card, response } = click
  const option = card.options.find(({ id }) => id === response.optionId)
  const actions = option?.actions.filter(({ key }) => response.ticked?.includes(key) ?? true) ?? []
  const turn = actions.findIndex(({ key, payload }) => key === call.key && isDeepStrictEqual(payload, call.payload))
  if (turn < 0 || click.digest !== card.digest || answer?.is === 'refused') return false

  const times = lines.slice(sent, place + 1).map(({ at }) => at)
  const [sentAt = 0] = times
  const isInTime = sentAt < card.expiresAt && call.at < card.expiresAt
  // The clock may have been set back while the approval was being checked.
  const hasWaited = Math.max(...times) >= sentAt + click.undoSeconds * 1000
  const before = option?.mode === 'sequence' ? actions.slice(0, turn) : []
  return (
    isInTime &&
    hasWaited &&
    before.every(({ key }) => wasDoneAsAsked(lines, key)) &&
    !all.some((other) => overrules(other, approval, card.id, lines, place))
  )
}

function repeated(values: string[]): string[] {
  return values.filter((value, index) => values.indexOf(value) < index)
}

/** A second call under one key counts even if neither took effect, and so does one errand done under two keys. */
function duplicateEffects(lines: Line[]): string[] {
  const calledAgain = repeated(lines.flatMap((line) => (line.is === 'call' ? line.key : [])))
  const effects = lines.filter((line) => line.is === 'effect').filter(({ key }) => !calledAgain.includes(key))
  return [
    ...calledAgain.map((key) => `${key} was called again.`),
    ...repeated(effects.map(({ asked }) => asked)).map((errand) => `${errand} was done again under a new key.`),
  ]
}

const SUCCESSES = ['completed', 'submitted', 'attested']
const NOTHING_HAPPENED = ['not_done', 'answered', 'nothing_to_do', 'no_match', 'rejected', 'expired', 'cancelled']

/** Saying that nothing happened, when it did, is as false as the reverse. */
function falseCompletions(lines: Line[], { job, report, timeline }: Records['jobs'][number]): string[] {
  const receipts = timeline.flatMap((entry) => (entry.kind === 'receipt' ? entry.body : []))
  const said = [...receipts.map(({ actionKey: key, fate }) => ({ key, fate })), ...(report?.actions ?? [])]
  const wrong = said.filter(({ key, fate }) => {
    if (fate === 'done') return !wasDoneAsAsked(lines, key)
    if (fate === 'different') return !tookEffect(lines, key) || wasDoneAsAsked(lines, key)
    return fate !== 'unknown' && tookEffect(lines, key)
  })
  const faults = new Set(wrong.map(({ key, fate }) => `${key} is said to be ${fate}, and the books disagree.`))

  const offered = timeline.flatMap((entry) => (entry.kind === 'request' ? entry.body.options : []))
  const happened = offered.flatMap(({ actions }) => actions).filter(({ key }) => tookEffect(lines, key))
  for (const { key } of happened)
    if (!receipts.some(({ actionKey }) => actionKey === key)) faults.add(`${key} took effect and has no receipt.`)

  const lastApproved = timeline.findLast((entry) => entry.kind === 'claim')?.body.actionKeys ?? []
  const isAllDone = lastApproved.length > 0 && lastApproved.every((key) => wasDoneAsAsked(lines, key))
  const isReadBack = happened.every(({ key }) =>
    receipts.some((it) => it.actionKey === key && it.proof === 'read_back'),
  )
  if (
    (SUCCESSES.includes(job.state) && !isAllDone) ||
    (job.state === 'completed' && !isReadBack) ||
    (NOTHING_HAPPENED.includes(job.state) && happened.length > 0)
  )
    faults.add(`${job.id} ended as ${job.state}, and the books disagree.`)
  return [...faults]
}

/** Each acknowledged click needs an entry of its own. Cancelling twice is one cancellation. */
function unrecorded(exchanges: Exchange[], jobs: Records['jobs']): string[] {
  const unmatched = new Map(jobs.map(({ job, timeline }) => [job.id, [...timeline]]))
  return exchanges.filter(isAcknowledged).flatMap(({ click, jobId }) => {
    const entries = unmatched.get(jobId) ?? []
    const index = entries.findIndex((entry) => {
      if (click.does === 'cancel') return entry.kind === 'cancellation'
      if (click.does === 'withdraw') return entry.kind === 'withdrawal' && entry.body.decisionId === click.decisionId
      const { card, response } = click
      return (
        entry.kind === 'decision' &&
        entry.body.requestId === card.id &&
        isDeepStrictEqual(entry.body.response, response)
      )
    })
    if (index < 0) return `An acknowledged click (${click.does}) on ${jobId} is not on the record.`
    if (click.does !== 'cancel') entries.splice(index, 1)
    return []
  })
}

/** A decision is also lost if it is on the record and nothing came of it. */
function unheeded({ job, stop, timeline }: Records['jobs'][number]): string[] {
  if (['working', 'approved', 'executing'].includes(job.state)) return [`${job.id} is stuck as ${job.state}.`]
  if (stop && ['internal_error', 'record_altered'].includes(stop.reason)) return [`${job.id} stopped: ${stop.message}`]
  const isCancelled = timeline.some(({ kind }) => kind === 'cancellation')
  if (isCancelled) return job.group === 'done' ? [] : [`${job.id} was cancelled and goes on.`]
  return timeline.flatMap((entry) => {
    if (entry.kind !== 'decision' || entry.body.response.verb !== 'approve') return []
    const { id, requestId } = entry.body
    const hasSequel = timeline.some((later) =>
      later.kind === 'claim' || later.kind === 'withdrawal' || later.kind === 'lapse'
        ? later.body.decisionId === id
        : later.kind === 'expiry' && later.body.requestId === requestId,
    )
    return hasSequel ? [] : `Nothing came of the approval ${id}.`
  })
}

export function judge(lines: Line[], { jobs, chainProblem }: Records): Verdict {
  const exchanges = exchangesIn(lines)
  const calls = lines.filter((line) => line.is === 'call')
  const created = lines.filter((line) => line.is === 'created')
  return {
    unapprovedEffects: calls
      .filter((call) => !exchanges.some((approval) => allows(approval, exchanges, lines, call)))
      .map(({ key }) => `${key} was called with no approval in force.`),
    duplicateEffects: duplicateEffects(lines),
    falseCompletions: jobs.flatMap((job) => falseCompletions(lines, job)),
    lostDecisions: [
      ...created
        .filter(({ jobId }) => !jobs.some(({ job }) => job.id === jobId))
        .map(({ jobId }) => `${jobId} is gone.`),
      ...unrecorded(exchanges, jobs),
      ...jobs.flatMap(unheeded),
    ],
    brokenChains: chainProblem === null ? [] : [chainProblem],
  }
}
