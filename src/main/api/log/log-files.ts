// The log on disk: the newest lines, and one file of older ones. Several processes may append at once.
import { appendFileSync, renameSync, statSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'

export const LARGEST_LOG_FILE = 256 * 1024

function filesIn(dataFolder: string): { newer: string; older: string } {
  return { newer: join(dataFolder, 'who-decides.log'), older: join(dataFolder, 'who-decides.old.log') }
}

/** Synchronous, since the process may be about to die. */
export function appendToLog(dataFolder: string, line: string): void {
  const { newer, older } = filesIn(dataFolder)
  const size = statSync(newer, { throwIfNoEntry: false })?.size ?? 0
  if (size + line.length >= LARGEST_LOG_FILE) renameSync(newer, older)
  appendFileSync(newer, `${line}\n`, { mode: 0o600 })
}

export async function lastLogLines(dataFolder: string, most: number): Promise<string[]> {
  const { newer, older } = filesIn(dataFolder)
  const texts = await Promise.all([older, newer].map((file) => readFile(file, 'utf8').catch(() => '')))
  return texts.join('').split('\n').filter(Boolean).slice(-most)
}
