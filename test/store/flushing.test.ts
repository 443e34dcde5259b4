import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { Database } from '../../src/main/store/database.ts'
import { flushFile, flushFileInBackground } from '../../src/main/store/small-files.ts'
import { testApp } from '../support/app.ts'
import { tampered, tempFolder } from '../support/folder.ts'

vi.mock('../../src/main/store/small-files.ts', { spy: true })

const FULL = { synchronous: 2 }

/** The kinds of entry in commits that SQLite was not set to flush. */
function watchUnflushed() {
  const kinds = new Set<unknown>()
  // oxlint-disable-next-line typescript/unbound-method
  const { run } = Database.prototype
  const spy = vi.spyOn(Database.prototype, 'run').mockImplementation(function (this: Database, sql, ...values) {
    const isFlushed = this.get<typeof FULL>('SELECT * FROM pragma_synchronous')?.synchronous === FULL.synchronous
    if (sql.startsWith('INSERT INTO audit') && !isFlushed) kinds.add(values[2])
    return run.call(this, sql, ...values)
  })
  onTestFinished(() => spy.mockRestore())
  return kinds
}

const signedIn = (folder: string) => JSON.parse(readFileSync(join(folder, 'audit-head.json'), 'utf8')).seq

describe('a power cut', () => {
  it("can take the agent's reads, turns and closing words, and nothing else of a job", async () => {
    const unflushed = watchUnflushed()
    const t = await testApp()
    expect((await t.approve(await t.start())).job.state).toBe('completed')
    expect(unflushed).toEqual(new Set(['model_call', 'evidence', 'closing_words', 'state']))
  })

  it('cannot take the commit after an unflushed one that failed', () => {
    const db = new Database(join(tempFolder(), 'who-decides.db'))
    onTestFinished(() => db.close())
    expect(() => db.write(() => db.run('DELETE FROM nowhere'), 'unflushed')).toThrow(/no such table/)
    expect(db.write(() => db.get('PRAGMA synchronous'))).toEqual(FULL)
  })

  it('cannot leave a head that is ahead of the record, since nothing is signed until the journal is flushed', async () => {
    const t = await testApp()
    const before = signedIn(t.folder)
    const flush = Promise.withResolvers<void>()
    vi.mocked(flushFileInBackground).mockClear().mockReturnValueOnce(flush.promise)
    await t.start()
    await expect
      .poll(() => flushFileInBackground, { timeout: 10_000 })
      .toHaveBeenCalledWith(expect.stringMatching(/-wal$/))
    expect(signedIn(t.folder)).toBe(before)
    flush.resolve()
    await expect.poll(() => signedIn(t.folder), { timeout: 10_000 }).toBeGreaterThan(before)

    vi.mocked(flushFile).mockImplementationOnce(() => {
      throw new Error('EIO')
    })
    await t.app.close()
    expect(readFileSync(join(t.folder, 'audit-head.json'), 'utf8')).toContain('"status":"open"')
    await t.restart()
  })
})

describe('a write that has to wait for another program', () => {
  it('is not made on top of what that program changed, until the change is on the record', async () => {
    const t = await testApp()
    const done = await t.approve(await t.start())
    const file = join(t.folder, 'who-decides.db')
    const db = new Sqlite(file, { readonly: true })
    const trigger = db.prepare(`SELECT sql FROM sqlite_schema WHERE name = 'audit_is_never_cut'`).pluck().get()
    db.close()
    const cut = `PRAGMA foreign_keys = OFF; BEGIN IMMEDIATE; DROP TRIGGER audit_is_never_cut;
      DELETE FROM audit WHERE seq = (SELECT max(seq) FROM audit); ${String(trigger)}`
    const script = `const db = new (require('better-sqlite3'))(process.argv[1])
      db.exec(process.argv[2]); console.log('cut'); setTimeout(() => db.exec('COMMIT'), 500)`
    tampered.add(t.folder)
    await once(spawn(process.execPath, ['-e', script, file, cut]).stdout, 'data')

    await t.ask('jobs.archive', { jobId: done.job.id, archived: true })
    expect((await t.ask('app.status', {})).brokenChain).toMatch(/changed while the app was running/)
  })
})
