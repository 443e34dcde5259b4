import type { Id, Money } from '../../../schemas/types.generated.ts'
import type { Query } from '../domain/search-words.ts'
import { LIVE_STATES } from '../domain/states.ts'
import type { Database } from './database.ts'
import type { Facts } from './search-facts.ts'
import { amountTerms, facet, prefixTerm, SHORT_PREFIX, startedTerms } from './search-terms.ts'

export interface Criteria {
  query: Query
  archived: boolean
  started: { from: number; before: number } | null
  /** None means any. */
  states: string[]
  connection: string | undefined
  actionKind: string | undefined
  amount: { currency: Money['currency']; atLeast: number; atMost: number } | null
}

export interface Found {
  position: number
  jobId: Id
  facts: Facts
}

/** Past this many, looking up each word that a prefix begins is no longer the quick way. */
const MOST_COMPLETIONS = 24
const CANDIDATES_PER_ROW = 8

export function firstTermFrom(db: Database, from: string): string | undefined {
  return db.get<{ term: string }>('SELECT term FROM search_terms WHERE term >= ? LIMIT 1', from)?.term
}

/** Terms hold no quotes, so quoting makes each of them plain text, even "and" or "near". */
const quoted = (term: string): string => `"${term}"`

/** FTS5 reads every match of a prefix before it returns the first. Of whole terms it reads only what the page needs. */
function completions(db: Database, prefix: string): string[] | 'many' {
  if (Array.from(prefix).length <= SHORT_PREFIX) return [quoted(prefixTerm(prefix))]
  const terms: string[] = []
  for (let term = firstTermFrom(db, prefix); term?.startsWith(prefix); term = firstTermFrom(db, `${term} `))
    if (terms.push(quoted(term)) > MOST_COMPLETIONS) return 'many'
  return terms
}

/** A job has to match one term of each list. */
function clausesFor({ query, started, states, connection, actionKind, amount }: Criteria): string[][] {
  const outcomes = states.map((state) => (LIVE_STATES.some((live) => live === state) ? 'live' : state))
  return [
    ...query.words.map((word) => [word]),
    outcomes.length > 0 && [...new Set(outcomes)].map((outcome) => facet('outcome', outcome)),
    connection !== undefined && [facet('connection', connection)],
    actionKind !== undefined && [facet('action', actionKind)],
    started !== null && startedTerms(started.from, started.before),
    amount !== null && amountTerms(amount.currency, amount.atLeast, amount.atMost),
  ].flatMap((terms) => (terms ? [terms.map(quoted)] : []))
}

/** Skipping along a long list of jobs takes time, and the archived ones are usually the shorter list. */
function expressionOf(clauses: string[][], archived: boolean): string {
  const all = clauses.map((terms) => `(${terms.join(' OR ')})`)
  return archived || all.length === 0
    ? [...all, quoted(facet('archived', archived))].join(' AND ')
    : `(${all.join(' AND ')}) NOT ${quoted(facet('archived', true))}`
}

const MATCHES = `SELECT rowid AS position FROM search_index WHERE search_index MATCH @match AND rowid < @cursor
                 ORDER BY rowid DESC`
const MATCHES_WITH_PREFIX = `SELECT position FROM (${MATCHES} LIMIT @limit * ${CANDIDATES_PER_ROW})
                             CROSS JOIN search_words USING (position) WHERE instr(' ' || words, ' ' || @prefix)`
const NEWEST = `SELECT position FROM (SELECT position, facts FROM search_jobs WHERE position < @cursor
                                       ORDER BY position DESC LIMIT @limit * ${CANDIDATES_PER_ROW})
                WHERE facts ->> 'archived' = @archived`

/** Newest first, from before the position `cursor`. */
export function findJobs(db: Database, criteria: Criteria, cursor: number | undefined, limit: number): Found[] {
  const { query, archived, started, states, amount } = criteria
  const find = (matches: string, clauses: string[][]): Found[] => {
    if (clauses.some((terms) => terms.length === 0)) return []
    const rows = db.all<Omit<Found, 'facts'> & { facts: string }>(
      `SELECT position, job_id AS jobId, facts
       FROM (${matches}) CROSS JOIN search_jobs USING (position) CROSS JOIN jobs ON id = job_id
       WHERE (@from IS NULL OR (created_at >= @from AND created_at < @before))
         AND (@states IS NULL OR state IN (SELECT value FROM json_each(@states)))
         AND (@atLeast IS NULL OR facts ->> '$.committed.minor' BETWEEN @atLeast AND @atMost)
       ORDER BY position DESC LIMIT @limit`,
      {
        match: expressionOf(clauses, archived),
        // A plain number is bound as a float, and FTS5 seeks only to an integer.
        cursor: BigInt(cursor ?? Number.MAX_SAFE_INTEGER),
        prefix: query.prefix,
        archived: Number(archived),
        from: started?.from ?? null,
        before: started?.before ?? null,
        states: states.length > 0 ? JSON.stringify(states) : null,
        atLeast: amount?.atLeast ?? null,
        atMost: amount?.atMost ?? null,
        limit,
      },
    )
    return rows.map((row) => ({ ...row, facts: JSON.parse(row.facts) as Facts }))
  }

  const clauses = clausesFor(criteria)
  if (query.prefix === null) {
    // FTS5 reaches an old page only by passing all the newer ones, so a plain listing tries the next few jobs first.
    const next = clauses.length === 0 ? find(NEWEST, []) : []
    return next.length === limit ? next : find(MATCHES, clauses)
  }
  const terms = completions(db, query.prefix)
  if (terms !== 'many') return find(MATCHES, [terms, ...clauses])
  // If the prefix is common, the newest jobs with its first letters fill the page. If not, it has few matches to read.
  const start = Array.from(query.prefix).slice(0, SHORT_PREFIX).join('')
  const newest = find(MATCHES_WITH_PREFIX, [[quoted(prefixTerm(start))], ...clauses])
  return newest.length === limit ? newest : find(MATCHES, [[`${quoted(query.prefix)}*`], ...clauses])
}
