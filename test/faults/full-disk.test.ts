import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, afterEach, describe, expect, it, vi } from 'vitest'
import { App } from '../../src/main/api/app.ts'
import { MINUTE, SECOND } from '../../src/main/domain/time.ts'
import { entriesOf, modelServer, testApp } from '../support/app.ts'
import { ERRANDS, errands, proposeErrands } from '../support/errands.ts'
import { FINISH, PRACTICE } from '../support/packets.ts'
import { smallDisk } from './small-disk.ts'

const APPROVE = { verb: 'approve', optionId: '1' } as const
const SIGNS_WITHIN = 250
const SAYS_SO = expect.stringMatching(/the disk (is full|has room|takes no file)/)
const REFUSED = { code: 'storage_failed', message: SAYS_SO }

const disk = smallDisk()
afterEach(disk.free)
afterAll(disk.remove)

function newFolder() {
  const folder = join(disk.root, randomUUID())
  mkdirSync(folder)
  return folder
}

async function errandApp(names = ['a']) {
  const { side, connection } = errands()
  const model = await modelServer([proposeErrands(names), FINISH])
  const t = await testApp({ env: { ...model.env, WD_DATA_DIR: newFolder() }, connections: [connection] })
  const problems = async () => (await t.ask('app.status', {})).problems
  const reaches = (view, state) => vi.waitFor(async () => expect((await t.get(view)).job.state).toBe(state), 20_000)
  return {
    t,
    side,
    model,
    problems,
    reaches,
    saysSo: () => vi.waitFor(async () => expect(await problems()).toEqual([SAYS_SO]), 20_000),
    spaceReturns: () => {
      disk.free()
      t.clock.advance(MINUTE)
    },
  }
}

describe(`a full disk (${disk.uses})`, () => {
  it('at the first start is named, and leaves a folder that works later', async () => {
    const env = { WD_DATA_DIR: newFolder() }
    disk.fill()
    await expect(App.open({ env, ownWithin: 0 })).rejects.toMatchObject(REFUSED)
    disk.free()
    const t = await testApp({ env })
    expect((await t.approve(await t.start())).job.state).toBe('completed')
  })

  it('at quitting and at the next start loses no request, and does not pass for tampering', async () => {
    const { t, side } = await errandApp()
    const view = await t.start(ERRANDS)
    disk.fill()
    await expect(t.restart(disk.fill)).rejects.toMatchObject(REFUSED)
    await t.restart(disk.free)
    expect([(await t.approve(view)).job.state, side.calls]).toEqual(['completed', ['a']])
  })

  it('refuses a new job, of which nothing is left', async () => {
    const { t, model } = await errandApp()
    disk.fill()
    await expect(t.start(ERRANDS)).rejects.toMatchObject(REFUSED)
    expect([(await t.ask('jobs.list', { group: 'working' })).jobs, model.calls]).toEqual([[], []])
    disk.free()
    expect((await t.start(ERRANDS)).job.state).toBe('needs_decision')
  })

  it('holds up the agent, which spends nothing on the model until its work can be kept', async () => {
    const { t, model, saysSo, spaceReturns, reaches, problems } = await errandApp()
    model.script = [proposeErrands(['a'])]
    const view = await t.ask('jobs.create', { packet: ERRANDS })
    disk.fill()
    await saysSo()
    const spent = model.calls.length
    for (let minute = 0; minute < 3; minute++) {
      t.clock.advance(MINUTE)
      await t.follow(view)
    }
    expect([model.calls.length, await problems()]).toEqual([spent, [SAYS_SO]])
    spaceReturns()
    await reaches(view, 'needs_decision')
  })

  it('leaves no draft of the signed head behind, and nor does a kill', async () => {
    const folder = newFolder()
    writeFileSync(join(folder, 'audit-head.json.17'), '')
    const t = await testApp({ env: { WD_DATA_DIR: folder } })
    await t.start()
    disk.fill()
    await sleep(2 * SIGNS_WITHIN)
    await vi.waitFor(() => expect(readdirSync(folder).filter((name) => /json\.\d+$/.test(name))).toEqual([]))
  })

  it.each([0, 5])('refuses an approval with %i seconds to undo, and the same card works later', async (undoSeconds) => {
    const { t, side, reaches } = await errandApp()
    const view = await t.start(ERRANDS)
    disk.fill()
    await expect(t.decide(view, APPROVE, undoSeconds)).rejects.toMatchObject(REFUSED)
    t.clock.advance(MINUTE)
    expect([(await t.follow(view)).request, side.calls]).toEqual([view.request, []])
    disk.free()
    await t.decide(view, APPROVE, undoSeconds)
    t.clock.advance(MINUTE)
    await reaches(view, 'completed')
    expect(side.calls).toEqual(['a'])
  })

  it('keeps an approval that can’t be claimed, and carries it out once there is room', async () => {
    const { t, side, saysSo, spaceReturns, reaches, problems } = await errandApp()
    const view = await t.decide(await t.start(ERRANDS), APPROVE, 5)
    disk.fill()
    t.clock.advance(5 * SECOND)
    await saysSo()
    expect(side.calls).toEqual([])
    spaceReturns()
    await reaches(view, 'completed')
    expect([side.calls, await problems()]).toEqual([['a'], []])
  })

  it.each([
    ['an undo', 'decisions.withdraw', 'needs_decision'],
    ['a cancellation', 'jobs.cancel', 'cancelled'],
  ] as const)('heeds %s that could not be written, so making room sets nothing off', async (_name, method, state) => {
    const { t, side, spaceReturns } = await errandApp()
    const view = await t.decide(await t.start(ERRANDS), APPROVE, 5)
    const params = method === 'jobs.cancel' ? { jobId: view.job.id } : { decisionId: view.pending!.id }
    disk.fill()
    await expect(t.ask(method, params as never)).rejects.toMatchObject(REFUSED)
    t.clock.advance(MINUTE)
    await t.follow(view)
    spaceReturns()
    expect([(await t.follow(view)).job.state, side.calls]).toEqual([state, []])
  })

  it('heeds a cancellation between two steps', async () => {
    const { t, side, spaceReturns, reaches } = await errandApp(['a', 'b'])
    side.during.execute = disk.fill
    const view = await t.approve(await t.start(ERRANDS))
    await expect(t.ask('jobs.cancel', { jobId: view.job.id })).rejects.toMatchObject(REFUSED)
    spaceReturns()
    await reaches(view, 'partly_done')
    expect(side.calls).toEqual(['a'])
  })

  it('at the receipt starts no further step, and later reads the effect back without repeating it', async () => {
    const { t, side, saysSo, spaceReturns, reaches } = await errandApp(['a', 'b'])
    side.during.execute = (name) => name === 'a' && disk.fill()
    const view = await t.approve(await t.start(ERRANDS))
    await saysSo()
    expect([view.job.state, side.calls]).toEqual(['executing', ['a']])
    spaceReturns()
    await reaches(view, 'completed')
    expect(side.calls).toEqual(['a', 'b'])
    expect(entriesOf(await t.get(view), 'receipt').map(({ proof }) => proof)).toEqual(['read_back', 'read_back'])
  })

  it.each([
    ['an export', 'audit.export', { format: 'json' }],
    ['a backup', 'backup.create', {}],
  ] as const)('refuses %s, and leaves no part of it', async (_name, method, params) => {
    const t = await testApp({ env: { WD_DATA_DIR: newFolder() } })
    await t.approve(await t.start(PRACTICE))
    const into = newFolder()
    const write = () => t.app.through('cli')(method, { ...params, path: join(into, 'copy') })
    disk.fill()
    await expect(write()).rejects.toMatchObject(REFUSED)
    expect(readdirSync(into)).toEqual([])
    disk.free()
    await write()
    expect(readdirSync(into)).toEqual(['copy'])
  })

  it('spares the export that a new one was to replace', async () => {
    const t = await testApp()
    await t.start()
    const path = join(newFolder(), 'export.csv')
    writeFileSync(path, 'last year')
    disk.fill()
    await expect(t.app.through('cli')('audit.export', { format: 'csv', path })).rejects.toMatchObject(REFUSED)
    expect(readFileSync(path, 'utf8')).toBe('last year')
  })

  it('refuses a restore, and keeps the history', async () => {
    const t = await testApp({ env: { WD_DATA_DIR: newFolder() } })
    const path = join(newFolder(), 'copy')
    await t.app.through('cli')('backup.create', { path })
    const view = await t.start()
    disk.fill()
    await expect(t.app.through('cli')('backup.restore', { path })).rejects.toMatchObject({ code: 'storage_failed' })
    disk.free()
    expect([(await t.approve(view)).job.state, existsSync(path)]).toEqual(['completed', true])
  })
})
