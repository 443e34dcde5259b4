// Where an amount stands in a document, if it does.
import type { Money, Passage } from '../../../../schemas/types.generated.ts'
import { decimalMarkOf, type DecimalMark, findAmounts, parseMoney } from '../../domain/money.ts'
import { Refusal } from '../../domain/refusal.ts'
import { clip, oneLine, quote } from '../../domain/text.ts'
import { NO_CURRENCY } from './figures.ts'

export type Pointer = { amount: string; times?: number; subtract?: boolean }
export type Located = Pointer & Money & { place: string; line: string }

type Standing = Money & { place: string; line: string; isNegative: boolean }

/** Not a piece of a date, a time, a code or a percentage. */
const NUMBER = /(?<![\d.,:/]|\d-|\p{L}(?<![A-Z]{3}))\d+(?:[.,'’]\d+)*(?![.,]?\d|[:/-]\d| ?%)/gu
/** "1 200,00" is one amount, or a quantity and its price, so both stand. */
const SPACED = /(?<![\d.,:/])\d{1,3}(?:\p{Zs}\d{3})+(?:[.,]\d\d)?(?![.,]?\d)/gu
/** Also the "-" of "-$50", but not a dash between words and a price. */
const MINUS = /(?:^|[^\p{L}\d])[-−](?:\p{Sc}|[A-Z]{3} ?)?$/u

function amountsIn(line: string, common: string, mark: DecimalMark | null): Omit<Standing, 'place' | 'line'>[] {
  // Other ways of writing a minus become the one that `findAmounts` passes over.
  let rest = line
    .replaceAll(/(?<![\p{L}\d])–(?=[\d\p{Sc}])/gu, '-')
    .replaceAll(/(?<![\d.,])(\d[\d.,]*[.,]\d\d)-(?! ?[\d\p{Sc}]*\d)/gu, '-$1')
  const named = findAmounts(rest, common).map(({ text, money }) => {
    rest = rest.replace(
      new RegExp(`(?<![\\d.,])${text.replaceAll(/[^\p{L}\d]/gu, (sign) => `[${sign}]`)}(?![.,]?\\d)`, 'u'),
      ' ',
    )
    return { ...money, isNegative: false }
  })
  const bare = [...rest.matchAll(NUMBER), ...rest.matchAll(SPACED)].flatMap(({ 0: number, index }) => {
    const before = rest.slice(Math.max(0, index - 6), index)
    const sign =
      /\p{Sc}$/u.exec(before)?.[0] ??
      /^ ?\p{Sc}/u.exec(rest.slice(index + number.length, index + number.length + 2))?.[0] ??
      ''
    try {
      return [{ ...parseMoney(`${sign} ${number}`, common, mark).money, isNegative: MINUS.test(before) }]
    } catch {
      return []
    }
  })
  return [...named, ...bare]
}

/** Whether a rate, as of a tax, stands in a document. */
export function hasPercent(percent: number, parts: Passage[]): boolean {
  const rates = parts.flatMap(({ text }) => text.match(/(?<![\d.,])\d{1,3}(?:[.,]\d{1,4})?(?=\p{Zs}?%)/gu) ?? [])
  return rates.some((rate) => Number(rate.replace(',', '.')) === percent)
}

/** A bare number is in the document's currency, if it has just one. */
export function locate(pointers: Pointer[], parts: Passage[], source: string): Located[] {
  const whole = parts.map(({ text }) => text).join('\n')
  const codes = new Set(whole.match(/\b[A-Z]{3}\b/g))
  // "All prices in CAD" says which dollar is meant, and what a bare number is.
  const stated = Intl.supportedValuesOf('currency').filter(
    (code) => codes.has(code) && findAmounts(`${code} 1`, NO_CURRENCY).length > 0,
  )
  const near = (stated.length === 1 && stated[0]) || NO_CURRENCY
  const currencies = new Set([...stated, ...findAmounts(whole, near).map(({ money }) => money.currency)])
  const [common = NO_CURRENCY] = currencies.size === 1 ? currencies : []
  const marks = new Set(
    whole.match(/(?<![\d.,])\d[\d.,]*[.,]\d\d(?![.,]?\d)/g)?.flatMap((number) => decimalMarkOf(number) ?? []),
  )
  const [mark = null] = marks.size === 1 ? marks : []
  const standing = new Set(
    parts.flatMap(({ text, place = '' }) =>
      text
        .split('\n')
        .flatMap((line): Standing[] => amountsIn(line, common, mark).map((amount) => ({ ...amount, place, line }))),
    ),
  )

  return pointers.map((pointer) => {
    const { money, named } = parseMoney(pointer.amount.replace(/^(\D*)[-−]/, '$1'), common, mark)
    const subtract = pointer.subtract === true || /^\D*[-−]/.test(pointer.amount)
    const equal = [...standing].filter(
      ({ minor, currency }) => minor === money.minor && (!named || currency === money.currency),
    )
    const found = equal.find(({ isNegative }) => isNegative === subtract) ?? equal.find(({ isNegative }) => !isNegative)
    if (!found) {
      const why =
        equal.length > 0
          ? 'is taken off there, so subtract it'
          : 'does not stand in what was read of it, or not that often'
      throw new Refusal('invalid_input', `${quote(source)}: ${quote(pointer.amount)} ${why}.`)
    }
    standing.delete(found)
    return { ...pointer, ...found, subtract, line: clip(oneLine(found.line), 300) }
  })
}
