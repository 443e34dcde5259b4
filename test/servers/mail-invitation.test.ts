import { randomUUID } from 'node:crypto'
import PostalMime from 'postal-mime'
import { beforeEach, expect, it } from 'vitest'
import { answerInvitation } from '../../src/main/connections/mail/invitation/index.ts'
import { evidenceOf } from '../mail-actions/contexts.ts'
import { openDesk } from '../mail-actions/desk.ts'
import { calendarJob } from '../support/calendar/job.ts'
import { vcalendar, vevent } from '../support/calendar/text.ts'
import { ME, rawMail } from '../support/mail/servers.ts'

const ANN = 'ann@club.test'
const desk = openDesk([ANN])
const kind = answerInvitation(desk.mailbox)
const ONE_DATE = 'RECURRENCE-ID;TZID=Europe/Paris:20270105T150000'
let uid = ''
beforeEach(() => void (uid = randomUUID()))

function invitation({
  from = ANN,
  method = 'REQUEST',
  sequence = 2,
  zone = 'Europe/Paris',
  more = '',
  top = '',
  stamp = 1,
} = {}) {
  const content = `BEGIN:VCALENDAR\nVERSION:2.0\nMETHOD:${method}\n${top}\nBEGIN:VEVENT\nUID:${uid}\nSEQUENCE:${sequence}
DTSTAMP:20270101T0${stamp}0000Z\nDTSTART;TZID=${zone}:20270105T150000\nSUMMARY:Chess\\nBcc: x@else.test\n${more}
ORGANIZER;CN=Ann:mailto:${ANN}\nATTENDEE:mailto:${ME}\nATTENDEE:mailto:bob@club.test\nEND:VEVENT\nEND:VCALENDAR\n`
  return rawMail({
    from,
    attachments: [{ name: 'invite.ics', type: 'text/calendar', content: content.replaceAll(/\n+/g, '\r\n') }],
  })
}

const prepare = async (raw: string, answer: 'accept' | 'decline' | 'tentative' = 'accept') =>
  kind.prepare({ mail_id: await desk.read(raw), answer }, desk.context())

it.each([
  ['accept', 'ACCEPTED'],
  ['decline', 'DECLINED'],
  ['tentative', 'TENTATIVE'],
] as const)('binds "%s" to the event, its date and its version', async (answer, status) => {
  const { payload } = await prepare(invitation({ more: ONE_DATE }), answer)
  expect(kind.terms(payload).starts?.instant).toBe(answer === 'decline' ? undefined : '2027-01-05T14:00:00.000Z')
  const call = desk.call(payload)
  expect(await kind.recheck(call)).toBeNull()
  expect(await kind.readBack(call, await kind.execute(call))).toMatchObject({ proof: 'accepted' })
  expect(desk.servers.smtp.accepted).toMatchObject([{ to: [ANN] }])
  const { attachments, bcc } = await PostalMime.parse(desk.servers.smtp.accepted[0]!.raw)
  expect([bcc, attachments[0]!.method]).toEqual([undefined, 'REPLY'])
  const lines = new TextDecoder().decode(attachments[0]!.content as ArrayBuffer).split(/\r?\n/)
  expect(lines).toEqual(expect.arrayContaining(['METHOD:REPLY', `UID:${uid}`, 'SEQUENCE:2', ONE_DATE]))
  expect(lines.filter((line) => line.startsWith('ATTENDEE'))).toEqual([`ATTENDEE;PARTSTAT=${status}:mailto:${ME}`])
})

it('answers the organiser, and says so when someone else sent it', async () => {
  const { payload, warnings } = await prepare(invitation({ from: 'bob@club.test' }))
  expect(kind.terms(payload)).toMatchObject({ recipients: [ANN], answered: [ANN] })
  expect(warnings[0]).toMatch(`came from bob@club.test, but the answer goes to ${ANN}`)
})

it.each([
  [{}, { sequence: 3 }, 'newer version'],
  [{}, { stamp: 2 }, 'newer version'],
  [{}, { method: 'CANCEL' }, 'cancellation'],
  [{ more: ONE_DATE }, { method: 'CANCEL', more: 'RECURRENCE-ID:20270105T140000Z' }, 'cancellation'],
  [{ more: ONE_DATE }, { method: 'CANCEL', sequence: 1, stamp: 2 }, 'cancellation'],
  [{ more: ONE_DATE }, { method: 'CANCEL', more: 'RECURRENCE-ID:20270112T140000Z', stamp: 2 }, null],
  [{}, { sequence: 1, stamp: 2 }, null],
  [{}, {}, null],
])('after %j, takes %j for: %s', async (first, then, change) => {
  const { payload } = await prepare(invitation(first))
  await desk.arrive(invitation(then))
  expect(await kind.recheck(desk.call(payload))).toEqual(change && expect.stringContaining(change))
})

it('refuses what asks for no answer, or has been replaced', async () => {
  for (const raw of [
    rawMail({ from: ANN }),
    invitation({ method: 'PUBLISH' }),
    invitation({ method: 'CANCEL' }),
    invitation(),
  ])
    await expect(prepare(raw)).rejects.toMatchObject({ code: 'invalid_input' })
})

it.each([
  ['list_events', { text: 'no such event' }],
  ['free_time', {}],
])('shows what %s saw around it, and says when that day was not read', async (read, filter) => {
  const event = (id: string, title: string, start: string) =>
    vevent(id, `SUMMARY:${title}`, `DTSTART:${start}00Z`, 'DURATION:PT1H')
  const events = [
    event('a', 'Dentist', '20270105T1430'),
    event('b', 'Lunch', '20270105T1700'),
    event('c', 'Gym', '20270104T1700'),
    event(uid, 'Its copy', '20270105T1400'),
  ]
  const job = await calendarJob({ files: [vcalendar(...events)] })
  const look = async (from: string, to: string) => {
    const { passages } = await job.read(read, { from, to, ...filter })
    desk.evidence.push(evidenceOf(passages, { connection: 'calendar' }))
  }
  const raw = invitation({ more: 'DURATION:PT1H' })
  await look('2027-01-07', '2027-01-08')
  expect((await prepare(raw)).warnings.join()).toMatch('not checked against your calendar')
  await look('2027-01-03', '2027-01-06')
  const { payload, warnings } = await prepare(raw)
  expect(warnings.filter((each) => /clash|calendar/.test(each))).toEqual([
    expect.stringMatching(/^It clashes with Dentist [^;]*$/),
  ])
  expect(Object.fromEntries(kind.describe(payload).fields.map(({ label, value }) => [label, value]))).toMatchObject({
    'Before it': 'Nothing that day',
    'After it': expect.stringContaining('Lunch'),
    Clash: expect.stringContaining('Dentist'),
  })
  expect((await prepare(raw, 'decline')).warnings.join()).not.toMatch('clash')
})

it("reads a zone by the invitation's own rules, and never guesses one", async () => {
  const top = `BEGIN:VTIMEZONE\nTZID:Club Time\nBEGIN:STANDARD\nDTSTART:19700101T000000
TZOFFSETFROM:+0300\nTZOFFSETTO:+0300\nEND:STANDARD\nEND:VTIMEZONE`
  expect((await prepare(invitation({ zone: 'Club Time', top }))).payload.starts?.instant).toBe(
    '2027-01-05T12:00:00.000Z',
  )
  const { payload, warnings } = await prepare(invitation({ zone: 'Nowhere' }))
  expect([payload.starts, warnings.join()]).toEqual([undefined, expect.stringContaining('zone is not known')])
})
