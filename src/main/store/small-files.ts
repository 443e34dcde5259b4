import { closeSync, existsSync, fsyncSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { dirname } from 'node:path'
import { storageError } from './database-file.ts'

export function readIfThere(file: string): string | null {
  try {
    return readFileSync(file, 'utf8')
  } catch (error) {
    if (error instanceof Error && 'code' in error && error.code === 'ENOENT') return null
    throw storageError(error, file)
  }
}

function flush(path: string, access: 'r' | 'r+'): void {
  const handle = openSync(path, access)
  try {
    fsyncSync(handle)
  } finally {
    closeSync(handle)
  }
}

/** Windows flushes only what is open for writing. */
export function flushFile(file: string): void {
  try {
    flush(file, 'r+')
  } catch (error) {
    throw storageError(error, file)
  }
}

export async function flushFileInBackground(file: string): Promise<void> {
  const handle = await open(file, 'r+')
  await handle.sync().finally(() => handle.close())
}

/** A new name is on disk only once its folder is. Windows can't open a folder, and needs no such step. */
export function flushFolderOf(file: string): void {
  if (process.platform !== 'win32') flush(dirname(file), 'r')
}

/** Owner-only, and either the old text or the new after a crash. */
export function replaceFile(file: string, text: string): void {
  const draft = `${file}.new`
  try {
    writeFileSync(draft, text, { mode: 0o600, flush: true })
    renameSync(draft, file)
    flushFolderOf(file)
  } catch (error) {
    throw storageError(error, file)
  }
}

export function setAsideIfThere(file: string, suffix: string): void {
  try {
    if (existsSync(file)) renameSync(file, `${file}.${suffix}`)
  } catch (error) {
    throw storageError(error, file)
  }
}
