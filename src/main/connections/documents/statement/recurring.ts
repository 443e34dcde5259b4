// Recurring payments, and what they cost a year.
import { formatDate } from '../../../../../schemas/values.ts'
import type { Finding } from '../../../domain/connection.ts'
import { count } from '../../../domain/text.ts'
import { figure, sum } from '../figures.ts'
import type { Entry } from './entries.ts'
import { findingOf, passageOf, periodOf } from './finding.ts'
import { payeeName } from './payees.ts'
import { daysBetween, type Series, seriesIn } from './series.ts'
import type { Statements } from './statements.ts'

const MOST_LISTED = 60

interface Recurring {
  line: string
  /** Null if it has stopped. */
  yearly: number | null
  last: Entry
  payments: Entry[]
}

function described({ cadence, payments }: Series, last: Entry, end: string): Recurring {
  const money = (minor: number): string => figure(Math.abs(minor), last.currency)
  const changes = payments.flatMap(({ minor, date }, index) => {
    const before = payments[index - 1]?.minor ?? minor
    return before === minor ? [] : `${minor < before ? 'up' : 'down'} from ${money(before)} on ${formatDate(date)}`
  })
  const varies = changes.length > Math.max(1, payments.length / 2)
  const recent = varies ? payments.slice(-cadence.perYear) : [last]
  const paid = -sum(recent.map(({ minor }) => minor))
  const yearly = Math.round((paid * cadence.perYear) / recent.length)
  const hasStopped = daysBetween(last.date, end) > cadence.days + cadence.slack + 3
  const about = varies ? 'about ' : ''
  const facts = [
    `${about}${money(Math.round(paid / recent.length))} ${cadence.name}`,
    hasStopped ? 'seems to have stopped' : cadence.perYear > 1 && `${about}${money(yearly)} a year`,
    varies ? 'the amount varies' : changes.slice(-2).join(', '),
    `${payments.length === 2 ? 'only twice' : `${payments.length} times`}, last on ${formatDate(last.date)}`,
  ]
  const line = `${payeeName(last.payee)}: ${facts.filter(Boolean).join('; ')}`
  return { line, yearly: hasStopped ? null : yearly, last, payments }
}

export function recurringIn(statement: Statements): Finding {
  const end = statement.entries.at(-1)?.date ?? ''
  const all = seriesIn(statement.entries)
    .flatMap((series) =>
      series.payments.slice(-1).map((last) => described(series, last, statement.ends.get(last.file) ?? end)),
    )
    .toSorted(
      (one, other) => one.last.currency.localeCompare(other.last.currency) || (other.yearly ?? 0) - (one.yearly ?? 0),
    )
  const running = all.filter(({ yearly }) => yearly !== null)
  const costs = [...Map.groupBy(running, ({ last }) => last.currency)].map(([currency, some]) =>
    figure(sum(some.map(({ yearly }) => yearly ?? 0)), currency),
  )
  const isShort = daysBetween(statement.entries[0]?.date ?? end, end) < 60
  const summary = [
    `${count(running.length, 'recurring payment')} from ${periodOf(statement)}${costs.length > 0 ? `, costing ${costs.join(' and ')} a year` : ''}.`,
    all.length > running.length && `Another ${all.length - running.length} seemed to stop.`,
    all.length > MOST_LISTED && `Only ${MOST_LISTED} are listed.`,
    isShort && 'That is too short a time to show them all: use three months or more.',
  ]
  const passages = all
    .slice(0, MOST_LISTED)
    .map(({ line, payments }, index) => passageOf(`recurring-${index + 1}`, line, payments))
  return findingOf(statement, summary.filter(Boolean).join(' '), passages)
}
