// What the api returns about the history as a whole.
import type * as T from './types.generated.ts'
import type { JobSummary } from './views.ts'

export interface HistoryRow extends JobSummary {
  connections: string[]
  /** Of the actions that may have happened. */
  actionKinds: string[]
  committed: T.Money | null
  /** Where the typed text was found, in pieces. */
  snippet: { text: string; isMatch: boolean }[] | null
}

export interface HistoryPage {
  jobs: HistoryRow[]
  next: number | null
}

export interface HistoryFigures {
  decisions: Partial<Record<T.Verb, number>>
  outcomes: Partial<Record<T.Outcome, number>>
  /** One amount for each currency. */
  committed: T.Money[]
  /** An estimate. */
  minutesSaved: number
}

/** Practice jobs are only counted in `practiceJobs`. */
export interface HistorySummary {
  total: HistoryFigures
  /** The last twelve, oldest first, as "2027-01". */
  months: (HistoryFigures & { month: string })[]
  practiceJobs: number
}

/** What was sent to a model for a job, in order. */
export interface Conversation {
  models: { model: string; sentTo: string; calls: number }[]
  messages: { from: 'app' | 'model'; text: string }[]
}

export type Restore = T.Restore

export interface Verification {
  /** Null if all is as it was written. */
  problem: { message: string; seq: number | null; jobId: T.Id | null } | null
  entries: number
  /** The fingerprint of the signing key. */
  signer: string | null
  /** Oldest first. */
  restores?: Restore[]
}

export interface OpenBundle extends Verification {
  bundleId: T.Id
  name: string
  exportedAt: T.Instant | null
  jobs: number
  /** It was signed by this data folder's own key. */
  signedHere: boolean
}

export type LongTask = 'verify' | 'export' | 'bundle' | 'backup' | 'restore'
