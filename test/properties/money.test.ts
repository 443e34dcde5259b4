import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { formatMoney, minorDigits } from '../../schemas/values.ts'
import { findAmounts, parseMoney } from '../../src/main/domain/money.ts'
import { anyText, check, jumble, orRefused, REFUSED } from './property.ts'

const amounts = fc.record({
  minor: fc.oneof(
    fc.nat(300_000),
    fc.nat(3000).map((whole) => whole * 1000),
    fc.integer({ min: 0, max: 1e13 }),
  ),
  currency: fc.constantFrom('USD', 'EUR', 'GBP', 'JPY', 'CHF', 'INR', 'CAD', 'KWD'),
})
const locales = fc.constantFrom('en-US', 'en-GB', 'en-IN', 'de-DE', 'de-CH', 'fr-FR', 'es-ES', 'pt-BR', 'sv-SE')

const inLocale = ({ minor, currency }, locale: string, options = {}) =>
  new Intl.NumberFormat(locale, { style: 'currency', currency, currencyDisplay: 'code', ...options }).format(
    minor / 10 ** minorDigits(currency),
  )

describe('an amount', () => {
  it('that the app wrote reads back the same, alone or in a sentence', () =>
    check(
      fc.property(amounts, (money) => {
        // "KWD 1,000" is a dinar to a German and a thousand to the app, so it is rightly refused.
        fc.pre(money.currency !== 'KWD' || money.minor % 1000 !== 0)
        expect(parseMoney(formatMoney(money), 'USD').money).toEqual(money)
        const found = findAmounts(`On 8 Jan 2027 at 09:30 it is ${formatMoney(money)}, for 2 cars.`, 'USD')
        expect(found.map((each) => each.money)).toEqual([money])
      }),
    ))

  it('with its cents is read as any of nine locales writes it', () =>
    check(
      fc.property(amounts, locales, (money, locale) => {
        const text = inLocale(money, locale)
        // Three decimals after a comma look like thousands.
        const isAmbiguous = money.currency === 'KWD' && /^\D*[1-9]\d{0,2},\d{3}\D*$/.test(text)
        expect(orRefused(() => parseMoney(text, 'USD').money)).toEqual(isAmbiguous ? REFUSED : money)
      }),
    ))

  it('without its cents is read rightly or refused, and never a thousandth of itself', () =>
    check(
      fc.property(amounts, locales, (money, locale) => {
        const text = inLocale(money, locale, { minimumFractionDigits: 0 })
        // "1.250 KWD" is how a dinar and a quarter is written in Kuwait, and is read so whoever wrote it.
        fc.pre(money.currency !== 'KWD' || !/^\D*\d{1,3}\.\d{3}\D*$/.test(text))
        expect([money, REFUSED]).toContainEqual(orRefused(() => parseMoney(text, 'USD').money))
      }),
    ))

  it('that is negative is never taken for a price', () =>
    check(
      fc.property(amounts, locales, fc.constantFrom('standard', 'accounting'), (money, locale, currencySign) => {
        const text = inLocale({ ...money, minor: -1 - money.minor }, locale, { currencySign })
        expect(orRefused(() => parseMoney(text, 'USD'))).toBe(REFUSED)
      }),
    ))

  it('in any text at all is refused, or has the digits that were written', () =>
    check(
      fc.property(
        fc.oneof(anyText, jumble(['1', '25', '0', '000', '.', ',', ' ', "'", '$', 'EUR', '-', 'k'])),
        (text) => {
          const read = orRefused(() => parseMoney(text, 'USD').money)
          if (read === REFUSED) return
          const significant = (digits: string) => digits.replaceAll(/\D/g, '').replaceAll(/^0+|0+$/g, '')
          expect(Number.isSafeInteger(read.minor) && read.minor >= 0).toBe(true)
          expect(significant(String(read.minor))).toBe(significant(text.normalize('NFKC')))
        },
      ),
      2000,
    ))
})
