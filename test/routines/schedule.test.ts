import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { wallClock } from '../../schemas/values.ts'
import { Refusal } from '../../src/main/domain/refusal.ts'
import { readSchedule } from '../../src/main/domain/schedule/words.ts'
import { nextRun, scheduleInWords } from '../../src/main/domain/schedule/index.ts'
import { routineProblem } from '../../src/main/domain/validation.ts'

const WEDNESDAY = '2030-03-06T09:00:00Z'

function read(words, { zone = 'UTC', from = WEDNESDAY, runs = 3 } = {}) {
  let at = Date.parse(from)
  const { schedule, notes } = readSchedule(words, zone, at)
  const times = Array.from({ length: runs }, () => (at = nextRun(schedule, zone, at)))
  const local = times.map((time) => wallClock(time, zone)).map(({ date, time }) => `${date} ${time}`)
  const utc = times.map((time) => new Date(time).toISOString().slice(5, 16))
  return { schedule, notes, local, utc, said: scheduleInWords(schedule, zone).replace(` (${zone})`, '') }
}

describe('a schedule in the person’s words', () => {
  it.each([
    ['every weekday at 8', 'Every weekday at 08:00', '03-07 03-08 03-11'],
    ['on the 1st of each month', 'Every month on the 1st at 09:00', '04-01 05-01 06-01'],
    ['last Friday of the month 17:30', 'Every month on the last Friday at 17:30', '03-29 04-26 05-31'],
    ['every 2 weeks on Monday', 'Every 2 weeks on Monday at 09:00', '03-11 03-25 04-08'],
    ['every 6 hours', 'Every day at 00:00, 06:00, 12:00 and 18:00', '03-06 03-06 03-07'],
    ['yearly on 3 March', 'Every year on the 3rd of March at 09:00', '03-03 03-03 03-03'],
    ['every 3 days at noon', 'Every 3 days at 12:00', '03-06 03-09 03-12'],
    ['every 3 months on the 15th', 'Every 3 months on the 15th at 09:00', '03-15 06-15 09-15'],
    ['the 1st and 15th of every month', 'Every month on the 1st and 15th at 09:00', '03-15 04-01 04-15'],
    ['first and third Monday of the month', 'Every month on the 1st and 3rd Monday at 09:00', '03-18 04-01 04-15'],
    ['last working day of each month', 'Every month on the last weekday at 09:00', '03-29 04-30 05-31'],
    ['at the end of each month', 'Every month on the last day at 09:00', '03-31 04-30 05-31'],
    ['every 2nd day of the month', 'Every month on the 2nd at 09:00', '04-02 05-02 06-02'],
    ['every second day', 'Every 2 days at 09:00', '03-07 03-09 03-11'],
    ['weekends at 10.30am', 'Every Saturday and Sunday at 10:30', '03-09 03-10 03-16'],
    ['Fri-Mon at 7', 'Every Monday, Friday, Saturday and Sunday at 07:00', '03-08 03-09 03-10'],
    ['every evening at 8', 'Every day at 20:00', '03-06 03-07 03-08'],
    ['daily at 8 and 17:30', 'Every day at 08:00 and 17:30', '03-06 03-07 03-07'],
    ['hourly on weekdays', 'Every weekday, every hour from midnight', '03-06 03-06 03-06'],
    ['every 36 hours', 'Every 36 hours, counted from Wed 6 Mar 2030, 09:00', '03-07 03-09 03-10'],
    ['second Sunday of May', 'Every year on the 2nd Sunday of May at 09:00', '05-12 05-11 05-09'],
  ])('“%s” is said back as “%s”', (words, said, days) => {
    const reading = read(words)
    expect([reading.said, reading.local.map((time) => time.slice(5, 10)).join(' ')]).toEqual([said, days])
  })

  it.each([
    ['Every weekday at 08:00', ['  EVERY Weekday  at 8:00. ', 'Monday to Friday at 8 a.m.', 'at 8am on weekdays']],
    ['Every weekday at 08:00', ['mon, tue, wed, thu and fri @ 8', 'every\u00A0working day at eight o’clock']],
    ['Every 2 weeks on Monday at 09:00', ['every other Monday', 'fortnightly on Mondays', 'every two weeks on mon']],
    ['Every month on the 1st at 09:00', ['monthly', 'once a month', 'the first of the month', 'monthly on day 1']],
    ['Every month on the 1st at 09:00', ['on the 1st of each month at 9:00', 'at the start of every month']],
    ['Every year on the 3rd of March at 08:00', ['March 3rd at 8', 'annually at 8, 3 Mar', 'each 3rd of March, 8am']],
    ['Every year on the 1st and 15th of March at 09:00', ['yearly on the 1st and 15th of March', '1 and 15 March']],
    ['Every month on the last day at 09:00', ['end of month', 'end of the month', 'month end', 'last day of month']],
    ['Every month on the 10th at 09:00', ['on the tenth of each month', 'every 10th', '10th of month']],
    ['Every month on the 1st and 15th at 09:00', ['1st and 15th', 'twice a month on the 1st and 15th']],
    ['Every month on the last Friday at 09:00', ['every last Friday']],
    ['Every month on the 1st and 3rd Monday at 09:00', ['every first and third Monday']],
    ['Every Tuesday and Thursday at 07:00', ['tue/thu at 7am', 'Tue Thu 7am', 'every Tues. and Thurs. @7am']],
    ['Every weekday at 08:30', ['weekdays 8.30', 'weekdays at 8h30', 'weekdays at 0830', 'weekdays at half past 8']],
    ['Every Saturday and Sunday at 09:00', ['at weekends', 'at the weekend']],
    ['Every day at 08:00 and 20:00', ['twice daily at 8am and 8pm', 'twice a day at 8 and 20']],
    ['Every day at 09:00', ['once daily']],
    ['Every day, every hour from midnight', ['every hour on the hour']],
    ['Every 14 days at 09:00', ['every fourteen days']],
    ['Every Friday at 17:00', ['Fridays 5pm', 'every Friday afternoon at 5', 'weekly on Friday at 17']],
    ['Every day at 00:00', ['every day at midnight', 'daily at 12am', 'every day at 0:00']],
    ['Every day, every 30 minutes from midnight', ['every half hour', 'every 30 min', 'every 30mins']],
  ])('other spellings of “%s” mean the same', (said, spellings) => {
    expect(spellings.map((words) => read(words).said)).toEqual(spellings.map(() => said))
  })

  it('says what it filled in', () => {
    expect(read('every month').notes.join(' ')).toMatch(/no day.*the 1st.*no time.*09:00/)
    expect(read('every weekday at 8').notes).toEqual([])
  })

  it.each([
    ['every day except Sunday', '“except” was not understood. Write it like “every weekday at 8”'],
    ['every Monday at 8 and Friday at 9', 'not understood'],
    ['every weekday at 8 until June', 'not understood'],
    ['every day in March', 'not understood'],
    ['yearly in March', 'Say which day'],
    ['every 2 hours from 9 to 17', 'not understood'],
    ['twice a week', 'Name both'],
    ['twice a day at 8', 'Name both'],
    ['twice a week on Mon, Wed and Fri', 'Name both'],
    ['bi-weekly', '“bi-weekly” was not understood'],
    ['every 5 days of the week', 'not understood'],
    ['daily at 8am and 8', 'am or pm after each'],
    ['daily at 9 and 7', 'am or pm after each'],
    ['Friday at midnight', 'start of that day'],
    ['every Friday night at 1am', 'start of that day'],
    ['every twenty one days', 'not understood'],
    ['biweekly', 'not understood'],
    ['quarterly', 'not understood'],
    ['every second Monday', 'not understood'],
    ['every second', 'not understood'],
    ['last Friday', 'not understood'],
    ['next Monday', 'not understood'],
    ['every day at 8 UTC', 'not understood'],
    ['jeden Montag', 'not understood'],
    ['0 8 * * 1-5', 'not understood'],
    ['every 1.5 hours', 'not understood'],
    ['yearly on 3/4', 'not understood'],
    ['', 'Say how often'],
    ['at 8', 'Say how often'],
    ['every year', 'which day of the year'],
    ['every day at 5', 'Is that 5 am or 5 pm?'],
    ['every day at 7 and 9pm', 'am or pm after each'],
    ['every morning at 8pm', 'not in the morning'],
    ['every evening', 'at what time'],
    ['every day at 25:00', 'no time of day'],
    ['every day at 13pm', 'no time of day'],
    ['yearly on 31 April', 'There is no 31 April'],
    ['monthly on the 32nd', 'Not every month'],
    ['fifth Friday of the month', 'Not every month'],
    ['every month on Monday', 'don’t go with'],
    ['every 2 days on Monday', 'don’t go with'],
    ['every hour at 8', 'either an interval or times'],
    ['every 0 days', 'every 1 to 366 days'],
    ['every 5 minutes', 'at least 15 minutes apart'],
    ['daily at 23:55 and 00:05', 'at least 15 minutes apart'],
  ])('“%s” is refused, not guessed at', (words, why) => expect(() => read(words)).toThrow(why))

  it('whatever is typed is either refused or a valid schedule that moves forward', async () => {
    const vocabulary = `every each other on the of at and , in last first 1st 2nd 29th 31st 0 2 3 8 29 90 8:30 5pm noon day
      days week weeks month year hours minutes weekday weekends Monday fri to February March morning night yearly`
    const authority = { objective: 'x', zone: 'UTC', reads: [], actions: [], limits: {}, forbidden: [] }
    const terms = { authority: { ...authority, modelBudget: { calls: 1, tokens: 1 }, manualMinutes: 1 } }
    let understood = 0
    const holds = (words) => {
      try {
        const { schedule, local } = read(words.join(' '))
        const repeat = { on: 'schedule', words: '' }
        expect(routineProblem({ ...terms, minutesToFinish: 1, repeat, schedule })).toBeNull()
        expect([...new Set(local)].toSorted()).toEqual(local)
        understood++
      } catch (error) {
        if (!(error instanceof Refusal)) throw error
      }
    }
    const words = fc.array(fc.constantFrom(...vocabulary.split(/\s+/)), { minLength: 1, maxLength: 5 })
    await fc.assert(fc.property(words, holds), { numRuns: 3000 })
    expect(understood).toBeGreaterThan(50)
  })
})

describe('the wall clock', () => {
  const spring = { zone: 'Europe/Paris', from: '2030-03-29T12:00Z' }
  const autumn = { zone: 'Europe/Paris', from: '2030-10-25T12:00Z' }

  it('holds when the clocks change', () => {
    expect(read('every day at 8', spring).utc).toEqual(['03-30T07:00', '03-31T06:00', '04-01T06:00'])
    expect(read('every day at 8', autumn).utc).toEqual(['10-26T06:00', '10-27T07:00', '10-28T07:00'])
  })

  it('runs once for a time that is skipped, and once for a time that comes twice', () => {
    expect(read('daily at 2:30am', spring).local).toEqual(['2030-03-30 02:30', '2030-03-31 03:30', '2030-04-01 02:30'])
    expect(read('daily at 2:30am', autumn).utc).toEqual(['10-26T00:30', '10-27T00:30', '10-28T01:30'])
    const hours = (from) => read('hourly', { ...spring, from }).local.map((time) => time.slice(11))
    expect(hours('2030-03-30T23:30Z')).toEqual(['01:00', '03:00', '04:00'])
    expect(hours('2030-10-26T22:30Z')).toEqual(['01:00', '02:00', '03:00'])
  })

  it('runs on a day that has no midnight', () => {
    const { local } = read('daily at midnight', { zone: 'America/Santiago', from: '2026-09-04T12:00Z' })
    expect(local).toEqual(['2026-09-05 00:00', '2026-09-06 01:00', '2026-09-07 00:00'])
  })

  it('takes the last day of a month that is too short, and says so', () => {
    const { local, notes } = read('monthly on the 31st at 8', { from: '2030-01-15T00:00Z', runs: 4 })
    expect(local.map((time) => time.slice(5, 10))).toEqual(['01-31', '02-28', '03-31', '04-30'])
    expect(notes).toEqual(['In a month that is too short, it runs on the last day.'])
    expect(read('yearly on 29 Feb').local.map((time) => time.slice(0, 10))).toEqual([
      '2031-02-28',
      '2032-02-29',
      '2033-02-28',
    ])
  })
})
