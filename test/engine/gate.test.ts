import { describe, expect, it, vi } from 'vitest'
import { DAY, HOUR, instant, SECOND } from '../../src/main/domain/time.ts'
import { entriesOf, testApp } from '../support/app.ts'
import { tamper } from '../support/folder.ts'
import { PRACTICE, withOffers } from '../support/packets.ts'

const APPROVE = { verb: 'approve', optionId: '1' } as const
const codes = (results) => results.map((result) => result.reason?.code ?? 'ok').toSorted()

describe('one decision, one claim, one attempt', () => {
  it.each([0, 5])('gives one effect for racing approvals, with an undo delay of %i s', async (undoSeconds) => {
    const t = await testApp()
    const asked = await t.start()
    const results = await Promise.allSettled(
      ['1', '1', '2', '3'].map((optionId) => t.decide(asked, { verb: 'approve', optionId }, undoSeconds)),
    )
    t.clock.advance(5 * SECOND)
    const done = await t.follow(asked)
    expect(codes(results)).toEqual(['already_decided', 'already_decided', 'already_decided', 'ok'])
    expect(t.ledger()).toHaveLength(1)
    expect(entriesOf(done, 'refusal')).toHaveLength(3)
  })

  it('lets a rejection win while an approval is still being rechecked', async () => {
    const t = await testApp()
    const asked = await t.start()
    const results = await Promise.allSettled([t.decide(asked, APPROVE), t.decide(asked, { verb: 'reject' })])
    expect(codes(results)).toEqual(['already_decided', 'ok'])
    expect((await t.follow(asked)).job.state).toBe('rejected')
    expect(t.ledger()).toEqual([])
  })

  it('refuses a replay, also after a restart', async () => {
    const t = await testApp()
    const asked = await t.start()
    await t.approve(asked)
    await expect(t.approve(asked)).rejects.toMatchObject({ code: 'already_decided' })
    await t.restart()
    await expect(t.approve(asked, '2')).rejects.toMatchObject({ code: 'already_decided' })
    expect(t.ledger()).toHaveLength(1)
  })

  it('books nothing more when a decided request is reopened in the database', async () => {
    const t = await testApp()
    const asked = await t.start()
    await t.approve(asked)
    tamper(t.folder, `UPDATE requests SET state = 'open'`)
    await expect(t.approve(asked, '2')).rejects.toThrow()
    expect(t.ledger()).toHaveLength(1)
  })

  it('runs only the approved one of several open requests, answered out of order', async () => {
    const t = await testApp()
    const [first, second, third] = await Promise.all([t.start(), t.start(), t.start()])
    await t.respond(third, { verb: 'reject' })
    await t.approve(second, '2')
    expect(t.ledger().map(({ key }) => key)).toEqual([second.request.options[1].actions[0].key])
    expect((await t.get(first)).job.state).toBe('needs_decision')
  })
})

describe('an approval covers exact bytes', () => {
  it("is refused with another request's digest, and the request stays open", async () => {
    const t = await testApp()
    const [mine, other] = await Promise.all([t.start(), t.start()])
    const swapped = { ...mine, request: { ...mine.request, digest: other.request.digest } }
    await expect(t.approve(swapped)).rejects.toMatchObject({ code: 'digest_mismatch' })
    await expect(t.approve(mine, '9')).rejects.toThrow(/no option "9". It has: 1, 2, 3/)
    expect(t.ledger()).toEqual([])
    expect((await t.approve(mine)).job.state).toBe('completed')
  })

  it('takes only the responses that its request declares', async () => {
    const t = await testApp()
    await expect(t.decide(await t.start(), { verb: 'answer', text: 'Yes' })).rejects.toThrow(/takes only/)
  })

  it('is not prepared from a file that was changed', async () => {
    const t = await testApp()
    const asked = await t.start(withOffers('provider,slot,price,rating\nA,2030-04-01 09:00,100,5'))
    tamper(t.folder, `UPDATE files SET bytes = CAST(replace(CAST(bytes AS TEXT), '100', '101') AS BLOB)`)
    expect((await t.respond(asked, { verb: 'send_back', note: 'Cheaper' })).stop.reason).toBe('record_altered')
  })

  const inRecord = (kind, from, to) =>
    `UPDATE contents SET body = replace(body, '${from}', '${to}')
     WHERE instr(body, '${from}') AND seq IN (SELECT seq FROM audit WHERE kind = '${kind}')`

  it.each([
    ['the payload', inRecord('request', 'Juniper', 'Villain')],
    ['the expiry', inRecord('request', '"expiresAt":"2030', '"expiresAt":"2031')],
    ['the limits', inRecord('packet', '18000', '99000')],
    ['the record, into something that is not JSON', inRecord('request', '{', '<')],
    ['the record, by deleting it', `DELETE FROM contents WHERE seq IN (SELECT seq FROM audit WHERE kind = 'request')`],
    ['an earlier step', inRecord('packet', 'annual', 'weekly')],
    ['its audit entry', `UPDATE audit SET at = at + 1 WHERE kind = 'request'`],
    ['its stored digest', `UPDATE requests SET digest = replace(hex(zeroblob(32)), '0', 'a')`],
  ])('has no effect after an edit to %s', async (_what, sql) => {
    const t = await testApp()
    const asked = await t.start()
    await t.restart(() => tamper(t.folder, sql))
    await expect(t.approve(asked)).rejects.toMatchObject({ code: 'record_altered' })
    const stopped = await t.get(asked)
    expect(stopped).toMatchObject({ request: null, retry: null, stop: { reason: 'record_altered' } })
    expect(t.ledger()).toEqual([])
    expect((await t.ask('jobs.cancel', { jobId: asked.job.id })).job.group).toBe('done')
  })

  it.each([
    ['request', inRecord('request', 'Juniper', 'Villain')],
    ['decision', inRecord('decision', '"optionId":"1"', '"optionId":"2"')],
  ])('has no effect if the %s is edited during the undo delay', async (_what, sql) => {
    const t = await testApp()
    const approved = await t.decide(await t.start(), APPROVE, 5)
    tamper(t.folder, sql)
    t.clock.advance(5 * SECOND)
    expect((await t.follow(approved)).stop.reason).toBe('record_altered')
    expect(t.ledger()).toEqual([])
  })

  it("makes the person's own edit a new request, with the change shown", async () => {
    const t = await testApp()
    const asked = await t.start()
    const actionKey = asked.request.options[0].actions[0].key
    const form = await t.ask('requests.editForm', { requestId: asked.request.id, actionKey })
    const edited = await t.decide(asked, {
      verb: 'edit',
      optionId: '1',
      actionKey,
      input: { ...form.values, note: 'Check the brakes' },
    })
    expect(edited.request.edited.changes).toEqual([{ label: 'Note', before: '', after: 'Check the brakes' }])
    await expect(t.approve(asked)).rejects.toMatchObject({ code: 'superseded' })
    expect((await t.approve(edited)).job.state).toBe('completed')
    expect(t.ledger()).toMatchObject([{ provider: 'Juniper Lane Garage', note: 'Check the brakes' }])
  })

  it.each([
    [{ offer_id: 'crown' }, /not under the \$180 limit/],
    [{ offer_id: 'invented' }, /not one of the choices/],
    [{ offer_id: 'tenth', kind: 'bank.pay' }, /"kind" is not a known field/],
    [{ offer_id: 'juniper' }, /Nothing was changed/],
  ])('checks an edit afresh: %j', async (input, reason) => {
    const t = await testApp()
    const asked = await t.start()
    const actionKey = asked.request.options[0].actions[0].key
    await expect(t.decide(asked, { verb: 'edit', optionId: '1', actionKey, input })).rejects.toThrow(reason)
    expect((await t.get(asked)).request.id).toBe(asked.request.id)
  })
})

describe('the undo delay', () => {
  it('is five seconds unless set otherwise, and nothing happens before it ends', async () => {
    const t = await testApp()
    const { request } = await t.start()
    const approved = await t.ask('requests.decide', {
      requestId: request.id,
      digest: request.digest,
      response: APPROVE,
    })
    t.clock.advance(5 * SECOND - 1)
    expect((await t.get(approved)).job.state).toBe('approved')
    t.clock.advance(1)
    await vi.waitFor(async () => expect((await t.get(approved)).job.state).toBe('completed'))
    expect(t.ledger()).toHaveLength(1)
    await expect(t.ask('decisions.withdraw', { decisionId: approved.pending.id })).rejects.toMatchObject({
      code: 'too_late',
    })
  })

  it('lets an approval be withdrawn, and another option approved', async () => {
    const t = await testApp()
    const approved = await t.decide(await t.start(), APPROVE, 5)
    const reopened = await t.ask('decisions.withdraw', { decisionId: approved.pending.id })
    t.clock.advance(HOUR)
    expect((await t.follow(reopened)).job.state).toBe('needs_decision')
    await t.approve(reopened, '2')
    expect(t.ledger()).toMatchObject([{ provider: 'Tenth Street Motors' }])
  })

  it('can still be withdrawn during the recheck that follows it', async () => {
    const t = await testApp()
    const approved = await t.decide(await t.start(), APPROVE, 5)
    t.clock.advance(5 * SECOND)
    await t.ask('decisions.withdraw', { decisionId: approved.pending.id })
    expect((await t.follow(approved)).job.state).toBe('needs_decision')
    expect(t.ledger()).toEqual([])
  })

  it('does not bring back a withdrawn approval that is made pending again in the database', async () => {
    const t = await testApp()
    const approved = await t.decide(await t.start(), APPROVE, 5)
    await t.ask('decisions.withdraw', { decisionId: approved.pending.id })
    await t.restart(() => {
      tamper(t.folder, `UPDATE decisions SET state = 'pending'`)
      tamper(t.folder, `UPDATE jobs SET state = 'approved', wake_at = 0`)
    })
    expect((await t.follow(approved)).stop.reason).toBe('record_altered')
    expect(t.ledger()).toEqual([])
  })

  it('carries out an approval saved before a restart, once, without asking again', async () => {
    const t = await testApp()
    const approved = await t.decide(await t.start(), APPROVE, 5)
    await t.restart(() => t.clock.jump(HOUR))
    await vi.waitFor(async () => expect((await t.get(approved)).job.state).toBe('completed'))
    expect(t.ledger()).toHaveLength(1)
  })

  it('ends with nothing done when the job is cancelled', async () => {
    const t = await testApp()
    const approved = await t.decide(await t.start(), APPROVE, 5)
    await t.ask('jobs.cancel', { jobId: approved.job.id })
    t.clock.advance(HOUR)
    expect(await t.follow(approved)).toMatchObject({ job: { state: 'cancelled' }, requests: [{ state: 'void' }] })
    expect(t.ledger()).toEqual([])
  })
})

describe('silence is never yes', () => {
  it("keeps a request answerable after a night's sleep", async () => {
    const t = await testApp()
    const asked = await t.start()
    await t.restart(() => t.clock.jump(14 * HOUR))
    expect((await t.approve(asked)).job.state).toBe('completed')
  })

  it('reminds once, then expires by itself, which is not a rejection', async () => {
    const t = await testApp()
    const reminded = vi.fn()
    t.app.on('reminder', reminded)
    const asked = await t.start()
    t.clock.advance(3 * DAY - HOUR)
    await vi.waitFor(() => expect(reminded).toHaveBeenCalledExactlyOnceWith(asked.job.id))
    t.clock.advance(HOUR)
    const expired = await t.get(asked)
    expect(expired).toMatchObject({
      job: { state: 'expired' },
      report: { outcome: 'expired' },
      requests: [{ state: 'expired' }],
    })
    expect(entriesOf(expired, 'decision')).toEqual([])
    expect(t.ledger()).toEqual([])
  })

  it.each([0, 5])(
    'refuses a late approval that no timer saw coming, even once the clock is set back (undo %i s)',
    async (undo) => {
      const t = await testApp()
      const asked = await t.start()
      t.clock.jump(3 * DAY)
      await expect(t.decide(asked, APPROVE, undo)).rejects.toMatchObject({ code: 'expired' })
      await t.restart(() => t.clock.jump(-3 * DAY))
      await expect(t.approve(asked)).rejects.toMatchObject({ code: 'expired' })
      expect(t.ledger()).toEqual([])
    },
  )

  it.each([0, 5])('checks the deadline again at the claim, after the recheck (undo %i s)', async (undo) => {
    const t = await testApp()
    const asked = await t.start()
    const deciding = t.decide(asked, APPROVE, undo).catch(() => {})
    t.clock.advance(undo * SECOND)
    if (undo > 0) await deciding.then(() => t.app.wake())
    t.clock.jump(3 * DAY)
    await deciding
    expect((await t.follow(asked)).job.state).toBe('expired')
    expect(t.ledger()).toEqual([])
  })

  it('prepares an expired request afresh, naming any more time that this grants', async () => {
    const t = await testApp()
    const asked = await t.start({ ...PRACTICE, deadline: instant(t.clock.now() + HOUR) })
    t.clock.advance(HOUR)
    expect((await t.get(asked)).retry).toBe('Prepare it afresh with 7 more days')
    const afresh = await t.follow(await t.ask('jobs.retry', { jobId: asked.job.id }))
    await expect(t.approve(asked)).rejects.toMatchObject({ code: 'expired' })
    expect((await t.approve(afresh)).job.state).toBe('completed')
  })

  const SOON = withOffers('provider,slot,price,rating\nSoon,2030-03-06 05:00,100,4\nLater,2030-03-07 09:00,100,5')
  const APPROVE_SOON = { verb: 'approve', optionId: '2' } as const

  it('refuses an option whose slot has passed, and keeps the others', async () => {
    const t = await testApp()
    const asked = await t.start(SOON)
    t.clock.advance(2 * HOUR)
    await expect(t.approve(asked, '2')).rejects.toMatchObject({ code: 'outside_authority' })
    await t.approve(asked, '1')
    expect(t.ledger()).toMatchObject([{ provider: 'Later' }])
  })

  it('books nothing if the slot passes during the recheck', async () => {
    const t = await testApp()
    const deciding = t.decide(await t.start(SOON), APPROVE_SOON)
    t.clock.jump(2 * HOUR)
    expect(entriesOf(await t.follow(await deciding), 'lapse')).toMatchObject([{ cause: 'stale' }])
    expect(t.ledger()).toEqual([])
  })

  it('finds no match once every slot has passed', async () => {
    const t = await testApp()
    const asked = await t.start(SOON)
    t.clock.advance(2 * DAY)
    expect((await t.follow(await t.ask('jobs.retry', { jobId: asked.job.id }))).job.state).toBe('no_match')
  })

  it('asks again if the slot passes between approval and claim', async () => {
    const t = await testApp()
    const approved = await t.decide(await t.start(SOON), APPROVE_SOON, 5)
    await t.restart(() => t.clock.jump(2 * HOUR))
    const again = await t.follow(approved)
    expect(again.request.options.map(({ actions }) => actions[0].payload.provider)).toEqual(['Later'])
    expect(t.ledger()).toEqual([])
  })

  it('brings a snoozed request back in time, and never snoozes past its deadline', async () => {
    const t = await testApp()
    const asked = await t.start()
    const snooze = (ms) => t.ask('requests.snooze', { requestId: asked.request.id, until: instant(t.clock.now() + ms) })
    await expect(snooze(3 * DAY)).rejects.toThrow(/expires before then/)
    expect((await snooze(HOUR)).job.group).toBe('waiting')
    t.clock.advance(HOUR)
    expect((await t.get(asked)).job.group).toBe('needs_you')
  })
})
