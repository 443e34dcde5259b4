import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { limitProblem } from '../../src/main/domain/authority.ts'
import { anyCase, check, wallIn, zones } from './property.ts'

const NOW = Date.UTC(2030, 2, 29)
const HOUR = 3_600_000

// Few values, so that the edges of each limit are met often.
const money = fc.record({ minor: fc.nat(12), currency: fc.constantFrom('USD', 'USD', 'USD', 'USD', 'EUR') })
const hour = fc.nat(23).map((each) => `${String(each).padStart(2, '0')}:00`)
const day = fc.constantFrom('2030-03-29', '2030-03-30', '2030-03-31', '2030-04-01')
const address = fc.constantFrom(
  'ann@a.org',
  'bob@a.org',
  'ann@b.org',
  'ann@sub.a.org',
  'joann@a.org',
  'ann@a.org.b.org',
)

const limits = fc.record(
  {
    spendUnder: money,
    timeOfDay: fc.uniqueArray(hour, { minLength: 2, maxLength: 2 }).map(([from, before]) => ({ from, before })),
    dates: fc.tuple(day, day).map((days) => ({ from: days.toSorted()[0], to: days.toSorted()[1] })),
    recipients: fc.array(fc.oneof(address, fc.constantFrom('@a.org', '@b.org')), { maxLength: 3 }),
    replies: fc.boolean(),
  },
  { requiredKeys: [] },
)
const terms = fc.record(
  {
    cost: money,
    starts: fc.record({
      instant: fc.integer({ min: -2, max: 96 }).map((hours) => new Date(NOW + hours * HOUR).toISOString()),
      zone: zones,
    }),
    recipients: fc.array(address, { maxLength: 2 }),
    answered: fc.array(fc.oneof(address, fc.constant('@a.org')), { maxLength: 2 }),
  },
  { requiredKeys: [] },
)
const cases = fc.record({
  limits,
  zone: zones,
  actions: fc.array(terms, { minLength: 1, maxLength: 2 }),
  spent: fc.array(money, { maxLength: 1 }),
})

const allows = (given) => limitProblem(given, given.actions, given.spent, NOW) === null

/** The limits as the manual words them, worked out the slow way. */
function keepsTo({ limits: { spendUnder, timeOfDay, dates, recipients = [], replies }, zone, actions, spent }) {
  const hoursAllowed = new Set<number>()
  for (
    let each = parseInt(timeOfDay?.from ?? '0');
    timeOfDay && each !== parseInt(timeOfDay.before);
    each = (each + 1) % 24
  )
    hoursAllowed.add(each)
  const isInTime = (instant: string) => {
    const [date, time] = wallIn(Date.parse(instant), zone).split(' ')
    const isOnDate = !dates || (dates.from <= date && date <= dates.to)
    return Date.parse(instant) > NOW && isOnDate && (!timeOfDay || hoursAllowed.has(parseInt(time)))
  }
  const paid = [...spent, ...actions.flatMap(({ cost }) => cost ?? [])].filter(({ minor }) => minor > 0)
  const isAffordable =
    paid.every(({ currency }) => currency === spendUnder?.currency) &&
    paid.reduce((sum, { minor }) => sum + minor, 0) < spendUnder?.minor
  return (
    (paid.length === 0 || !actions.some(({ cost }) => cost) || isAffordable) &&
    actions.every(({ starts, recipients: to = [], answered = [] }) => {
      const mayGet = (one: string) =>
        recipients.includes(one) || recipients.includes(`@${one.split('@')[1]}`) || (replies && answered.includes(one))
      return to.every(mayGet) && (!starts || isInTime(starts.instant))
    })
  )
}

describe('the check of authority', () => {
  it('allows just what the limits say, by the clocks of the job’s zone', async () => {
    let allowed = 0
    await check(
      fc.property(cases, (given) => {
        allowed += Number(allows(given))
        expect(allows(given)).toBe(keepsTo(given))
      }),
      3000,
    )
    expect(allowed).toBeGreaterThan(100)
  })

  it('lets nothing through one action at a time that it would refuse together', () =>
    check(
      fc.property(cases, (given) => {
        const inTurn = given.actions.every((action, index) => {
          const spent = [...given.spent, ...given.actions.slice(0, index).flatMap(({ cost }) => cost ?? [])]
          return allows({ ...given, actions: [action], spent })
        })
        expect(inTurn).toBe(allows(given))
      }),
      2000,
    ))

  it('does not depend on the order of the actions, or the letter case of an address', () =>
    check(
      fc.property(cases, anyCase, (given, recase) => {
        const actions = given.actions
          .toReversed()
          .map((each) => ({ ...each, recipients: each.recipients?.map(recase) }))
        expect(allows({ ...given, actions })).toBe(allows(given))
      }),
      1000,
    ))
})
