// Finds the payments that come at regular intervals.
import { DAY } from '../../../domain/time.ts'
import { byDate, type Entry } from './entries.ts'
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

function isNear(one: Entry | undefined, other: Entry | undefined, share = 0.35): boolean {
  return !!one && !!other && Math.abs(one.minor - other.minor) <= Math.abs(one.minor) * share
}

/** Visits to a shop can fall in step by chance or by habit, so the fewer or the closer they are, the more alike they must be. */
function isConvincing({ cadence, payments }: Series): boolean {
  const alike = (share: number): number =>
    payments.filter((payment, index) => isNear(payments[index - 1], payment, share)).length / (payments.length - 1)
  if (payments.length === 2) return alike(cadence.perYear === 1 ? 0.35 : 0) === 1
  if (cadence.perYear > 13) return alike(0.05) >= 0.5
  return payments.length >= 5 || alike(0) >= 0.5 || alike(0.35) === 1
}

/** Among other purchases, two at one price must fall on the same day of the month, and a shop must be seldom used or dear. */
function isTellingPair({ cadence, payments: [first, second] }: Series, among: number): boolean {
  if (!first || !second || Math.abs(Number(first.date.slice(8)) - Number(second.date.slice(8))) > 1) return false
  return cadence.perYear === 1 ? first.minor <= -2000 : cadence.perYear === 12 && among <= 6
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
  // The longest first, so that it takes in the prices before and after it.
  for (const atPrice of [...loose].toSorted((one, other) => other.length - one.length)) {
    if (atPrice.length < 2 || !loose.has(atPrice)) continue
    let series = seriesOf(atPrice)
    if (series && atPrice.length === 2 && !isTellingPair(series, payments.length)) continue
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

/** Names that start alike are one payee's if one price comes under them by turns, month after month or more seldom. */
function byPayee(payments: Entry[]): Entry[][] {
  const named = [...Map.groupBy(payments, ({ payee, currency }) => `${currency} ${payeeKey(payee)}`)]
  return [...Map.groupBy(named, ([key]) => key.split(' ', 2).join(' ')).values()].flatMap((alike) => {
    const groups = alike.map(([, group]) => group)
    if (groups.length === 1) return groups
    const groupOf = new Map(groups.flatMap((group) => group.map((payment) => [payment, group])))
    const all = groups.flat().toSorted(byDate)
    const aliases = new Set(
      [...Map.groupBy(all, ({ minor }) => minor).values()].flatMap((atPrice) => {
        const under = new Set(atPrice.map((payment) => groupOf.get(payment)))
        const series = atPrice.length >= 3 && under.size > 1 && seriesOf(atPrice)
        return series && series.cadence.perYear <= 12 && isEven(series) ? [...under] : []
      }),
    )
    return [
      ...groups.filter((group) => !aliases.has(group)),
      all.filter((payment) => aliases.has(groupOf.get(payment))),
    ]
  })
}

/** `entries` are oldest first. */
export function seriesIn(entries: Entry[]): Series[] {
  return byPayee(entries.filter(({ minor }) => minor < 0)).flatMap((toPayee) => {
    const whole = toPayee[0]?.payee ? seriesOf(toPayee) : null
    const apart = byPrice(toPayee)
    // Whole, it would take in a purchase between two payments, or make one fortnightly series of two monthly ones.
    const isExact = (series: Series): boolean =>
      apart.every(({ cadence, payments }) => cadence === series.cadence || payments.length === 2) && isEven(series)
    return whole && isConvincing(whole) && (apart.length === 0 || isExact(whole)) ? [whole] : apart
  })
}

function isEven({ cadence, payments }: Series): boolean {
  return payments
    .slice(1)
    .every(({ date }, index) => daysBetween(payments[index]?.date ?? date, date) >= cadence.days - cadence.slack)
}
