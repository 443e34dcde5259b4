import { plainWords } from './headings.ts'

/** What banks write around a payee's name, and what changes from one payment to the next. */
const NOISE = new Set(
  (
    'card payment purchase to on at from direct debit dd so pos ach recurring checkcard authorized visa mastercard ' +
    'contactless ref www com sepa lastschrift kartenzahlung prlv prelevement cb carte paiement recibo compra incasso ' +
    'inc ltd llc gmbh jan feb mar apr may jun jul aug sep oct nov dec january february march april june july august ' +
    'september october november december'
  ).split(' '),
)

/** The same for "NETFLIX.COM 4029357733" and "Card payment to Netflix on 05 Feb". */
export function payeeKey(payee: string): string {
  const words = plainWords(payee).split(' ')
  const telling = words.filter((word) => !NOISE.has(word) && (!/\d/.test(word) || /^\d?\p{L}+\d?$/u.test(word)))
  return (telling.length > 0 ? telling.slice(0, 4) : words).join(' ')
}
