import { mkdtempSync, rmSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { constants, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { type Command, Option } from 'commander'
import type { Verification } from '../../../schemas/history-views.ts'
import type { ApiParams, ExportFormat } from '../../../schemas/types.generated.ts'
import { restoreWords } from '../../../schemas/wording.ts'
import { assertHasRecord } from '../api/handlers/audit.ts'
import { verifyBundle } from '../api/handlers/exports.ts'
import { Refusal } from '../domain/refusal.ts'
import { count } from '../domain/text.ts'
import { systemZone } from '../domain/time.ts'
import { ProgressLine } from './progress-line.ts'
import { inSession } from './session.ts'
import { type Output, printable } from './terminal.ts'

const FORMATS: ExportFormat[] = ['json', 'html', 'hacp', 'csv']

interface ExportFlags {
  format: ExportFormat
  from?: string
  to?: string
  out?: string
}

/** A process that a signal ends runs no `exit` listener, and those are what remove an unfinished file. */
function exitOnSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => process.exit(128 + constants.signals[signal]))
}

/** By way of a private file, so that an export which is refused half-way has printed nothing. */
async function toStandardOutput(params: ApiParams['audit.export']): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'who-decides-export-'))
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }))
  const path = join(folder, 'export')
  await inSession('export', (ask) => ask('audit.export', { ...params, path }))
  const file = await open(path)
  const text = file.createReadStream({ encoding: 'utf8' })
  const shown = process.stdout.isTTY ? text.map((piece: string) => printable(piece.replaceAll('\r', ''))) : text
  await pipeline(shown, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error
  })
}

function verification(bundle: string | undefined): Promise<Verification> {
  if (bundle === undefined) {
    assertHasRecord(process.env)
    return inSession('read', (ask) => ask('audit.verify', {}))
  }
  const progress = new ProgressLine(process.stderr)
  return verifyBundle(resolve(bundle), progress.show).finally(() => progress.clear())
}

export function addExportCommands(program: Command, output: Output): void {
  program
    .command('export [job]')
    .description('export one job, the jobs started between two dates, or all of them')
    .addOption(new Option('--format <format>', 'what to write').choices(FORMATS).default('json'))
    .option('--from <date>', 'started on or after this day, such as 2027-01-08')
    .option('--to <date>', 'started on or before this day')
    .option('--out <file>', 'write this file instead of standard output')
    .action(async (jobId: string | undefined, { out, ...flags }: ExportFlags) => {
      const params = { ...flags, jobId, zone: systemZone() }
      exitOnSignals()
      if (out === undefined) return toStandardOutput(params)
      const written = await inSession('export', (ask) => ask('audit.export', { ...params, path: resolve(out) }))
      if (written) output(written, () => `Exported ${count(written.jobs, 'job')} to ${written.path}`)
    })

  program
    .command('verify [bundle]')
    .description('check that the history, or an exported bundle, has not been altered')
    .action(async (bundle: string | undefined) => {
      const found = await verification(bundle)
      const { problem, entries, signer, restores = [] } = found
      if (problem) throw new Refusal('record_altered', problem.message)
      output(found, () =>
        [
          `Intact: ${entries.toLocaleString('en-US')} ${entries === 1 ? 'entry' : 'entries'}.`,
          ...(signer ? [`Signed by ${signer}`] : []),
          ...restores.map((restore) => restoreWords(restore, systemZone())),
          ...(bundle
            ? ['Anyone can sign a bundle: compare this with what `who-decides verify` prints for its owner.']
            : []),
        ].join('\n'),
      )
    })
}
