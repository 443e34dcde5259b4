import type { ApiParams, ExportFormat } from '../../../../schemas/types.generated.ts'
import { pacer, type Watch } from '../../domain/pace.ts'
import { snapshotWithHead } from '../../store/verification.ts'
import type { Parts } from '../parts.ts'
import { bundle } from './bundle-writer.ts'
import { csv } from './csv.ts'
import { hacp } from './hacp.ts'
import { report } from './html/report.ts'
import { type Pace, Selection } from './selection.ts'
import type { Source } from './source.ts'
import { writeWhole } from './whole-file.ts'

const STEPS = 100

const FORMATS: Record<ExportFormat, (source: Source, parts: Parts) => AsyncIterable<string>> = {
  json: (source, { store }) => bundle(source, store.signer),
  html: report,
  csv,
  hacp,
}

/** Returns how many jobs it wrote. */
export async function writeExport(
  parts: Parts,
  wanted: ApiParams['audit.export'],
  path: string,
  watch: Watch,
): Promise<number> {
  const { folder, snapshot: open } = parts.store
  const rest = pacer(watch.signal)
  const pace: Pace = (share) => {
    if (share !== undefined) watch.progress(Math.floor(share * STEPS), STEPS)
    return rest()
  }
  const { snapshot, ofHead } = snapshotWithHead(folder, open)
  const selection = new Selection(parts, snapshot, wanted, pace)
  // The check is part of the writing, so that a file which can't be written is refused before the wait.
  async function* pieces(): AsyncGenerator<string> {
    await selection.check(ofHead)
    for await (const piece of FORMATS[wanted.format](selection, parts)) {
      yield piece
      await rest()
    }
  }
  try {
    await writeWhole(path, pieces(), folder)
  } finally {
    snapshot.close()
  }
  watch.progress(STEPS, STEPS)
  return selection.count
}
