// Writes a file that appears whole or not at all, and never in place of another.
import { link, open, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Id } from '../../../../schemas/types.generated.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { codeOf, type Disk, entryAt, isSame, parentOf, pathOf } from './disk.ts'
import type { Spot } from './grant.ts'

const NO_HARD_LINKS = ['EPERM', 'ENOTSUP', 'ENOSYS', 'EISDIR', 'EINVAL']

function draftPath(spot: Spot, key: Id): string {
  return join(pathOf(parentOf(spot)), `.who-decides-${key}.part`)
}

async function writeDraft(disk: Disk, spot: Spot, key: Id, bytes: Uint8Array): Promise<void> {
  await disk.reach(parentOf(spot), true)
  const handle = await open(draftPath(spot, key), 'wx', 0o600)
  try {
    // No byte is written until the empty file is known to lie inside the grant.
    await disk.reach(parentOf(spot))
    if (!isSame(await handle.stat({ bigint: true }), await entryAt(draftPath(spot, key))))
      throw new Error('Its folder was replaced.')
    await handle.writeFile(bytes)
    await handle.sync()
  } finally {
    await handle.close()
  }
}

/** Unlike renaming, linking fails if the name is taken. */
async function publish(draft: string, path: string): Promise<void> {
  try {
    await link(draft, path)
  } catch (error) {
    if (!NO_HARD_LINKS.includes(codeOf(error))) throw error
    // As on a memory stick. There the name is taken first, by an empty file.
    await (await open(path, 'wx', 0o600)).close()
    await rename(draft, path)
  }
}

/** So that the name outlasts a power cut. Windows can't do this, and need not. */
async function syncFolder(path: string): Promise<void> {
  const handle = await open(path, 'r').catch(() => null)
  await handle?.sync().catch(() => {})
  await handle?.close()
}

/** Also what a crash left behind. */
export async function removeDraft(disk: Disk, spot: Spot, key: Id): Promise<void> {
  if ((await disk.reach(parentOf(spot)))?.isDirectory()) await rm(draftPath(spot, key), { force: true })
}

/** Throws a `Refusal` if it is certain that no file was made. */
export async function writeNewFile(disk: Disk, spot: Spot, key: Id, bytes: Uint8Array): Promise<void> {
  const path = pathOf(spot)
  try {
    await writeDraft(disk, spot, key, bytes).catch((error: unknown) => {
      throw new Refusal('service_down', `${path} could not be written: ${messageOf(error)}`)
    })
    await publish(draftPath(spot, key), path).catch((error: unknown) => {
      if (codeOf(error) !== 'EEXIST') throw error
      throw new Refusal('wrong_state', `Another file has taken the name ${path}. It was left as it is.`)
    })
  } finally {
    // Reading back tries again.
    await removeDraft(disk, spot, key).catch(() => {})
  }
  await syncFolder(pathOf(parentOf(spot)))
}
