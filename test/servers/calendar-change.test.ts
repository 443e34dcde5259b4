import { expect, onTestFinished, test } from 'vitest'
import { limitProblem } from '../../src/main/domain/authority.ts'
import { Refusal } from '../../src/main/domain/refusal.ts'
import { calendarJob } from '../support/calendar/job.ts'
import { startCalendarServer } from '../support/calendar/server.ts'
import { vcalendar, vevent } from '../support/calendar/text.ts'

const DAY = '2027-01-08'
const TIMES = ['DTSTART;TZID=America/New_York:20270108T090000', 'DTEND;TZID=America/New_York:20270108T100000']
const NEW_YORK = `BEGIN:VTIMEZONE
TZID:America/New_York
BEGIN:STANDARD
DTSTART:20261101T020000
TZOFFSETFROM:-0400
TZOFFSETTO:-0500
END:STANDARD
END:VTIMEZONE`
const WEEKLY = 'RRULE:FREQ=WEEKLY;COUNT=3'
const INVITED = [
  'ORGANIZER:mailto:Ann@example.com',
  'ATTENDEE;RSVP=TRUE:mailto:ME@example.org',
  'ATTENDEE:mailto:bob@example.com',
]
const HOSTING = [
  'ORGANIZER:mailto:me@example.org',
  'ATTENDEE:mailto:bob@example.com',
  'ATTENDEE;SCHEDULE-AGENT=CLIENT:mailto:cy@example.com',
]
const LATER = { start: `${DAY}T11:00`, end: `${DAY}T12:00` }
const yoga = (...lines: string[]) => vevent('yoga', 'SUMMARY:Yoga', ...TIMES, ...lines)

async function setUp(...events: string[]) {
  const server = await startCalendarServer()
  onTestFinished(() => server.close())
  await server.put('yoga', vcalendar(NEW_YORK, ...events))
  const job = await calendarJob({ accounts: [server.values], words: 'Make it 11:00.' })
  const propose = async (kind: string, input = {}, day = DAY) =>
    job.propose(kind, { event_id: (await job.events(day, day, { text: 'yoga' }))[0]!.event_id, ...input })
  const month = async (field = 'start') => (await job.events('2027-01-01', '2027-01-31')).map((event) => event[field])
  return { server, job, propose, month }
}

test('an event is moved, keeping an alarm that was set meanwhile, and then removed', async () => {
  const { server, propose, month } = await setUp(yoga())
  const move = await propose('move', { start: `${DAY}T09:30`, end: `${DAY}T10:30` })
  await server.put('yoga', vcalendar(NEW_YORK, yoga('BEGIN:VALARM', 'ACTION:AUDIO', 'TRIGGER:-PT5M', 'END:VALARM')))
  expect(await move.outcome()).toBe('absent')
  expect(await move.run()).toBe('done')
  expect(await month()).toEqual([`${DAY}T09:30`])
  expect(await server.get('yoga')).toContain('TRIGGER:-PT5M')
  const remove = await propose('remove')
  expect(await remove.outcome()).toBe('absent')
  expect(await remove.run()).toBe('done')
  expect(await server.events()).toEqual([])
})

test('one occurrence is moved or removed, and the rest of the series stays', async () => {
  const { propose, month } = await setUp(yoga(WEEKLY))
  const move = await propose('move', { start: '2027-01-19T11:00', end: '2027-01-19T12:00' }, '2027-01-15')
  const remove = await propose('remove')
  expect(remove.fields.Repeats).toBe('Only this occurrence changes.')
  expect([await move.run(), await remove.run()]).toEqual(['done', 'done'])
  expect(await month()).toEqual(['2027-01-19T11:00', '2027-01-22T09:00'])
  expect(await (await propose('remove', {}, '2027-01-19')).run()).toBe('done')
  expect(await month()).toEqual(['2027-01-22T09:00'])
})

test('one day of an all-day series is removed', async () => {
  const { propose, month } = await setUp(vevent('yoga', 'SUMMARY:Yoga', 'DTSTART;VALUE=DATE:20270108', WEEKLY))
  expect(await (await propose('remove', {}, '2027-01-15')).run()).toBe('done')
  expect(await month()).toEqual([DAY, '2027-01-22'])
})

test('the occurrence that all later ones hang on is refused', async () => {
  const id = 'RECURRENCE-ID;RANGE=THISANDFUTURE:20270115T140000Z'
  const { propose, month } = await setUp(
    yoga(WEEKLY),
    vevent('yoga', 'SUMMARY:Yoga', id, 'DTSTART:20270115T180000Z', 'DTEND:20270115T190000Z'),
  )
  await expect(propose('remove', {}, '2027-01-15')).rejects.toThrow('all the later ones')
  const move = await propose('move', { start: '2027-01-22T11:00', end: '2027-01-22T12:00' }, '2027-01-22')
  expect(await move.run()).toBe('done')
  expect(await month()).toEqual([`${DAY}T09:00`, '2027-01-15T13:00', '2027-01-22T11:00'])
})

test.each([
  ['gets a new version', 'SEQUENCE:1'],
  ['becomes a series', WEEKLY],
  ['is cancelled', 'STATUS:CANCELLED'],
])('an event that %s after the proposal is left alone', async (_, line) => {
  const { server, propose } = await setUp(yoga())
  const remove = await propose('remove')
  await server.put('yoga', vcalendar(NEW_YORK, yoga(line)))
  expect(await remove.recheck()).toContain('“Yoga” has been')
  await expect(remove.execute()).rejects.toBeInstanceOf(Refusal)
  expect(server.proxy.writes).toEqual([])
})

test.each([
  ['move', LATER],
  ['remove', {}],
])('a %s does not overwrite a change made at the last moment', async (kind, input) => {
  const { server, propose } = await setUp(yoga())
  const action = await propose(kind, input)
  server.proxy.onWrite = async (phase) => {
    if (phase === 'received') await server.put('yoga', vcalendar(NEW_YORK, yoga('LOCATION:Hall')))
  }
  await expect(action.execute()).rejects.toThrow('changed at the same moment')
  expect(await action.outcome()).toBe('absent')
})

test('the card and the terms name exactly those whom the server will tell', async () => {
  const { server, propose } = await setUp(yoga(...HOSTING))
  const quiet = await propose('move', LATER)
  expect(quiet.terms.recipients).toBeUndefined()
  expect(quiet.fields['Who is told']).toBe(
    'Nobody. Your calendar server will not tell bob@example.com, cy@example.com.',
  )
  server.proxy.schedules = true
  expect(await quiet.recheck()).toContain('Who would be told')
  const { terms, warnings } = await propose('move', LATER)
  expect(terms).toEqual({ starts: expect.anything(), recipients: ['bob@example.com'] })
  expect(warnings).toEqual([expect.stringContaining('will not tell cy@example.com')])
  await server.put('yoga', vcalendar(NEW_YORK, yoga(...INVITED)))
  expect((await propose('remove')).fields['Who is told']).toBe(
    'Your calendar server will send a decline to ann@example.com.',
  )
  await expect(propose('move', LATER)).rejects.toThrow('Only its organiser')
  await server.put(
    'yoga',
    vcalendar(NEW_YORK, yoga('ORGANIZER:mailto:alias@example.org', 'ATTENDEE:mailto:bob@example.com')),
  )
  await expect(propose('remove')).rejects.toThrow('no knowing whom')
})

test('an invitation is answered for one occurrence, or for the series if that is asked', async () => {
  const { server, job, propose, month } = await setUp(yoga(WEEKLY, 'SEQUENCE:4', ...INVITED))
  const decline = await propose('answer_invitation', { answer: 'decline' }, '2027-01-15')
  expect(decline.card.sentence).toContain('in your own calendar only')
  expect(await decline.outcome()).toBe('absent')
  expect(await decline.run()).toBe('done')
  expect(await month('answer')).toEqual(['not answered', 'declined', 'not answered'])
  expect(await month('busy')).toEqual([true, false, true])
  expect(await job.events(DAY, '2027-01-31', { unanswered: true })).toHaveLength(2)
  server.proxy.schedules = true
  const accept = await propose('answer_invitation', { answer: 'accept', whole_series: true })
  expect(accept.terms).toMatchObject({ recipients: ['ann@example.com'], answered: ['ann@example.com'] })
  expect(await accept.run()).toBe('done')
  expect(await month('answer')).toEqual(['accepted', 'accepted', 'accepted'])
  expect((await server.get('yoga')).match(/SEQUENCE:4|ATTENDEE:mailto:bob/g)).toHaveLength(4)
})

test('accepting an invitation is held to the job’s hours and days, and declining is not', async () => {
  const { propose } = await setUp(yoga(...INVITED))
  const limits = { timeOfDay: { from: '12:00', before: '24:00' } }
  const problem = async (answer: string) =>
    limitProblem({ limits, zone: 'America/New_York' }, [(await propose('answer_invitation', { answer })).terms], [], 0)
  expect(await problem('accept')).toBe('09:00 is not from 12:00 on.')
  expect(await problem('tentative')).toBe('09:00 is not from 12:00 on.')
  expect(await problem('decline')).toBeNull()
})

test('a series that has begun can still be joined', async () => {
  const { propose } = await setUp(yoga(WEEKLY, ...INVITED).replaceAll('20270108', '20270101'))
  const accept = await propose('answer_invitation', { answer: 'accept', whole_series: true }, '2027-01-01')
  expect(accept.terms.starts).toBeUndefined()
  expect(accept.warnings.join()).toContain('not checked against your limits')
})

test('accepting or moving into a clash is refused, and declining is not', async () => {
  const { server, propose } = await setUp(yoga(...INVITED))
  const accept = await propose('answer_invitation', { answer: 'accept' })
  await server.addEvent({ title: 'Dentist', start: `${DAY}T14:30:00Z`, end: `${DAY}T16:30:00Z` })
  expect(await accept.recheck()).toContain('now clashes with Dentist')
  await expect(propose('answer_invitation', { answer: 'accept' })).rejects.toThrow('clashes with Dentist')
  expect(await (await propose('answer_invitation', { answer: 'decline' })).run()).toBe('done')
  await server.put('yoga', vcalendar(NEW_YORK, yoga()))
  await expect(propose('move', LATER)).rejects.toThrow('clashes with Dentist')
  await expect(propose('answer_invitation', { answer: 'decline' })).rejects.toThrow('not an invitation')
})
