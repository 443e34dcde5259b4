import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { isAbsolute, join, parse } from 'node:path'
import type { Channel } from '../../../schemas/types.generated.ts'
import { Refusal } from '../domain/refusal.ts'

/** The operating system's dialogs. One for a file answers null if it is cancelled. */
export interface Dialogs {
  save: (suggestedName: string) => Promise<string | null>
  open: (title: string, extensions: string[]) => Promise<string | null>
  folder: () => Promise<string | null>
  agrees: (text: string) => Promise<boolean>
}

function named(path: string | undefined): string {
  if (path === undefined || !isAbsolute(path)) throw new Refusal('invalid_input', 'Give the full path of the file.')
  return path
}

function unusedIn(folder: string, fileName: string): string {
  const { name, ext } = parse(fileName)
  let path = join(folder, fileName)
  for (let copy = 2; existsSync(path); copy++) path = join(folder, `${name} ${copy}${ext}`)
  return path
}

/** Which file a call means. A page never chooses where the app writes. */
export class Files {
  readonly #dialogs: Dialogs | undefined

  constructor(dialogs: Dialogs | undefined) {
    this.#dialogs = dialogs
  }

  async toWrite(channel: Channel, path: string | undefined, suggestedName: string): Promise<string | null> {
    if (channel === 'cli') return named(path)
    if (path !== undefined) throw new Refusal('forbidden', 'A page may not choose where a file is written.')
    if (channel === 'window' && this.#dialogs) return this.#dialogs.save(suggestedName)
    const downloads = join(homedir(), 'Downloads')
    return unusedIn(existsSync(downloads) ? downloads : homedir(), suggestedName)
  }

  async toRead(
    channel: Channel,
    path: string | undefined,
    title: string,
    extensions: string[],
  ): Promise<string | null> {
    if (channel !== 'window' || !this.#dialogs) return named(path)
    if (path !== undefined) throw new Refusal('forbidden', 'The window chooses a file in a dialog.')
    return this.#dialogs.open(title, extensions)
  }
}
