import type { ApiResults } from '../../../schemas/api.ts'
import type { LongTask, Verification } from '../../../schemas/history-views.ts'
import type { Actor, Id } from '../../../schemas/types.generated.ts'
import type { Watch } from '../domain/pace.ts'
import { quitting, Refusal, restoring } from '../domain/refusal.ts'
import { hasEnded } from '../domain/states.ts'
import { SECOND } from '../domain/time.ts'
import type { Destination } from '../store/backups.ts'
import type { Parts } from './parts.ts'

export { assertHasDatabase } from '../store/store.ts'

/** Long enough for a command that owns the folder to finish. */
const WAIT_TO_RECORD = 5 * SECOND

interface Running {
  abortRun: (jobId: Id) => void
  /** Runs `work` while no job is moving, and takes the jobs up afresh afterwards. */
  atRest: <Value>(work: () => Promise<Value>) => Promise<Value>
}

/** Verifying, erasing, backing up and restoring. */
export class RecordKeeping {
  readonly #parts: Parts
  readonly #running: Running
  readonly #closing = new AbortController()
  readonly #tasks = new Set<Promise<unknown>>()
  #isRestoring = false
  #isSwapping = false

  constructor(parts: Parts, running: Running) {
    this.#parts = parts
    this.#running = running
  }

  /** Not while the backup is only being checked: jobs still move then, so the person must be able to undo and cancel. */
  get isSwapping(): boolean {
    return this.#isSwapping
  }

  get brokenChain(): string | null {
    return this.#parts.store.breaks.first?.message ?? null
  }

  async #task<Value>(task: LongTask | null, work: (watch: Watch) => Promise<Value>): Promise<Value> {
    if (this.#isRestoring) throw restoring()
    const running = work({
      signal: this.#closing.signal,
      progress: (done, total) => task && this.#parts.emit({ type: 'progress', task, done, total }),
    })
    this.#tasks.add(running)
    try {
      return await running
    } finally {
      this.#tasks.delete(running)
    }
  }

  verify(): Promise<Verification> {
    return this.#task('verify', async (watch) => {
      const { finding, touched, isIndexDamaged, ...checked } = await this.#parts.store.verify(watch)
      if (!finding) return { problem: null, ...checked }
      await this.#parts.asOwner(WAIT_TO_RECORD, ({ store }) => {
        store.breaks.record(finding, touched)
        if (isIndexDamaged) store.search.index.rebuild()
      })
      const { message, seq, jobId } = finding
      return { problem: { message, seq, jobId }, ...checked }
    })
  }

  erase(jobId: Id, by: Actor): Promise<void> {
    return this.#task(null, async ({ signal }) => {
      const { store } = this.#parts
      const job = store.jobs.get(jobId)
      if (!hasEnded(job.state))
        throw new Refusal('wrong_state', 'Only a job that has ended can be erased. Cancel it first.')
      // Or erasing would hide that the job had been tampered with.
      const finding = store.checkJob(jobId)
      if (finding) store.breaks.record(finding)
      this.#running.abortRun(jobId)
      if (!job.erased || finding) store.erase(job, by)
      await store.custody().scrub(signal)
    })
  }

  /** Leaves no copy of what has just been deleted. */
  scrub(): Promise<void> {
    return this.#task(null, ({ signal }) => this.#parts.store.custody().scrub(signal))
  }

  backUp(to: Destination): Promise<void> {
    return this.#task('backup', (watch) => this.#parts.store.custody().backUp(to, watch))
  }

  async restore(path: string, by: Actor): Promise<NonNullable<ApiResults['backup.restore']>> {
    const { store, emit } = this.#parts
    // What a verification of the old data finds must not be written onto the new.
    const earlier = Promise.allSettled(this.#tasks)
    return this.#task('restore', async (watch) => {
      this.#isRestoring = true
      try {
        await earlier
        const before = store.jobs.unfinished()
        const { paused, replacedKeptAt } = await store.custody().restore(path, by, watch, (swap) => {
          this.#isSwapping = true
          return this.#running.atRest(swap)
        })
        for (const jobId of new Set([...before, ...paused])) emit({ type: 'changed', jobId })
        emit({ type: 'restored' })
        return { pausedJobs: paused.length, replacedKeptAt }
      } finally {
        this.#isRestoring = this.#isSwapping = false
      }
    })
  }

  async close(): Promise<void> {
    this.#closing.abort(quitting())
    await Promise.allSettled(this.#tasks)
  }
}
