// Entries that tie the other tables to the chain. They are no part of a job's story, and nobody is shown them.
import type { Digest, Id } from '../../../schemas/types.generated.ts'
import type { JobState } from '../../../schemas/views.ts'
import { sha256 } from './digest.ts'

export interface JobFields {
  state: JobState
  title: string
  headline: string
  practice: 0 | 1
  plannedByRules: 0 | 1
  createdAt: number
  updatedAt: number
  movedSeq: number
  wakeAt: number | null
  owesClosingWords: 0 | 1
  archived: 0 | 1
  erased: 0 | 1
}

/**
 * What one commit wrote that its records don't say. It is written down rather than worked out again,
 * so that a version which words a headline differently still verifies what an earlier one wrote.
 */
export interface StateChange {
  job?: Partial<JobFields>
  run?: Digest
  /** Added, not the total: a total would be read from the table, and would carry an edit onto the record. */
  addedMs?: number
  manualMinutes?: number
  snoozedUntil?: number | null
}

export type SetupTable = 'settings' | 'accounts' | 'secrets' | 'passcode' | 'routines'

/** Something that is not as the app wrote it. */
export interface Finding {
  message: string
  seq: number | null
  jobId: Id | null
  /** An entry may be missing, of any job that began before this one. */
  doubtsBefore?: number
}

export interface Bookkeeping {
  state: StateChange
  setup: { table: SetupTable; before: Digest; after: Digest }
  break: Finding
}

export function isBookkeeping(kind: string): kind is keyof Bookkeeping {
  return kind === 'state' || kind === 'setup' || kind === 'break'
}

export function runDigest({ seenSeq, run }: { seenSeq: number; run: string }): Digest {
  return sha256(`${seenSeq}\n${run}`)
}
