import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { limitProblem } from '../../src/main/domain/authority.ts'
import { draftLimits } from '../../src/main/domain/drafting.ts'
import { paramsProblem } from '../../src/main/domain/validation.ts'
import { anyCase, anyText, check, jumble, moments, zones } from './property.ts'

const NOW = Date.UTC(2030, 2, 6, 9)
const prices = fc.integer({ min: 1, max: 900_000 })
const inDollars = (minor: number) =>
  `$${(minor / 100).toLocaleString('en-US', { minimumFractionDigits: minor % 100 && 2 })}`
const affords = (limits, minor: number) =>
  limitProblem({ limits, zone: 'UTC' }, [{ cost: { minor, currency: 'USD' } }], [], NOW) === null

describe('drafted limits', () => {
  it('allow the price that was named only if the words do, and never a cent more', () =>
    check(
      fc.property(
        prices,
        fc.constantFrom(
          ['under', false],
          ['less than', false],
          ['at most', true],
          ['up to', true],
          ['no more than', true],
        ),
        (minor, [words, isIncluded]) => {
          const { limits } = draftLimits(`Service my car for ${words} ${inDollars(minor)}.`, NOW, 'UTC')
          expect([-1, 0, 1].map((off) => affords(limits, minor + off))).toEqual([true, isIncluded, false])
        },
      ),
    ))

  it('do not depend on the order of the wishes, their letter case or what joins them', () =>
    check(
      fc.property(
        fc
          .tuple(
            prices.map((minor) => `under ${inDollars(minor)}`),
            fc.constantFrom('in the morning', 'after 2pm', 'between 9am and 11:30', 'not in the evening'),
            fc.constantFrom('tomorrow', 'next week', 'this week'),
          )
          .chain((wishes) => fc.shuffledSubarray(wishes, { minLength: 3 })),
        fc.constantFrom(', ', '. ', ' and ', '\n', '; '),
        anyCase,
        (wishes, joint, recase) => {
          const oneByOne = Object.assign({}, ...wishes.map((wish) => draftLimits(wish, NOW, 'UTC').limits))
          expect(Object.keys(oneByOne)).toHaveLength(3)
          expect(draftLimits(recase(['Book a service', ...wishes].join(joint)), NOW, 'UTC').limits).toEqual(oneByOne)
        },
      ),
    ))

  it('make no budget of an amount that is not a ceiling', () =>
    check(
      fc.property(
        prices,
        fc.constantFrom('over', 'at least', 'not under', 'more than', 'last time it was', 'from'),
        (minor, words) => {
          const { limits, notes } = draftLimits(`Service my car, ${words} ${inDollars(minor)}`, NOW, 'UTC')
          expect([limits.spendUnder, notes.length]).toEqual([undefined, 1])
        },
      ),
    ))

  it('stay within what a limit can hold at the largest amount', () =>
    expect(draftLimits('at most $100,000,000,000', NOW, 'UTC').limits.spendUnder.minor).toBe(1e13))

  it('are always ones that a job can be started with', () =>
    check(
      fc.property(
        fc.oneof(
          anyText,
          jumble(
            'under|at most|$0|$180|$100,000,000,000|not|before|after|between|and|12am|00:00|23:59|13pm|noon|morning|evening|by|today|next week'.split(
              '|',
            ),
            ' ',
          ),
        ),
        moments,
        zones,
        (words, now, zone) => {
          const { limits } = draftLimits(words, now, zone)
          expect(
            paramsProblem('jobs.create', { packet: { objective: 'A job', reads: [], actions: [], limits } }),
          ).toBeNull()
        },
      ),
      1500,
    ))
})
