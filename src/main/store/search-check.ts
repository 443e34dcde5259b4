import Sqlite from 'better-sqlite3'
import type { Id } from '../../../schemas/types.generated.ts'
import { pacer } from '../domain/pace.ts'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { daysMatch } from './amounts.ts'
import type { Database } from './database.ts'
import { type Facts, factsOf, type Origin, originOf, wordsOf } from './search-facts.ts'
import { termsOf } from './search-terms.ts'
import type { Snapshot } from './snapshot.ts'

/** Awaited between small pieces of work, with the share of the whole that is done. */
type Pace = (share?: number) => Promise<void>

/** Roughly how much of the time goes on the jobs. The rest goes on the terms. */
const ON_JOBS = 0.5

const ROWS_AT_ONCE = 5000

/**
 * The (term, position) pairs of the records and of the index come in different orders, and are too many to hold.
 * So each side is added up, as the sum of hash(term) × position², modulo a prime that keeps products exact.
 */
const PRIME = 67_108_859
const square = (position: number): number => (position % PRIME) ** 2 % PRIME
const plus = (sum: number, a: number, b: number): number => (sum + (a % PRIME) * (b % PRIME)) % PRIME

/** FNV-1a. */
function hashOf(term: string): number {
  let hash = 0x811c9dc5
  for (let index = 0; index < term.length; index++) hash = Math.imul(hash ^ term.charCodeAt(index), 0x01000193)
  return hash >>> 0
}

interface Tally {
  jobs: number
  figures: number
  credits: number
  pairs: number
  checksum: number
}

function* jobIds(db: Database): Generator<Id> {
  const after = (id: Id): Id | undefined =>
    db.get<{ id: Id }>('SELECT id FROM jobs WHERE id > ? ORDER BY id LIMIT 1', id)?.id
  for (let id = after(''); id !== undefined; id = after(id)) yield id
}

function factsFrom(text: string): Facts | null {
  try {
    const facts = JSON.parse(text) as Facts
    return termsOf(facts, []).size > 0 && facts.figures.every(Array.isArray) ? facts : null
  } catch {
    return null
  }
}

function jobMatches({ db, log }: Snapshot, job: Origin, mark: number, tally: Tally): boolean {
  const row = db.get<{ facts: string; words: string }>(
    'SELECT facts, words FROM search_jobs JOIN search_words USING (position) WHERE position = ? AND job_id = ?',
    job.position,
    job.id,
  )
  if (!row) return false
  // A tombstone is drawn from the job's row, which may have moved on since the watermark. It is then about to be redrawn.
  const isStale = job.erased && db.get('SELECT 1 FROM audit WHERE job_id = ? AND seq > ?', job.id, mark)
  const facts = isStale ? factsFrom(row.facts) : factsOf(log, job, mark)
  const words = job.erased ? [] : wordsOf(db, job.id, 0, mark)
  if (!facts || row.facts !== JSON.stringify(facts) || row.words !== words.join(' ')) return false

  const terms = termsOf(facts, words)
  let sum = 0
  for (const term of terms) sum += hashOf(term)
  tally.checksum = plus(tally.checksum, sum, square(job.position))
  tally.pairs += terms.size
  tally.figures += facts.figures.length
  tally.jobs++
  return facts.figures.every((figure) =>
    db.get('SELECT 1 FROM search_figures WHERE name = ? AND at = ? AND seq = ? AND amount = ?', ...figure),
  )
}

function creditMatches(db: Database, jobId: Id, tally: Tally): boolean {
  const due = db.get('SELECT * FROM credits_due WHERE job_id = ?', jobId)
  if (due) tally.credits++
  return JSON.stringify(due) === JSON.stringify(db.get('SELECT * FROM credits WHERE job_id = ?', jobId))
}

/** Counting `search_words` at once would read every page of it. */
async function rowsOfWords(db: Database, pace: Pace): Promise<number> {
  const sql = `SELECT count(*) AS rows, max(position) AS last
               FROM (SELECT position FROM search_words WHERE position > ? ORDER BY position LIMIT ${ROWS_AT_ONCE / 10})`
  for (let total = 0, after = -Infinity; ; await pace()) {
    const found = db.get<{ rows: number; last: number }>(sql, after)
    if (!found?.rows) return total
    total += found.rows
    after = found.last
  }
}

/** Each term is looked up as a search would, which also tries the keys of the index's pages. */
async function termsMatch(db: Database, tally: Tally, pace: Pace): Promise<boolean> {
  const sql = `SELECT count(*) AS rows, max(at) AS last, sum((at % ${PRIME}) * (at % ${PRIME}) % ${PRIME}) AS sum
               FROM (SELECT rowid AS at FROM search_index WHERE search_index MATCH ? AND rowid > ? LIMIT ${ROWS_AT_ONCE})`
  let pairs = 0
  let checksum = 0
  const share = (): number => ON_JOBS + ((1 - ON_JOBS) * pairs) / (tally.pairs || 1)
  for (const { term } of db.each<{ term: string }>('SELECT term FROM search_terms GROUP BY term')) {
    for (let after = Number.MIN_SAFE_INTEGER, rows = ROWS_AT_ONCE; rows === ROWS_AT_ONCE; await pace(share())) {
      const found = db.get<{ rows: number; last: number; sum: number }>(
        sql,
        `"${term.replaceAll('"', '""')}"`,
        BigInt(after),
      )
      // Damaged pages could otherwise lead round in a circle.
      if (!found || pairs > tally.pairs || (found.rows === 0 && after < 0)) return false
      checksum = plus(checksum, hashOf(term), found.sum)
      rows = found.rows
      after = found.last
      pairs += rows
    }
  }
  return pairs === tally.pairs && checksum === tally.checksum
}

async function difference(snapshot: Snapshot, pace: Pace): Promise<string | null> {
  const { db } = snapshot
  const mark = db.get<{ seq: number }>(
    `SELECT seq FROM search_mark LEFT JOIN audit USING (seq) WHERE search_mark.hash = iif(seq = 0, '', audit.hash)`,
  )?.seq
  if (mark === undefined) return 'The search index does not say truly how far it has read.'

  const tally: Tally = { jobs: 0, figures: 0, credits: 0, pairs: 0, checksum: 0 }
  const jobs = db.get<{ last: number | null }>('SELECT max(rowid) AS last FROM jobs')?.last ?? 1
  let done = 0
  for (const id of jobIds(db)) {
    const job = originOf(db, id)
    if (job && job.position <= mark && !jobMatches(snapshot, job, mark, tally))
      return `The search index does not match the record of job ${id}.`
    if (!creditMatches(db, id, tally)) return `The minutes saved by job ${id} do not match its estimate.`
    await pace((ON_JOBS * ++done) / jobs)
  }

  const counted = { search_jobs: tally.jobs, search_figures: tally.figures, credits: tally.credits }
  for (const [table, rows] of Object.entries(counted)) {
    if (db.get<{ rows: number }>(`SELECT count(*) AS rows FROM ${table}`)?.rows !== rows)
      return `The search index has a row in ${table} that belongs to no job.`
    await pace()
  }
  if (!(await daysMatch(db, pace))) return "The summary's daily totals do not match its figures."
  if ((await rowsOfWords(db, pace)) !== tally.jobs) return 'The search index has words that belong to no job.'

  const settings = db.all<{ k: string; v: unknown }>(`SELECT k, v FROM search_index_config WHERE k <> 'version'`)
  if (JSON.stringify(settings) !== '[{"k":"secure-delete","v":1}]')
    return 'The settings of the search index were changed.'
  return (await termsMatch(db, tally, pace)) ? null : 'The words in the search index do not match the records.'
}

/** Says what differs if any row of the index no longer matches the records. One that is only behind them is in order. */
export async function checkSearchIndex(
  snapshot: Snapshot,
  signal?: AbortSignal,
  progress?: (share: number) => void,
): Promise<string | null> {
  const rest = pacer(signal)
  try {
    return await difference(snapshot, (share) => {
      if (share !== undefined) progress?.(share)
      return rest()
    })
  } catch (error) {
    // Only what the database itself refuses, or holds wrongly, is a finding. A fault of the app's own is not tampering.
    const isFinding =
      error instanceof Sqlite.SqliteError || (error instanceof Refusal && error.code !== 'storage_failed')
    if (signal?.aborted || !isFinding) throw error
    return `The search index can't be read (${messageOf(error)}).`
  }
}
