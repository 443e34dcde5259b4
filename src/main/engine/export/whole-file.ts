import { randomUUID } from 'node:crypto'
import { rmSync } from 'node:fs'
import { lstat, open, realpath, rename } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { fileError, fileRefusal, notAFile } from '../../domain/file-errors.ts'

const WRITE_AT = 256 * 2 ** 10

/** Renaming replaces whatever has the name, be it a device or the database. */
async function assertReplaceable(path: string, dataFolder: string): Promise<void> {
  const found = await lstat(path).catch(() => null)
  if (!found) return
  if (!found.isFile()) throw fileRefusal(path, 'written', notAFile(found))
  if ((await realpath(dirname(path))) === (await realpath(dataFolder)))
    throw fileRefusal(path, 'written', 'an export replaces no file in the data folder')
}

/** Writes an owner-only file that appears whole or not at all. */
export async function writeWhole(path: string, pieces: AsyncIterable<string>, dataFolder: string): Promise<void> {
  const unfinished = join(dirname(path), `.who-decides-${randomUUID()}.part`)
  const discard = (): void => rmSync(unfinished, { force: true })
  try {
    await assertReplaceable(path, dataFolder)
    const file = await open(unfinished, 'wx', 0o600)
    process.once('exit', discard)
    try {
      let held = ''
      for await (const piece of pieces) {
        held += piece
        if (held.length < WRITE_AT) continue
        await file.appendFile(held)
        held = ''
      }
      await file.appendFile(held)
      await file.sync()
      await file.close()
      await rename(unfinished, path)
    } finally {
      await file.close()
      process.off('exit', discard)
      discard()
    }
  } catch (error) {
    throw fileError(error, path, 'written')
  }
}
