// The one way to the disk. It follows no link, opens only plain files, and never enters the app's own data folder.
import { type BigIntStats, constants } from 'node:fs'
import { lstat, mkdir, open, opendir, realpath, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { sha256 } from '../../domain/digest.ts'
import { Refusal } from '../../domain/refusal.ts'
import { quote } from '../../domain/text.ts'
import { DEEPEST, type Folder, type Spot } from './grant.ts'

export const LARGEST_FILE = 30 * 2 ** 20
export const MOST_ENTRIES = 20_000
const LOOKS_AT_ONCE = 64

export function codeOf(error: unknown): string {
  return String(Object(error).code)
}

export function pathOf({ root, steps }: Spot): string {
  return join(root, ...steps)
}

export function parentOf(spot: Spot): Spot {
  return { ...spot, steps: spot.steps.slice(0, -1) }
}

export function isSame(one: BigIntStats, other: BigIntStats | null): boolean {
  return one.dev === other?.dev && one.ino === other.ino
}

/** Of a link itself, and null if nothing is there. */
export async function entryAt(path: string): Promise<BigIntStats | null> {
  try {
    return await lstat(path, { bigint: true })
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ENAMETOOLONG'].includes(codeOf(error))) return null
    return refuseClosed(error)
  }
}

/** One file that is closed to the app need not stop a job. */
function refuseClosed(error: unknown): never {
  if (!['EACCES', 'EPERM', 'EBUSY'].includes(codeOf(error))) throw error
  throw new Refusal('invalid_input', 'The system does not let Who Decides open it, or another program is using it.')
}

function outOfReach(name: string, why: string): Refusal {
  return new Refusal('outside_authority', `${quote(name)} ${why}, so it is out of reach.`)
}

export class Disk {
  readonly #dataFolder: string
  /** By a file's identity and the time of its last change. Each item of a batch would otherwise read all the others. */
  readonly #hashes = new Map<string, string>()

  constructor(dataFolder: string) {
    this.#dataFolder = dataFolder
  }

  /** It is known by its inode, which no spelling of a path changes. */
  #own(): Promise<BigIntStats> {
    return stat(this.#dataFolder, { bigint: true })
  }

  async isInDataFolder(realPath: string): Promise<boolean> {
    const way = [realPath]
    for (let path = realPath; path !== dirname(path); path = dirname(path)) way.push(dirname(path))
    const [own, entries] = await Promise.all([this.#own(), Promise.all(way.map(entryAt))])
    return entries.some((entry) => isSame(own, entry))
  }

  async #assertAsGranted({ root, inode }: Folder): Promise<BigIntStats> {
    const entry = await entryAt(root)
    if (!entry) throw new Refusal('service_down', `The folder ${root} is not there. Is its drive connected?`)
    const isAsGranted = entry.isDirectory() && String(entry.ino) === inode && (await realpath(root)) === root
    if (!isAsGranted || (await this.isInDataFolder(root)))
      throw new Refusal('service_down', `${root} is no longer the folder that you granted. Grant it again in Settings.`)
    return entry
  }

  /** What is there, or null. With `make`, missing steps are made as folders. */
  async reach(spot: Spot, make = false): Promise<BigIntStats | null> {
    const [root, own] = await Promise.all([this.#assertAsGranted(spot), this.#own()])
    let path = spot.root
    let entry: BigIntStats | null = root
    for (const step of spot.steps) {
      if (step.startsWith('.')) throw outOfReach(step, 'is hidden')
      if (entry && !entry.isDirectory())
        throw new Refusal('invalid_input', `What stands before ${quote(step)} is a file, not a folder.`)
      path = join(path, step)
      if (make && !(await entryAt(path))) await mkdir(path, { recursive: true })
      entry = await entryAt(path)
      if (entry?.isSymbolicLink()) throw outOfReach(step, 'is a link')
      if (isSame(own, entry)) throw outOfReach(step, 'holds the data of Who Decides')
      if (entry && !entry.isDirectory() && !entry.isFile()) throw outOfReach(step, 'is not a plain file')
    }
    return entry
  }

  /** Null if nothing is there. */
  async read(spot: Spot): Promise<Uint8Array | null> {
    const name = spot.steps.at(-1) ?? ''
    const entry = await this.reach(spot)
    if (!entry) return null
    if (!entry.isFile()) throw new Refusal('invalid_input', 'That is a folder, not a file.')
    const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK
    const handle = await open(pathOf(spot), flags).catch(refuseClosed)
    try {
      // The way there may have been changed between the look and the opening.
      const opened = await handle.stat({ bigint: true })
      if (!isSame(opened, entry) || !isSame(opened, await this.reach(spot)))
        throw outOfReach(name, 'was replaced as it was opened')
      if (opened.nlink > 1n) throw outOfReach(name, 'is a hard link, which may be a file from anywhere')
      if (opened.size > LARGEST_FILE)
        throw new Refusal('invalid_input', `${quote(name)} is larger than ${LARGEST_FILE / 2 ** 20} MB.`)
      const bytes = Buffer.alloc(Number(opened.size))
      for (let filled = 0; filled < bytes.length;) {
        const { bytesRead } = await handle.read(bytes, filled, bytes.length - filled, filled)
        if (bytesRead === 0) return bytes.subarray(0, filled)
        filled += bytesRead
      }
      return bytes
    } finally {
      await handle.close()
    }
  }

  /** The first of these files that has this content. A remembered hash only ever rules a file out. */
  async firstHolding(files: Spot[], content: { size: number; sha256: string }): Promise<Spot | null> {
    if (this.#hashes.size > MOST_ENTRIES) this.#hashes.clear()
    for (let from = 0; from < files.length; from += LOOKS_AT_ONCE) {
      const some = files.slice(from, from + LOOKS_AT_ONCE)
      const entries = await Promise.all(some.map((spot) => entryAt(pathOf(spot)).catch(() => null)))
      for (const [index, spot] of some.entries()) {
        const entry = entries[index]
        if (entry?.size !== BigInt(content.size)) continue
        const version = [pathOf(spot), entry.ino, entry.size, entry.mtimeNs, entry.ctimeNs].join()
        if ((this.#hashes.get(version) ?? content.sha256) !== content.sha256) continue
        const bytes = await this.read(spot).catch(() => null)
        if (!bytes) continue
        const hash = sha256(bytes)
        if (hash === content.sha256) return spot
        this.#hashes.set(version, hash)
      }
    }
    return null
  }

  /** The plain files below it, nearest first, to `depth` folders down. It stops at `MOST_ENTRIES`. */
  async filesIn(start: Spot, signal: AbortSignal, depth = DEEPEST): Promise<{ files: Spot[]; isWhole: boolean }> {
    const files: Spot[] = []
    if (!(await this.reach(start))?.isDirectory()) return { files, isWhole: true }
    const own = await this.#own()
    const deepest = Math.min(start.steps.length + depth + 1, DEEPEST)
    const folders = [start]
    let seen = 0
    let isWhole = true
    for (const folder of folders) {
      signal.throwIfAborted()
      const entry = await entryAt(pathOf(folder)).catch(() => null)
      if (!entry?.isDirectory() || isSame(own, entry)) continue
      const listing = await opendir(pathOf(folder), { bufferSize: 256 }).catch(() => null)
      isWhole &&= listing !== null
      for await (const each of listing ?? []) {
        if (++seen > MOST_ENTRIES) return { files, isWhole: false }
        if (each.name.startsWith('.')) continue
        const spot = { ...start, steps: [...folder.steps, each.name] }
        if (each.isFile()) files.push(spot)
        else if (each.isDirectory() && spot.steps.length < deepest) folders.push(spot)
        else if (each.isDirectory()) isWhole = false
      }
    }
    return { files, isWhole }
  }
}
