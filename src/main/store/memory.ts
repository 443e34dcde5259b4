import type { AlteredEntry, Entry } from '../../../schemas/entries.ts'
import type { Digest, Id, Settings } from '../../../schemas/types.generated.ts'
import type { Tip } from '../domain/chain.ts'
import type { JobRow } from './jobs.ts'

/** In characters of records: room for the jobs in hand, and little beside an idle app. */
const ROOM = 2_000_000
const MOST_ROWS = 500

/** A job's entries, each checked against its link. */
export interface Story {
  entries: (Entry | AlteredEntry)[]
  /** The digest that its saved run must have. */
  run: Digest | undefined
}

/**
 * What one connection has read or written, and need not read again. Whatever writes one of these keeps it true here.
 * Anything may be missing: `Database` drops the whole when it is full or in doubt.
 */
export class Memory {
  tip: Tip | undefined
  settings: Settings | undefined
  readonly rows = new Map<Id, Readonly<JobRow>>()
  readonly stories = new Map<Id, Story>()
  storyCharacters = 0

  get isFull(): boolean {
    return this.storyCharacters > ROOM || this.rows.size > MOST_ROWS
  }
}

/** What is remembered is handed to many readers, connections among them, and none may change it for the next. */
export function frozen<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value
  for (const inner of Object.values(value)) frozen(inner)
  return Object.freeze(value)
}
