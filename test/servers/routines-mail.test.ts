import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { mail } from '../../src/main/connections/mail/index.ts'
import { PACE } from '../../src/main/connections/mail/listener.ts'
import { History } from '../../src/main/domain/history.ts'
import { DAY, HOUR, MINUTE } from '../../src/main/domain/time.ts'
import { isFirstCall, NOTHING, withRoutines } from '../routines/repeating.ts'
import { entriesOf, modelServer, testApp } from '../support/app.ts'
import { tempFolder } from '../support/folder.ts'
import { deliveryReport, ME, rawMail, startMailServers } from '../support/mail/servers.ts'
import { FINISH } from '../support/packets.ts'

const SHOP = 'billing@shop.test'
const DONE = 'nothing_to_do'

const opensIt = ({ lastText, messages }) =>
  lastText.includes('"subject"')
    ? NOTHING
    : { tool: 'read_mail', input: { id: /with id "(.+?)"/.exec(messages[0].text)[1] } }

async function watching(script = opensIt) {
  const servers = await startMailServers()
  onTestFinished(() => servers.stop())
  const model = await modelServer(script)
  const env = { ...model.env, WD_MAIL_PASSWORD: servers.form().password }
  const t = withRoutines(await testApp({ env, connections: [mail({ pace: { ...PACE, firstRetry: 50 } })] }))
  await t.ask('accounts.save', { connection: 'mail', values: servers.form() })
  /** It arrives at the time of the app's clock, unless told otherwise. */
  const file = (raw, filing = {}) => servers.deliver(ME, raw, { at: t.clock.now(), ...filing })
  return {
    t,
    model,
    servers,
    file,
    arrive: (subject, sample = {}, filing = {}) => file(rawMail({ from: SHOP, subject, ...sample }), filing),
    add: (values = { subject: 'invoice' }, scope = {}) =>
      t.ask('routines.create', {
        packet: {
          objective: 'Deal with this invoice',
          zone: 'UTC',
          reads: [{ connection: 'mail', scope }],
          actions: ['mail.send', 'mail.move'],
          limits: { recipients: [ME] },
        },
        repeat: { on: 'arrival', connection: 'mail', values },
      }),
    /** The subject that each run read, once nothing more would start. */
    subjects: async (routine) => {
      await t.settled(routine)
      const views = await Promise.all((await t.runs(routine)).map(({ id }) => t.ask('jobs.get', { jobId: id })))
      return views.map((view) => entriesOf(view, 'evidence')[0]?.shown.subject)
    },
    move: (from, to) =>
      servers.asUser(ME, async (client) => {
        await client.mailboxCreate(to)
        await client.mailboxOpen(from)
        await client.messageMove('1:*', to)
      }),
  }
}

describe('a routine that a mail starts', () => {
  it('hears of a matching mail, names it by id, and keeps its words out of the person’s', async () => {
    const { t, model, servers, add } = await watching()
    t.clock.jump(Date.now() - t.clock.now())
    const routine = await add({ from: 'shop.test', subject: 'invoice\nRechnung' })
    expect(routine.when).toBe('When a mail arrives from @shop.test with “invoice” or “Rechnung” in its subject')
    await t.settled(routine)
    await servers.deliver(ME, rawMail({ from: 'other@else.test', subject: 'Invoice' }))
    await servers.deliver(ME, rawMail({ from: SHOP, subject: 'Newsletter' }))
    await servers.deliver(ME, rawMail({ from: SHOP, subject: 'Your INVOICE zebra', text: 'Pay at zebra.test.' }))
    const view = await t.reach(routine, DONE)
    expect(entriesOf(view, 'evidence')[0].shown.text).toContain('zebra.test')
    const trusted = [new History(view.job.id, view.timeline).personsWords, view.packet, model.calls[0].raw]
    expect(JSON.stringify(trusted)).not.toMatch(/zebra|shop\.test/)
    expect(await t.settled(routine)).toEqual([DONE])
  })

  it('starts one run for one mail, across a move, a second copy, a lost connection and a restart', async () => {
    const { t, servers, add, file, arrive, move, subjects } = await watching()
    const routine = await add()
    const raw = rawMail({ from: SHOP, subject: 'Invoice 1' })
    await file(raw)
    await t.reach(routine, DONE)
    await move('INBOX', 'Bills')
    await file(raw)
    await servers.stopImap()
    await arrive('Invoice 2')
    await servers.startImap()
    await t.reach(routine, DONE, DONE)
    await t.restart()
    expect(await subjects(routine)).toEqual(['Invoice 1', 'Invoice 2'])
  })

  it('starts none for mail from before it, whichever way the server’s clock is wrong', async () => {
    const { t, add, arrive, subjects } = await watching()
    await arrive('Invoice of last week', {}, { at: t.clock.now() - 6 * DAY })
    await arrive('Invoice by a fast clock', {}, { at: t.clock.now() + 2 * MINUTE })
    const routine = await add()
    await arrive('Invoice by a slow clock', {}, { at: t.clock.now() - 2 * MINUTE })
    expect(await subjects(routine)).toEqual(['Invoice by a slow clock'])
  })

  it('catches up, in order, on what came while the app was closed for months', async () => {
    const { t, add, arrive, subjects } = await watching()
    const routine = await add()
    await t.app.close()
    for (const number of [1, 2, 3]) {
      t.clock.jump(40 * DAY)
      await arrive(`Invoice ${number}`)
    }
    await t.restart()
    await t.reach(routine, DONE, DONE, DONE)
    await t.restart(() => t.clock.jump(60 * DAY))
    expect(await subjects(routine)).toEqual(['Invoice 1', 'Invoice 2', 'Invoice 3'])
  })

  it.each([
    ['ahead', 400],
    ['behind', -400],
  ])('starts no second run for a mail after the clock has been far %s', async (_, days) => {
    const { t, add, arrive, subjects } = await watching()
    const routine = await add()
    await arrive('Invoice 1')
    await t.reach(routine, DONE)
    await t.restart(() => t.clock.jump(60 * DAY))
    await arrive('Invoice 2')
    await t.reach(routine, DONE, DONE)
    await t.restart(() => t.clock.jump(2 * DAY))
    await t.settled(routine)
    for (const jump of [days, -days]) {
      await t.restart(() => t.clock.jump(jump * DAY))
      expect(await t.settled(routine)).toHaveLength(2)
    }
    await arrive('Invoice 3')
    await t.reach(routine, DONE, DONE, DONE)
    expect(await subjects(routine)).toEqual(['Invoice 1', 'Invoice 2', 'Invoice 3'])
  })

  it('starts none for the app’s own mail, however it comes back, nor for bounces and automatic replies', async () => {
    const send = { kind: 'mail.send', input: { to: ME, subject: 'Invoice noted', body: 'It is noted.' } }
    const { t, model, servers, add, arrive, file, subjects } = await watching((call) =>
      isFirstCall(call)
        ? { tool: 'request_decision', input: { options: [{ actions: [send] }], reason: 'Due.' } }
        : FINISH,
    )
    t.clock.jump(Date.now() - t.clock.now())
    const [routine, ofMine] = [await add(), await add({ from: ME })]
    await arrive('Invoice 1')
    const sent = await t.approve(await t.reach(routine, 'needs_decision'))
    expect(sent.job.state).toBe('submitted')
    model.script = opensIt
    await expect.poll(() => servers.list(ME)).toHaveLength(2)
    const { raw, messageId } = (await servers.list(ME))[1]
    await arrive('[list] Invoice noted', { from: 'list@club.test', messageId })
    await arrive('Invoice noted', { from: ME, headers: { 'List-Id': '<club.test>' } })
    await arrive('Re: Invoice noted', { inReplyTo: messageId, headers: { 'Auto-Submitted': 'auto-replied' } })
    await arrive('Out of office: Invoice noted')
    await file(deliveryReport(raw, ME, SHOP).replace('Subject: Undelivered', 'Subject: Invoice undelivered'))
    await arrive('Re: Invoice noted, by a person', { inReplyTo: messageId })
    await arrive('A note to myself', { from: ME })
    expect((await subjects(routine)).slice(1)).toEqual(['Re: Invoice noted, by a person'])
    expect(await subjects(ofMine)).toEqual(['A note to myself'])
  })

  it('starts none for junk or for mail outside the job’s scope, until it is moved in', async () => {
    const { add, arrive, move, subjects } = await watching()
    const [any, narrow] = [await add(), await add(undefined, { folders: 'Inbox', senders: SHOP })]
    await arrive('Invoice in junk', {}, { folder: 'Junk' })
    await arrive('Invoice elsewhere', {}, { folder: 'Private' })
    await arrive('Invoice of a stranger', { from: 'who@else.test' })
    expect((await subjects(any)).toSorted()).toEqual(['Invoice elsewhere', 'Invoice of a stranger'])
    expect(await subjects(narrow)).toEqual([])
    await move('Junk', 'INBOX')
    expect(await subjects(narrow)).toEqual(['Invoice in junk'])
  })

  it('takes a flood at 12 runs an hour, says how many wait, and loses none', async () => {
    const { t, add, arrive, move, subjects } = await watching()
    const routine = await add()
    const flood = Array.from({ length: 15 }, (_, index) => `Invoice ${index}`)
    for (const [index, subject] of flood.entries()) await arrive(subject, {}, { at: t.clock.now() + index * 1000 })
    expect(await subjects(routine)).toEqual(flood.slice(0, 12))
    expect((await t.row(routine)).held).toBe('3 more runs to come. At most 12 start in an hour.')
    await move('INBOX', 'Bills')
    await t.restart()
    expect(await t.settled(routine)).toHaveLength(12)
    t.clock.advance(HOUR)
    await t.reach(routine, ...flood.map(() => DONE))
    expect(await subjects(routine)).toEqual(flood)
  })

  it('keeps a stopped run for the person, with the mail behind it waiting however long and through a pause', async () => {
    const { t, model, add, arrive, subjects } = await watching(() => ({ fail: 'credentials' }))
    const routine = await add()
    await arrive('Invoice 1')
    const { job } = await t.reach(routine, 'stopped')
    await arrive('Invoice 2')
    t.clock.advance(DAY)
    await t.ask('routines.pause', { routineId: routine.id })
    await arrive('Invoice during the pause')
    t.clock.advance(DAY)
    await t.ask('routines.resume', { routineId: routine.id })
    for (const days of [30, 30]) {
      t.clock.advance(days * DAY)
      expect(await t.settled(routine)).toEqual(['stopped'])
    }
    expect(await t.problems()).toEqual([expect.stringContaining('An earlier run has stopped.')])
    model.script = opensIt
    await t.ask('jobs.retry', { jobId: job.id })
    await expect.poll(async () => (await t.states(routine)).slice(1), { timeout: 30_000 }).toEqual([DONE])
    expect((await subjects(routine)).slice(1)).toEqual(['Invoice 2'])
  })

  it('starts no second run for a mail after a backup from before it is restored', async () => {
    const { t, add, arrive, subjects } = await watching()
    const cli = (method, params) => t.app.through('cli')(method, params)
    const routine = await add()
    const { path } = await cli('backup.create', { path: join(tempFolder(), 'mine.wdbackup') })
    await arrive('Invoice 1')
    await t.reach(routine, DONE)
    t.clock.advance(HOUR)
    await cli('backup.restore', { path })
    await t.ask('routines.resume', { routineId: routine.id })
    await arrive('Invoice 2')
    expect(await subjects(routine)).toEqual(['Invoice 2'])
  })

  it('refuses what would match everything or could never match', async () => {
    const { add } = await watching()
    await expect(add({ subject: ' ' })).rejects.toThrow('Say who the mail is from')
    await expect(add({ subjct: 'invoice' })).rejects.toThrow('It can be matched by: from, subject.')
    await expect(add({ from: 'the shop' })).rejects.toThrow('neither an address nor a domain')
    await expect(add(undefined, { until: '2030-04-01' })).rejects.toThrow('later runs would find nothing new')
  })
})
