import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { calendarJob } from '../support/calendar/job.ts'
import { vcalendar, vevent } from '../support/calendar/text.ts'

const DAY = { from: '2027-01-08', to: '2027-01-08' }
const jobWith = (...parts: string[]) => calendarJob({ files: [vcalendar(...parts)] })
const march = async (...parts: string[]) =>
  (await (await jobWith(...parts)).events('2027-03-01', '2027-03-31')).map(({ start, end }) =>
    `${start} ${end}`.replaceAll('2027-03-', ''),
  )
const observance = (kind: string, month: number, from: string, to: string) => [
  `BEGIN:${kind}`,
  'DTSTART:16010101T020000',
  `TZOFFSETFROM:${from}`,
  `TZOFFSETTO:${to}`,
  `RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=${month}`,
  `END:${kind}`,
]
const CUSTOM = [
  'BEGIN:VTIMEZONE',
  'TZID:Custom',
  ...observance('STANDARD', 10, '+0200', '+0100'),
  ...observance('DAYLIGHT', 3, '+0100', '+0200'),
  'END:VTIMEZONE',
]

describe.each(['Pacific/Auckland', 'America/Los_Angeles'])('on a machine in %s', (machine) => {
  beforeEach(() => void vi.stubEnv('TZ', machine))
  afterEach(() => void vi.unstubAllEnvs())

  test.each(['Europe/Berlin', 'W. Europe Standard Time', '/mozilla.org/20050126_1/Europe/Berlin', 'Custom'])(
    'a series in %s follows its own daylight saving',
    async (tzid) => {
      const event = vevent(
        'a',
        `DTSTART;TZID=${tzid}:20270308T150000`,
        'DURATION:PT1H',
        'RRULE:FREQ=WEEKLY',
        'EXDATE:20270322T140000Z',
      )
      expect(await march(...CUSTOM, event)).toEqual(['08T09:00 08T10:00', '15T10:00 15T11:00', '29T09:00 29T10:00'])
    },
  )

  test('floating times and whole days are in the zone of the job', async () => {
    const floating = vevent('a', 'DTSTART:20270313T090000', 'DTEND:20270313T100000', 'RRULE:FREQ=DAILY;COUNT=2')
    expect(await march(floating, vevent('b', 'DTSTART;VALUE=DATE:20270314'))).toEqual([
      '13T09:00 13T10:00',
      '14 14',
      '14T09:00 14T10:00',
    ])
  })

  test('THISANDFUTURE shifts the later occurrences, also into the days asked for', async () => {
    const series = vevent('a', 'DTSTART:20270212T140000Z', 'DURATION:PT1H', 'RRULE:FREQ=WEEKLY;COUNT=5')
    const shifted = vevent(
      'a',
      'RECURRENCE-ID;RANGE=THISANDFUTURE:20270219T140000Z',
      'DTSTART:20270223T160000Z',
      'DURATION:PT2H',
    )
    const cancelled = vevent('a', 'RECURRENCE-ID:20270305T140000Z', 'STATUS:CANCELLED')
    expect(await march(series, shifted, cancelled)).toEqual(['02T11:00 02T13:00', '16T12:00 16T14:00'])
  })
})

test('free time is what busy events leave of the job’s hours', async () => {
  const at = (hour: number, ...lines: string[]) =>
    vevent(`at${hour}`, `DTSTART:20270108T${hour}0000`, 'DURATION:PT1H', ...lines)
  const night = vevent('night', 'DTSTART:20270107T220000', 'DTEND:20270108T083000')
  const files = [
    vcalendar(night, at(10), at(11, 'TRANSP:TRANSPARENT'), at(12, 'STATUS:CANCELLED'), at(13, 'STATUS:TENTATIVE')),
  ]
  const job = await calendarJob({ files, limits: { timeOfDay: { from: '08:00', before: '14:20' } } })
  expect((await job.read('free_time', DAY)).passages.map(({ text }) => text)).toEqual([
    'Free: Fri 8 Jan 2027, 08:30–10:00',
    'Free: Fri 8 Jan 2027, 11:00–13:00',
    'Looked at the calendar on 8 Jan 2027.',
  ])
  expect((await job.read('free_time', { from: '2027-01-01', to: '2027-01-01' })).shown.free).toEqual([])
})

test.each([
  [['DTSTART;TZID=Mars/Olympus:20270108T090000'], '"Mars/Olympus", is unknown'],
  [['DTSTART;TZID=IST:20270108T090000'], '"IST", is unknown'],
  [['DTSTART:20270230T090000'], 'is not a date'],
  [['DTSTART:20270101T090000', 'RRULE:FREQ=SECONDLY'], 'repeats too often'],
  [['DTSTART:20270101T090000', 'RRULE:FREQ=FORTNIGHTLY'], 'FORTNIGHTLY'],
  [['DTSTART:20260101T090000', 'RRULE:RSCALE=CHINESE;FREQ=YEARLY'], 'CHINESE calendar'],
  [[], 'has no start'],
])('with %j nothing is called free', async (lines, cause) => {
  const job = await jobWith(vevent('a', 'SUMMARY:Odd', ...lines), vevent('b', 'DTSTART:20270108T120000'))
  const finding = await job.read('free_time', DAY)
  expect(finding.warnings).toEqual([expect.stringContaining(cause)])
  expect(JSON.stringify(finding)).not.toMatch(/free/i)
  expect(await job.events(DAY.from)).toHaveLength(1)
})

test.each([
  ['<html>Sign in</html>', 'not an iCalendar'],
  [vcalendar(vevent('a', 'DTSTART:20270108T090000')).slice(0, -30), 'cut off'],
  [vcalendar('BEGIN:VEVENT', 'DTSTART:20270108T090000'), 'don’t match'],
])('a file that can’t be used says why', async (text, cause) => {
  const job = await calendarJob({ files: [text] })
  const file = { name: 'mine.ics', sha256: '', bytes: Buffer.from(text) }
  await expect(job.connection.inspectFile!(file, 'UTC')).rejects.toThrow(cause)
  expect((await job.read('free_time', DAY)).shown).toMatchObject({ unconfirmed: [] })
})

test('lists are paged and capped, and a file can’t be changed', async () => {
  const job = await jobWith(vevent('a', 'DTSTART:20270101T090000', 'RRULE:FREQ=DAILY'))
  const days = { from: '2027-01-01', to: '2027-01-31' }
  expect((await job.read('list_events', days)).shown.next_page).toBe(2)
  const rest = await job.events(days.from, days.to, { page: 2 })
  expect(rest).toHaveLength(6)
  await expect(job.events(days.from, '2029-01-01')).rejects.toThrow('more than 366 days')
  await expect(job.propose('remove', { event_id: rest[0]!.event_id })).rejects.toThrow('read-only')
  await expect(job.propose('remove', { event_id: 'ev_1' })).rejects.toThrow('no event')
})
