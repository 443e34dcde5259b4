// Checks a bundle from its first byte to its last. It needs no data folder.
import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import type { Verification } from '../../../../schemas/history-views.ts'
import type * as T from '../../../../schemas/types.generated.ts'
import { isBookkeeping } from '../../domain/bookkeeping.ts'
import { contentHashOf, linkHash } from '../../domain/chain.ts'
import { canonical } from '../../domain/digest.ts'
import { fileError, fileRefusal, notAFile } from '../../domain/file-errors.ts'
import { fingerprintOf, verifySignature } from '../../domain/signature.ts'
import { bundlePartProblem, entryProblem, isEntryKind } from '../../domain/validation.ts'
import { LARGEST_BUNDLE, MB, MOST_JOBS, SignedText } from './bundle-format.ts'
import { Flaw, NOT_A_BUNDLE, type Part, PartCutter } from './bundle-parts.ts'

export interface BundleVerdict extends Verification {
  exportedAt: T.Instant | null
  jobs: number
}

/** Text with half a character, or a number beyond range, has no RFC 8785 form. */
function orFlaw<Value>(work: () => Value, flaw: () => Flaw): Value {
  try {
    return work()
  } catch {
    throw flaw()
  }
}

class Checker {
  readonly #signed = new SignedText()
  header: T.BundleHeader | undefined
  job: T.BundleJob | undefined
  #place = 0
  #lacksTombstone: number | null = null
  jobs = 0
  entries = 0
  isSealed = false

  get dueSeq(): number | undefined {
    return this.job?.seqs[this.#place]
  }

  take(value: Part['value']): void {
    const { header, job, dueSeq } = this
    if (!header) return this.#takeHeader(value)
    if (this.isSealed) throw new Flaw('Something was added after the signature.')
    if (job && dueSeq !== undefined) return this.#takeEntry(value, job, dueSeq)
    if (this.#lacksTombstone !== null) throw this.#at(this.#lacksTombstone, 'has lost its content')
    if (value.type === 'entry') throw new Flaw('An entry was added or moved, or its job was removed.')
    if (value.type === 'seal') return this.#takeSeal(value, header)
    if (++this.jobs > header.jobs) throw new Flaw('A job was added.')
    this.job = undefined
    const problem = bundlePartProblem('BundleJob', value)
    if (problem) throw new Flaw(`Job ${this.jobs} of the bundle is not valid: ${problem}`)
    this.job = value as unknown as T.BundleJob
    this.#place = 0
    this.#cover(this.job)
  }

  #at(seq: number, cause: string): Flaw {
    return new Flaw(`Entry ${seq} of job ${this.job?.id} ${cause}.`, seq)
  }

  #cover(part: Parameters<SignedText['add']>[0]): void {
    orFlaw(
      () => this.#signed.add(part),
      () => new Flaw('The bundle holds text that is not well formed.'),
    )
  }

  #takeHeader(value: Part['value']): void {
    if (value.type !== 'who-decides-bundle') throw new Flaw(NOT_A_BUNDLE)
    if (typeof value.version === 'number' && value.version > 1)
      throw new Flaw('This bundle was made by a newer Who Decides. Update the app to check it.')
    const problem = bundlePartProblem('BundleHeader', value)
    if (problem) throw new Flaw(`The header of the bundle is not valid: ${problem}`)
    this.header = value as unknown as T.BundleHeader
    if (this.header.jobs > MOST_JOBS) throw new Flaw('The bundle has too many jobs.')
    this.#cover(this.header)
  }

  #takeEntry(value: Part['value'], job: T.BundleJob, seq: number): void {
    if (value.type !== 'entry' || value.seq !== seq) throw this.#at(seq, 'is missing or out of place')
    const changed = (): Flaw => this.#at(seq, 'was changed')
    if (bundlePartProblem('BundleEntry', value)) throw changed()
    const entry = value as unknown as T.BundleEntry
    const { kind, salt, body, contentHash } = entry
    const link = { seq, jobId: job.id, kind, at: Date.parse(entry.at), contentHash }
    if (linkHash(entry.previous, link) !== entry.hash) throw changed()
    if (salt === null && body === null) this.#lacksTombstone ??= seq
    else {
      if (salt === null || body === null) throw changed()
      const text = typeof body === 'string' ? body : orFlaw(() => canonical(body), changed)
      if (contentHashOf(salt, text) !== contentHash) throw changed()
      // Anyone can make a key, so a good signature does not make a record safe to show.
      const isValid =
        typeof body === 'string'
          ? isBookkeeping(kind)
          : isEntryKind(kind) && !entryProblem(kind, body) && (body.jobId ?? job.id) === job.id
      if (!isValid) throw this.#at(seq, 'is not a valid record')
      if (kind === 'erasure') this.#lacksTombstone = null
    }
    this.#cover(entry)
    this.#place++
    this.entries++
  }

  #takeSeal(value: Part['value'], { jobs, publicKey }: T.BundleHeader): void {
    this.job = undefined
    if (this.jobs < jobs) throw new Flaw('A job was removed.')
    const signature = String(value.signature)
    // Decoding skips what is not base64, so two texts could stand for one signature.
    const isWellFormed =
      !bundlePartProblem('BundleSeal', value) && Buffer.from(signature, 'base64').toString('base64') === signature
    if (!isWellFormed || !verifySignature(publicKey, this.#signed.finish(), signature))
      throw new Flaw('The signature does not match: the bundle was changed after it was signed.')
    this.isSealed = true
  }
}

async function sizeOf(path: string): Promise<number> {
  const found = await stat(path)
  if (!found.isFile()) throw fileRefusal(path, 'read', notAFile(found))
  if (found.size > LARGEST_BUNDLE) throw fileRefusal(path, 'read', `it is larger than ${LARGEST_BUNDLE / MB / 1024} GB`)
  return found.size
}

/** `visit` is given each part that has passed so far. Only a verdict with no problem vouches for them. */
export async function checkBundle(
  path: string,
  progress: (done: number, total: number) => void,
  visit?: (part: Part) => void,
): Promise<BundleVerdict> {
  const [checker, cutter] = [new Checker(), new PartCutter()]
  let problem: Verification['problem'] = null
  try {
    const size = await sizeOf(path)
    let done = 0
    // Each chunk comes in a turn of its own, which is all the pacing that this needs.
    for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
      for (const part of cutter.cut(chunk)) {
        checker.take(part.value)
        visit?.(part)
      }
      progress((done += chunk.length), size)
    }
    if (!checker.header) throw new Flaw(NOT_A_BUNDLE)
    if (!checker.isSealed || !cutter.isComplete) {
      const seq = checker.dueSeq
      throw new Flaw(`The bundle is cut short${seq === undefined ? '' : ` at entry ${seq}`}.`, seq)
    }
  } catch (error) {
    if (!(error instanceof Flaw)) throw fileError(error, path, 'read')
    problem = { message: error.message, seq: error.seq ?? checker.dueSeq ?? null, jobId: checker.job?.id ?? null }
  }
  const { header, entries, jobs } = checker
  const sound = problem ? undefined : header
  return {
    problem,
    entries,
    signer: sound ? fingerprintOf(sound.publicKey) : null,
    restores: sound?.restores ?? [],
    exportedAt: sound?.exportedAt ?? null,
    jobs: sound ? jobs : 0,
  }
}
