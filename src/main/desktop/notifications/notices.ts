// What a notification says, within what the person lets it reveal.
import { randomUUID } from 'node:crypto'
import type { DecisionRequest, HumanDecision, Reveal, Zone } from '../../../../schemas/types.generated.ts'
import { formatTime } from '../../../../schemas/values.ts'
import type { AccountView, JobSummary, JobView } from '../../../../schemas/views.ts'
import { STATE_WORDS } from '../../../../schemas/wording.ts'
import { clip, count, oneLine } from '../../domain/text.ts'
import { SECOND } from '../../domain/time.ts'
import { type Discretion, SOMETHING_WAITS } from '../discretion.ts'
import type { Place } from '../page.ts'
import { approvalInWords, type Button, buttonsFor } from './buttons.ts'

export interface Notice {
  /** Names the place that a click opens, since after a restart the id is all that the system hands back. */
  id: string
  title: string
  /** Plain text. */
  body: string
  silent: boolean
  buttons: Button[]
}

interface Circumstances extends Discretion {
  isReminder: boolean
  hasButtons: boolean
  zone: Zone
}

const LONGEST_LINE = 200

const LOCKED = { title: SOMETHING_WAITS, body: 'Unlock Who Decides to see it.' }

/** Windows takes at most 64 characters; two of our ids make 41. */
export function noticeId({ id, request }: JobSummary): string {
  return request ? `${id}.${request.id}` : id
}

/** The inbox, unless the id names one job. */
export function placeOf(id: string): Place {
  const [, jobId = null, requestId = null] = /^(?:reply:)?([\w-]+)(?:\.([\w-]+))?$/.exec(id) ?? []
  return { jobId, requestId }
}

function labelled(title: string, jobs: JobSummary[]): string {
  return jobs.every(({ practice }) => practice) ? `Practice: ${title}` : title
}

function lines(...texts: (string | null | undefined | false)[]): string {
  return texts.flatMap((text) => (text ? clip(oneLine(text), LONGEST_LINE) : [])).join('\n')
}

function requestInWords({ kind, question, options }: DecisionRequest, reveal: Reveal): string {
  // Held text may be written to mislead, so it is shown only on its card, where it is marked as such.
  if (kind === 'release') return 'Some text was held back from the agent. Open it to see why.'
  if (kind === 'permit') return 'The agent needs your leave to read something. Open it to see what.'
  // Of all the kinds, only this one's question is in the agent's words.
  if (kind === 'question') return reveal === 'all' ? `The agent asks: ${question}` : 'The agent has a question for you.'
  const [first, ...others] = options[0]?.actions ?? []
  if (!first) return question
  return first.description.sentence + (others.length > 0 ? ` And ${count(others.length, 'more action')}.` : '')
}

function freeTextOf({ options, recommendation }: DecisionRequest): string[] {
  const fields = options[0]?.actions[0]?.description.fields.filter(({ freeText }) => freeText) ?? []
  return [
    ...fields.map(({ label, value }) => `${label}: ${value}`),
    ...(recommendation?.reason ? [`The agent says: ${recommendation.reason}`] : []),
  ]
}

export function noticeOfJob({ job, request, stop }: JobView, circumstances: Circumstances): Notice {
  const { reveal, isReminder, hasButtons, zone } = circumstances
  const buttons = request && hasButtons ? buttonsFor(request, circumstances) : []
  const frame = { id: noticeId(job), silent: false, buttons }
  if (reveal === 'locked') return { ...frame, ...LOCKED }
  const notice = (title: string, body: string): Notice => ({
    ...frame,
    title: labelled(title, [job]),
    body: reveal === 'nothing' ? 'Open Who Decides to see it.' : body,
  })
  if (request) {
    // Beside an Approve button stand only the app's own words, never the agent's.
    const words = (hasButtons && approvalInWords(request, circumstances)) || [
      requestInWords(request, reveal),
      request.options.length > 1 && `The first of ${count(request.options.length, 'option')}.`,
      ...(reveal === 'all' ? freeTextOf(request) : []),
    ]
    return notice(
      isReminder ? 'A decision is still waiting' : 'A decision is waiting',
      lines(...words, `Decide by ${formatTime({ instant: request.expiresAt, zone })}.`),
    )
  }
  // A stop's message may quote a server or a model; its fix is the app's own.
  if (job.state === 'stopped')
    return notice(
      'A job has stopped',
      lines(reveal === 'all' && job.title, reveal === 'all' && stop?.message, stop?.fix),
    )
  return notice(
    reveal === 'nothing' ? 'A job has ended' : STATE_WORDS[job.state],
    lines(reveal === 'all' && job.title, job.headline),
  )
}

/** It counts what came in, not what is left, so that it stays true while they are dealt with one by one. */
export function noticeOfBurst(jobs: JobSummary[], { reveal }: Discretion): Notice {
  const frame = { id: `inbox:${randomUUID()}`, silent: false, buttons: [] }
  if (reveal === 'locked') return { ...frame, ...LOCKED }
  const requests = jobs.filter(({ request }) => request).length
  const others = jobs.length - requests
  const parts = [requests > 0 && count(requests, 'new decision'), others > 0 && count(others, 'job update')]
  return {
    ...frame,
    title: labelled(parts.filter(Boolean).join(' and '), jobs),
    body: 'Open Who Decides to see them.',
  }
}

export function noticeOfApproval({ id, jobId, at, notBefore }: HumanDecision): Notice {
  const seconds = (Date.parse(notBefore) - Date.parse(at)) / SECOND
  return {
    id: `reply:${jobId}`,
    title: 'Approved',
    body: `It goes ahead in ${count(seconds, 'second')}, unless you undo it.`,
    silent: true,
    buttons: [{ label: 'Undo', decisionId: id }],
  }
}

const NOT_DONE = { Snooze: 'Not snoozed', Reject: 'Not rejected', Approve: 'Not approved', Undo: 'Not undone' }

export function noticeOfRefusal({ jobId, requestId }: Place, pressed: keyof typeof NOT_DONE, message: string): Notice {
  return {
    id: `reply:${jobId}${requestId ? `.${requestId}` : ''}`,
    title: NOT_DONE[pressed],
    body: lines(message),
    silent: false,
    buttons: [{ label: 'Review' }],
  }
}

/** Linux notification servers read a body as markup. */
export function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}

/** The problem may quote a server. A click opens the inbox, under the banner that leads to the account. */
export function noticeOfAccount({ id, label, problem }: AccountView, { reveal }: Discretion): Notice {
  const frame = { id: `account:${id}`, silent: false, buttons: [] }
  if (reveal === 'locked') return { ...frame, ...LOCKED }
  return {
    ...frame,
    title: 'An account needs attention',
    body: lines(reveal !== 'nothing' && label, reveal === 'all' && problem, 'Open Who Decides to put it right.'),
  }
}
