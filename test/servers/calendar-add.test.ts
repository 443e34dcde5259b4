import { expect, onTestFinished, test } from 'vitest'
import { Refusal } from '../../src/main/domain/refusal.ts'
import { calendarJob } from '../support/calendar/job.ts'
import { startCalendarServer } from '../support/calendar/server.ts'

const SERVICE = { title: 'Car service', start: '2027-01-08T09:00', end: '2027-01-08T10:00' }
const DENTIST = { title: 'Dentist', start: '2027-01-08T14:30:00Z', end: '2027-01-08T15:30:00Z' }

async function setUp(calendars = ['Personal'], scope = {}) {
  const server = await startCalendarServer({ calendars })
  onTestFinished(() => server.close())
  return { server, job: await calendarJob({ accounts: [server.values], words: 'Book it at 9am.', scope }) }
}

test('a hold is written once, privately, with its neighbours on the card', async () => {
  const { server, job } = await setUp()
  await server.addEvent({ title: 'School run', start: '2027-01-08T13:00:00Z', end: '2027-01-08T14:00:00Z' })
  await server.addEvent({ title: 'Lunch', start: '2027-01-08T17:00:00Z', end: '2027-01-08T18:00:00Z' })
  const notes = 'Bring; keys, \\n <b>&\r\nEND:VEVENT\rATTENDEE:mailto:eve@example.org\n' + 'é🚗'.repeat(60)
  const add = await job.propose('add', { ...SERVICE, notes, location: '1 High St, Leeds' })
  expect(add.warnings).toEqual([])
  expect(add.terms).toEqual({ starts: { instant: '2027-01-08T14:00:00.000Z', zone: 'America/New_York' } })
  expect(add.fields).toMatchObject({
    Calendar: 'Personal, of me@example.org at 127.0.0.1',
    'Before it': 'School run (Fri 8 Jan 2027, 08:00–09:00)',
    'After it': 'Lunch (Fri 8 Jan 2027, 12:00–13:00)',
    Clash: 'None',
  })
  expect(await add.outcome()).toBe('absent')
  expect(await add.run()).toBe('done')
  expect(await add.execute()).toMatchObject({ status: 'already_there' })
  expect(await server.events()).toHaveLength(3)
  expect(await server.get(add.key)).not.toMatch(/^(ATTENDEE|ORGANIZER)/m)
})

test('whole days are added as dates', async () => {
  const { server, job } = await setUp()
  expect(await (await job.propose('add', { title: 'Away', start: '2027-03-13', end: '2027-03-14' })).run()).toBe('done')
  expect(await server.events()).toMatchObject([{ start: '2027-03-13', end: '2027-03-15' }])
})

test('something else in its place is left alone, and reported as different', async () => {
  const { server, job } = await setUp()
  const add = await job.propose('add', SERVICE)
  await server.addEvent({ ...DENTIST, uid: add.key })
  await add.execute()
  expect(await add.outcome()).toBe('Event,When')
})

test('a clash is refused unless it is meant, and a new one makes the approval stale', async () => {
  const { server, job } = await setUp()
  const early = await job.propose('add', SERVICE)
  await server.addEvent(DENTIST)
  expect(await early.recheck()).toBe('It now clashes with Dentist (Fri 8 Jan 2027, 09:30–10:30).')
  await expect(job.propose('add', SERVICE)).rejects.toThrow(/clashes with Dentist.*clash_intended/)
  expect((await job.propose('add', SERVICE, false)).warnings).toEqual([expect.stringContaining('clashes with Dentist')])
  const meant = await job.propose('add', { ...SERVICE, clash_intended: true })
  expect(meant.fields.Clash).toContain('Dentist')
  expect(await meant.run()).toBe('done')
})

test('a time from nowhere is flagged, and an impossible one refused', async () => {
  const { job } = await setUp()
  const odd = { ...SERVICE, start: '2027-01-08T09:15' }
  expect((await job.propose('add', odd)).warnings).toEqual([expect.stringContaining('09:15, is in neither')])
  expect((await job.propose('add', odd, false)).warnings).toEqual([])
  const at = (start: string, end: string) => job.propose('add', { ...SERVICE, start, end }, false)
  await expect(at('2027-03-14T02:30', '2027-03-14T04:00')).rejects.toThrow('clocks go forward')
  await expect(at('2027-02-30T09:00', '2027-02-30T10:00')).rejects.toThrow('is not a date')
  await expect(at('2027-01-08T09:00Z', SERVICE.end)).rejects.toThrow('with no zone')
  await expect(at(SERVICE.end, SERVICE.start)).rejects.toThrow('after the start')
  expect((await at('2027-11-07T01:30', '2027-11-07T03:00')).warnings).toEqual([
    expect.stringContaining('the first 01:30'),
  ])
})

test.each([
  ['written', 'drop', false, 'done'],
  ['written', 502, false, 'done'],
  ['received', 'drop', false, 'absent'],
  ['received', 403, true, 'absent'],
] as const)('once %s, %s is never retried, and a refusal only if certain', async (at, verdict, certain, outcome) => {
  const { server, job } = await setUp()
  const add = await job.propose('add', SERVICE)
  server.proxy.onWrite = (phase) => (phase === at ? verdict : undefined)
  const error = await add.execute().catch((thrown) => thrown)
  expect(error).toBeInstanceOf(Error)
  expect(error instanceof Refusal).toBe(certain)
  expect(await add.outcome()).toBe(outcome)
  expect(server.proxy.writes).toHaveLength(1)
})

test('a revoked password shows on the account, and nothing is called free', async () => {
  const { server, job } = await setUp()
  const add = await job.propose('add', SERVICE)
  server.changePassword('another')
  const { shown } = await job.read('free_time', { from: '2027-01-08', to: '2027-01-08' })
  expect(JSON.stringify(shown)).not.toMatch(/free/i)
  expect(job.problems[0]).toContain('did not accept the user name and password')
  await expect(add.recheck()).rejects.toThrow('did not accept')
  await expect(calendarJob({ accounts: [server.values] })).rejects.toThrow('did not accept')
  server.changePassword(server.values.password)
  expect(await add.recheck()).toBeNull()
  expect(job.problems[0]).toBeNull()
})

test('the scope narrows what is read and where an event can go', async () => {
  const { server, job } = await setUp(['Personal', 'Work'], { calendars: 'work' })
  await server.addEvent(DENTIST)
  expect(await job.events('2027-01-08')).toEqual([])
  await expect(job.propose('add', { ...SERVICE, calendar: 'Personal' })).rejects.toThrow('one of: Work')
  const both = await calendarJob({ accounts: [server.values] })
  await expect(both.propose('add', SERVICE)).rejects.toThrow('Set calendar to one of')
  const misspelt = await calendarJob({ accounts: [server.values], scope: { calendars: 'Wrok' } })
  expect((await misspelt.read('free_time', { from: '2027-01-08', to: '2027-01-08' })).summary).toMatch(
    /^Could not check/,
  )
})
