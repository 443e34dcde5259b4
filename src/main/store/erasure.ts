import { setTimeout as sleep } from 'node:timers/promises'
import type { Actor, Id } from '../../../schemas/types.generated.ts'
import { Refusal } from '../domain/refusal.ts'
import { SECOND } from '../domain/time.ts'
import type { Database } from './database.ts'
import type { JobChange } from './job-change.ts'
import type { JobRow } from './jobs.ts'
import { upkeep } from './upkeep.ts'

/** Rebuilding holds up every write, for a few tenths of a second at this size. */
const REBUILD_UP_TO = 16 * 2 ** 20
const WAIT_FOR_READERS = 30 * SECOND

function deleteAllOf(db: Database, jobId: Id): void {
  db.run('DELETE FROM attempts WHERE decision_id IN (SELECT id FROM decisions WHERE job_id = ?)', jobId)
  for (const table of ['decisions', 'requests', 'attention', 'runs', 'files'])
    db.run(`DELETE FROM ${table} WHERE job_id = ?`, jobId)
  db.run('DELETE FROM contents WHERE seq IN (SELECT seq FROM audit WHERE job_id = ?)', jobId)
}

/** Call inside a transaction. What is left of the job's row is recorded afresh, since the entries that said it are gone. */
export function eraseJob(db: Database, change: JobChange, job: JobRow, by: Actor): void {
  const { state, practice, plannedByRules, createdAt, updatedAt, movedSeq, archived } = job
  const kept = { state, practice, plannedByRules, createdAt, updatedAt, movedSeq, archived }
  deleteAllOf(db, job.id)
  change.append({ kind: 'erasure', body: { by } })
  change.set({ ...kept, title: 'Erased job', headline: 'All that it held was erased.', owesClosingWords: 0, erased: 1 })
  change.seal()
  db.forget()
}

/** Deleted rows are overwritten in their pages, but the write-ahead log still has those pages as they were. */
export async function scrub(db: Database, signal: AbortSignal): Promise<void> {
  // A row that once moved between pages can leave a copy in the unused part of the page that it left.
  if (db.bytes <= REBUILD_UP_TO) await upkeep(db.file, 'VACUUM')
  const giveUpAt = performance.now() + WAIT_FOR_READERS
  while (!db.emptyJournal()) {
    if (signal.aborted || performance.now() > giveUpAt)
      throw new Refusal(
        'storage_failed',
        "It is erased, but the database's journal still holds a copy, because something else is reading it. " +
          'Restart Who Decides when that has finished.',
      )
    await sleep(50)
  }
}
