// When the person is told of something, and when that is taken back. No Electron here.
import type { Ask } from '../../../../schemas/api.ts'
import type { Id } from '../../../../schemas/types.generated.ts'
import type { JobPage, JobSummary, JobView } from '../../../../schemas/views.ts'
import type { App } from '../../api/app.ts'
import type { Client } from '../../api/client.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { hasEnded } from '../../domain/states.ts'
import { type Clock, SECOND } from '../../domain/time.ts'
import { type Discretion, discretionNow, oversteps } from '../discretion.ts'
import { type Notice, noticeId, noticeOfBurst, noticeOfJob } from './notices.ts'
import { quietUntil } from './quiet-hours.ts'

export interface Notifier {
  /** Whether a notification from before a restart can still be clicked. */
  readonly outlivesApp: boolean
  readonly hasButtons: boolean
  show: (notice: Notice) => void
  withdraw: (noticeId: string) => void
}

export interface AnnouncerParts {
  api: App
  /** Holds the desktop's sign-in. */
  client: Client
  clock: Clock
  notifier: Notifier
  isLooking: () => boolean
}

/** The one thing about a job that is worth telling: its open request, its stop or its end. */
interface Matter {
  job: JobSummary
  isReminder: boolean
  isTold: boolean
  shownAs: string | null
  drawnUnder: Discretion | null
}

/** Changes are gathered for this long, which also keeps all reading away from the path between click and effect. */
export const SETTLE = 0.4 * SECOND
/** What comes this soon after a notification joins it. */
export const BURST = 5 * SECOND
/** So that hundreds of changes at once do not hold up the window. */
const READS_A_PASS = 25

const isSameMatter = (a: JobSummary, b: JobSummary): boolean =>
  a.state === b.state && a.updatedAt === b.updatedAt && a.request?.id === b.request?.id

export class Announcer {
  readonly #parts: AnnouncerParts
  readonly #ask: Ask
  readonly #startedAt: number
  readonly #matters = new Map<Id, Matter>()
  readonly #changed = new Set<Id>()
  readonly #reminders = new Set<Id>()
  #latest: { id: string; at: number } | null = null
  #timer: { at: number; cancel: () => void } | null = null
  #passes = Promise.resolve()
  #stopped = false

  /** Make it before the engine starts, so that it hears of what recovery finds. */
  constructor(parts: AnnouncerParts) {
    this.#parts = parts
    this.#ask = parts.api.observer.asking()
    this.#startedAt = parts.clock.now()
    parts.api.on('event', (event) => {
      if (event.type === 'jobs_changed') for (const jobId of event.jobIds) this.#changed.add(jobId)
      // Locking can't wait for the next pass: the machine may be about to sleep.
      else this.#inTurn(() => this.#conceal())
      this.reconsider()
    })
    parts.api.on('reminder', (jobId) => {
      this.#changed.add(jobId)
      this.#reminders.add(jobId)
      this.reconsider()
    })
    this.#inTurn(() => this.#takeUpOpenRequests())
  }

  /** Call when the person may have come to the window or left it, and after the machine has slept. */
  reconsider(): void {
    this.#passBy(this.#parts.clock.now() + SETTLE)
  }

  stop(): void {
    this.#stopped = true
    this.#timer?.cancel()
  }

  /** Never later than was planned, or a stream of changes would put it off for ever. */
  #passBy(time: number): void {
    if (this.#stopped) return
    const at = Math.min(time, this.#timer?.at ?? time)
    this.#timer?.cancel()
    const cancel = this.#parts.clock.at(at, () => {
      this.#timer = null
      this.#inTurn(() => this.#pass())
    })
    this.#timer = { at, cancel }
  }

  #inTurn(work: () => Promise<void>): void {
    this.#passes = this.#passes.then(work).catch((error: unknown) => {
      if (!this.#stopped)
        this.#parts.api.setProblem('notifications', `A notification could not be made. ${messageOf(error)}`)
    })
  }

  async #takeUpOpenRequests(): Promise<void> {
    const isTold = this.#parts.notifier.outlivesApp
    let cursor: number | null = null
    const { reveal } = await this.#ask('settings.get', {})
    const drawnUnder = isTold ? { reveal, mayAct: true } : null
    do {
      const page: JobPage = await this.#ask('jobs.list', { group: 'needs_you', ...(cursor !== null && { cursor }) })
      for (const job of page.jobs.filter(({ request }) => request))
        this.#matters.set(job.id, {
          job,
          isReminder: false,
          isTold,
          shownAs: isTold ? noticeId(job) : null,
          drawnUnder,
        })
      cursor = page.next
    } while (cursor !== null)
    await this.#conceal()
    this.reconsider()
  }

  /** Withdraws what shows more than it now may. An open request is then told again, without a sound. */
  async #conceal(): Promise<void> {
    const now = await discretionNow(this.#parts.api, this.#parts.client)
    for (const matter of this.#matters.values()) {
      if (!matter.shownAs || !matter.drawnUnder || !oversteps(matter.drawnUnder, now)) continue
      this.#parts.notifier.withdraw(matter.shownAs)
      Object.assign(matter, { shownAs: null, isTold: matter.job.request === null })
    }
  }

  async #pass(): Promise<void> {
    for (const jobId of [...this.#changed].slice(0, READS_A_PASS)) {
      this.#changed.delete(jobId)
      const view = await this.#ask('jobs.get', { jobId }).catch((error: unknown) => {
        // A restore takes away the jobs that were made after its backup.
        if (error instanceof Refusal && error.code === 'not_found') return null
        throw error
      })
      const isReminder = this.#reminders.delete(jobId)
      if (view) this.#update(view, isReminder)
      else this.#forget(jobId)
    }
    if (this.#changed.size > 0) return this.#passBy(this.#parts.clock.now())
    const untold = [...this.#matters.values()].filter(({ isTold }) => !isTold)
    const discretion = await discretionNow(this.#parts.api, this.#parts.client)
    // What has happened is seen by looking. A request is not dealt with by looking, so it waits until they leave.
    if (this.#parts.isLooking() && discretion.reveal !== 'locked')
      for (const matter of untold) matter.isTold = matter.job.request === null
    else if (untold.length > 0) await this.#tell(untold, discretion)
  }

  #isWorthTelling({ job, packet, requests }: JobView): boolean {
    const { state, request, updatedAt } = job
    if (request) return request.snoozedUntil === null
    if (state === 'rejected' || state === 'cancelled' || Date.parse(updatedAt) < this.#startedAt) return false
    // Nobody is waiting to hear of a routine's run that had nothing to ask.
    return state === 'stopped' || (hasEnded(state) && !(packet?.routine && requests.length === 0))
  }

  #update(view: JobView, isReminder: boolean): void {
    const { job } = view
    const known = this.#matters.get(job.id)
    const isWorthTelling = this.#isWorthTelling(view)
    if (known && isWorthTelling && !isReminder && isSameMatter(known.job, job)) return
    this.#forget(job.id)
    if (isWorthTelling) this.#matters.set(job.id, { job, isReminder, isTold: false, shownAs: null, drawnUnder: null })
  }

  #forget(jobId: Id): void {
    const shownAs = this.#matters.get(jobId)?.shownAs
    this.#matters.delete(jobId)
    if (shownAs && this.#shownAs(shownAs).length === 0) this.#parts.notifier.withdraw(shownAs)
  }

  #shownAs(id: string): Matter[] {
    return [...this.#matters.values()].filter(({ shownAs }) => shownAs === id)
  }

  async #tell(untold: Matter[], discretion: Discretion): Promise<void> {
    const { clock, notifier } = this.#parts
    const { quietHours } = await this.#ask('settings.get', {})
    const { zone } = await this.#ask('app.status', {})
    const now = clock.now()
    const quietEnds = quietUntil(quietHours, now, zone)
    if (quietEnds !== null) return this.#passBy(quietEnds)

    const latest = this.#latest
    const joined = latest && now - latest.at < BURST ? this.#shownAs(latest.id) : []
    const matters = [...joined, ...untold]
    const only = matters.length === 1 ? matters[0] : undefined
    const jobs = matters.map(({ job }) => job)
    const circumstances = {
      ...discretion,
      zone,
      hasButtons: notifier.hasButtons,
      isReminder: Boolean(only?.isReminder),
    }
    const notice = only
      ? noticeOfJob(await this.#ask('jobs.get', { jobId: only.job.id }), circumstances)
      : noticeOfBurst(jobs, discretion)
    const silent = joined.length > 0 || untold.every(({ drawnUnder }) => drawnUnder)
    if (latest && joined.length > 0) notifier.withdraw(latest.id)
    for (const matter of matters) Object.assign(matter, { isTold: true, shownAs: notice.id, drawnUnder: discretion })
    this.#latest = { id: notice.id, at: now }
    notifier.show({ ...notice, silent })
  }
}
