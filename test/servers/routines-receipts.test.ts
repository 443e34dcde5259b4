import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { desk, DONE, filesIn, saving } from '../documents/desk.ts'
import { NOTHING, withRoutines } from '../routines/repeating.ts'
import { entriesOf } from '../support/app.ts'
import { ME, rawMail, startMailServers } from '../support/mail/servers.ts'

/** It searches the month before the one that it is told the run was due in, and proposes what it finds. */
function filesLastMonth({ messages, toolResults }) {
  const due = new Date(`${/It was due \w+ (\d+ \w+ \d+)/.exec(messages[0].text)![1]} UTC`)
  const until = new Date(due.setUTCDate(0)).toISOString().slice(0, 10)
  const folder = until.slice(0, 7)
  if (toolResults.length === 0) return { tool: 'search_mail', input: { since: `${folder}-01`, until } }
  if (toolResults.length > 1) return DONE
  const { mails } = JSON.parse(toolResults[0].text)
  if (mails.length === 0) return NOTHING
  return saving(...mails.map(({ id, subject }) => ({ file: `${id}:document`, folder, name: subject })))
}

it('receipts go from a real mailbox to a real folder each month, across a restart and a change of the clocks', async () => {
  const servers = await startMailServers()
  onTestFinished(() => servers.stop())
  const { model, papers, account, ...made } = await desk()
  const t = withRoutines(made.t)
  const restart = (meanwhile?) => t.restart(meanwhile, { ...model.env, WD_MAIL_PASSWORD: servers.form().password })
  const until = (time: string) => Date.parse(time) - t.clock.now()
  const receive = (subject: string, day: string) => {
    const attachments = [{ name: 'receipt.pdf', type: 'application/pdf', content: `%PDF ${subject}` }]
    return servers.deliver(ME, rawMail({ from: 'billing@shop.test', subject, attachments }), { at: Date.parse(day) })
  }
  model.script = filesLastMonth
  t.clock.advance(until('2031-02-20T12:00Z'))
  await t.ask('accounts.save', { connection: 'mail', values: servers.form() })
  const { objective, repeats } = (await t.ask('jobs.readyMade', {})).find(({ id }) => id === 'receipts')!
  const { packet } = await t.ask('jobs.draft', {
    objective,
    readyMade: 'receipts',
    zone: 'Europe/Paris',
    byRules: true,
  })
  const reads = packet.reads.map((read) => (read.connection === 'mail' ? read : { ...read, accounts: [account.id] }))
  const routine = await t.add(repeats, { ...packet, reads })

  // 09:00 in Paris, in winter.
  for (const shop of ['Baker', 'Chemist', 'Grocer']) await receive(shop, '2031-02-21')
  t.clock.advance(until('2031-03-01T08:00Z'))
  const february = await t.reach(routine, 'needs_decision')
  expect(filesIn(papers)).toEqual([])
  await restart()
  const filed = await t.approve(february)
  console.log(JSON.stringify(filed.timeline.slice(4).map((e) => [e.kind, JSON.stringify(e.body).slice(0, 400)])))
  expect([filed.job.state, entriesOf(filed, 'decision').length]).toEqual(['completed', 1])

  // The clocks go forward on 30 March, while the app is closed.
  for (const shop of ['Florist', 'Railway']) await receive(shop, '2031-03-15')
  await restart(() => t.clock.jump(until('2031-04-01T06:59Z')))
  expect(await t.settled(routine)).toEqual(['completed'])
  t.clock.advance(until('2031-04-01T07:00Z'))
  const march = await t.approve(await t.reach(routine, 'completed', 'needs_decision'))
  expect(entriesOf(march, 'decision')).toHaveLength(1)
  expect(march.report.actions.map(({ proof }) => proof)).toEqual(['read_back', 'read_back'])

  await restart(() => t.clock.jump(until('2031-05-04T12:00Z')))
  expect((await t.reach(routine, 'completed', 'completed', 'nothing_to_do')).requests).toEqual([])
  expect(filesIn(papers)).toEqual([
    ...['Baker', 'Chemist', 'Grocer'].map((shop) => `2031-02/${shop}.pdf`),
    ...['Florist', 'Railway'].map((shop) => `2031-03/${shop}.pdf`),
  ])
  expect(readFileSync(join(papers, '2031-03/Railway.pdf'), 'utf8')).toBe('%PDF Railway')
})
