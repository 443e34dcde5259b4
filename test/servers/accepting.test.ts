// What saying yes by mail commits the person to, through the whole app.
import { expect, it, onTestFinished } from 'vitest'
import { systemClock } from '../../src/main/domain/time.ts'
import { entriesOf, testApp } from '../support/app.ts'
import { vcalendar, vevent } from '../support/calendar/text.ts'
import { exported } from '../support/exporting.ts'
import { JUNIPER, startGarages } from '../support/garages.ts'
import { ME, rawMail } from '../support/mail/servers.ts'
import { dollars, FINISH } from '../support/packets.ts'

const propose = (kind: string, input: object) => ({
  tool: 'request_decision',
  input: { options: [{ actions: [{ kind, input }] }], reason: 'You asked.', more_to_do: true },
})

/** The model reads the one mail, and then takes these turns. */
async function withMail(mail: object, turns: (id: string, day: string) => object[]) {
  const world = await startGarages('UTC')
  onTestFinished(world.stop)
  const t = await testApp({ env: world.env, clock: systemClock })
  await t.ask('accounts.save', { connection: 'mail', values: world.mail.form() })
  await t.ask('accounts.save', { connection: 'calendar', values: world.calendar.values })
  await world.mail.deliver(ME, rawMail({ from: JUNIPER, ...(typeof mail === 'function' ? mail(world.day) : mail) }))
  world.model.script = ({ toolResults: [found, ...others] }) => {
    if (!found) return { tool: 'search_mail' }
    const [{ id }] = JSON.parse(found.text).mails
    return [{ tool: 'read_mail', input: { id } }, ...turns(id, world.day)][others.length] ?? FINISH
  }
  const actions = ['mail.send', 'handoff.to_person', 'mail.answer_invitation']
  return { world, t, view: await t.start({ ...world.packet, actions }) }
}

it('counts a price once when it is accepted and then paid, and a second payment on top', async () => {
  const link = 'https://pay.example/7'
  const pay = (what: string) => propose('handoff.to_person', { what, link, price: '$139' })
  const { t, view } = await withMail({ text: `It is $139. Pay at ${link}` }, (id) => [
    propose('mail.send', { to: JUNIPER, subject: 'Re', body: 'Yes, please.', reply_to_id: id, accepts_price: '$139' }),
    pay('Pay for it.'),
    pay('Pay once more.'),
    { tool: 'ask_person', input: { question: 'Anything else?' } },
  ])
  const payment = await t.approve(view)
  expect(entriesOf(payment, 'correction')).toEqual([])
  const paid = await t.approve(payment)
  expect(entriesOf(paid, 'receipt').map(({ proof }) => proof)).toEqual(['accepted', 'handed_off'])
  expect(entriesOf(paid, 'correction')).toEqual([{ reason: 'Option 1: $278 in all is not under the $180 limit.' }])
  expect((await t.ask('history.search', {})).jobs).toMatchObject([{ committed: dollars(139) }])
  // Two prices, one of them committed.
  expect((await exported(t, 'csv')).text.match(/,139\.00/g)).toHaveLength(3)
})

it.each([
  ['accept', 'Physio', 0],
  ['accept', 'its own copy', 1],
  ['decline', 'Physio', 1],
])('looks at the calendar again before it answers "%s": with %s there, %d is sent', async (answer, title, sent) => {
  const invitation = (day: string) => {
    const start = `DTSTART:${day.replaceAll('-', '')}T090000Z`
    const event = vevent('chess', 'SUMMARY:Chess', start, 'DURATION:PT2H', `ORGANIZER:mailto:${JUNIPER}`)
    return { attachments: [{ name: 'a.ics', type: 'text/calendar', content: vcalendar('METHOD:REQUEST', event) }] }
  }
  const { world, t, view } = await withMail(invitation, (id, day) => [
    { tool: 'list_events', input: { from: day, to: day } },
    propose('mail.answer_invitation', { mail_id: id, answer }),
  ])
  // A clash that was on the card is no news.
  expect(JSON.stringify(view.request.options)).toMatch(/"Clash","value":"Dentist/)
  const [start, end] = [`${world.day}T10:00:00Z`, `${world.day}T11:00:00Z`]
  await world.calendar.addEvent({ title, start, end, ...(title === 'its own copy' && { uid: 'chess' }) })
  const after = await t.approve(view)
  expect(world.mail.smtp.accepted).toHaveLength(sent)
  expect(/now clashes with Physio/.test(JSON.stringify(after.timeline))).toBe(sent === 0)
})
