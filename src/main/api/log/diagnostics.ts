import { stat } from 'node:fs/promises'
import { release } from 'node:os'
import { join } from 'node:path'
import manifest from '../../../../package.json' with { type: 'json' }
import { lastLogLines } from './log-files.ts'

const MOST_LINES = 100

/** Text for a bug report. It opens no record and no setting, so it can quote none, and it works when the app won't start. */
export async function diagnostics(dataFolder: string): Promise<string> {
  const { electron, node } = process.versions
  const database = await stat(join(dataFolder, 'who-decides.db')).then(
    ({ size }) => `${Math.ceil(size / 1024)} KB`,
    () => 'none',
  )
  const lines = await lastLogLines(dataFolder, MOST_LINES)
  return [
    `Who Decides ${manifest.version}`,
    `${electron ? `Electron ${electron}, ` : ''}Node ${node}, ${process.platform} ${release()} ${process.arch}`,
    `Database: ${database}`,
    lines.length > 0 ? 'The end of the log:' : 'The log is empty.',
    ...lines,
  ].join('\n')
}
