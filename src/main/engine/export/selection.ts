// The jobs that an export covers, from one snapshot, each checked before it is handed to a format.
import type { Entry } from '../../../../schemas/entries.ts'
import type { Restore } from '../../../../schemas/history-views.ts'
import type * as T from '../../../../schemas/types.generated.ts'
import { formatDate } from '../../../../schemas/values.ts'
import type { JobSummary } from '../../../../schemas/views.ts'
import type { Finding } from '../../domain/bookkeeping.ts'
import { History } from '../../domain/history.ts'
import { Refusal } from '../../domain/refusal.ts'
import { clip } from '../../domain/text.ts'
import { instant, systemZone } from '../../domain/time.ts'
import { isEntryKind } from '../../domain/validation.ts'
import { endOfDay, startOfDay } from '../../domain/wall-time.ts'
import type { StoredEntry } from '../../store/audit-log.ts'
import { checkChain } from '../../store/chain-check.ts'
import { ExportReads } from '../../store/export-reads.ts'
import { jobFinding } from '../../store/job-check.ts'
import type { Snapshot } from '../../store/snapshot.ts'
import type { Parts } from '../parts.ts'
import { summaryOf } from '../views.ts'
import type { AlteredJob, ExportedJob, Source } from './source.ts'

type Wanted = T.ApiParams['audit.export']

/** Awaited between small pieces of work, with the share of the whole that is done. */
export type Pace = (share?: number) => Promise<void>

/** Roughly how much of an export's time goes on recomputing the chain. */
const CHECKING = 0.2

function scopeOf({ jobId, from, to }: Wanted): string {
  if (jobId) return `Job ${jobId}`
  if (!from && !to) return 'All jobs'
  return `Jobs started${from ? ` from ${formatDate(from)}` : ''}${to ? ` up to ${formatDate(to)}` : ''}`
}

export class Selection implements Source {
  readonly scope: string
  readonly exportedAt: T.Instant
  readonly zone: T.Zone
  readonly catalogue: Parts['catalogue']
  count = 0
  brokenChain: string | null = null
  restores: Restore[] = []
  readonly #snapshot: Snapshot
  readonly #reads: ExportReads
  readonly #wanted: Wanted
  readonly #pace: Pace
  readonly #altered = new Map<T.Id, string>()
  #doubt = { before: 0, message: '' }

  constructor({ clock, catalogue }: Parts, snapshot: Snapshot, wanted: Wanted, pace: Pace) {
    this.scope = scopeOf(wanted)
    this.exportedAt = instant(clock.now())
    this.zone = wanted.zone ?? systemZone()
    this.catalogue = catalogue
    this.#snapshot = snapshot
    this.#reads = new ExportReads(snapshot)
    this.#wanted = wanted
    this.#pace = pace
  }

  /** Even for one job the whole chain is recomputed: only the way to the signed head shows that it was not rewritten. */
  async check(ofHead: Finding | null): Promise<void> {
    const { db, log } = this.#snapshot
    const { jobId } = this.#wanted
    if (jobId && log.firstSeq(jobId) === 0) throw new Refusal('not_found', `There is no job "${jobId}".`)
    const entries = log.tip().seq
    let done = 0
    for (const finding of checkChain(db)) {
      if (finding) this.#note(finding)
      await this.#pace((CHECKING * ++done) / entries)
    }
    for (const finding of [ofHead, ...log.breaks()]) if (finding) this.#note(finding)
    this.restores = log.restores()
    for await (const _ of this.#ids()) this.count++
  }

  #note({ message, jobId, doubtsBefore = 0 }: Finding): void {
    this.brokenChain ??= message
    if (jobId !== null && !this.#altered.has(jobId)) this.#altered.set(jobId, message)
    if (doubtsBefore > this.#doubt.before) this.#doubt = { before: doubtsBefore, message }
  }

  async *#ids(): AsyncGenerator<T.Id> {
    const { jobId, from, to } = this.#wanted
    if (jobId) return yield jobId
    const since = from ? startOfDay(from, this.zone) : -Infinity
    const before = to ? endOfDay(to, this.zone) : Infinity
    for (const page of this.#reads.jobsStarted(since, before)) {
      yield* page
      await this.#pace()
    }
  }

  #alteration(id: T.Id): AlteredJob | null {
    const isInDoubt = this.#snapshot.log.firstSeq(id) < this.#doubt.before
    const problem =
      this.#altered.get(id) ?? (isInDoubt ? this.#doubt.message : jobFinding(this.#snapshot.db, id)?.message)
    return problem === undefined ? null : { id: clip(id, 64), problem }
  }

  async #load(id: T.Id): Promise<ExportedJob> {
    const { jobs } = this.#snapshot
    const links: StoredEntry[] = []
    const entries: Entry[] = []
    for (const link of this.#reads.entriesOf(id)) {
      const { seq, kind, at, body } = link
      links.push(link)
      if (body !== null && isEntryKind(kind))
        entries.push({ seq, kind, at: instant(at), body: JSON.parse(body) } as Entry)
      await this.#pace()
    }
    const row = jobs.get(id)
    const { group: _group, request: _request, ...summary } = summaryOf(row)
    const part: T.BundleJob = {
      type: 'job',
      ...summary,
      plannedByRules: row.plannedByRules === 1,
      ...(summary.erased ? { activeMs: 0, manualMinutes: 0 } : this.#reads.attention.get(id)),
      requests: jobs.requestsOf(id).map((request) => ({ id: request.id, state: request.state })),
      seqs: links.map(({ seq }) => seq),
    }
    return { part, links, entries, history: new History(id, entries) }
  }

  async *summaries(): AsyncGenerator<JobSummary | AlteredJob> {
    for await (const id of this.#ids()) {
      yield this.#alteration(id) ?? summaryOf(this.#snapshot.jobs.get(id))
      await this.#pace()
    }
  }

  async *jobs(): AsyncGenerator<ExportedJob | AlteredJob> {
    let done = 0
    for await (const id of this.#ids()) {
      yield this.#alteration(id) ?? (await this.#load(id))
      await this.#pace(CHECKING + ((1 - CHECKING) * ++done) / this.count)
    }
  }

  async *soundJobs(): AsyncGenerator<ExportedJob> {
    for await (const job of this.jobs()) {
      if (!('problem' in job)) yield job
      else
        throw new Refusal(
          'record_altered',
          `Nothing was exported, because the record of job ${job.id} can't be vouched for. ${job.problem} ` +
            'An HTML or CSV export marks such a job and goes on.',
        )
    }
  }
}
