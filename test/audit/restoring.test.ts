import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { describe, expect, it, vi } from 'vitest'
import { DAY, SECOND } from '../../src/main/domain/time.ts'
import { Database } from '../../src/main/store/database.ts'
import * as upkeep from '../../src/main/store/upkeep.ts'
import { entriesOf, verified } from '../support/app.ts'
import { exported } from '../support/exporting.ts'
import { tamper, tampered, tempFolder, withDatabase } from '../support/folder.ts'
import { APPROVE, auditedApp, errandsApp } from './used-app.ts'

const inBackup = (sql) => (path) => new Sqlite(path).exec(sql).close()
const WARNING = expect.stringContaining('may already have happened')

/** Steps in around the next copy of a database. */
function aroundCopy(around: (copy: () => Promise<void>) => Promise<void>) {
  const { copyDatabase } = upkeep
  const spy = vi.spyOn(upkeep, 'copyDatabase').mockImplementation((...given) => {
    spy.mockRestore()
    return around(() => copyDatabase(...given))
  })
}

describe('a backup', () => {
  it('is one owner-only file, and replaces no other', async () => {
    const t = await auditedApp()
    const path = await t.backUp()
    expect([readdirSync(dirname(path)), statSync(path).mode & 0o777]).toEqual([['mine.wdbackup'], 0o600])
    await expect(t.cli('backup.create', { path })).rejects.toThrow(/already exists/)
    await expect(t.cli('backup.create', { path: join(path, 'x') })).rejects.toMatchObject({ code: 'storage_failed' })
  })

  it('is refused for an alteration that nothing had found, which goes on the record', async () => {
    const t = await auditedApp()
    const asked = await t.start()
    tamper(t.folder, `UPDATE jobs SET title = 'x'`)
    const folder = tempFolder()
    await expect(t.cli('backup.create', { path: join(folder, 'b') })).rejects.toMatchObject({ code: 'record_altered' })
    expect([readdirSync(folder), await t.brokenChain()]).toEqual([[], expect.stringContaining(asked.job.id)])
    expect((await t.get(asked)).stop.reason).toBe('record_altered')
  })

  it('holds what was done while it was being verified, and can be restored', async () => {
    const t = await auditedApp()
    let started
    aroundCopy(async (copy) => ((started = await t.start()), copy()))
    await t.restore(await t.backUp())
    expect((await t.get(started)).stop.reason).toBe('restored')
  })

  it('is not signed if another program has written since the verification', async () => {
    const t = await auditedApp()
    await t.start()
    aroundCopy((copy) => (tamper(t.folder, `UPDATE jobs SET title = 'x'`), copy()))
    const path = join(tempFolder(), 'b')
    await expect(t.cli('backup.create', { path })).rejects.toThrow(/Another program has changed/)
    await expect(t.cli('backup.create', { path })).rejects.toMatchObject({ code: 'record_altered' })
    expect(readdirSync(dirname(path))).toEqual([])
  })

  it('is not signed if the copy is of another record', async () => {
    const [t, other] = [await auditedApp(), await auditedApp()]
    await Promise.all([t.start(), other.start()])
    const { copyDatabase } = upkeep
    vi.spyOn(upkeep, 'copyDatabase').mockImplementationOnce((_source, ...rest) =>
      copyDatabase(join(other.folder, 'who-decides.db'), ...rest),
    )
    await expect(t.backUp().finally(() => vi.restoreAllMocks())).rejects.toThrow(/Another program has changed/)
  })

  it('is made while a job is being erased', async () => {
    const t = await auditedApp()
    const { job } = await t.approve(await t.start())
    const erasing = t.cli('jobs.erase', { jobId: job.id })
    await t.restore(await t.backUp())
    await erasing
    expect((await t.cli('jobs.get', { jobId: job.id })).job.erased).toBe(true)
  })

  it('leaves no journal behind if the copy fails', async () => {
    const t = await auditedApp()
    const folder = tempFolder()
    aroundCopy(async () => {
      writeFileSync(join(folder, `${readdirSync(folder)[0]}-journal`), '')
      throw Object.assign(new Error('database or disk is full'), { code: 'SQLITE_FULL' })
    })
    await expect(t.cli('backup.create', { path: join(folder, 'b') })).rejects.toMatchObject({ code: 'storage_failed' })
    expect(readdirSync(folder)).toEqual([])
  })

  it('leaves no file if the app quits during the copy', async () => {
    const t = await auditedApp()
    await t.start()
    let closing: Promise<void> | undefined
    aroundCopy((copy) => {
      const copying = copy()
      closing = t.app.close()
      return copying
    })
    const folder = tempFolder()
    await expect(t.cli('backup.create', { path: join(folder, 'b') })).rejects.toThrow(/quitting|closing/)
    await closing
    expect(readdirSync(folder)).toEqual([])
  })

  it.each([
    ['missing', 'not_found', (path) => rmSync(path)],
    ['empty', 'database_damaged', (path) => writeFileSync(path, '')],
    ['no database', 'database_damaged', (path) => writeFileSync(path, 'Dear diary, '.repeat(500))],
    ['cut short', 'database_damaged', (path) => writeFileSync(path, readFileSync(path).subarray(0, 50_000))],
    ['unsigned', 'database_damaged', inBackup('DROP TABLE backup_head')],
    ['newer', 'database_newer', inBackup('PRAGMA user_version = 999')],
    ['altered', 'record_altered', inBackup(`UPDATE jobs SET title = 'x'`)],
  ])('that is %s is refused, and all stays as it was', async (_what, code, spoil) => {
    const t = await auditedApp()
    const asked = await t.start()
    const path = await t.backUp()
    spoil(path)
    await expect(t.restore(path)).rejects.toMatchObject({ code })
    expect(readdirSync(t.folder).filter((name) => name.startsWith('re'))).toEqual([])
    expect((await t.approve(asked)).job.state).toBe('completed')
  })
})

describe('a restore', () => {
  it('makes nothing happen twice that was approved after the backup', async () => {
    const t = await auditedApp()
    const open = await t.start()
    const pending = await t.decide(await t.start(), APPROVE, 5)
    const path = await t.backUp()
    await t.approve(open)
    t.clock.advance(5 * SECOND)
    await t.follow(pending)

    const { pausedJobs, replacedKeptAt } = await t.restore(path)
    expect(pausedJobs).toBe(2)
    await expect(t.approve(open)).rejects.toMatchObject({ code: 'void' })
    await t.restart()
    const paused = await t.follow(pending)
    expect(paused).toMatchObject({ stop: { reason: 'restored' }, pending: null })
    expect(entriesOf(paused, 'restore')).toMatchObject([{ by: { channel: 'cli' } }])
    expect((await t.retry(open)).request.warnings).toContainEqual(WARNING)
    expect((await t.start()).request.warnings).not.toContainEqual(WARNING)
    expect(t.ledger()).toHaveLength(2)

    await t.restore(replacedKeptAt)
    expect((await t.get(open)).job.state).toBe('completed')
  })

  it.each([false, true])('looks up the rest of a claim and starts none of it (batch: %s)', async (batch) => {
    const { t, side, asked } = await errandsApp(['a', 'b', 'c'], { batch })
    let path
    side.during.recheck = async (name) => name === 'b' && side.calls.length > 0 && (path = await t.backUp())
    side.faults.c = 'refuses'
    await t.approve(asked)
    await t.restore(path)
    const { report } = await t.retry(asked)
    expect(side.calls).toEqual(['a', 'b', 'c'])
    expect(report.actions.map(({ fate }) => fate)).toEqual(['done', 'done', 'not_done'])
  })

  it('shows in a verification, a bundle and a report even if it paused no job', async () => {
    const t = await auditedApp()
    const path = await t.backUp()
    const backupMadeAt = new Date(t.clock.now()).toISOString()
    t.clock.advance(DAY)
    await t.restore(path)
    const { restores, signer } = await t.cli('audit.verify')
    const at = new Date(t.clock.now()).toISOString()
    expect(restores).toMatchObject([{ at, by: { channel: 'cli' }, backupMadeAt, signer }])
    expect(await t.cli('bundle.open', { path: (await exported(t, 'json')).path })).toMatchObject({ restores })
    expect((await exported(t, 'html')).text).toMatch(/Restored on .* on the command line, from a backup made on/)
  })

  it('warns on a job that had ended and is tried again', async () => {
    const t = await auditedApp()
    const asked = await t.start()
    t.clock.advance(3 * DAY)
    await t.follow(asked)
    await t.restore(await t.backUp())
    expect((await t.retry(asked)).request.warnings).toContainEqual(WARNING)
  })

  it('is refused while an action is under way, and refuses writes while it runs', async () => {
    const { t, side, asked } = await errandsApp(['a'])
    const path = await t.backUp()
    let refusal
    side.during.execute = () => t.restore(path).catch((error) => (refusal = error))
    expect((await t.approve(asked)).job.state).toBe('completed')
    expect(refusal.message).toMatch(/under way/)

    let write
    const replaceWith = Reflect.get(Database.prototype, 'replaceWith')
    const spy = vi.spyOn(Database.prototype, 'replaceWith').mockImplementation(async function (...given) {
      write = await t.cli('settings.update', { welcomed: true }).catch((error) => error.message)
      return replaceWith.apply(this, given)
    })
    await t.restore(path).finally(() => spy.mockRestore())
    expect(write).toMatch(/being restored/)
  })

  it('fails, and says so, if another program holds the write lock', async () => {
    const t = await auditedApp()
    const path = await t.backUp()
    const asked = await t.start()
    const other = new Sqlite(join(t.folder, 'who-decides.db'))
    aroundCopy((copy) => (other.exec('BEGIN IMMEDIATE'), copy()))
    await expect(t.restore(path).finally(() => other.close())).rejects.toThrow(/another program has locked it/)
    expect((await t.approve(asked)).job.state).toBe('completed')
  })

  it('leaves the app started if that was asked for while it ran', async () => {
    const t = await auditedApp()
    const path = await t.backUp()
    await t.app.close()
    await t.reopen()
    aroundCopy((copy) => t.app.start().then(copy))
    await t.restore(path)
    const approved = await t.decide(await t.start(), APPROVE, 5)
    t.clock.advance(5 * SECOND)
    await expect.poll(async () => (await t.get(approved)).job.state).toBe('completed')
  })

  it('works on another machine, and keeps the passcode that is set there', async () => {
    const [here, there] = [await auditedApp(), await auditedApp()]
    const done = await here.approve(await here.start())
    const owner = there.app.through('cli')
    await owner('lock.setPasscode', { passcode: 'correct horse' })
    await owner('backup.restore', { path: await here.backUp() })
    await expect(there.get(done)).rejects.toMatchObject({ code: 'locked' })
    expect(await owner('jobs.get', { jobId: done.job.id })).toEqual(done)
  })

  it.each([`REPLACE INTO settings VALUES ('watchMode', '{')`, 'DROP TABLE settings'])(
    'is refused, with the way out, after %s',
    async (sql) => {
      const t = await auditedApp()
      const path = await t.backUp()
      await t.restart(() => void withDatabase(t.folder, (db) => db.exec(sql)))
      await expect(t.restore(path)).rejects.toMatchObject({
        code: 'database_damaged',
        message: expect.stringMatching(/move the whole data folder away.*new one/),
      })
      expect(readdirSync(t.folder)).not.toContain('replaced')
    },
  )

  it('is a way out of a broken chain', async () => {
    const t = await auditedApp()
    await t.approve(await t.start())
    const path = await t.backUp()
    await t.restart(() => tamper(t.folder, 'DELETE FROM audit WHERE seq > 5'))
    await expect(t.backUp()).rejects.toMatchObject({ code: 'record_altered' })
    await t.restore(path)
    tampered.delete(t.folder)
    expect([await t.brokenChain(), await t.problem()]).toEqual([null, null])
  })

  it('leaves a folder that verifies if the app dies just before or after the swap', async () => {
    const t = await auditedApp()
    const path = await t.backUp()
    await t.approve(await t.start())
    const [before, after] = [tempFolder(), tempFolder()]
    const replaceWith = Reflect.get(Database.prototype, 'replaceWith')
    const spy = vi.spyOn(Database.prototype, 'replaceWith').mockImplementation(async function (...given) {
      cpSync(t.folder, before, { recursive: true })
      await replaceWith.apply(this, given)
      cpSync(t.folder, after, { recursive: true })
    })
    await t.restore(path).finally(() => spy.mockRestore())
    const [old, restored] = [await verified(before), await verified(after)]
    expect([old.problem, restored.problem, restored.entries < old.entries]).toEqual([null, null, true])
  })
})
