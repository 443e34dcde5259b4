import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { parseComponent } from '../../src/main/connections/icalendar/document.ts'
import { repeats } from '../../src/main/connections/icalendar/rule.ts'
import { DAY, instant } from '../../src/main/domain/time.ts'
import { check, moments } from './property.ts'

const WEEKDAYS = ['SU', 'MO', 'TU', 'WE', 'TH', 'FR', 'SA']
const SPAN = 800

function expand(rule: string, first: number, start: number, end: number) {
  const property = parseComponent(`BEGIN:VEVENT\r\nRRULE:${rule}\r\nEND:VEVENT`).getFirstProperty('rrule')!
  return repeats(property, { wall: first, isDate: false, isUtc: false }, { start, end }, (time) => time).map(instant)
}

const dayOf = (time: number) => Math.floor(time / DAY)
const weekdayOf = (time: number) => new Date(time).getUTCDay()
const dateOf = (time: number) => new Date(time).getUTCDate()
const monthOf = (time: number) => new Date(time).getUTCFullYear() * 12 + new Date(time).getUTCMonth()
const isLastOf = (time: number, days: number) => monthOf(time + days * DAY) !== monthOf(time)

/** Each kind of rule that calendar programs write: its text, the number of a day's period, and which days it takes. */
const kinds = (first: number, weekdays: number[], weekStart: number) => {
  const [weekday, nth] = [WEEKDAYS[weekdayOf(first)], Math.ceil(dateOf(first) / 7)]
  const days = [...new Set([weekdayOf(first), ...weekdays])]
  const isSameWeekday = (time) => weekdayOf(time) === weekdayOf(first)
  return [
    ['FREQ=DAILY', dayOf, () => true],
    [
      `FREQ=WEEKLY;WKST=${WEEKDAYS[weekStart]};BYDAY=${days.map((day) => WEEKDAYS[day]).join()}`,
      (time) => Math.floor((dayOf(time) + 4 - weekStart) / 7),
      (time) => days.includes(weekdayOf(time)),
    ],
    ['FREQ=MONTHLY', monthOf, (time) => dateOf(time) === dateOf(first)],
    ['FREQ=MONTHLY;BYMONTHDAY=-1', monthOf, (time) => isLastOf(time, 1)],
    [
      `FREQ=MONTHLY;BYDAY=${nth}${weekday}`,
      monthOf,
      (time) => isSameWeekday(time) && Math.ceil(dateOf(time) / 7) === nth,
    ],
    [`FREQ=MONTHLY;BYDAY=${weekday};BYSETPOS=-1`, monthOf, (time) => isSameWeekday(time) && isLastOf(time, 7)],
    [
      'FREQ=YEARLY',
      (time) => Math.floor(monthOf(time) / 12),
      (time) => instant(time).slice(4) === instant(first).slice(4),
    ],
  ] as const
}

const series = fc
  .record({
    first: fc.oneof(moments, fc.constantFrom(Date.UTC(2028, 1, 29, 9), Date.UTC(2027, 0, 31, 23, 30))),
    kind: fc.nat(6),
    weekdays: fc.array(fc.nat(6), { maxLength: 3 }),
    weekStart: fc.nat(1),
    interval: fc.integer({ min: 1, max: 4 }),
    count: fc.option(fc.integer({ min: 1, max: 30 }), { freq: 2 }),
  })
  .map(({ first, kind, weekdays, weekStart, interval, count }) => {
    const [text, periodOf, takes] = kinds(first, weekdays, weekStart)[kind]
    const times = Array.from({ length: SPAN }, (_, day) => first + day * DAY)
      .filter((time) => (periodOf(time) - periodOf(first)) % interval === 0 && takes(time))
      .slice(0, count ?? SPAN)
    return { first, rule: `${text};INTERVAL=${interval}${count ? `;COUNT=${count}` : ''}`, times }
  })

describe('a repeat rule', () => {
  it('gives, in any window, the days that going through the calendar one by one would', () =>
    check(
      fc.property(series, fc.nat(SPAN - 101), fc.nat(100), ({ first, rule, times }, skipped, length) => {
        const [start, end] = [first + skipped * DAY, first + (skipped + length) * DAY]
        expect(expand(rule, first, start, end)).toEqual(
          times.filter((time) => time >= start && time <= end).map(instant),
        )
      }),
    ))

  it('ends with the day of its UNTIL, however that is written', () =>
    check(
      fc.property(
        series,
        fc.nat(100),
        fc.constantFrom('', 'T235959', 'T235959Z'),
        ({ first, rule, times }, days, time) => {
          fc.pre(!rule.includes('COUNT'))
          const until =
            instant(first + days * DAY)
              .slice(0, 10)
              .replaceAll('-', '') + time
          expect(expand(`${rule};UNTIL=${until}`, first, first, first + 200 * DAY)).toEqual(
            times.filter((each) => each <= first + days * DAY).map(instant),
          )
        },
      ),
      100,
    ))
})
