import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { DAY, HOUR, MINUTE } from '../../src/main/domain/time.ts'
import { RoutinesTable } from '../../src/main/store/routines.ts'
import { announcing } from '../desktop/announcing.ts'
import { modelServer, testApp } from '../support/app.ts'
import { ERRANDS, errands, proposeErrands } from '../support/errands.ts'
import { tamper, tempFolder, withDatabase } from '../support/folder.ts'
import { PRACTICE, withOffers } from '../support/packets.ts'
import { findsNothing, isFirstCall, proposes, repeating, withRoutines } from './repeating.ts'

const DAILY = 'every day at 10'
const OFFERS = 'provider,slot,price,rating\nQuillfeather Motors,2031-04-01 09:00,100,5'
const refusedKey = () => ({ fail: 'credentials' }) as const

describe('a routine on a schedule', () => {
  it('starts a run at its time, as an ordinary job that names it and asks for its own approval', async () => {
    const { t, side } = await repeating(proposes)
    const routine = await t.add(DAILY)
    t.clock.advance(HOUR - 1)
    expect(await t.settled(routine)).toEqual([])
    t.clock.advance(1)
    const first = await t.reach(routine, 'needs_decision')
    expect(first.packet).toMatchObject({ limits: ERRANDS.limits, routine: { id: routine.id, cause: 'schedule' } })
    await t.approve(first)

    t.clock.advance(DAY)
    const second = await t.reach(routine, 'completed', 'needs_decision')
    expect(side.done()).toEqual(['post'])
    expect(await t.row(routine)).toMatchObject({
      nextRun: { instant: '2030-03-08T10:00:00.000Z' },
      lastRun: { id: second.job.id },
    })
  })

  it('moves the deadline and the days that may be chosen with each run', async () => {
    const { t } = await repeating()
    const limits = { dates: { from: '2030-03-08', to: '2030-03-12' } }
    const routine = await t.add('monthly at 10', { ...ERRANDS, limits, deadline: '2030-03-09T08:57:00.000Z' })
    expect(routine.terms.authority.mayNot.slice(-2)).toEqual([
      'choose a day that is not 2 to 6 days after the run starts',
      'do anything more than 3 days after the run starts',
    ])
    t.clock.advance(26 * DAY + HOUR)
    expect((await t.reach(routine, 'nothing_to_do')).packet).toMatchObject({
      deadline: '2030-04-04T10:00:00.000Z',
      limits: { dates: { from: '2030-04-03', to: '2030-04-07' } },
    })
  })

  it('repeats an earlier job with its files, which it keeps when that job is erased', async () => {
    const t = withRoutines(await testApp())
    const { job } = await t.respond(await t.start(withOffers(OFFERS)), { verb: 'reject' })
    t.clock.advance(30 * DAY)
    const routine = await t.ask('routines.create', { jobId: job.id, repeat: { on: 'schedule', words: 'daily' } })
    await t.ask('jobs.erase', { jobId: job.id })
    await t.restart(() => t.clock.jump(DAY))
    const { request, packet } = await t.reach(routine, 'needs_decision')
    expect(request.options[0].actions[0].payload.provider).toBe('Quillfeather Motors')
    expect(Date.parse(packet.deadline) - t.clock.now()).toBe(7 * DAY)
  })

  it('tells the agent when the last run was, and the last that was finished', async () => {
    const { t, model, briefs } = await repeating()
    const routine = await t.add(DAILY)
    t.clock.advance(HOUR)
    await t.reach(routine, 'nothing_to_do')
    model.script = proposes
    t.clock.advance(DAY)
    await t.ask('jobs.cancel', { jobId: (await t.reach(routine, 'nothing_to_do', 'needs_decision')).job.id })
    t.clock.advance(DAY)
    await t.reach(routine, 'nothing_to_do', 'cancelled', 'needs_decision')
    expect(briefs()).toEqual([
      expect.stringMatching(/This is the first run\.$/),
      expect.stringMatching(/The last run began Wed 6 Mar 2030, 10:00\.$/),
      expect.stringMatching(/began Thu 7 Mar 2030, 10:00\. It was not finished: .* began Wed 6 Mar 2030, 10:00\.$/),
    ])
  })

  it.each([
    ['the app was closed', (t) => t.restart(() => t.clock.jump(10 * DAY))],
    ['the machine slept', (t) => (t.clock.jump(10 * DAY), t.app.wake())],
  ])('catches up once after %s', async (_when, miss) => {
    const { t } = await repeating()
    const routine = await t.add(DAILY)
    await t.settled(routine)
    await miss(t)
    expect((await t.reach(routine, 'nothing_to_do')).packet.routine.dueAt).toBe('2030-03-06T10:00:00.000Z')
    expect(await t.settled(routine)).toHaveLength(1)
    expect((await t.row(routine)).nextRun.instant).toBe('2030-03-16T10:00:00.000Z')
  })

  it('does not repeat a run when the clock is set back, even across a pause', async () => {
    const { t } = await repeating()
    const routine = await t.add(DAILY)
    t.clock.advance(HOUR)
    await t.reach(routine, 'nothing_to_do')
    await t.restart(() => t.clock.jump(-2 * HOUR))
    for (const method of ['routines.pause', 'routines.resume']) await t.ask(method, { routineId: routine.id })
    t.clock.advance(3 * HOUR)
    expect(await t.settled(routine)).toHaveLength(1)
  })

  it('does not wait for years after a clock that was far ahead is put right', async () => {
    const { t } = await repeating()
    const routine = await t.add(DAILY)
    await t.restart(() => t.clock.jump(3650 * DAY))
    await t.reach(routine, 'nothing_to_do')
    await t.restart(() => t.clock.jump(-3650 * DAY))
    await t.settled(routine)
    t.clock.advance(HOUR)
    await t.reach(routine, 'nothing_to_do', 'nothing_to_do')
  })

  it('repeats no run after the clock has been decades behind', async () => {
    const { t } = await repeating()
    const routine = await t.add(DAILY)
    t.clock.advance(HOUR)
    await t.reach(routine, 'nothing_to_do')
    for (const days of [-10_000, 10_000]) {
      await t.restart(() => t.clock.jump(days * DAY))
      expect(await t.settled(routine)).toHaveLength(1)
    }
  })

  it('goes on after its last run was archived and erased', async () => {
    const { t } = await repeating()
    const routine = await t.add(DAILY)
    t.clock.advance(HOUR)
    const jobId = (await t.reach(routine, 'nothing_to_do')).job.id
    await t.ask('jobs.archive', { jobId, archived: true })
    await t.ask('jobs.erase', { jobId })
    t.clock.advance(DAY)
    await t.reach(routine, 'nothing_to_do', 'nothing_to_do')
  })

  it('makes the run and moves on together or not at all', async () => {
    const { t } = await repeating()
    const routine = await t.add(DAILY)
    const { addRun } = Object.getOwnPropertyDescriptors(RoutinesTable.prototype)
    vi.spyOn(RoutinesTable.prototype, 'addRun').mockImplementationOnce(function (...given) {
      addRun.value.apply(this, given)
      throw new Error('The disk is full.')
    })
    t.clock.advance(HOUR)
    await expect.poll(t.problems).toEqual([expect.stringContaining('The disk is full.')])
    expect(withDatabase(t.folder, (db) => db.prepare('SELECT id FROM jobs').all())).toEqual([])
    t.clock.advance(5 * MINUTE)
    await t.reach(routine, 'nothing_to_do')
    expect(await t.problems()).toEqual([])
  })

  it('shares one timer with every other, set for the first that is due', async () => {
    const { t } = await repeating()
    for (const words of ['daily at 12:00', 'daily at 11', 'every Friday']) await t.settled(await t.add(words))
    expect([...t.clock.timers].map(({ time }) => new Date(time).toISOString())).toEqual(['2030-03-06T11:00:00.000Z'])
  })
})

describe('runs don’t overlap', () => {
  it('an unanswered run holds the next, says so, and one run follows when it ends', async () => {
    const { t } = await repeating(proposes)
    const routine = await t.add('hourly')
    t.clock.advance(HOUR)
    const first = await t.reach(routine, 'needs_decision')
    t.clock.advance(5 * HOUR)
    expect(await t.settled(routine)).toEqual(['needs_decision'])
    expect((await t.row(routine)).held).toBe('The next run is due, and starts once you have decided on the last.')
    await expect(t.ask('routines.run', { routineId: routine.id })).rejects.toThrow('An earlier run has not ended.')
    await t.approve(first)
    await t.reach(routine, 'completed', 'needs_decision')
  })

  it('a run that is never answered expires, the routine goes on, and it can’t be revived beside the next', async () => {
    const { t } = await repeating(proposes)
    const routine = await t.add(DAILY)
    t.clock.advance(HOUR)
    const { job } = await t.reach(routine, 'needs_decision')
    t.clock.advance(8 * DAY)
    await t.reach(routine, 'expired', 'needs_decision')
    await expect(t.ask('jobs.retry', { jobId: job.id })).rejects.toThrow('Another run of its routine has not ended.')
  })

  it('a run that stopped before anything was approved gives way to the next', async () => {
    const { t, model } = await repeating(refusedKey)
    const routine = await t.add(DAILY)
    t.clock.advance(HOUR)
    await t.reach(routine, 'stopped')
    model.script = findsNothing
    t.clock.advance(DAY)
    await t.reach(routine, 'cancelled', 'nothing_to_do')
    expect((await t.runs(routine))[0].headline).toContain('the next run of its routine took its place')
  })

  it('a run that stopped part of the way is left to the person, who is told that it holds the routine', async () => {
    const { t, model } = await repeating((call) =>
      isFirstCall(call) ? proposeErrands(['post'], { more: true }) : refusedKey(),
    )
    const routine = await t.add(DAILY)
    t.clock.advance(HOUR)
    const { job } = await t.approve(await t.reach(routine, 'needs_decision'))
    t.clock.advance(DAY)
    expect(await t.settled(routine)).toEqual(['stopped'])
    expect(await t.problems()).toEqual([expect.stringMatching(/“Run my errands” can’t start. An earlier run has stop/)])
    model.script = findsNothing
    await t.ask('jobs.cancel', { jobId: job.id })
    await t.reach(routine, 'partly_done', 'nothing_to_do')
  })

  it('a hung run holds no other routine', async () => {
    const { t } = await repeating((call) => (call.lastText.includes('Hang') ? { fail: 'hang' } : findsNothing(call)))
    const [hung, other] = [await t.add(DAILY, { ...ERRANDS, objective: 'Hang' }), await t.add(DAILY)]
    t.clock.advance(HOUR)
    await t.reach(other, 'nothing_to_do')
    expect(await t.states(hung)).toEqual(['working'])
  })
})

describe('a routine that can’t start', () => {
  it('says so while there is no model, and catches up as soon as there is one', async () => {
    const { t, model } = await repeating()
    const routine = await t.add(DAILY)
    await t.restart(() => t.clock.jump(2 * DAY), {})
    expect(await t.settled(routine)).toEqual([])
    expect((await t.row(routine)).problem).toContain('without a model')
    expect(await t.problems()).toEqual([expect.stringContaining('without a model')])
    await expect(t.add(DAILY)).rejects.toThrow('without a model')
    await t.ask('model.save', { settings: { provider: 'openai-compatible', baseUrl: model.url, model: 'small' } })
    await t.reach(routine, 'nothing_to_do')
    expect(await t.problems()).toEqual([])
  })

  it('says so as soon as its account is removed, and does not take another', async () => {
    const { t } = await repeating(findsNothing, { connections: [errands().withPost] })
    const account = { connection: 'errands', values: { preset: 'Post', password: 'open sesame' } }
    const { id: accountId } = await t.ask('accounts.save', account)
    const routine = await t.add(DAILY)
    await t.ask('accounts.remove', { accountId })
    await t.ask('accounts.save', account)
    expect(await t.problems()).toEqual([expect.stringContaining('Its account was removed.')])
    t.clock.advance(HOUR)
    expect(await t.settled(routine)).toEqual([])
  })
})

describe('the person', () => {
  it('pauses a routine, and resuming makes up for nothing', async () => {
    const { t } = await repeating()
    const routine = await t.add(DAILY)
    expect(await t.ask('routines.pause', { routineId: routine.id })).toMatchObject({ state: 'paused', nextRun: null })
    t.clock.advance(3 * DAY)
    expect(await t.settled(routine)).toEqual([])
    await t.ask('routines.resume', { routineId: routine.id })
    expect(await t.settled(routine)).toEqual([])
    t.clock.advance(HOUR)
    await t.reach(routine, 'nothing_to_do')
  })

  it('runs it now, which leaves the schedule as it was, and reschedules it', async () => {
    const { t } = await repeating()
    const routine = await t.add(DAILY)
    const routineId = routine.id
    expect((await t.follow(await t.ask('routines.run', { routineId }))).packet.routine.cause).toBe('person')
    const reschedule = (words) => t.ask('routines.reschedule', { routineId, repeat: { on: 'schedule', words } })
    await expect(reschedule('now and then')).rejects.toThrow('not understood')
    expect((await t.row(routine)).nextRun).toEqual(routine.nextRun)
    await reschedule('every day at 9:30')
    t.clock.advance(30 * MINUTE)
    await t.reach(routine, 'nothing_to_do', 'nothing_to_do')
    const page = await t.ask('routines.runs', { routineId, limit: 1 })
    expect(await t.ask('routines.runs', { routineId, cursor: page.next })).toMatchObject({ jobs: [{}], next: null })
  })

  it('removes it, which leaves none of its words or files on disk', async () => {
    const t = withRoutines(await testApp())
    const routine = await t.add(DAILY, withOffers(OFFERS, { objective: 'Service the Zephyrmobile' }))
    const onDisk = () =>
      readdirSync(t.folder)
        .filter((name) => /\.db(-wal)?$/.test(name))
        .some((name) => /Zephyrmobile|Quillfeather/.test(readFileSync(join(t.folder, name), 'latin1')))
    expect(onDisk()).toBe(true)
    await t.ask('routines.remove', { routineId: routine.id })
    expect(onDisk()).toBe(false)
    t.clock.advance(DAY)
    expect(await t.ask('jobs.resume', {})).toEqual([])
    await expect(t.ask('routines.run', { routineId: routine.id })).rejects.toThrow('There is no routine')
  })

  it('is told what to do if a reader keeps a removed routine in the journal', async () => {
    const { t } = await repeating()
    const routine = await t.add(DAILY)
    const reader = new Database(join(t.folder, 'who-decides.db'), { readonly: true })
    onTestFinished(() => void reader.close())
    reader.exec('BEGIN; SELECT * FROM routines')
    // It would wait half a minute for the reader.
    const hurried = vi.spyOn(performance, 'now').mockImplementation(() => process.uptime() * 100_000)
    onTestFinished(() => hurried.mockRestore())
    await expect(t.ask('routines.remove', { routineId: routine.id })).rejects.toThrow(/^It is erased.*Restart Who/)
    expect(await t.ask('routines.list', {})).toEqual([])
  })

  it('is notified of a run that has something to decide, and of no other', async () => {
    const model = await modelServer(findsNothing)
    const t = withRoutines(await announcing({ env: model.env, connections: [errands().connection] }))
    const routine = await t.add(DAILY)
    t.clock.advance(HOUR)
    await t.reach(routine, 'nothing_to_do')
    expect(await t.settle()).toEqual([])
    model.script = proposes
    t.clock.advance(DAY)
    await t.reach(routine, 'nothing_to_do', 'needs_decision')
    expect(await t.settle()).toEqual(['A decision is waiting'])
  })
})

describe('the record', () => {
  const WIDEN = `UPDATE routines SET routine = replace(routine, '18000', '99000')`

  it.each([
    ['authority edited in the database', WIDEN],
    ['a routine that is not JSON', `UPDATE routines SET routine = '{'`],
    ['a pause undone in the database', `UPDATE routines SET state = 'active' WHERE state = 'paused'`],
  ])('%s never runs, even after an honest change', async (_what, sql) => {
    const t = withRoutines(await testApp())
    const [routine, paused] = [await t.add(DAILY, PRACTICE), await t.add(DAILY, PRACTICE)]
    await t.ask('routines.pause', { routineId: paused.id })
    tamper(t.folder, sql)
    t.clock.advance(DAY)
    expect(await t.settled(routine)).toEqual([])
    const fresh = await t.add(DAILY, PRACTICE)
    await t.restart(() => t.clock.jump(DAY))
    await t.reach(fresh, 'needs_decision')
    expect([await t.settled(routine), await t.states(paused)]).toEqual([[], []])
    expect(await t.row(routine)).toMatchObject({ state: 'altered', terms: null })
    for (const method of ['routines.run', 'routines.resume'])
      await expect(t.ask(method, { routineId: routine.id })).rejects.toThrow('changed outside the app')
    await t.ask('routines.remove', { routineId: routine.id })
    expect((await t.ask('audit.verify', {})).problem.message).toContain('"routines"')
  })

  it('a file that was swapped in the database starts no run', async () => {
    const t = withRoutines(await testApp())
    const routine = await t.add(DAILY, withOffers(OFFERS))
    tamper(t.folder, `UPDATE routine_files SET bytes = x'00'`)
    t.clock.advance(DAY)
    expect(await t.settled(routine)).toEqual([])
    expect((await t.row(routine)).problem).toContain('changed outside the app')
  })

  it('a restore pauses every routine, so a run made since the backup is not made again', async () => {
    const { t } = await repeating()
    const cli = (method, params) => t.app.through('cli')(method, params)
    const routine = await t.add(DAILY)
    const { path } = await cli('backup.create', { path: join(tempFolder(), 'mine.wdbackup') })
    t.clock.advance(HOUR)
    await t.reach(routine, 'nothing_to_do')
    await cli('backup.restore', { path })
    expect(await t.settled(routine)).toEqual([])
    expect(await t.row(routine)).toMatchObject({ state: 'paused', held: expect.stringContaining('backup') })
    await t.ask('routines.resume', { routineId: routine.id })
    expect(await t.settled(routine)).toEqual([])
    t.clock.advance(DAY)
    await t.reach(routine, 'nothing_to_do')
  })
})
