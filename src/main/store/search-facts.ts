// What the index should hold of a job, as of one audit entry. The indexer writes this and the check compares with it.
import type { Step } from '../../../schemas/entries.ts'
import type * as T from '../../../schemas/types.generated.ts'
import { type ActionFate, History, mayHaveHappened } from '../domain/history.ts'
import { Refusal } from '../domain/refusal.ts'
import { searchableText } from '../domain/search-text.ts'
import { wordsIn } from '../domain/search-words.ts'
import { countedOnce } from '../domain/spending.ts'
import type { AuditLog } from './audit-log.ts'
import type { Database } from './database.ts'

/** Something that the summary counts. `seq` is the entry that it comes from. */
export type Figure = [name: string, at: number, seq: number, amount: number]

export interface Facts {
  startedAt: number
  /** The states of a live job change too often to index, and there are few such jobs. */
  outcome: T.Outcome | 'live'
  archived: boolean
  connections: string[]
  actionKinds: string[]
  committed: T.Money | null
  figures: Figure[]
}

export interface Origin {
  id: T.Id
  position: number
  startedAt: number
  updatedAt: number
  outcome: Facts['outcome']
  practice: 0 | 1
  archived: 0 | 1
  erased: 0 | 1
}

/** Undefined for entries that are about the app as a whole. */
export function originOf(db: Database, jobId: T.Id): Origin | undefined {
  return db.get(
    `SELECT id, (SELECT min(seq) FROM audit WHERE job_id = id) AS position, created_at AS startedAt, practice, erased,
            updated_at AS updatedAt, iif(ended, state, 'live') AS outcome, archived
     FROM jobs WHERE id = ? AND position IS NOT NULL`,
    jobId,
  )
}

const practiceFigure = ({ startedAt, position }: Origin): Figure => ['practice', startedAt, position, 1]

/** Only what an erased job's own row still says. */
export function tombstoneFacts(job: Origin): Facts {
  const { startedAt, outcome, updatedAt, position } = job
  const figures: Figure[] = [job.practice ? practiceFigure(job) : [`outcome ${outcome}`, updatedAt, position, 1]]
  const archived = job.archived === 1
  return { startedAt, outcome, archived, connections: [], actionKinds: [], committed: null, figures }
}

function effectsOf(history: History): ActionFate[] {
  try {
    return history.rounds.flatMap(({ fates }) => fates.filter(mayHaveHappened))
  } catch (error) {
    // A job whose record was altered is still listed.
    if (error instanceof Refusal) return []
    throw error
  }
}

export function factsOf(log: AuditLog, job: Origin, through: number): Facts {
  if (job.erased) return tombstoneFacts(job)
  const entries = log.decisions(job.id).entries.filter(({ seq }) => seq <= through)
  const history = new History(job.id, entries)
  const thisGo = new History(job.id, entries.slice(entries.findLastIndex(({ kind }) => kind === 'retry') + 1))
  const report = thisGo.entries.findLast((entry) => entry.kind === 'report')
  const actions = new Map(effectsOf(history).map(({ action }) => [action.key, action]))

  const counted = new Map(countedOnce([...actions.values()]).map(({ key, cost }) => [key, cost]))
  let committed = null as T.Money | null
  const figures: Figure[] = report ? [[`outcome ${report.body.outcome}`, Date.parse(report.at), report.seq, 1]] : []
  const withdrawn = new Set(history.all('withdrawal').map(({ decisionId }) => decisionId))
  for (const entry of entries) {
    if (entry.kind === 'decision' && !withdrawn.has(entry.body.id))
      figures.push([`decision ${entry.body.response.verb}`, Date.parse(entry.at), entry.seq, 1])
    const cost = entry.kind === 'attempt' && counted.get(entry.body.actionKey)
    if (!cost) continue
    figures.push([`committed ${cost.currency}`, Date.parse(entry.at), entry.seq, cost.minor])
    committed = { ...cost, minor: cost.minor + (committed?.currency === cost.currency ? committed.minor : 0) }
  }

  // A kind of action is named after its connection, as in "mail.send".
  const connections = history
    .all('packet')
    .flatMap((packet) => [
      ...packet.reads.map(({ connection }) => connection),
      ...packet.actions.map((kind) => kind.replace(/\..*/, '')),
    ])
  return {
    startedAt: job.startedAt,
    outcome: report?.body.outcome ?? 'live',
    archived: thisGo.last('archive')?.archived ?? false,
    connections: [...new Set(connections)],
    actionKinds: [...new Set([...actions.values()].map(({ kind }) => kind))],
    committed,
    figures: job.practice ? [practiceFigure(job)] : figures,
  }
}

/** The words of a job's entries in a stretch of the chain, in the order in which they first appear. */
export function wordsOf(db: Database, jobId: T.Id, after: number, through: number): string[] {
  const rows = db.all<{ kind: string; body: string }>(
    'SELECT kind, body FROM audit JOIN contents USING (seq) WHERE job_id = ? AND seq > ? AND seq <= ? ORDER BY seq',
    jobId,
    after,
    through,
  )
  const words = new Set<string>()
  for (const line of new Set(rows.flatMap(linesOf))) for (const word of wordsIn(line)) words.add(word)
  return [...words]
}

function linesOf({ kind, body }: { kind: string; body: string }): string[] {
  try {
    return searchableText({ kind, body: JSON.parse(body) } as Step).filter((line) => typeof line === 'string')
  } catch {
    // Naming an altered record is for verification. It must not keep all later ones out of the index.
    return []
  }
}
