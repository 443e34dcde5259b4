// Turns a file's prices into money, settling from the whole column what one cell leaves open.
import type { Currency, Money } from '../../../../schemas/types.generated.ts'
import { currencyNamed } from '../../domain/currency.ts'
import { decimalMarkOf, parseMoney } from '../../domain/money.ts'
import type { DecimalMark } from '../../domain/money.ts'
import { eachPaced } from '../../domain/pace.ts'
import { messageOf, refuse } from '../../domain/refusal.ts'
import { quote } from '../../domain/text.ts'
import type { OfferRow } from './offer-columns.ts'

export interface Price {
  money: Money
  /** The file named its currency. */
  named: boolean
}

/** A bare "150" among prices that are mostly in euros is in euros. One stray "€120" says nothing of the others. */
function commonCurrency(names: Map<string, number>, fallback: Currency): Currency {
  const currencies = new Set<Currency>()
  let lead = -(names.get('') ?? 0)
  for (const [name, rows] of names) {
    const currency = currencyNamed(name, fallback)
    if (currency === null) continue
    currencies.add(currency)
    lead += rows
  }
  const [only = fallback] = currencies.size === 1 && lead >= 0 ? currencies : []
  return only
}

/** Returns a reader for the prices of these rows, which throws a `Refusal` for one that can't be read. */
export async function priceReader(rows: OfferRow[], fallback: Currency): Promise<(row: OfferRow) => Price> {
  const marks = new Set<DecimalMark | null>()
  const names = new Map<string, number>()
  await eachPaced(rows, ({ price, numericPrice, currency, fault }) => {
    if (fault !== null || price === '') return
    if (!numericPrice) marks.add(decimalMarkOf(price))
    const name = currency || price.slice(0, 60).replaceAll(/[\d\s.,'’–-]+/g, '')
    names.set(name, (names.get(name) ?? 0) + 1)
  })
  marks.delete(null)
  const [mark = null] = marks.size === 1 ? marks : []
  const common = commonCurrency(names, fallback)

  return ({ price, numericPrice, currency: name }) => {
    const currency = name === '' ? common : currencyNamed(name, fallback)
    if (currency === null) refuse(`The currency ${quote(name)} is not a code such as USD.`)
    let read: Price
    try {
      read = parseMoney(price, currency, numericPrice ? '.' : mark)
    } catch (error) {
      refuse(`The price ${messageOf(error)}`)
    }
    if (name === '') return read
    if (read.money.currency !== currency)
      refuse(`The price ${quote(price)} is not in ${currency}, as the file says it is.`)
    return { money: read.money, named: true }
  }
}
