import { cpSync } from 'node:fs'
import { expect, it } from 'vitest'
import { verified } from '../support/app.ts'
import { practice } from '../../src/main/connections/practice/index.ts'
import { errands } from '../support/errands.ts'
import { tamper, tempFolder, withDatabase } from '../support/folder.ts'
import { auditedApp, offersFrom } from './used-app.ts'

const each = (table, ...sets) => [...sets.map((set) => `UPDATE ${table} SET ${set}`), `DELETE FROM ${table}`]

const ALTERATIONS = {
  audit: [`UPDATE audit SET at = at + 1 WHERE seq = 3`, `UPDATE audit SET job_id = 'app' WHERE seq = 3`],
  contents: [...each('contents', `body = body || ' '`, `salt = 'x'`), `INSERT INTO contents VALUES (9999, '', '{}')`],
  jobs: [
    ...each('jobs', `state = 'rejected'`, `title = 'x'`, `headline = 'x'`, 'practice = 0', 'planned_by_rules = 0'),
    ...each(
      'jobs',
      'created_at = 1',
      'updated_at = 1',
      'moved_seq = 1',
      'archived = 1',
      'erased = 1',
      'owes_closing_words = 1',
    ),
    `INSERT INTO jobs (id, state, title, headline, practice, planned_by_rules, created_at, updated_at, moved_seq)
     VALUES ('not an id', 'working', '', '', 1, 1, 0, 0, 1)`,
  ],
  requests: [
    ...each('requests', `state = 'void'`, `digest = 'x'`, 'expires_at = 1'),
    `INSERT INTO requests VALUES ('req_x', 'job_x', 'void', '', 0, NULL, NULL)`,
  ],
  decisions: [
    ...each('decisions', `state = 'withdrawn'`),
    `INSERT INTO decisions SELECT 'dec_x', request_id, job_id, 'lapsed' FROM decisions`,
  ],
  attempts: [...each('attempts', `key = 'x'`), `INSERT INTO attempts VALUES ('act_x', 'dec_x')`],
  files: [...each('files', `bytes = x'00'`), `INSERT INTO files SELECT 'job_x', sha256, bytes FROM files`],
  runs: each('runs', `run = run || ' '`, 'seen_seq = 0'),
  attention: each('attention', 'active_ms = 7', 'manual_minutes = 7'),
  settings: [...each('settings', `value = '9'`), `INSERT INTO settings VALUES ('watchMode', 'true')`],
  accounts: each('accounts', `label = 'x'`, `settings = '{"host":"x"}'`),
  secrets: each('secrets', `sealed = x'00'`),
  passcode: each('passcode', `hash = x'00'`),
  routines: each(
    'routines',
    `routine = replace(routine, '18000', '99000')`,
    `title = 'x'`,
    `state = 'paused'`,
    'due_at = 1',
  ),
  routine_files: each('routine_files', `bytes = x'00'`, `sha256 = 'x'`),
  routine_arrivals: [`INSERT INTO routine_arrivals SELECT id, 'x', 0, NULL FROM routines`],
  routine_runs: [...each('routine_runs', `routine_id = 'x'`), `INSERT INTO routine_runs VALUES ('job_x', 'rtn_x')`],
  credits: [`INSERT INTO credits VALUES (1, 'job_x', 0, 60)`],
  search_mark: each('search_mark', 'seq = 1'),
  search_jobs: each('search_jobs', `facts = '{}'`),
  search_words: each('search_words', `words = 'x'`),
  search_days: ['UPDATE search_days SET amount = amount + 1'],
  search_figures: each('search_figures', 'amount = 7'),
  search_index: [`INSERT INTO search_index (rowid, terms) VALUES (1, 'planted')`],
}

const keychain = {
  isReal: async () => true,
  seal: async (text) => Buffer.from(text),
  open: async (bytes) => String(bytes),
}

it('an alteration of any table is caught', { timeout: 120_000 }, async () => {
  const folder = tempFolder()
  const t = await auditedApp({
    env: { WD_DATA_DIR: folder },
    keychain,
    connections: [practice(folder), errands().withPost],
  })
  await t.approve(await t.start(offersFrom('Garage')))
  const repeat = { on: 'schedule', words: 'every day' }
  const routine = await t.cli('routines.create', { packet: offersFrom('Another garage'), repeat })
  await t.cli('jobs.cancel', { jobId: (await t.cli('routines.run', { routineId: routine.id })).job.id })
  await t.cli('settings.update', { undoSeconds: 3 })
  await t.cli('accounts.save', { connection: 'errands', values: { preset: 'Post', password: 'open sesame' } })
  await t.cli('history.search', {})
  await t.cli('lock.setPasscode', { passcode: 'correct horse' })
  await t.app.close()
  expect((await verified(folder)).problem).toBeNull()

  // FTS5's own tables are reached through `search_index`, and `search_terms` is only a view of it.
  const tables = `SELECT name FROM pragma_table_list
    WHERE type IN ('table', 'virtual') AND name NOT GLOB 'sqlite_*' AND name <> 'search_terms'`
  const found = withDatabase(folder, (db) => db.prepare(tables).pluck().all())
  expect(new Set(Object.keys(ALTERATIONS))).toEqual(new Set(found))

  const missed = []
  for (const sql of new Set(Object.values(ALTERATIONS).flat())) {
    const copy = tempFolder()
    cpSync(folder, copy, { recursive: true })
    tamper(copy, sql)
    if ((await verified(copy)).problem === null) missed.push(sql)
  }
  expect(missed).toEqual([])
})

it.each(['DROP TRIGGER audit_is_never_cut', 'DROP TABLE attempts', 'CREATE TABLE extra (a)'])(
  '%s is caught',
  async (sql) => {
    const t = await auditedApp()
    withDatabase(t.folder, (db) => db.exec(sql))
    expect((await t.problem()).message).toMatch(/was removed, changed or added/)
  },
)

it('a later honest change does not launder an edit', async () => {
  const [settings, attention] = [await auditedApp(), await auditedApp()]
  tamper(settings.folder, `INSERT INTO settings VALUES ('undoSeconds', '0')`)
  await settings.cli('settings.update', { welcomed: true })
  expect((await settings.problem())?.message).toContain('"settings"')

  const { job } = await attention.start()
  tamper(attention.folder, 'UPDATE attention SET active_ms = 5')
  await attention.cli('attention.add', { jobId: job.id, activeMs: 1000 })
  expect((await attention.problem())?.message).toContain('"attention"')
})
