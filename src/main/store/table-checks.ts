// Each check yields often, with null for "nothing so far", so that its caller can give way to other work.
import { createHash } from 'node:crypto'
import type { Digest, Id } from '../../../schemas/types.generated.ts'
import type { Bookkeeping, Finding, SetupTable } from '../domain/bookkeeping.ts'
import { APP_ID } from '../domain/chain.ts'
import { clip } from '../domain/text.ts'
import { SCHEMA, schemaAsMigrated, type SchemaRow } from './database-file.ts'
import type { Database } from './database.ts'
import { rowsFinding } from './job-check.ts'
import { EMPTY_TABLE, SETUP_TABLES, tableDigest } from './setup-record.ts'

type Check = Generator<Finding | null>

const SLICE = 2 ** 20

const unplaced = (message: string): Finding => ({ message, seq: null, jobId: null })

/** A trigger that was dropped or added changes what the app's own writes do. */
export function schemaFinding(db: Database): Finding | null {
  const [found, expected] = [db.all<SchemaRow>(SCHEMA), schemaAsMigrated()]
  const notIn = (rows: SchemaRow[]) => (row: SchemaRow) =>
    !rows.some(({ name, sql }) => name === row.name && sql === row.sql)
  const odd = expected.find(notIn(found)) ?? found.find(notIn(expected))
  return odd ? unplaced(`The database's ${odd.type} "${clip(odd.name, 64)}" was removed, changed or added.`) : null
}

const ofNoJob = (table: string, where = ''): string =>
  `SELECT job_id AS jobId, job_id NOT IN (SELECT id FROM jobs) ${where} AS stray FROM ${table}`

/** Rows that no job's own check would come across. */
const STRAYS: [table: string, sql: string][] = [
  ['jobs', ofNoJob('audit', `AND job_id <> '${APP_ID}'`)],
  ...['requests', 'decisions', 'attention', 'runs', 'files', 'routine_runs'].map((table): [string, string] => [
    table,
    ofNoJob(table),
  ]),
  [
    'routine_runs',
    `SELECT id AS jobId, NOT erased AND (SELECT routine_id FROM routine_runs WHERE job_id = id) IS NOT (
       SELECT iif(json_valid(body), body ->> '$.routine.id', NULL) FROM audit JOIN contents USING (seq)
       WHERE job_id = id AND kind = 'packet' LIMIT 1) AS stray FROM jobs`,
  ],
  ['attempts', 'SELECT NULL AS jobId, decision_id NOT IN (SELECT id FROM decisions) AS stray FROM attempts'],
  ['contents', 'SELECT NULL AS jobId, seq NOT IN (SELECT seq FROM audit) AS stray FROM contents'],
]

export function* checkStrays(db: Database): Check {
  for (const [table, sql] of STRAYS)
    for (const { jobId, stray } of db.each<{ jobId: Id | null; stray: 0 | 1 }>(sql)) {
      if (!stray) yield null
      else if (jobId === null) yield unplaced(`The table "${table}" holds a row that the record does not know.`)
      else yield rowsFinding(table, jobId)
    }
}

export function* checkFiles(db: Database): Check {
  const files = db.each<{ jobId: Id | null; sha256: Digest; bytes: Buffer }>(
    'SELECT job_id AS jobId, sha256, bytes FROM files UNION ALL SELECT NULL, sha256, bytes FROM routine_files',
  )
  for (const { jobId, sha256, bytes } of files) {
    const hash = createHash('sha256')
    for (let start = 0; start < bytes.length; start += SLICE) {
      yield null
      hash.update(bytes.subarray(start, start + SLICE))
    }
    if (hash.digest('hex') === sha256) yield null
    else
      yield jobId === null ? unplaced('A file of a routine was changed outside the app.') : rowsFinding('files', jobId)
  }
}

export function* checkSetup(db: Database): Check {
  const expected = new Map<SetupTable, Digest>()
  const compared = (table: SetupTable, found: Digest, seq: number | null): Finding | null =>
    found === (expected.get(table) ?? EMPTY_TABLE)
      ? null
      : { message: `The table "${table}" was changed outside the app.`, seq, jobId: null }
  const sql = `SELECT seq, body FROM audit JOIN contents USING (seq) WHERE job_id = ? AND kind = 'setup' ORDER BY seq`
  for (const { seq, body } of db.each<{ seq: number; body: string }>(sql, APP_ID)) {
    const { table, before, after } = JSON.parse(body) as Bookkeeping['setup']
    yield compared(table, before, seq)
    expected.set(table, after)
  }
  for (const table of SETUP_TABLES) yield compared(table, tableDigest(db, table), null)
}
