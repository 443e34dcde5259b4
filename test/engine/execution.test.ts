import { describe, expect, it, vi } from 'vitest'
import { DAY, MINUTE, SECOND } from '../../src/main/domain/time.ts'
import { entriesOf, modelServer, testApp } from '../support/app.ts'
import { ERRANDS, errands, proposeErrands } from '../support/errands.ts'
import { tamper, withDatabase } from '../support/folder.ts'
import { FINISH } from '../support/packets.ts'

const APPROVE = { verb: 'approve', optionId: '1' } as const
const fates = (view) => view.report.actions.map(({ fate }) => fate)

async function asked(...script) {
  const { side, connection } = errands()
  const model = await modelServer([...script, FINISH])
  const t = await testApp({ env: model.env, connections: [connection] })
  return { t, side, model, view: await t.start(ERRANDS) }
}

describe('an effect', () => {
  it('starts only once its claim and attempt are on disk, with no model call on the way', async () => {
    const { t, side, model, view } = await asked(proposeErrands(['a', 'b']))
    const seen = []
    side.during.execute = () =>
      seen.push({
        modelCalls: model.calls.length,
        onDisk: withDatabase(t.folder, (db) =>
          db.prepare(`SELECT kind FROM audit WHERE seq > 5 AND kind <> 'state'`).pluck().all(),
        ),
      })
    await t.approve(view)
    expect(seen).toEqual([
      { modelCalls: 1, onDisk: ['decision', 'claim', 'attempt'] },
      { modelCalls: 1, onDisk: ['decision', 'claim', 'attempt', 'receipt', 'attempt'] },
    ])
  })

  it('after which nothing more may be done is reported in the commit of its receipt', async () => {
    const t = await testApp()
    const { timeline } = await t.approve(await t.start())
    const seqOf = (wanted) => timeline.find(({ kind }) => kind === wanted)!.seq
    // The entry that closes each commit would come between them.
    expect(seqOf('report')).toBe(seqOf('receipt') + 1)
  })

  it.each([
    ['loses-the-reply', 'completed'],
    ['refuses', 'not_done'],
    ['does-something-else', 'done_differently'],
    ['only-accepts', 'submitted'],
  ])('whose other side %s is attempted once and ends %s, whatever the model says', async (fault, outcome) => {
    const { t, side, view } = await asked(proposeErrands(['a']))
    side.faults.a = fault
    expect(await t.approve(view)).toMatchObject({ job: { state: outcome }, closingWords: 'All booked.' })
    expect(side.calls).toEqual(['a'])
  })

  it.each([
    ['cannot-be-read-back', true, 'attested'],
    ['claims-success', false, 'not_done'],
    ['gives-nothing-to-compare', true, 'attested'],
  ])('that %s is put to the person, and never tried again', async (fault, happened, outcome) => {
    const { t, side, view } = await asked(proposeErrands(['a']))
    side.faults.a = fault
    const unsure = await t.approve(view)
    expect(unsure.request).toMatchObject({
      kind: 'settle',
      options: [],
      unsettled: { whatToCheck: 'Look in the books.' },
    })
    await t.restart()
    expect((await t.respond(unsure, { verb: 'settle', happened })).job.state).toBe(outcome)
    expect(side.calls).toEqual(['a'])
  })

  it("is looked for once more before the person's word is taken", async () => {
    const { t, side, view } = await asked(proposeErrands(['a']))
    side.faults.a = 'cannot-be-read-back'
    const unsure = await t.approve(view)
    delete side.faults.a
    expect((await t.respond(unsure, { verb: 'settle', happened: false })).job.state).toBe('completed')
  })

  it('that was cut off and is not there yet is unknown while it may still land', async () => {
    const { side, connection } = errands({ landsWithin: MINUTE })
    const t = await testApp({ env: (await modelServer([proposeErrands(['a'])])).env, connections: [connection] })
    side.faults.a = 'refuses'
    expect((await t.approve(await t.start(ERRANDS))).request.kind).toBe('settle')
  })

  it('is not lost if the app quits while its approval is being rechecked', async () => {
    const { t, side, view } = await asked(proposeErrands(['a']))
    side.during.recheck = () => new Promise(() => {})
    const deciding = t.decide(view, APPROVE)
    await t.restart(() => delete side.during.recheck)
    expect((await deciding).job.state).toBe('approved')
    expect((await t.follow(view)).job.state).toBe('completed')
    expect(side.calls).toEqual(['a'])
  })

  it('is read back later if its receipt could not be written', async () => {
    const { t, side, view } = await asked(proposeErrands(['a']))
    const disk = (sql) => withDatabase(t.folder, (db) => db.exec(sql))
    side.during.execute = () =>
      disk(`CREATE TRIGGER full BEFORE INSERT ON audit BEGIN SELECT RAISE(ABORT, 'disk full'); END`)
    await t.approve(view)
    expect((await t.ask('app.status', {})).problems).toEqual(['disk full'])
    disk('DROP TRIGGER full')
    t.clock.advance(MINUTE)
    await vi.waitFor(async () => expect((await t.get(view)).job.state).toBe('completed'))
    expect([side.calls, (await t.ask('app.status', {})).problems]).toEqual([['a'], []])
  })

  it('stays unknown if the person never says', async () => {
    const { t, side, view } = await asked(proposeErrands(['a']))
    side.faults.a = 'cannot-be-read-back'
    await t.approve(view)
    t.clock.advance(30 * DAY)
    expect(await t.get(view)).toMatchObject({ job: { state: 'unknown' }, retry: null })
  })

  it('that hangs is unknown, not failed, since it may yet land', async () => {
    const { t, side, view } = await asked(proposeErrands(['a']))
    side.during.execute = () => new Promise(() => {})
    await t.decide(view, APPROVE)
    t.clock.advance(2 * MINUTE)
    expect((await t.follow(view)).request.kind).toBe('settle')
  })

  it('is read back before the app quits', async () => {
    const { t, side, view } = await asked(proposeErrands(['a', 'b']))
    side.during.execute = () => new Promise((resolve) => setTimeout(resolve, 50))
    await t.decide(view, APPROVE)
    await t.restart(() => expect(side.done()).toEqual(['a']))
    const done = await t.follow(view)
    expect(entriesOf(done, 'receipt').map(({ reported }) => reported)).toEqual([{ ok: true }, { ok: true }])
    expect(side.done()).toEqual(['a', 'b'])
  })
})

describe.each([0, 5])('the recheck, with an undo delay of %i s,', (undoSeconds) => {
  it('sends stale facts back to the agent instead of acting on them', async () => {
    const { t, side, model, view } = await asked(proposeErrands(['a']), proposeErrands(['b']))
    side.faults.a = 'has-moved'
    await t.decide(view, APPROVE, undoSeconds)
    t.clock.advance(5 * SECOND)
    expect((await t.follow(view)).job.headline).toBe('Do b.')
    expect(model.calls[1].lastText).toContain('a is no longer on offer')
    expect(side.calls).toEqual([])
  })

  it('reopens the request if the other side is down', async () => {
    const { t, side, view } = await asked(proposeErrands(['a']))
    side.faults.a = 'is-down'
    await t.decide(view, APPROVE, undoSeconds)
    t.clock.advance(5 * SECOND)
    const reopened = await t.follow(view)
    expect(entriesOf(reopened, 'lapse')).toMatchObject([{ cause: 'unavailable', reason: 'The server is down.' }])
    delete side.faults.a
    expect((await t.approve(reopened)).job.state).toBe('completed')
    expect(side.calls).toEqual(['a'])
  })
})

describe('a sequence', () => {
  it('stops at the first action that lacks its proof', async () => {
    const { t, side, view } = await asked(proposeErrands(['a', 'b', 'c']))
    side.faults.b = 'refuses'
    const done = await t.approve(view)
    expect(fates(done)).toEqual(['done', 'not_done', 'skipped'])
    expect(done.job).toMatchObject({ state: 'partly_done', headline: 'Partly done: 1 of 3 approved actions happened.' })
    expect(side.calls).toEqual(['a', 'b'])
  })

  it('cannot be approved in part', async () => {
    const { t, view } = await asked(proposeErrands(['a', 'b']))
    const ticked = [view.request.options[0].actions[1].key]
    await expect(t.decide(view, { ...APPROVE, ticked })).rejects.toThrow(/together or not at all/)
  })

  it('does not go on once its approval has expired', async () => {
    const { t, side, view } = await asked(proposeErrands(['a', 'b']))
    side.during.execute = () => t.clock.jump(3 * DAY)
    expect(fates(await t.approve(view))).toEqual(['done', 'skipped'])
  })

  it('starts no further action if cancelled during its recheck, or if the record is changed meanwhile', async () => {
    const cancelled = await asked(proposeErrands(['a', 'b']))
    cancelled.side.during.recheck = () =>
      cancelled.side.calls.length > 0 && cancelled.t.ask('jobs.cancel', { jobId: cancelled.view.job.id })
    await cancelled.t.approve(cancelled.view)
    const altered = await asked(proposeErrands(['a', 'b']))
    altered.side.during.execute = () =>
      tamper(altered.t.folder, `UPDATE contents SET body = body || ' ' WHERE body LIKE '%"actionKey"%'`)
    expect((await altered.t.approve(altered.view)).stop.reason).toBe('record_altered')
    expect([cancelled.side.calls, altered.side.calls]).toEqual([['a'], ['a']])
    expect((await altered.t.ask('jobs.cancel', { jobId: altered.view.job.id })).job.state).toBe('unknown')
  })

  it('finishes the action under way when cancelled, and starts no other', async () => {
    const { t, side, view } = await asked(proposeErrands(['a', 'b']))
    side.during.execute = () => t.ask('jobs.cancel', { jobId: view.job.id })
    const done = await t.approve(view)
    expect(done.report).toMatchObject({ outcome: 'partly_done', ending: 'cancelled' })
    expect(side.calls).toEqual(['a'])
  })
})

describe('a batch', () => {
  it('does the ticked items only, each with its own fate', async () => {
    const { t, side, view } = await asked(proposeErrands(['a', 'b', 'c', 'd', 'e'], { batch: true }))
    side.faults.a = 'refuses'
    side.during.execute = () => (side.faults.d = 'has-moved')
    const ticked = view.request.options[0].actions.map(({ key }) => key).toSpliced(1, 1)
    const done = await t.respond(view, { ...APPROVE, ticked })
    expect(fates(done)).toEqual(['not_done', 'left_out', 'done', 'skipped', 'done'])
    expect(done.job.state).toBe('partly_done')
    expect(side.done()).toEqual(['c', 'e'])
  })

  it('is complete when all that was ticked is done', async () => {
    const { t, view } = await asked(proposeErrands(['a', 'b'], { batch: true }))
    await expect(t.decide(view, { ...APPROVE, ticked: ['act_other'] })).rejects.toThrow(/not part of this option/)
    const done = await t.respond(view, { ...APPROVE, ticked: [view.request.options[0].actions[1].key] })
    expect(done.job).toMatchObject({ state: 'completed', headline: 'Done and read back: Do b.' })
  })
})

describe('a job that asks more than once', () => {
  it('needs a decision each time, and its report names them all', async () => {
    const { t, side, view } = await asked(proposeErrands(['a'], { more: true }), proposeErrands(['b']))
    const second = await t.approve(view)
    expect(side.done()).toEqual(['a'])
    const done = await t.approve(second)
    expect(done.job.state).toBe('completed')
    expect(done.report.authorisedBy.map(({ requestDigest }) => requestDigest)).toEqual([
      view.request.digest,
      second.request.digest,
    ])
  })

  it('may not propose again what has been done', async () => {
    const { t, side, view } = await asked(proposeErrands(['a', 'b']), proposeErrands(['a', 'b']), proposeErrands(['b']))
    side.faults.b = 'refuses'
    const again = await t.approve(view)
    expect(entriesOf(again, 'correction')[0].reason).toContain('done already, so leave it out: Do a.')
    expect(again.job.headline).toBe('Do b.')
  })

  it('is not complete while the agent has said that there is more to do', async () => {
    const { t, view } = await asked(
      proposeErrands(['a'], { more: true }),
      ...Array(4).fill({ text: 'Next I will do b.' }),
    )
    expect((await t.approve(view)).stop.reason).toBe('model_misbehaved')
    expect((await t.ask('jobs.cancel', { jobId: view.job.id })).job.state).toBe('partly_done')
  })

  it('is partly done if the agent then finds no way to go on', async () => {
    const { t, view } = await asked(proposeErrands(['a']), { tool: 'finish', input: { result: 'no_match', words: '' } })
    expect((await t.approve(view)).job.state).toBe('partly_done')
  })

  it('counts what it has already spent against its limit', async () => {
    const { t, view } = await asked(
      proposeErrands([{ name: 'a', cost: 60 }]),
      proposeErrands([{ name: 'b', cost: 40 }]),
      proposeErrands([{ name: 'c', cost: 39.99 }]),
    )
    const second = await t.approve(view)
    expect(entriesOf(second, 'correction')).toEqual([{ reason: 'Option 1: $100 in all is not under the $100 limit.' }])
    expect(second.job.headline).toBe('Do c.')
  })

  it.each([{ verb: 'reject' }, { verb: 'send_back', note: 'Not now' }])(
    'is partly done, not complete, if its last request gets %j',
    async (response) => {
      const { t, view } = await asked(proposeErrands(['a']), proposeErrands(['b']))
      expect((await t.respond(await t.approve(view), response)).job.state).toBe('partly_done')
    },
  )

  it('is complete once a failed action has been approved again and done, and not before', async () => {
    for (const [second, outcome] of [
      ['b', 'completed'],
      ['c', 'partly_done'],
    ]) {
      const { t, side, view } = await asked(proposeErrands(['a', 'b']), proposeErrands([second]))
      side.faults.b = 'refuses'
      const again = await t.approve(view)
      delete side.faults.b
      expect((await t.approve(again)).job.state).toBe(outcome)
    }
  })

  it.each([
    [false, 'completed'],
    [true, 'stopped'],
  ])('with more to do: %s, is %s when the model fails after the effect', async (more, state) => {
    const { t, view } = await asked(proposeErrands(['a'], { more }), { fail: 'credentials' })
    expect(await t.approve(view)).toMatchObject({ job: { state }, closingWords: null })
  })
})

describe('authority', () => {
  it.each([
    [proposeErrands([{ name: 'a', to: 'stranger@example.org' }]), /may not write to stranger@example.org/],
    [
      proposeErrands(
        [
          { name: 'a', cost: 50 },
          { name: 'b', cost: 50 },
        ],
        { batch: true },
      ),
      /\$100 in all/,
    ],
    [proposeErrands(['a'], { kind: 'errands.other' }), /must be one of: errands.run/],
    [proposeErrands(['a', 'a']), /same action twice/],
  ])('sends a proposal back to the agent with the reason (%#)', async (bad, reason) => {
    const { model, view } = await asked(bad, proposeErrands([{ name: 'fine', to: 'Friend@example.org' }]))
    expect(model.calls[1].lastText).toMatch(reason)
    expect(view.requests).toHaveLength(1)
    expect(view.job.headline).toBe('Do fine.')
  })

  it('offers the agent only the reads that were granted, and no tool that acts', async () => {
    const model = await modelServer([proposeErrands(['a'])])
    const t = await testApp({ env: model.env, connections: [errands().connection] })
    await t.start(ERRANDS)
    await t.start({ ...ERRANDS, reads: [] })
    expect(model.calls.map(({ tools }) => tools.map(({ name }) => name))).toEqual([
      ['look_up', 'request_decision', 'ask_person', 'wait', 'finish'],
      ['request_decision', 'ask_person', 'wait', 'finish'],
    ])
  })
})
