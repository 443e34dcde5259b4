// Finds the payments that come at regular intervals.
import { DAY } from '../../../domain/time.ts'
import type { Entry } from './entries.ts'
import { payeeKey } from './payees.ts'

export interface Cadence {
  name: string
  perYear: number
  days: number
  /** How many days a weekend or a short month may move a payment. */
  slack: number
}

/** Its payments are oldest first, and there are at least two. */
export type Series = { cadence: Cadence; payments: Entry[] }

const CADENCES: (Cadence & { fewest: number })[] = [
  { name: 'weekly', perYear: 52, days: 7, slack: 1, fewest: 4 },
  { name: 'every two weeks', perYear: 26, days: 14, slack: 2, fewest: 3 },
  { name: 'every four weeks', perYear: 13, days: 28, slack: 0, fewest: 4 },
  { name: 'monthly', perYear: 12, days: 30.5, slack: 4.5, fewest: 2 },
  { name: 'every two months', perYear: 6, days: 61, slack: 5, fewest: 3 },
  { name: 'quarterly', perYear: 4, days: 91, slack: 6, fewest: 2 },
  { name: 'twice a year', perYear: 2, days: 182, slack: 7, fewest: 2 },
  { name: 'yearly', perYear: 1, days: 365, slack: 10, fewest: 2 },
]

export function daysBetween(earlier: string, later: string): number {
  return (Date.parse(later) - Date.parse(earlier)) / DAY
}

/** One payment in three may be missed or extra. */
function seriesOf(payments: Entry[]): Series | null {
  const gaps = payments.slice(1).map(({ date }, index) => daysBetween(payments[index]?.date ?? date, date))
  const cadence = CADENCES.find(
    ({ days, slack, fewest }) =>
      payments.length >= fewest &&
      gaps.filter((gap) => Math.abs(gap - days) <= slack).length * 3 >= gaps.length * (slack === 0 ? 3 : 2),
  )
  return cadence ? { cadence, payments } : null
}

function isNear(one: Entry | undefined, other: Entry | undefined): boolean {
  return !!one && !!other && Math.abs(one.minor - other.minor) <= Math.abs(one.minor) * 0.35
}

/** Two visits to a shop can be a month apart by chance, so they must cost the same. A year may bring a new price. */
function isConvincing({ cadence, payments: [first, second, third] }: Series): boolean {
  return !!third || first?.minor === second?.minor || (cadence.perYear === 1 && isNear(first, second))
}

/** The series with the payments of another price put before or after it, if they keep its step. */
function continued({ cadence, payments }: Series, other: Entry[]): Series | null {
  for (const [before, after] of [
    [payments, other],
    [other, payments],
  ] as const) {
    const [last, next] = [before.at(-1), after[0]]
    const isInStep = last && next && Math.abs(daysBetween(last.date, next.date) - cadence.days) <= cadence.slack
    if (isInStep && isNear(last, next) && (other.length === 1 || seriesOf(other)?.cadence === cadence))
      return { cadence, payments: [...before, ...after] }
  }
  return null
}

/** For a payee with several subscriptions, or with other purchases between. */
function byPrice(payments: Entry[]): Series[] {
  const loose = new Set(Map.groupBy(payments, ({ minor }) => minor).values())
  const found: Series[] = []
  for (const atPrice of loose) {
    if (atPrice.length < 3) continue
    let series = seriesOf(atPrice)
    // Two at one price take turns.
    const halves = [0, 1].flatMap((turn) => seriesOf(atPrice.filter((_, index) => index % 2 === turn)) ?? [])
    if (!series && atPrice.length >= 6 && halves.length === 2) found.push(...halves)
    if (!series) continue
    loose.delete(atPrice)
    for (const other of loose) {
      const longer: Series | null = continued(series, other)
      if (longer) loose.delete(other)
      series = longer ?? series
    }
    found.push(series)
  }
  return found
}

/** `entries` are oldest first. */
export function seriesIn(entries: Entry[]): Series[] {
  const payments = entries.filter(({ minor }) => minor < 0)
  return [...Map.groupBy(payments, ({ payee, currency }) => `${currency} ${payeeKey(payee)}`).values()].flatMap(
    (toPayee) => {
      const whole = seriesOf(toPayee)
      const apart = byPrice(toPayee)
      // Whole, it would take in a purchase between two payments, or make one fortnightly series of two monthly ones.
      const isExact = (series: Series): boolean =>
        apart.every(({ cadence }) => cadence === series.cadence) && isEven(series)
      return whole && isConvincing(whole) && (apart.length === 0 || isExact(whole)) ? [whole] : apart
    },
  )
}

function isEven({ cadence, payments }: Series): boolean {
  return payments
    .slice(1)
    .every(({ date }, index) => daysBetween(payments[index]?.date ?? date, date) >= cadence.days - cadence.slack)
}
