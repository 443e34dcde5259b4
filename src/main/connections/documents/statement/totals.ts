// What went out and came in, for each currency apart.
import type { CalendarDate } from '../../../../../schemas/types.generated.ts'
import { formatDate } from '../../../../../schemas/values.ts'
import type { Finding } from '../../../domain/connection.ts'
import { count, quote } from '../../../domain/text.ts'
import { figure, sum } from '../figures.ts'
import type { Entry, Statement } from './entries.ts'
import { findingOf, passageOf, periodOf } from './finding.ts'
import { plainWords } from './headings.ts'
import { payeeKey, payeeName } from './payees.ts'

export type Filter = {
  payees?: string[]
  since?: CalendarDate
  until?: CalendarDate
  by?: 'month' | 'payee'
}

const MOST_GROUPS = 40

const paidOut = (entries: Entry[]): number => sum(entries.map(({ minor }) => Math.max(0, -minor)))

function totalOf(entries: Entry[]): string {
  const totals = [...Map.groupBy(entries, ({ currency }) => currency)].map(([currency, some]) => {
    const [out, net] = [paidOut(some), sum(some.map(({ minor }) => minor))]
    const rest = net + out > 0 ? `, ${figure(net + out, currency)} in, net ${figure(net, currency)}` : ''
    return `${figure(out, currency)} out${rest} (${count(some.length, 'row')})`
  })
  return totals.join('; ') || 'no rows'
}

function groupsOf(entries: Entry[], by: Filter['by']): [label: string, entries: Entry[]][] {
  if (!by) return entries.length > 0 ? [['All', entries]] : []
  if (by === 'month') return [...Map.groupBy(entries, ({ date }) => date.slice(0, 7))].toReversed()
  return [...Map.groupBy(entries, ({ payee, currency }) => `${currency} ${payeeKey(payee)}`).values()]
    .map((some) => ({ some, out: paidOut(some) }))
    .toSorted((one, other) => other.out - one.out)
    .map(({ some }) => [payeeName(some.at(-1)?.payee ?? ''), some])
}

export function totalsIn(statement: Statement, { payees = [], since, until, by }: Filter): Finding {
  const wanted = payees.map(plainWords)
  const matching = statement.entries.filter(({ date, payee, details }) => {
    if ((since && date < since) || (until && date > until)) return false
    const words = wanted.length > 0 ? ` ${plainWords(payee)} ${plainWords(details)}` : ''
    return wanted.length === 0 || wanted.some((each) => words.includes(` ${each}`))
  })
  const bounds = [
    payees.length > 0 && `, for ${payees.map(quote).join(' or ')}`,
    since && `, since ${formatDate(since)}`,
    until && `, until ${formatDate(until)}`,
  ]
  const groups = groupsOf(matching, by)
  const cut = groups.length > MOST_GROUPS ? ` Only ${MOST_GROUPS} of ${count(groups.length, by ?? '')} are listed.` : ''
  const summary = `In the statement of ${periodOf(statement)}${bounds.filter(Boolean).join('')}: ${totalOf(matching)}.${cut}`
  const passages = groups
    .slice(0, MOST_GROUPS)
    .map(([label, some], index) => passageOf(`total-${index + 1}`, `${label}: ${totalOf(some)}`, some))
  // So that the model can see what its words caught.
  const matched = [...new Set(matching.map(({ payee }) => payeeName(payee)))].slice(0, 10)
  return findingOf(statement, summary, passages, wanted.length > 0 ? { matched } : {})
}
