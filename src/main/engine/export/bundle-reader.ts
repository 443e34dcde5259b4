// The jobs of a bundle that has been checked. They are read from the file when asked for, and nothing is imported.
import { open } from 'node:fs/promises'
import type { Entry } from '../../../../schemas/entries.ts'
import type * as T from '../../../../schemas/types.generated.ts'
import type { JobPage, JobSummary, JobView, RequestView } from '../../../../schemas/views.ts'
import { attentionOf } from '../../domain/attention.ts'
import { digestOf, sha256 } from '../../domain/digest.ts'
import { fileError } from '../../domain/file-errors.ts'
import { History } from '../../domain/history.ts'
import { Refusal } from '../../domain/refusal.ts'
import { groupOf } from '../../domain/states.ts'
import { isEntryKind } from '../../domain/validation.ts'
import { usageOf } from '../usage.ts'
import { viewOfRecord } from '../views.ts'
import type { Catalogue } from '../catalogue.ts'
import { type BundleVerdict, checkBundle } from './bundle-check.ts'
import { MB } from './bundle-format.ts'
import { Flaw, type Part, PartCutter } from './bundle-parts.ts'

const PAGE = 100
const CHUNK = MB / 4
const LARGEST_JOB = 64 * MB

/** Where a job lies in the file, with digests by which a change since the check is seen. */
interface Place {
  offset: number
  partSize: number
  partDigest: T.Digest
  size: number
  digest: T.Digest
}

function summaryOf(part: T.BundleJob): JobSummary {
  const { id, title, state, headline, practice, archived, erased, createdAt, updatedAt } = part
  const group = groupOf(state, false)
  return { id, title, state, group, headline, practice, archived, erased, createdAt, updatedAt, request: null }
}

function viewOf(part: T.BundleJob, entries: Entry[], catalogue: Catalogue): JobView {
  const { state } = part
  const history = new History(part.id, entries)
  const states = new Map(part.requests.map((request) => [request.id, request.state]))
  return {
    ...viewOfRecord(history, state, catalogue),
    job: summaryOf(part),
    plannedByRules: part.plannedByRules,
    request: null,
    requests: history.all('request').map((request): RequestView => {
      const was = states.get(request.id) ?? 'void'
      // A copy of a request can't be answered.
      return { ...request, digest: digestOf(request), state: was === 'open' ? 'void' : was }
    }),
    pending: null,
    retry: null,
    usage: usageOf(history.all('model_call'), []),
    attention: attentionOf(state, part),
  }
}

const changedSince = (): Refusal =>
  new Refusal('record_altered', 'The bundle has changed since it was checked. Open it again.')

export class BundleReader {
  readonly #path: string
  readonly #places = new Map<T.Id, Place>()
  #isSound = false

  constructor(path: string) {
    this.#path = path
  }

  async check(progress: (done: number, total: number) => void): Promise<BundleVerdict> {
    let place: Place | undefined
    const verdict = await checkBundle(this.#path, progress, ({ value, bytes, offset }) => {
      if (value.type === 'job') {
        place = { offset, partSize: bytes.length, partDigest: sha256(bytes), size: 0, digest: '' }
        this.#places.set(String(value.id), place)
      } else if (value.type !== 'entry') return
      if (!place) return
      place.size = offset + bytes.length - place.offset
      place.digest = sha256(place.digest + sha256(bytes))
    })
    this.#isSound = verdict.problem === null
    if (!this.#isSound) this.#places.clear()
    return verdict
  }

  async #read(offset: number, size: number): Promise<Buffer> {
    try {
      const file = await open(this.#path)
      const { buffer } = await file.read(Buffer.alloc(size), 0, size, offset).finally(() => file.close())
      return buffer
    } catch (error) {
      throw fileError(error, this.#path, 'read')
    }
  }

  #assertSound(): void {
    if (!this.#isSound) throw new Refusal('record_altered', 'This bundle failed its check, so its jobs are not shown.')
  }

  /** Newest first. */
  async list(cursor = 0): Promise<JobPage> {
    this.#assertSound()
    const jobs: JobSummary[] = []
    for (const place of [...this.#places.values()].reverse().slice(cursor, cursor + PAGE)) {
      const bytes = await this.#read(place.offset, place.partSize)
      if (sha256(bytes) !== place.partDigest) throw changedSince()
      jobs.push(summaryOf(JSON.parse(bytes.toString()) as T.BundleJob))
    }
    return { jobs, next: cursor + PAGE < this.#places.size ? cursor + PAGE : null }
  }

  async job(jobId: T.Id, catalogue: Catalogue): Promise<JobView> {
    this.#assertSound()
    const place = this.#places.get(jobId)
    if (!place) throw new Refusal('not_found', `The bundle has no job "${jobId}".`)
    if (place.size > LARGEST_JOB) throw new Refusal('invalid_input', 'This job is too large to show.')
    const [part, ...links] = await this.#partsAt(place)
    const entries = (links as T.BundleEntry[]).flatMap(({ seq, at, kind, body }) =>
      body && isEntryKind(kind) ? ({ seq, at, kind, body } as unknown as Entry) : [],
    )
    return viewOf(part as T.BundleJob, entries, catalogue)
  }

  async #partsAt({ offset, size, digest }: Place): Promise<unknown[]> {
    const cutter = new PartCutter('job')
    const values: Part['value'][] = []
    let found = ''
    try {
      for (let done = 0; done < size; done += CHUNK)
        for (const { value, bytes } of cutter.cut(await this.#read(offset + done, Math.min(CHUNK, size - done)))) {
          values.push(value)
          found = sha256(found + sha256(bytes))
        }
    } catch (error) {
      throw error instanceof Flaw ? changedSince() : error
    }
    if (found !== digest) throw changedSince()
    return values
  }
}
