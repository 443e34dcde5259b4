// Reads amounts as people write them. Digits are moved, never multiplied, so nothing is rounded.
import type { Currency, Money } from '../../../schemas/types.generated.ts'
import { minorDigits } from '../../../schemas/values.ts'
import { currencyNamed } from './currency.ts'
import { Refusal } from './refusal.ts'
import { clip, oneLine } from './text.ts'

export type DecimalMark = '.' | ','

/** The most that the Money schema allows. */
export const MAX_MINOR = 10_000_000_000_000
const MAX_LENGTH = 60

/** What stands before the number, the number, "139.-" for no cents, and what stands after. */
const PARTS = /^(\D*?(?:\p{L}\.)?)([.,]?\d(?:[\d.,'’ ]*\d)?)(?:[.,][-–—]{1,2})?(\D*)$/u
/** Groups of three, or India's twos before the last three, with one mark throughout. */
const GROUPED = /^[1-9]\d{0,2}([.,'’ ])(?:\d{3}\1)*\d{3}$|^[1-9]\d?(?:,\d\d)+,\d{3}$/
/** One mark before three digits: "1.299" is thousands to some and a fraction to others. */
const EITHER_WAY = /^[1-9]\d{0,2}([.,])\d{3}$/

function refuse(text: string, cause: string): never {
  throw new Refusal('invalid_input', `“${clip(oneLine(text), MAX_LENGTH)}” ${cause}`)
}

function split(text: string): { before: string; number: string; after: string } | null {
  const parts = text.length > MAX_LENGTH ? null : PARTS.exec(oneLine(text.normalize('NFKC')))
  return parts && { before: parts[1]?.trim() ?? '', number: parts[2] ?? '', after: parts[3]?.trim() ?? '' }
}

function markIn(number: string): DecimalMark | null {
  const mark = /([.,])\d+$/.exec(number)?.[1]
  if (mark === undefined || EITHER_WAY.test(number)) return null
  const repeated = number.indexOf(mark) !== number.lastIndexOf(mark)
  if (repeated && !GROUPED.test(number)) return null
  return (mark === '.') === repeated ? ',' : '.'
}

/** The decimal mark that an amount proves its writer uses, if it proves one. */
export function decimalMarkOf(text: string): DecimalMark | null {
  const parts = split(text)
  return parts && markIn(parts.number)
}

function markFor(text: string, number: string, digits: number, hint: DecimalMark | null): DecimalMark {
  const lone = EITHER_WAY.exec(number)?.[1]
  if (lone === undefined) return markIn(number) ?? '.'
  if (hint !== null) return hint
  if (digits === 0) return lone === '.' ? ',' : '.'
  if (lone === (digits === 3 ? '.' : ',')) return '.'
  const whole = number.replace(lone, '')
  return refuse(text, `could be ${whole} or an amount with three decimals. Write it as ${whole} or with its cents.`)
}

function currencyIn(text: string, names: string[], fallback: Currency): Currency {
  const read = (name: string, near: Currency): Currency =>
    currencyNamed(name, near) ?? refuse(text, `is not an amount: “${name}” is not a currency code such as USD.`)
  // In "$139 CAD" and "CAD $139" the code says which dollar is meant.
  const currency = names.reduce((near, name) => read(name, near), fallback)
  if (names.some((name) => read(name, currency) !== currency)) refuse(text, 'names two currencies.')
  return currency
}

/** `named` says that the text itself named a currency. `hint` is the decimal mark that its writer is known to use. */
export function parseMoney(
  text: string,
  fallback: Currency,
  hint: DecimalMark | null = null,
): { money: Money; named: boolean } {
  const { before, number, after } = split(text) ?? refuse(text, 'is not an amount such as 139.50.')
  if (/[-−–]/.test(before) || /^[-−]|[-−]$/.test(after) || (before.includes('(') && after.includes(')'))) {
    refuse(text, 'is negative.')
  }
  const names = `${before} ${after}`
    .replace(/\b([a-z]{3})\$/i, '$1 $')
    .replace(/\bUS dollars?\b/i, 'USD')
    .split(' ')
    .filter(Boolean)
  const currency = currencyIn(text, names, fallback)
  const digits = minorDigits(currency)

  const [whole = '', fraction = '', ...rest] = number.split(markFor(text, number, digits, hint))
  if (rest.length > 0 || /\D/.test(fraction) || (/\D/.test(whole) && !GROUPED.test(whole))) {
    refuse(text, 'is not an amount such as 139.50.')
  }
  if (/[1-9]/.test(fraction.slice(digits))) refuse(text, `has more decimals than the ${digits} that ${currency} has.`)
  const minor = Number(whole.replaceAll(/\D/g, '') + fraction.slice(0, digits).padEnd(digits, '0'))
  if (minor > MAX_MINOR) refuse(text, 'is too large.')
  return { money: { minor, currency }, named: names.length > 0 }
}

/** A whole number as it stands in a sentence, and not a piece of a time, a date or "$2k". */
const NUMBER = /(?<![\d.,:/])(?:\d{1,3}(?:\p{Zs}\d{3}(?!\d))+|\d+)(?:[.,'’]\d+)*(?:[.,][-–](?!\d))?/gu
const NAME_BEFORE = /(?<!\p{L})(?:[A-Z]{3}\p{Zs}?\p{Sc}|[A-Z]{0,2}\p{Sc}|[A-Z]{3}|usd|eur|gbp|Fr\.|kr\.?)\p{Zs}?$/u
// A sign or code before the next number is that number's: "8 Jan 2027 $139". The euro sign usually follows its own.
const NAME_AFTER = /^\p{Zs}?(€(?!\d)|(?:\p{Sc}|[A-Z]{3}\b)(?!\p{Zs}?[\d\p{Sc}])|US dollars?\b|(?![A-Z]{3}\b)\p{L}+)/u
const SCALED = /^(?:[km]|bn|\p{Zs}?(?:thousand|million|billion|grand))\b/iu
/** Currency codes that are far more often words. */
const WORDS = /^(?:ALL|AMD|BAM|BOB|COP|CUP|GEL|MAD|MOP|PEN|PHP|RUB|SOS|TOP|TRY)$/

function namesCurrency(name: string, fallback: Currency): boolean {
  if (WORDS.test(name)) return name === fallback
  if (/^[a-z]{3}$/i.test(name) && !/^(?:[A-Z]{3}|[Uu]sd|[Ee]ur|[Gg]bp|[Yy]en)$/.test(name)) return false
  return /^US dollar|\p{Sc}/u.test(name) || currencyNamed(name, fallback) !== null
}

/** The amounts in prose that carry a currency sign, code or word. What `parseMoney` refuses is left out. */
export function findAmounts(text: string, fallback: Currency): { text: string; money: Money }[] {
  const amounts: { text: string; money: Money }[] = []
  let taken = 0
  for (const { 0: number, index } of text.matchAll(NUMBER)) {
    const following = text.slice(index + number.length, index + number.length + 20)
    const [before = '', after = ''] = [
      NAME_BEFORE.exec(text.slice(Math.max(taken, index - 8), index))?.[0],
      NAME_AFTER.exec(following)?.[0],
    ].map((name) => (name !== undefined && namesCurrency(name.trim(), fallback) ? name : ''))
    const start = index - before.length
    const negative = /(?:^|[^\d\p{L}\p{Sc}])[-−]$/u.test(text.slice(Math.max(0, start - 2), start))
    if (before + after === '' || negative || SCALED.test(following)) continue
    const written = before + number + after
    taken = start + written.length
    try {
      amounts.push({ text: written, money: parseMoney(written, fallback).money })
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
    }
  }
  return amounts
}
