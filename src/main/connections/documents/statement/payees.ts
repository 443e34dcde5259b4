// Who was paid, from what a bank writes about it.
import { clip } from '../../../domain/text.ts'
import { MONTHS } from '../../date-spelling.ts'
import { plainWords } from './headings.ts'

const LONGEST_NAME = 60

/** What banks write around a payee's name, and what changes from one payment to the next. */
const NOISE = new Set([
  ...(
    'card payment purchase transaction withdrawal to on at of by the from direct debit dd so pos point sale ach recurring ' +
    'check checkcard authorized issued visa mastercard contactless ref www com inc ltd llc gmbh orig co name usd eur gbp ' +
    'chf paypal pp sq upi sepa lastschrift kartenzahlung kauf dienstleistung vom karten nr ihr einkauf bei prlv ' +
    'prelevement cb carte paiement par recibo compra incasso'
  ).split(' '),
  ...MONTHS.flatMap((names) => [...names.map(plainWords), names.join().slice(0, 3)]),
])

const isTelling = (word: string): boolean => !NOISE.has(word) && /^(?:\d?\p{L}+\d?)$/u.test(word)

/** The same for "NETFLIX.COM 4029357733" and "Card payment to Netflix on 05 Feb". */
export function payeeKey(payee: string): string {
  const words = plainWords(payee)
  return words.split(' ').filter(isTelling).join(' ') || words
}

/** One that is too long loses the bank's words at its start, before any of its own. */
export function payeeName(payee: string): string {
  const words = payee.split(' ')
  const start = payee.length > LONGEST_NAME ? words.findIndex((word) => plainWords(word).split(' ').some(isTelling)) : 0
  return clip(words.slice(Math.max(0, start)).join(' '), LONGEST_NAME) || 'No payee'
}
