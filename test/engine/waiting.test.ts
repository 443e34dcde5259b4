import { describe, expect, it, vi } from 'vitest'
import { DAY, HOUR, MINUTE } from '../../src/main/domain/time.ts'
import { entriesOf, modelServer, testApp } from '../support/app.ts'
import { ERRANDS, errands, proposeErrands } from '../support/errands.ts'
import { dollars, FINISH } from '../support/packets.ts'

const [ANN, BOB] = ['ann@example.org', 'bob@example.org']
const PACKET = { ...ERRANDS, zone: 'UTC', limits: { spendUnder: dollars(100), recipients: ['@example.org'] } }
const ASK_BOTH = proposeErrands(
  [
    { name: 'ann', to: ANN },
    { name: 'bob', to: BOB },
  ],
  { batch: true, more: true },
)
const ACCEPT = proposeErrands([{ name: 'ann', to: ANN, cost: 60, confirmed: true }])
const wait = (wake_on, until = '2030-03-08T09:00') => ({ tool: 'wait', input: { wake_on, until } })
const check = (message_id) => ({ tool: 'check_confirmation', input: { message_id } })

async function approved(...script) {
  const { side, withPost } = errands()
  const model = await modelServer([...script, FINISH])
  const t = await testApp({ env: { ...model.env, WD_ERRANDS_PASSWORD: 'open sesame' }, connections: [withPost] })
  const account = await t.ask('accounts.save', { connection: 'errands', values: { password: 'open sesame' } })
  const first = await t.start(PACKET)
  const view = first.request ? await t.approve(first) : first
  const receive = async (from, letter) => {
    t.clock.jump(MINUTE)
    side.receive(from, t.clock.now(), letter)
    return t.follow(view)
  }
  return { t, side, model, view, account, receive }
}

describe('a waiting job', () => {
  it('sleeps through strangers and automatic replies, and wakes once all have answered or bounced', async () => {
    const { side, model, view, receive } = await approved(ASK_BOTH, wait('every_reply'))
    expect(view.job).toMatchObject({
      state: 'waiting',
      group: 'waiting',
      headline: 'Waiting for 2 answers, until Fri 8 Mar 2030, 09:00.',
    })
    await receive('stranger@example.org', {})
    await receive(ANN, { to: 'ann', kind: 'automatic_reply' })
    expect((await receive('daemon@example.org', { to: 'bob', kind: 'bounce' })).job.state).toBe('waiting')
    expect(model.calls).toHaveLength(2)

    const woken = await receive(ANN, {})
    expect(entriesOf(woken, 'wake')).toMatchObject([
      { timeIsUp: false, silent: [], letters: [{ id: 'm2' }, { id: 'm3' }, { id: 'm4' }] },
    ])
    expect(woken.report.actions.map(({ fate }) => fate)).toEqual(['done', 'not_done'])
    expect(side.listeners.size).toBe(0)
    expect(JSON.parse(model.calls[2].lastText).news[0].arrived.map(({ opened }) => opened)).toEqual([
      undefined,
      undefined,
      { words: 'Hello' },
    ])
  })

  it('wakes on the first real reply if asked to, and never twice for one letter', async () => {
    const { model, receive } = await approved(ASK_BOTH, wait('first_reply'), wait('first_reply'))
    await receive(ANN, { to: 'ann', kind: 'automatic_reply' })
    expect(model.calls).toHaveLength(2)
    expect((await receive(ANN, { to: 'ann' })).job.headline).toContain(`a reply from ${BOB}`)
    expect((await receive(BOB, { to: 'bob' })).job.state).toBe('submitted')
  })

  it('hears a second letter from one who has answered, and a late answer to an earlier mail', async () => {
    const remind = proposeErrands([{ name: 'reminder', to: BOB }], { more: true })
    const { t, receive } = await approved(
      ASK_BOTH,
      wait('first_reply'),
      wait('first_reply'),
      remind,
      wait('every_reply'),
    )
    await receive(ANN, { to: 'ann' })
    await t.approve(await receive(ANN, { to: 'ann' }))
    expect(
      entriesOf(await receive(BOB, { to: 'bob' }), 'wake').map(({ letters }) => letters.map(({ id }) => id)),
    ).toEqual([['m1'], ['m2'], ['m3']])
  })

  it('is only submitted if its mail was never confirmed, whatever was read back later', async () => {
    const { t, view } = await approved(ASK_BOTH, proposeErrands(['note it down']))
    expect((await t.approve(view)).job.state).toBe('submitted')
  })

  it.each(['a restart', 'sleep'])('finds what arrived during %s', async (gap) => {
    const { t, side, view } = await approved(ASK_BOTH, wait('first_reply'))
    t.clock.jump(HOUR)
    side.receive(ANN, t.clock.now(), { to: 'ann', unheard: true })
    if (gap === 'sleep') t.app.wake()
    else await t.restart()
    await vi.waitFor(async () => expect((await t.get(view)).job.state).toBe('submitted'))
  })

  it('listens for a job that began to wait before the app was started', async () => {
    const { t, side, view } = await approved(ASK_BOTH, wait('first_reply'))
    await t.app.close()
    await t.reopen()
    await t.follow(view)
    expect(side.listeners.size).toBe(0)
    await t.app.start()
    await vi.waitFor(() => expect(side.listeners.size).toBe(1))
    side.receive(ANN, t.clock.now(), { to: 'ann' })
    await vi.waitFor(async () => expect((await t.get(view)).job.state).toBe('submitted'))
  })

  it('is told of silence only after a last look', async () => {
    const { t, side, model, view } = await approved(ASK_BOTH, wait('every_reply'))
    side.receive(ANN, t.clock.now(), { to: 'ann', unheard: true })
    t.clock.advance(2 * DAY)
    expect(entriesOf(await t.follow(view), 'wake')).toMatchObject([
      { timeIsUp: true, silent: [BOB], letters: [{ from: ANN }] },
    ])
    expect(model.calls[2].lastText).toContain('Fri 8 Mar 2030, 09:00')
  })

  it('shows a dead server on its account, keeps trying, and does not call that silence', async () => {
    const { t, side, view, receive } = await approved(ASK_BOTH, wait('every_reply'))
    const problems = async () => (await t.ask('app.status', {})).problems
    side.postIsDown = true
    expect((await receive(ANN, { to: 'ann' })).job.state).toBe('waiting')
    expect(await problems()).toEqual(['My post: The server is down.'])
    side.postIsDown = false
    t.clock.advance(MINUTE)
    await expect.poll(problems).toEqual([])

    side.postIsDown = true
    t.clock.advance(2 * DAY)
    expect((await t.follow(view)).stop).toMatchObject({
      reason: 'service_down',
      message: expect.stringContaining('could not be checked'),
    })
  })

  it('can wait for a date, but not past its deadline, for the past, or for a reply to nothing', async () => {
    const { t, side, view } = await approved(
      wait('first_reply'),
      wait('date', '2030-03-01'),
      wait('date', 'Friday'),
      wait('date', '2031-01-01'),
    )
    expect(entriesOf(view, 'correction').map(({ reason }) => reason.slice(0, 21))).toEqual([
      'Nothing has been sent',
      '2030-03-01 has passed',
      '"Friday" is not a loc',
    ])
    expect([view.wait.until, side.listeners.size]).toEqual([view.packet.deadline, 0])
    t.clock.advance(7 * DAY)
    expect((await t.follow(view)).stop.reason).toBe('deadline_passed')
  })

  it('stops listening when cancelled', async () => {
    const { t, side, view } = await approved(ASK_BOTH, wait('every_reply'))
    expect(side.listeners.size).toBe(1)
    await t.follow(await t.ask('jobs.cancel', { jobId: view.job.id }))
    expect(side.listeners.size).toBe(0)
  })
})

describe('a confirmation', () => {
  const script = [ACCEPT, wait('first_reply'), check('m1')]

  it.each([
    ['Confirmed, for $60.', 'completed'],
    ['Confirmed, for $75.', 'done_differently'],
  ])('that says %j ends the job %s', async (words, state) => {
    const { receive } = await approved(...script)
    expect((await receive(ANN, { to: 'ann', words })).job.state).toBe(state)
  })

  it.each([
    [true, 'attested'],
    [false, 'submitted'],
  ])('that is unclear goes to the person, whose %s ends the job %s', async (happened, state) => {
    const { t, receive } = await approved(...script)
    const unsure = await receive(ANN, { to: 'ann', words: "Sorry, we can't do it for $60." })
    expect(unsure.request).toMatchObject({ kind: 'settle', unsettled: { source: { passageId: 'm1' } } })
    expect((await t.respond(unsure, { verb: 'settle', happened })).job.state).toBe(state)
  })

  it('is not made by the agent saying so, or by a letter that it has not read', async () => {
    const { receive } = await approved(ACCEPT, wait('first_reply'), check('m9'))
    const done = await receive(ANN, { to: 'ann', words: 'Confirmed, for $60.' })
    expect([done.job.state, entriesOf(done, 'correction')[0].reason]).toEqual([
      'submitted',
      expect.stringContaining('Read it first'),
    ])
  })

  it('at other terms can be accepted in turn, which replaces the first acceptance', async () => {
    const acceptAgain = proposeErrands([{ name: 'ann again', to: ANN, cost: 75, confirmed: true }])
    const { t, receive } = await approved(...script, acceptAgain, wait('first_reply'), check('m2'))
    await t.approve(await receive(ANN, { to: 'ann', words: 'Confirmed, for $75.' }))
    expect((await receive(ANN, { to: 'ann again', words: 'Confirmed, for $75.' })).job.state).toBe('completed')
  })

  it.each(['ann', ''])('cannot be picked from before a later letter (in the thread of %j)', async (to) => {
    const { t, side, receive } = await approved(...script)
    side.receive(ANN, t.clock.now(), { to: 'ann', words: 'Confirmed, for $60.', unheard: true })
    const done = await receive(ANN, { to, words: 'Cancelled after all.' })
    expect([done.job.state, entriesOf(done, 'correction')[0].reason]).toEqual([
      'submitted',
      expect.stringContaining('later reply, "m2"'),
    ])
  })

  it('is still awaited if the model fails, and a bounce means that nothing went through', async () => {
    expect((await approved(ACCEPT, { fail: 'credentials' })).view.job.state).toBe('stopped')
    const { receive } = await approved(ACCEPT, wait('first_reply'))
    expect((await receive('daemon@example.org', { to: 'ann', kind: 'bounce' })).job.state).toBe('not_done')
  })
})

describe('an account', () => {
  it('is saved only if it works, and its password never comes back', async () => {
    const { t, account } = await approved(wait('date'))
    await expect(t.ask('accounts.save', { connection: 'errands', values: { password: 'guess' } })).rejects.toThrow(
      'Wrong password.',
    )
    const connections = await t.ask('connections.list', {})
    expect(connections[0].accounts).toEqual([account])
    expect(JSON.stringify(connections)).not.toContain('open sesame')
  })

  it('says so when its password did not outlast a restart', async () => {
    const { t, model, view, account } = await approved(ASK_BOTH, wait('every_reply'))
    await t.restart(undefined, model.env)
    await t.follow(view)
    expect((await t.ask('accounts.test', { accountId: account.id })).problem).toContain('Enter it again in Settings')
    await t.ask('accounts.save', { connection: 'errands', accountId: account.id, values: { password: 'open sesame' } })
    expect((await t.ask('app.status', {})).problems).toEqual([])
  })

  it("never gets the environment's password while there is another that it could belong to", async () => {
    const { t, account } = await approved(wait('date'))
    await t.ask('accounts.save', { connection: 'errands', values: { password: 'open sesame' } })
    await t.restart()
    expect((await t.ask('accounts.test', { accountId: account.id })).problem).toBe(
      'Its password is not at hand. Enter it again in Settings.',
    )
  })

  it('is needed by a job, whose bounds must be ones that the connection knows', async () => {
    const { t, account } = await approved(wait('date'))
    await expect(t.start({ ...PACKET, reads: [{ connection: 'errands', scope: { sender: ANN } }] })).rejects.toThrow(
      /limited by: senders/,
    )
    await expect(t.start({ ...PACKET, reads: [] })).rejects.toThrow(/must also read it/)
    await t.ask('accounts.remove', { accountId: account.id })
    await expect(t.start(PACKET)).rejects.toThrow(/no account to read/)
  })
})
