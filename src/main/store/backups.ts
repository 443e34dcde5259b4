// A backup is the database with one more table, which holds a signed head.
import { randomUUID } from 'node:crypto'
import { closeSync, existsSync, mkdirSync, openSync, renameSync, rmSync } from 'node:fs'
import { chmod, copyFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Tip } from '../domain/chain.ts'
import type { Watch } from '../domain/pace.ts'
import { Refusal } from '../domain/refusal.ts'
import { AuditLog } from './audit-log.ts'
import { storageError } from './database-file.ts'
import { Database } from './database.ts'
import { parseHead, type SignedHead } from './head-file.ts'
import { flushFileInBackground, flushFolderOf } from './small-files.ts'
import { copyDatabase } from './upkeep.ts'

export interface Destination {
  path: string
  /** Only if the person has been asked. */
  overwrite: boolean
}

export function assertFree({ path, overwrite }: Destination): void {
  if (!overwrite && existsSync(path))
    throw new Refusal('invalid_input', `${path} already exists. Choose another name, or move it away first.`)
}

/** The file appears under its name only once it is whole. `headFor` is given the copy's last entry, and may refuse it. */
export async function writeBackup(
  source: string,
  headFor: (tip: Tip) => string,
  to: Destination,
  watch: Watch,
): Promise<void> {
  const draft = `${to.path}.${randomUUID().slice(0, 8)}.part`
  try {
    closeSync(openSync(draft, 'wx', 0o600))
    await copyDatabase(source, draft, watch)
    const copy = new Database(draft, 'copy')
    try {
      copy.run('CREATE TABLE backup_head (head TEXT NOT NULL) STRICT')
      copy.run('INSERT INTO backup_head VALUES (?)', headFor(new AuditLog(copy).tip()))
    } finally {
      copy.close()
    }
    assertFree(to)
    renameSync(draft, to.path)
    flushFolderOf(to.path)
  } catch (error) {
    for (const file of [draft, `${draft}-journal`, `${draft}-wal`, `${draft}-shm`]) if (existsSync(file)) rmSync(file)
    throw storageError(error, to.path)
  }
}

const stagingIn = (folder: string): string => join(folder, 'restoring')

/** Also for what a crash has left there. */
export function clearStaging(folder: string): void {
  rmSync(stagingIn(folder), { recursive: true, force: true })
}

export function notRestored(path: string, why: string, code: Refusal['code'] = 'database_damaged'): Refusal {
  return new Refusal(code, `${path} was not restored, and nothing has been changed. ${why}`)
}

function takeHead(file: string): string | undefined {
  const copy = new Database(file, 'copy')
  try {
    if (!copy.get(`SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = 'backup_head'`)) return undefined
    const head = copy.get<{ head: string }>('SELECT head FROM backup_head')?.head
    copy.run('DROP TABLE backup_head')
    return head
  } finally {
    copy.close()
  }
}

export interface Staged {
  db: Database
  file: string
  head: SignedHead
  headText: string
}

/** Copies a backup into the data folder and opens the copy. The backup itself is only ever read. */
export async function stageBackup(folder: string, path: string): Promise<Staged> {
  const file = join(stagingIn(folder), 'staged.db')
  try {
    clearStaging(folder)
    mkdirSync(stagingIn(folder), { mode: 0o700 })
    await copyFile(path, file)
    await chmod(file, 0o600)
    // Or the first commit would flush all of it, on this thread.
    await flushFileInBackground(file)
  } catch (error) {
    if (!existsSync(path)) throw notRestored(path, 'There is no such file.', 'not_found')
    throw notRestored(path, `It could not be copied (${(error as NodeJS.ErrnoException).code}).`, 'storage_failed')
  }
  try {
    const headText = takeHead(file) ?? ''
    const head = parseHead(headText)
    if (head?.status === 'backup') return { db: new Database(file), file, head, headText }
  } catch (error) {
    const code = error instanceof Refusal ? error.code : null
    if (code === 'storage_failed') throw error
    if (code === 'database_newer') throw notRestored(path, 'A newer Who Decides made it. Update the app first.', code)
  }
  throw notRestored(path, 'It is damaged, or is not a Who Decides backup.')
}
