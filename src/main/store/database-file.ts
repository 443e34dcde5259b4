import { chmodSync, closeSync, existsSync, mkdirSync, openSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import Sqlite from 'better-sqlite3'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { MIGRATIONS } from './migrations/index.ts'

/** "WhoD", so that another program's database is never taken for ours. */
const APPLICATION_ID = 0x57686f44

/** Reading every page at each start would make a long history slow to open. Later damage is found as it is read. */
const CHECK_ALL_PAGES_UP_TO = 8 * 2 ** 20

function damaged(file: string, cause: string): Refusal {
  return new Refusal(
    'database_damaged',
    `${file} is damaged, or is not a Who Decides database (${cause}). It has been left as it is. ` +
      'Move the whole data folder away to start afresh, and then restore a backup if you have one.',
  )
}

/** The app's own SQL fails like this only on tables that are not as it made them. */
export function isMisshapen(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError && /^SQLITE_(ERROR|CONSTRAINT|MISMATCH)/.test(error.code)
}

/** A fault of the disk or the file becomes a refusal that the person can act on. Any other error is a bug. */
export function storageError(error: unknown, file: string): unknown {
  const code = error instanceof Error && 'code' in error ? String(error.code) : ''
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) return damaged(file, messageOf(error))
  if (
    !/^(SQLITE_(FULL|IOERR|READONLY|CANTOPEN|BUSY|PERM)|E(ACCES|PERM|ROFS|NOSPC|DQUOT|FBIG|NOTDIR|ISDIR|EXIST|NOENT))/.test(
      code,
    )
  )
    return error
  const message = `Who Decides can't use ${file} (${messageOf(error)}). Check that the folder is writable and the disk has room.`
  return new Refusal('storage_failed', message, { cause: error })
}

/** Journal files that SQLite makes later take the permissions of the main file. */
export function makeOwnerOnly(file: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  // Closing any handle on a file drops this process's locks on it, so a file that exists is never opened here.
  if (!existsSync(file)) closeSync(openSync(file, 'a', 0o600))
  for (const each of [file, `${file}-wal`, `${file}-shm`]) {
    const mode = statSync(each, { throwIfNoEntry: false })?.mode ?? 0
    if (mode & 0o077) chmodSync(each, 0o600)
  }
}

const versionOf = (db: Sqlite.Database): number => db.pragma('user_version', { simple: true }) as number

/** Whether it already holds something that the migrations still due would make. */
function isAheadOf(version: number, db: Sqlite.Database): boolean {
  const namesAt = (format: number): string[] => schemaAsMigrated(format).map(({ name }) => name)
  const due = new Set(namesAt(MIGRATIONS.length))
  for (const name of namesAt(version)) due.delete(name)
  return (db.prepare(SCHEMA).all() as SchemaRow[]).some(({ name }) => due.has(name))
}

/** Through a read-only connection, so that a database which is refused is not written to, not even a checkpoint. */
function inspect(file: string): void {
  const db = new Sqlite(file, { readonly: true })
  try {
    db.exec('BEGIN')
    const version = versionOf(db)
    if (version > MIGRATIONS.length)
      throw new Refusal(
        'database_newer',
        `${file} was written by a newer Who Decides (format ${version}; this version reads up to ${MIGRATIONS.length}). ` +
          'It has been left as it is. Update the app to open it.',
      )
    const isEmpty = version === 0 && db.prepare('SELECT 1 FROM sqlite_schema').get() === undefined
    if (isEmpty) return
    if (db.pragma('application_id', { simple: true }) !== APPLICATION_ID) throw damaged(file, 'it holds other data')
    if (version < MIGRATIONS.length && isAheadOf(version, db))
      throw damaged(file, `its tables are not those of format ${version}`)
    if (version < MIGRATIONS.length || statSync(file).size <= CHECK_ALL_PAGES_UP_TO) {
      const verdict = String(db.pragma('quick_check(1)', { simple: true }))
      if (verdict !== 'ok') throw damaged(file, verdict.replaceAll('\n', ' '))
    }
  } finally {
    db.close()
  }
}

function migrate(db: Sqlite.Database): void {
  if (versionOf(db) === MIGRATIONS.length) return
  db.transaction(() => {
    for (const sql of MIGRATIONS.slice(versionOf(db))) db.exec(sql)
    db.pragma(`user_version = ${MIGRATIONS.length}`)
    db.pragma(`application_id = ${APPLICATION_ID}`)
  }).immediate()
}

/**
 * How a commit ends. Both outlast a kill, and only a flushed one a power cut. The commit that fills the log also moves
 * it into the database, so the lower limit leaves that to commits which no click is waiting for.
 */
export const COMMITS = {
  flushed: 'PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 2000',
  unflushed: 'PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 1000',
}

export type Commit = keyof typeof COMMITS

/** To a database that has been checked. */
export function connect(file: string): Sqlite.Database {
  const db = new Sqlite(file, { fileMustExist: true })
  db.pragma('journal_mode = WAL')
  db.exec(COMMITS.flushed)
  // On macOS a plain fsync leaves the data in the drive's cache.
  db.pragma('fullfsync = ON')
  db.pragma('foreign_keys = ON')
  // What is deleted, such as an old secret, is overwritten too.
  db.pragma('secure_delete = ON')
  return db
}

function openLive(file: string): Sqlite.Database {
  if (existsSync(file)) inspect(file)
  makeOwnerOnly(file)
  const db = connect(file)
  try {
    migrate(db)
  } catch (error) {
    db.close()
    throw isMisshapen(error) ? damaged(file, `it could not be brought up to date: ${messageOf(error)}`) : error
  }
  return db
}

function openOneMoment(file: string): Sqlite.Database {
  const db = new Sqlite(file, { readonly: true })
  // The moment is that of the transaction's first read.
  db.exec('BEGIN; SELECT 1 FROM sqlite_schema LIMIT 1')
  return db
}

/** A backup, which has to be one file with no journal beside it. */
function openCopy(file: string): Sqlite.Database {
  inspect(file)
  const db = new Sqlite(file)
  db.pragma('journal_mode = DELETE')
  return db
}

export const OPEN = { live: openLive, snapshot: openOneMoment, copy: openCopy }

export interface SchemaRow {
  type: string
  name: string
  sql: string | null
}

export const SCHEMA = `SELECT type, name, sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_stat[0-9]'`

export function schemaAsMigrated(version = MIGRATIONS.length): SchemaRow[] {
  const db = new Sqlite(':memory:')
  try {
    for (const sql of MIGRATIONS.slice(0, version)) db.exec(sql)
    return db.prepare(SCHEMA).all() as SchemaRow[]
  } finally {
    db.close()
  }
}
