import { randomUUID } from 'node:crypto'
import type { Entry, EntryKind, Step } from '../../../schemas/entries.ts'
import type { Restore } from '../../../schemas/history-views.ts'
import type { Digest, Id, ModelCallEvent } from '../../../schemas/types.generated.ts'
import { type Bookkeeping, type Finding, isBookkeeping } from '../domain/bookkeeping.ts'
import { APP_ID, contentHashOf, GENESIS, type Link, linkHash, type Tip } from '../domain/chain.ts'
import { canonical } from '../domain/digest.ts'
import { History } from '../domain/history.ts'
import { readingOnly } from '../domain/refusal.ts'
import { instant } from '../domain/time.ts'
import { entryProblem } from '../domain/validation.ts'
import type { Database } from './database.ts'
import { frozen, type Story } from './memory.ts'

/** An entry with all that it takes to recompute it. */
export interface StoredEntry extends Link {
  hash: Digest
  previous: Digest | null
  salt: string | null
  body: string | null
}

function intactBody(row: StoredEntry): string | null {
  const { salt, body } = row
  const matches =
    salt !== null &&
    body !== null &&
    contentHashOf(salt, body) === row.contentHash &&
    linkHash(row.previous, row) === row.hash
  return matches ? body : null
}

/** An erased job's story begins at its tombstone. Bookkeeping is left out, unless it has been altered. */
function extend(story: Story, { seq, kind, at }: Link, body: string | null): void {
  if (body === null) return void story.entries.push(frozen({ seq, at: shownTime(at), kind: 'altered', was: kind }))
  if (kind === 'state') story.run = (JSON.parse(body) as Bookkeeping['state']).run ?? story.run
  if (isBookkeeping(kind)) return
  if (kind === 'erasure') story.entries = []
  story.entries.push(frozen({ seq, at: instant(at), kind, body: JSON.parse(body) } as Entry))
}

function storyOf(rows: StoredEntry[]): Story {
  const story: Story = { entries: [], run: undefined }
  for (const row of rows) extend(story, row, intactBody(row))
  return story
}

/** An altered time may be beyond what a date can hold. */
function shownTime(at: number): string {
  return instant(Number.isNaN(new Date(at).getTime()) ? 0 : at)
}

export const ENTRIES = `
  SELECT entry.seq, entry.job_id AS jobId, entry.kind, entry.at, entry.content_hash AS contentHash, entry.hash,
         before.hash AS previous, salt, body
  FROM audit AS entry
  LEFT JOIN audit AS before ON before.seq = entry.seq - 1
  LEFT JOIN contents ON contents.seq = entry.seq`

const AGENT_WORK: string[] = ['evidence', 'model_call', 'correction', 'advice'] satisfies EntryKind[]
const WITHOUT_AGENT_WORK = `entry.job_id = ? AND entry.kind NOT IN ('${AGENT_WORK.join("', '")}')`

/** The append-only, hash-chained record of every step. Each entry is checked against its link as it is read from disk. */
export class AuditLog {
  readonly #db: Database
  readonly #mayAppend: boolean

  /** Only the folder's owner may append, since only it keeps the signed head. */
  constructor(db: Database, mayAppend = true) {
    this.#db = db
    this.#mayAppend = mayAppend
  }

  /** Call inside the transaction that makes the step. Returns the body as stored, in its RFC 8785 form. */
  append(jobId: Id, { kind, body }: Step, at: number): string {
    const problem = entryProblem(kind, body)
    if (problem) throw new TypeError(`A ${kind} record is not valid: ${problem}`)
    return this.#link(jobId, kind, canonical(body), at)
  }

  keep<Kind extends keyof Bookkeeping>(jobId: Id, kind: Kind, body: Bookkeeping[Kind], at: number): void {
    this.#link(jobId, kind, JSON.stringify(body), at)
  }

  #link(jobId: Id, kind: string, text: string, at: number): string {
    if (!this.#mayAppend) throw readingOnly()
    const salt = randomUUID()
    const tip = this.tip()
    const link = { seq: tip.seq + 1, jobId, kind, at, contentHash: contentHashOf(salt, text) }
    const hash = linkHash(tip.hash, link)
    this.#db.run('INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?)', link.seq, jobId, kind, at, link.contentHash, hash)
    // A chain that was cut may have left contents behind, and they must not keep the cut off the record.
    this.#db.run('REPLACE INTO contents VALUES (?, ?, ?)', link.seq, salt, text)
    const { memory } = this.#db
    memory.tip = { seq: link.seq, hash }
    const story = memory.stories.get(jobId)
    if (story) {
      extend(story, link, text)
      memory.storyCharacters += text.length
    }
    return text
  }

  /** By model, over all jobs. The calls of a job that was erased still count, with no model or tokens. */
  modelCalls(from: number, before: number): (ModelCallEvent & { calls: number })[] {
    return this.#db.all(
      `SELECT coalesce(body ->> 'model', '') AS model, count(*) AS calls, total(body ->> 'inputTokens') AS inputTokens,
              total(body ->> 'outputTokens') AS outputTokens, total(body ->> 'cachedTokens') AS cachedTokens
       FROM audit LEFT JOIN contents ON contents.seq = audit.seq AND json_valid(body)
       WHERE kind = 'model_call' AND at >= ? AND at < ? GROUP BY 1`,
      from,
      before,
    )
  }

  tip(): Tip {
    const sql = 'SELECT seq, hash FROM audit ORDER BY seq DESC LIMIT 1'
    return (this.#db.memory.tip ??= this.#db.get<Tip>(sql) ?? { seq: 0, hash: GENESIS })
  }

  hashAt(seq: number): Digest | undefined {
    return this.#db.get<Tip>('SELECT hash FROM audit WHERE seq = ?', seq)?.hash
  }

  /** Zero for a job with no entries. */
  firstSeq(jobId: Id): number {
    return this.#db.get<{ seq: number | null }>('SELECT min(seq) AS seq FROM audit WHERE job_id = ?', jobId)?.seq ?? 0
  }

  #entries(where: string, ...values: unknown[]): StoredEntry[] {
    return this.#db.all(`${ENTRIES} WHERE ${where} ORDER BY entry.seq`, ...values)
  }

  #story(jobId: Id): Story {
    const { memory } = this.#db
    const known = memory.stories.get(jobId)
    if (known) return known
    const rows = this.#entries('entry.job_id = ?', jobId)
    const story = storyOf(rows)
    memory.stories.set(jobId, story)
    for (const { body, hash } of rows) memory.storyCharacters += (body ?? hash).length
    return story
  }

  history(jobId: Id): History {
    return new History(jobId, [...this.#story(jobId).entries])
  }

  /** Without the agent's reads and turns, which are most of a job's bytes and which the gate never looks at. */
  decisions(jobId: Id): History {
    const { entries } = this.#db.memory.stories.get(jobId) ?? storyOf(this.#entries(WITHOUT_AGENT_WORK, jobId))
    return new History(
      jobId,
      entries.filter((entry) => !AGENT_WORK.includes(entry.kind === 'altered' ? entry.was : entry.kind)),
    )
  }

  /** The digest that the job's saved run must have. */
  runDigest(jobId: Id): Digest | undefined {
    return this.#story(jobId).run
  }

  /** Oldest first. */
  breaks(): Finding[] {
    return this.#entries(`entry.kind = 'break'`).map((row) => {
      const { seq, salt, body, contentHash } = row
      // Not its link, since the entry before it may be the very one that was tampered with.
      if (salt !== null && body !== null && contentHashOf(salt, body) === contentHash)
        return JSON.parse(body) as Finding
      return { message: `A break was found at entry ${seq}, and the note of it was changed too.`, seq, jobId: null }
    })
  }

  /** Oldest first. One whose entry was altered is left out, and is a finding of the chain's check. */
  restores(): Restore[] {
    return storyOf(this.#entries(`entry.kind = 'restore' AND entry.job_id = ?`, APP_ID)).entries.flatMap((entry) =>
      entry.kind === 'restore' ? { at: entry.at, ...entry.body } : [],
    )
  }

  /** Why the record may not hold all that was done for a job, if it may not. */
  gapIn(jobId: Id): 'restored' | 'altered' | null {
    if (!this.#db.get(`SELECT 1 FROM audit WHERE kind = 'break' OR kind = 'restore'`)) return null
    const began = this.firstSeq(jobId)
    if (this.#db.get(`SELECT 1 FROM audit WHERE kind = 'restore' AND seq > ?`, began)) return 'restored'
    return this.breaks().some(({ doubtsBefore = 0 }) => began < doubtsBefore) ? 'altered' : null
  }
}
