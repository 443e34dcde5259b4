import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { formatTime } from '../../schemas/values.ts'
import { timeMentions } from '../../src/main/domain/time-mentions.ts'
import { DAY, HOUR, instant } from '../../src/main/domain/time.ts'
import { localTime } from '../../src/main/domain/wall-time.ts'
import { anyCase, anyText, check, jumble, moments, wallIn, written, zones } from './property.ts'

describe('a local time', () => {
  it('reads back as its moment, or as the first of two that the clocks show alike', () =>
    check(
      fc.property(moments, zones, (time, zone) => {
        const read = Date.parse(localTime(wallIn(time, zone), zone)!.instant)
        expect([wallIn(read, zone), time - read <= HOUR && read <= time]).toEqual([wallIn(time, zone), true])
      }),
    ))

  it('that is not on the calendar or the clock is never moved to one that is', () =>
    check(
      fc.property(fc.tuple(...[13, 32, 25, 61].map((most) => fc.nat(most))), (numbers) => {
        const [month, day, hour, minute] = numbers.map((each) => String(each).padStart(2, '0'))
        const text = `2027-${month}-${day} ${hour}:${minute}`
        const read = localTime(text, 'UTC')
        if (read) expect(wallIn(Date.parse(read.instant), 'UTC')).toBe(text)
      }),
      1000,
    ))
})

describe('a day and a time in prose', () => {
  const styles = fc.record({
    weekday: fc.constantFrom(undefined, 'short', 'long'),
    year: fc.constantFrom(undefined, 'numeric'),
    month: fc.constantFrom('short', 'long', 'numeric', '2-digit'),
    day: fc.constantFrom('numeric', '2-digit'),
  })

  it('can always mean what the writer meant, and are called plain only if they plainly do', () =>
    check(
      fc.property(
        fc.record({ time: moments, ahead: fc.nat(200), styles, hour12: fc.boolean(), recase: anyCase }),
        fc.constantFrom('en-US', 'en-GB', 'en-AU'),
        ({ time, ahead, styles: style, hour12, recase }, locale) => {
          const clock = written(time, 'en-US', {
            hour: '2-digit',
            minute: '2-digit',
            hourCycle: hour12 ? 'h12' : 'h23',
          })
          const text = recase(`We can see you on ${written(time, locale, style)} at ${clock} for $139.`)
          const { days, clocks } = timeMentions(text, time - ahead * DAY, 'UTC')
          const meant = wallIn(time, 'UTC').split(' ')
          expect([days.length, clocks.length], text).toEqual([1, 1])
          for (const [index, { readings, plain }] of [...days, ...clocks].entries())
            expect(plain ? readings.slice(0, 1) : readings, text).toContain(meant[index])
        },
      ),
      600,
    ))

  it('are found as the app itself writes them', () =>
    check(
      fc.property(moments, zones, (time, zone) => {
        const { days, clocks } = timeMentions(formatTime({ instant: instant(time), zone }), time - DAY, zone)
        expect([...days, ...clocks].map(({ readings }) => readings[0]).join(' ')).toBe(wallIn(time, zone))
      }),
    ))

  it('point at the words that they were read from, in any text', () =>
    check(
      fc.property(
        fc.oneof(
          anyText,
          jumble(['31', '2', '00', 'Feb', 'Tue', '/', '.', ':', '-', ' ', 'pm', 'at ', 'th', '9999', '🚗']),
        ),
        (text) => {
          const { days, clocks, rest } = timeMentions(text, Date.UTC(2027, 0, 31), 'UTC')
          expect(rest).toHaveLength(text.length)
          for (const each of [...days, ...clocks]) expect(text.startsWith(each.text, each.index)).toBe(true)
          for (const date of days.flatMap(({ readings }) => readings)) expect(instant(Date.parse(date))).toContain(date)
        },
      ),
      1000,
    ))
})
