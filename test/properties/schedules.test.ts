import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { readSchedule } from '../../src/main/domain/schedule/words.ts'
import { LAST, nextRun, scheduleInWords } from '../../src/main/domain/schedule/index.ts'
import { anyCase, anyText, check, jumble, moments, orRefused, REFUSED, zones } from './property.ts'

const some = (values: number[]) => fc.subarray(values, { minLength: 1, maxLength: 3 })
const times = some([0, 135, 360, 510, 720, 1050, 1410]).map((all) =>
  all.map((minutes) => new Date(minutes * 60_000).toISOString().slice(11, 16)),
)
const of = (unit: string, days = {}) =>
  fc.record(
    { unit: fc.constant(unit), every: fc.integer({ min: 1, max: 3 }), times, ...days },
    { noNullPrototype: true },
  )
const oneWeekday = fc.oneof(
  fc.nat(6).map((day) => [day]),
  fc.constant([0, 1, 2, 3, 4]),
)

const schedules = fc.oneof(
  of('day'),
  of('week', { weekdays: fc.subarray([0, 1, 2, 3, 4, 5, 6], { minLength: 1 }) }),
  of('month', { places: some([1, 2, 3, 11, 22, 29, 31, LAST]) }),
  of('month', { weekdays: oneWeekday, places: some([1, 2, 3, 4, LAST]) }),
  of('year', { month: fc.integer({ min: 1, max: 12 }), places: some([1, 2, 13, 29, LAST]) }),
  of('year', { month: fc.integer({ min: 1, max: 12 }), weekdays: oneWeekday, places: some([1, 2, 3, 4, LAST]) }),
)

const words = jumble(
  'every|other|2|6|31|0|day|week|month|year|hours|weekday|Monday|Friday|to|and|on|the|1st|last|of|Feb|at|8|17:30|pm|morning'.split(
    '|',
  ),
  ' ',
).map((text) => `every ${text}`)

describe('a schedule', () => {
  it('is read back from the words in which the app shows it', () =>
    check(
      fc.property(schedules, moments, anyCase, (schedule, now, recase) => {
        const shown = scheduleInWords(schedule as never, 'UTC').replace(' (UTC)', '')
        const { first: _first, ...read } = readSchedule(recase(shown), 'UTC', now).schedule
        expect(read, shown).toEqual(schedule)
      }),
      200,
    ))

  it('in any words at all is refused, or comes round again and again, at least a quarter of an hour apart', () =>
    check(
      fc.property(fc.oneof(anyText, words, words), moments, zones, (typed, now, zone) => {
        const read = orRefused(() => readSchedule(typed, zone, now))
        if (read === REFUSED) return
        const first = nextRun(read.schedule, zone, now)
        expect(first).toBeGreaterThan(now)
        expect(nextRun(read.schedule, zone, first - 1)).toBe(first)
        expect(nextRun(read.schedule, zone, first) - first).toBeGreaterThanOrEqual(15 * 60_000)
      }),
      1500,
    ))

  it('with a word that is not understood is refused, and never read without it', () =>
    check(
      fc.property(
        schedules,
        fc.constantFrom('except', 'not', 'until', 'unless', 'but'),
        fc.nat(),
        (schedule, word, place) => {
          const shown = scheduleInWords(schedule as never, 'UTC')
            .split(' ')
            .slice(0, -1)
          const typed = shown.toSpliced(place % (shown.length + 1), 0, word).join(' ')
          expect(
            orRefused(() => readSchedule(typed, 'UTC', 0)),
            typed,
          ).toBe(REFUSED)
        },
      ),
    ))
})
