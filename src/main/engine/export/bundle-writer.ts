import type * as T from '../../../../schemas/types.generated.ts'
import { isBookkeeping } from '../../domain/bookkeeping.ts'
import { Refusal } from '../../domain/refusal.ts'
import { instant } from '../../domain/time.ts'
import type { Signer } from '../../store/signing.ts'
import { LARGEST_BUNDLE, LARGEST_PART, MOST_JOBS, SignedText } from './bundle-format.ts'
import type { Source } from './source.ts'

export async function* bundle(source: Source, signer: Signer): AsyncGenerator<string> {
  const signed = new SignedText()
  let size = 0
  /** A bundle that `verify` would refuse is not written. */
  const line = (text: string): string => {
    const bytes = Buffer.byteLength(text)
    size += bytes + 2
    if (bytes > LARGEST_PART || size > LARGEST_BUNDLE || source.count > MOST_JOBS)
      throw new Refusal('invalid_input', 'That is too much for one bundle. Export fewer jobs at a time.')
    return `${text},\n`
  }

  const { exportedAt, scope, count: jobs, restores } = source
  const header: T.BundleHeader = {
    type: 'who-decides-bundle',
    version: 1,
    exportedAt,
    scope,
    jobs,
    restores,
    publicKey: signer.publicKey,
  }
  signed.add(header)
  yield `[\n${line(JSON.stringify(header))}`

  for await (const { part, links } of source.soundJobs()) {
    signed.add(part)
    yield line(JSON.stringify(part))
    for (const { seq, kind, at, previous, contentHash, hash, salt, body } of links) {
      const entry = { type: 'entry' as const, seq, kind, at: instant(at), previous, contentHash, hash, salt }
      signed.add(entry)
      // The body goes out as the very bytes that were hashed. Bookkeeping has no RFC 8785 form, so it goes as text.
      const content = body === null || isBookkeeping(kind) ? JSON.stringify(body) : body
      yield line(`${JSON.stringify(entry).slice(0, -1)},"body":${content}}`)
    }
  }
  const seal: T.BundleSeal = { type: 'seal', signature: signer.sign(signed.finish()) }
  yield `${JSON.stringify(seal)}\n]\n`
}
