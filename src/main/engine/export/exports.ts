import { basename } from 'node:path'
import type { AppEvent } from '../../../../schemas/api.ts'
import type { LongTask, OpenBundle } from '../../../../schemas/history-views.ts'
import type { ApiParams, Id } from '../../../../schemas/types.generated.ts'
import type { JobPage, JobView } from '../../../../schemas/views.ts'
import type { Watch } from '../../domain/pace.ts'
import { quitting, Refusal } from '../../domain/refusal.ts'
import { readSigner } from '../../store/signing.ts'
import type { Parts } from '../parts.ts'
import type { BundleVerdict } from './bundle-check.ts'
import type { BundleReader } from './bundle-reader.ts'

const MOST_BUNDLES_OPEN = 4

type Hear = (event: AppEvent & { type: 'progress' }) => void

/** Tells of each hundredth once, however often it is called. */
function inHundredths(task: LongTask, hear: Hear): Watch['progress'] {
  let told = -1
  return (done, total) => {
    const hundredths = Math.floor((100 * done) / total)
    if (hundredths > told) hear({ type: 'progress', task, done, total })
    told = Math.max(told, hundredths)
  }
}

/** Needs no data folder. */
export async function verifyBundle(path: string, hear: Hear): Promise<BundleVerdict> {
  const { checkBundle } = await import('./bundle-check.ts')
  return checkBundle(path, inHundredths('bundle', hear))
}

/** Writes exports and opens bundles. The code for each is loaded when it is first used. */
export class Exports {
  readonly #parts: Parts
  readonly #closing = new AbortController()
  readonly #writing = new Set<Promise<unknown>>()
  readonly #bundles = new Map<Id, BundleReader>()

  constructor(parts: Parts) {
    this.#parts = parts
  }

  async write(wanted: ApiParams['audit.export'], path: string): Promise<number> {
    const { writeExport } = await import('./write-export.ts')
    const { signal } = this.#closing
    signal.throwIfAborted()
    const writing = writeExport(this.#parts, wanted, path, {
      signal,
      progress: inHundredths('export', this.#parts.emit),
    })
    this.#writing.add(writing)
    return writing.finally(() => this.#writing.delete(writing))
  }

  async openBundle(path: string): Promise<OpenBundle> {
    const { store, emit, newId } = this.#parts
    const reader = new (await import('./bundle-reader.ts')).BundleReader(path)
    const progress = inHundredths('bundle', emit)
    const verdict = await reader.check((done, total) => {
      this.#closing.signal.throwIfAborted()
      progress(done, total)
    })
    const bundleId = newId('bundle')
    this.#bundles.set(bundleId, reader)
    for (const old of [...this.#bundles.keys()].slice(0, -MOST_BUNDLES_OPEN)) this.#bundles.delete(old)
    const signedHere = verdict.signer === readSigner(store.folder)?.fingerprint
    return { ...verdict, bundleId, name: basename(path), signedHere }
  }

  #bundle(bundleId: Id): BundleReader {
    const reader = this.#bundles.get(bundleId)
    if (!reader) throw new Refusal('not_found', 'That bundle is no longer open. Open it again.')
    return reader
  }

  jobsIn({ bundleId, cursor }: ApiParams['bundle.list']): Promise<JobPage> {
    return this.#bundle(bundleId).list(cursor)
  }

  jobIn({ bundleId, jobId }: ApiParams['bundle.job']): Promise<JobView> {
    return this.#bundle(bundleId).job(jobId, this.#parts.catalogue)
  }

  async close(): Promise<void> {
    this.#closing.abort(quitting())
    await Promise.allSettled(this.#writing)
  }
}
