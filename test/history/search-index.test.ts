import { copyFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, it, onTestFinished, vi } from 'vitest'
import { buildHistoryFolder, RARE } from '../../scripts/bench/history-folder.ts'
import { App } from '../../src/main/api/app.ts'
import { checkSearchIndex } from '../../src/main/store/search-check.ts'
import { openSnapshot } from '../../src/main/store/snapshot.ts'
import { testApp } from '../support/app.ts'
import { ERRANDS, proposeErrands } from '../support/errands.ts'
import { tempFolder } from '../support/folder.ts'
import { FINISH } from '../support/packets.ts'
import { historyApp, rawDatabase } from './errand-jobs.ts'

vi.setConfig({ testTimeout: 60_000 })

async function check(folder: string) {
  const snapshot = openSnapshot(join(folder, 'who-decides.db'))
  return checkSearchIndex(snapshot).finally(snapshot.close)
}

const BEHIND = 'SELECT (SELECT max(seq) FROM audit) - seq FROM search_mark'

it('indexes shortly after a commit, but never while an action is under way', async () => {
  const t = await historyApp()
  const behind = rawDatabase(t.folder).prepare(BEHIND).pluck()
  const asked = await t.propose('slow')
  await t.titles({})
  let meanwhile = 0
  t.side.during.execute = async () => {
    await sleep(1300)
    meanwhile = behind.get() as number
  }
  await t.approve(asked)
  expect(meanwhile).toBeGreaterThan(0)
  await expect.poll(() => behind.get(), { timeout: 20_000 }).toBe(0)
  expect(await check(t.folder)).toBeNull()
})

it('takes up at the start what an earlier process left', async () => {
  const t = await historyApp()
  await t.complete('left over')
  await t.restart()
  const behind = rawDatabase(t.folder).prepare(BEHIND).pluck()
  await expect.poll(() => behind.get(), { timeout: 20_000 }).toBe(0)
})

it('answers in full to a process that only reads, beside the owner', async () => {
  const t = await historyApp()
  await t.complete('fresh')
  const reader = await App.open({ env: { WD_DATA_DIR: t.folder }, ownWithin: null, clock: t.clock })
  const { jobs } = await reader.through('cli')('history.search', { text: 'fresh', states: ['completed'] })
  await reader.close()
  expect(jobs).toHaveLength(1)
  await t.complete('fresher')
  expect(await t.titles({ text: 'fresh' })).toEqual(['fresher', 'fresh'])
})

it('notices a change to any of its tables and is rebuilt by verifying, and is content with an index that is only behind', async () => {
  const t = await historyApp()
  await t.complete('first', 10)
  await t.reject('second')
  const asked = await t.propose('third', 5)
  await t.titles({})
  await t.approve(asked)
  await t.app.close()
  expect(await check(t.folder)).toBeNull()

  const db = rawDatabase(t.folder)
  const pristine = db.serialize()
  const first = '(SELECT min(position) FROM search_jobs)'
  const changes = [
    'UPDATE search_mark SET seq = seq - 1',
    'UPDATE search_mark SET hash = upper(hash)',
    'UPDATE search_mark SET (seq, hash) = (SELECT seq, hash FROM audit WHERE seq = 2)',
    'DELETE FROM search_mark',
    `UPDATE search_jobs SET facts = replace(facts, '1000', '1')`,
    `UPDATE search_jobs SET job_id = 'job_other' WHERE position = ${first}`,
    `INSERT INTO search_jobs VALUES (999, 'job_other', '{}')`,
    `UPDATE search_words SET words = words || ' more'`,
    `INSERT INTO search_words VALUES (999, 'more')`,
    'UPDATE search_figures SET amount = amount + 1',
    `INSERT INTO search_figures VALUES ('decision approve', 1, 1, 1)`,
    'UPDATE credits SET manual_minutes = 600',
    'UPDATE search_days SET amount = amount + 1',
    'UPDATE search_days SET at = at + 1',
    `DELETE FROM search_days WHERE name = 'credit jobs'`,
    `INSERT INTO credits VALUES (1, 'job_other', 0, 600)`,
    `INSERT INTO search_index (rowid, terms) VALUES (${first}, 'more')`,
    `INSERT INTO search_index (search_index, rowid, terms) VALUES ('delete', ${first}, 'first')`,
    `INSERT INTO search_index (search_index, rowid, terms) VALUES ('delete', ${first}, 'first');
     INSERT INTO search_index (rowid, terms) VALUES (${first}, 'frist')`,
    `INSERT INTO search_index (search_index, rank) VALUES ('secure-delete', 0)`,
    'UPDATE search_index_data SET block = zeroblob(length(block)) WHERE id > 10',
    'DELETE FROM search_index_data WHERE id > 10',
    'UPDATE search_index_idx SET pgno = 99',
  ]
  for (const sql of changes) {
    const folder = tempFolder()
    for (const name of ['audit-head.json', 'signing-key.pem']) copyFileSync(join(t.folder, name), join(folder, name))
    writeFileSync(join(folder, 'who-decides.db'), pristine)
    const app = await App.open({ env: { WD_DATA_DIR: folder }, ownWithin: 0, clock: t.clock })
    onTestFinished(() => app.close())
    rawDatabase(folder).exec(sql)
    expect(await check(folder), sql).toEqual(expect.any(String))
    const ask = app.through('cli')
    expect((await ask('audit.verify', {})).problem, sql).not.toBeNull()
    expect((await ask('history.search', { text: 'first' })).jobs, sql).toHaveLength(1)
    expect(await check(folder), sql).toBeNull()
  }
})

it('leaves of an erased job a tombstone, and no word or start of a word in any page', async () => {
  const t = await historyApp()
  // Enough words to fill several pages, between words that stay.
  const words = (ending: string) => Array.from({ length: 1500 }, (_, n) => `w${n}${ending}`).join(' ')
  const run = async (objective: string, ending: string) => {
    t.side.receive('a@example.org', 0, { words: words(ending) })
    t.model.script = [{ tool: 'look_up', input: { what: t.side.letters.at(-1)!.id } }, proposeErrands(['it']), FINISH]
    return t.approve(await t.start({ ...ERRANDS, objective }))
  }
  await run('kept', 'a')
  const { job } = await run('Qzxsecret', 'zqj')
  expect(await t.titles({ text: 'w7zqj qzx' })).toHaveLength(1)
  const db = rawDatabase(t.folder)
  await t.app.close()
  db.exec(`PRAGMA secure_delete = ON; INSERT INTO search_index (search_index) VALUES ('optimize')`)
  const keys = db.prepare(`SELECT CAST(term AS TEXT) FROM search_index_idx WHERE CAST(term AS TEXT) GLOB '*[0-9]z*'`)
  expect(keys.all()).not.toEqual([])
  await t.restart()

  await t.ask('jobs.erase', { jobId: job.id })
  expect(keys.all()).toEqual([])
  expect(readFileSync(join(t.folder, 'who-decides.db'), 'latin1').match(/qzx|zqj/i)).toBeNull()
  expect(await check(t.folder)).toBeNull()
  expect(await t.titles({ text: 'qzx' })).toEqual([])
  expect(await t.titles({ text: 'w7a' })).toEqual(['kept'])
  const { jobs } = await t.ask('history.search', { states: ['completed'] })
  expect(jobs[0]).toMatchObject({ id: job.id, erased: true, connections: [], committed: null })
  await t.ask('jobs.archive', { jobId: job.id, archived: true })
  expect(await check(t.folder)).toBeNull()
  expect(await t.titles({ archived: true })).toHaveLength(1)
  expect(await check(t.folder)).toBeNull()
})

it('answers from the restored database after a restore', async () => {
  const t = await historyApp()
  const path = join(tempFolder(), 'backup')
  await t.complete('before')
  await t.app.through('cli')('backup.create', { path })
  await t.complete('after')
  expect(await t.titles({})).toEqual(['after', 'before'])
  await t.app.through('cli')('backup.restore', { path })
  await t.complete('later')
  expect(await t.titles({})).toEqual(['later', 'before'])
  expect(await check(t.folder)).toBeNull()
})

it('stays whole for FTS5 through many small changes to a history that verifies', async () => {
  const folder = tempFolder()
  await buildHistoryFolder(folder, 120)
  const t = await testApp({ env: { WD_DATA_DIR: folder } })
  const { jobs } = await t.ask('history.search', { states: ['completed'], limit: 15 })
  for (const archived of [true, false, true])
    for (const { id } of jobs) {
      await t.ask('jobs.archive', { jobId: id, archived })
      expect(await t.ask('history.search', { archived, limit: 200 })).toMatchObject({
        jobs: expect.arrayContaining([expect.objectContaining({ id })]),
      })
    }
  expect((await t.ask('history.search', { text: RARE.word })).jobs.length).toBeGreaterThan(5)
  expect(rawDatabase(folder).pragma('integrity_check', { simple: true })).toBe('ok')
  expect((await t.ask('audit.verify', {})).problem).toBeNull()
})
