import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Restore } from '../../../schemas/history-views.ts'
import type { Id } from '../../../schemas/types.generated.ts'
import type { Finding } from '../domain/bookkeeping.ts'
import type { Watch } from '../domain/pace.ts'
import { messageOf, Refusal } from '../domain/refusal.ts'
import type { AuditLog } from './audit-log.ts'
import { checkChain } from './chain-check.ts'
import type { Database } from './database.ts'
import { headFileIn, headFinding } from './head-file.ts'
import { jobFinding } from './job-check.ts'
import { checkSearchIndex } from './search-check.ts'
import { readSigner } from './signing.ts'
import { readIfThere } from './small-files.ts'
import { openSnapshot, type Snapshot } from './snapshot.ts'
import { checkFiles, checkSetup, checkStrays, schemaFinding } from './table-checks.ts'

const WORK_FOR = 8
const REPORT_EVERY = 100

export interface Verdict {
  /** The first finding, with the widest doubt of them all. */
  finding: Finding | null
  /** The unfinished jobs that any finding names. */
  touched: Set<Id>
  /** It is only drawn from the record, so it can be made again. */
  isIndexDamaged: boolean
  entries: number
  restores: Restore[]
}

function* checkJobs(db: Database): Generator<Finding | null> {
  for (const { id } of db.each<{ id: Id }>('SELECT id FROM jobs')) yield jobFinding(db, id)
}

/** Checks one moment of a database against its chain and its head, holding one entry or one job at a time. */
export async function verifySnapshot(snapshot: Snapshot, ofHead: () => Finding | null, watch: Watch): Promise<Verdict> {
  const { db, log } = snapshot
  const verdict: Verdict = { finding: null, touched: new Set(), isIndexDamaged: false, entries: 0, restores: [] }
  const note = (finding: Finding | null | undefined): void => {
    if (!finding) return
    const doubtsBefore = Math.max(verdict.finding?.doubtsBefore ?? 0, finding.doubtsBefore ?? 0)
    verdict.finding = { ...(verdict.finding ?? finding), doubtsBefore }
    const { jobId } = finding
    if (jobId !== null && db.get('SELECT 1 FROM jobs WHERE id = ? AND ended = 0', jobId)) verdict.touched.add(jobId)
  }
  let [done, total, restedAt, reportedAt] = [0, 0, performance.now(), 0]
  const report = (): void => {
    if (performance.now() - reportedAt < REPORT_EVERY) return
    reportedAt = performance.now()
    watch.progress(Math.min(Math.floor(done), total), total)
  }
  const run = async (check: Iterable<Finding | null>, weight = 0): Promise<void> => {
    for (const finding of check) {
      note(finding)
      done += weight
      if (performance.now() - restedAt < WORK_FOR) continue
      await nextTurn()
      watch.signal.throwIfAborted()
      restedAt = performance.now()
      report()
    }
  }

  const ofSchema = schemaFinding(db)
  try {
    verdict.entries = log.tip().seq
    // A quarter each for the chain and the jobs: the search index takes as long as both.
    total = 4 * verdict.entries
    watch.progress(0, total)
    await run(checkChain(db), 1)
    note(ofHead())
    note(log.breaks()[0])
    note(ofSchema)
    verdict.restores = log.restores()
    const jobs = db.get<{ last: number | null }>('SELECT max(rowid) AS last FROM jobs')?.last ?? 1
    await run(checkJobs(db), verdict.entries / jobs)
    for (const check of [checkStrays, checkFiles, checkSetup]) await run(check(db))
    const ofSearch = await checkSearchIndex(snapshot, watch.signal, (share) => {
      done = (total * (1 + share)) / 2
      report()
    })
    verdict.isIndexDamaged = ofSearch !== null && !ofSchema
    if (ofSearch !== null) note({ message: ofSearch, seq: null, jobId: null })
  } catch (error) {
    const isOurFailure = watch.signal.aborted || (error instanceof Refusal && error.code === 'storage_failed')
    if (isOurFailure) throw error
    // The rest went unchecked, so no job can be vouched for.
    const message = ofSchema?.message ?? `The record could not be read to its end: ${messageOf(error)}`
    verdict.finding = { message, seq: null, jobId: null, ...verdict.finding, doubtsBefore: verdict.entries + 1 }
  }
  watch.progress(total, total)
  return verdict
}

export function folderFinding(folder: string, log: AuditLog): Finding | null {
  return headFinding(log, readIfThere(headFileIn(folder)), readSigner(folder)?.publicKey ?? null)
}

/** A snapshot, compared with the head that stood when it was taken: another process may be replacing that meanwhile. */
export function snapshotWithHead(
  folder: string,
  open: () => Snapshot,
): { snapshot: Snapshot; ofHead: Finding | null; signer: string | null } {
  for (;;) {
    const head = readIfThere(headFileIn(folder))
    const snapshot = open()
    try {
      const signer = readSigner(folder)
      if (head === readIfThere(headFileIn(folder))) {
        const ofHead = headFinding(snapshot.log, head, signer?.publicKey ?? null)
        return { snapshot, ofHead, signer: signer?.fingerprint ?? null }
      }
    } catch (error) {
      snapshot.close()
      throw error
    }
    snapshot.close()
  }
}

export async function verifyFolder(
  folder: string,
  file: string,
  watch: Watch,
): Promise<Verdict & { signer: string | null }> {
  const { snapshot, ofHead, signer } = snapshotWithHead(folder, () => openSnapshot(file))
  try {
    return { ...(await verifySnapshot(snapshot, () => ofHead, watch)), signer }
  } finally {
    snapshot.close()
  }
}
