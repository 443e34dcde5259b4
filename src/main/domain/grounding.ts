import type { Currency } from '../../../schemas/types.generated.ts'
import { findAmounts } from './money.ts'
import { clockMentions, type Mention } from './time-mentions.ts'

const ADDRESS = /[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|https?:\/\/[^\s<>"]*[^\s<>".,;:!?)]/g

export function mailAddressesIn(text: string): string[] {
  return [...new Set(text.toLowerCase().match(ADDRESS))].filter((address) => !address.includes('://'))
}

/** `forms` are free of spelling. There are two for a time such as "2:30". */
type Value = { written: string; forms: string[] }

function timeValue({ text, readings, plain }: Mention): Value {
  return { written: text, forms: readings.length === 0 ? [text] : readings.slice(0, plain ? 1 : undefined) }
}

function valuesIn(text: string, currency: Currency, times: Mention[]): Value[] {
  return [
    ...findAmounts(text, currency).map(({ money, text: written }) => ({
      written,
      forms: [`${money.currency} ${money.minor}`],
    })),
    ...times.toSorted((one, other) => one.index - other.index).map(timeValue),
    ...[...text.matchAll(ADDRESS)].map(([written]) => ({ written, forms: [written.toLowerCase()] })),
  ]
}

/** The prices, times and addresses in the agent's prose that none of the sources holds. */
export function ungroundedValues(prose: string, sources: () => string[], currency: Currency): string[] {
  const claimed = valuesIn(prose, currency, clockMentions(prose).clocks)
  if (claimed.length === 0) return []
  const source = sources().join('\n')
  const { clocks, possible } = clockMentions(source)
  const known = new Set(valuesIn(source, currency, [...clocks, ...possible]).flatMap(({ forms }) => forms))
  const missing = claimed.filter(({ forms }) => !forms.some((form) => known.has(form)))
  return [...new Map(missing.map(({ written, forms }) => [forms[0], written])).values()]
}

/** The warning on a card. `what` is one of the ungrounded values, or words that lead up to it. */
export function unsourced(what: string): string {
  return `${what} is in neither what was read nor what you wrote.`
}
