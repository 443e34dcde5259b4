// What each format is written from.
import type { Entry } from '../../../../schemas/entries.ts'
import type { Restore } from '../../../../schemas/history-views.ts'
import type * as T from '../../../../schemas/types.generated.ts'
import type { JobSummary } from '../../../../schemas/views.ts'
import type { History } from '../../domain/history.ts'
import type { StoredEntry } from '../../store/audit-log.ts'
import type { Catalogue } from '../catalogue.ts'

export interface ExportedJob {
  part: T.BundleJob
  links: StoredEntry[]
  /** Of an erased job, its tombstone and what came after. */
  entries: Entry[]
  history: History
}

/** Nothing that an altered job holds can be vouched for, so none of it is exported. */
export interface AlteredJob {
  id: T.Id
  problem: string
}

export interface Source {
  count: number
  /** Which jobs, in words. */
  scope: string
  exportedAt: T.Instant
  zone: T.Zone
  catalogue: Catalogue
  /** What is wrong with the chain, if anything, whether or not it touches these jobs. */
  brokenChain: string | null
  /** Of the whole record, since a restore may have dropped jobs that would have been among these. */
  restores: Restore[]
  summaries: () => AsyncIterable<JobSummary | AlteredJob>
  jobs: () => AsyncIterable<ExportedJob | AlteredJob>
  /** For a format that can't mark a job as altered, and so refuses one. */
  soundJobs: () => AsyncIterable<ExportedJob>
}
