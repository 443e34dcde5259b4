// Which heading is which column, and what every kind of offers file is reduced to.
import { currencyNamed } from '../../domain/currency.ts'
import { refuse } from '../../domain/refusal.ts'

const MAX_ROWS = 100_000

/** One row's cells as they were written. */
export interface OfferRow {
  place: string
  id: string
  provider: string
  slot: string
  price: string
  /** The price is a JSON number, so its point is a decimal point. */
  numericPrice: boolean
  rating: string
  /** What the row's currency cell, or else the price heading, names. */
  currency: string
  /** Why the cells can't be trusted. */
  fault: string | null
}

const NAMES = {
  id: ['id', 'offer id'],
  provider: ['provider', 'garage', 'vendor', 'shop'],
  slot: ['slot', 'time slot', 'timeslot', 'date time', 'datetime', 'appointment'],
  date: ['date', 'slot date'],
  time: ['time', 'slot time'],
  price: ['price', 'cost'],
  rating: ['rating', 'stars'],
  currency: ['currency'],
}
type Column = keyof typeof NAMES

/** What may follow a column's name. Anything else, such as "Price (cents)", could change what the cells mean. */
const QUALIFIERS: Partial<Record<Column, RegExp>> = {
  provider: /^name$/,
  slot: /^(?:date|time|date time|start|local|local time|utc|gmt)$/,
  rating: /^(?:[01] (?:to )?5|(?:out of |of |max )?5)?(?: ?stars)?$/,
}

export interface Layout {
  at: Partial<Record<Column, number>>
  /** What the price heading names. */
  currency: string
  /** What the slot heading says its times are in. */
  offset: string
  missing: string[]
  repeated: string[]
}

export function checkRowCount(rows: number): void {
  if (rows > MAX_ROWS) refuse(`It has more than ${MAX_ROWS.toLocaleString('en-US')} rows. Keep the offers that matter.`)
}

function wordsOf(heading: string): string {
  const spaced = heading.slice(0, 100).replaceAll(/(?<=[a-z]{2})(?=[A-Z])/g, ' ')
  // An undecodable character stays: it may have been the currency sign.
  return (spaced.toLowerCase().match(/[\p{L}\d\p{Sc}\uFFFD]+/gu) ?? []).join(' ')
}

function priceUnit(qualifier: string): string {
  return qualifier.replaceAll(/\b(?:in|total|(?:incl|inc|including|with) (?:vat|tax))\b/g, '').trim()
}

function understood(column: Column, qualifier: string): boolean {
  if (qualifier === '') return true
  if (column !== 'price') return QUALIFIERS[column]?.test(qualifier) ?? false
  return priceUnit(qualifier) === '' || currencyNamed(priceUnit(qualifier), 'USD') !== null
}

/** The headings that give the column its best name. */
function candidates(column: Column, headings: string[]): { index: number; qualifier: string }[] {
  for (const name of NAMES[column]) {
    const found = headings.flatMap((heading, index) => {
      if (!heading.startsWith(name) || /^\p{L}/u.test(heading.slice(name.length))) return []
      const qualifier = heading.slice(name.length).trim()
      return understood(column, qualifier) ? [{ index, qualifier }] : []
    })
    if (found.length > 0) return found
  }
  return []
}

export function layoutOf(headings: string[]): Layout {
  const words = headings.map(wordsOf)
  const layout: Layout = { at: {}, currency: '', offset: '', missing: [], repeated: [] }
  const locate = (column: Column): boolean => {
    const [first, second] = candidates(column, words)
    if (first === undefined) return false
    layout.at[column] = first.index
    if (second !== undefined) layout.repeated.push(column)
    if (column === 'price') layout.currency = priceUnit(first.qualifier)
    if (column === 'slot' && /utc|gmt/.test(first.qualifier)) layout.offset = 'UTC'
    return true
  }
  locate('id')
  locate('currency')
  if (words.includes('slot date') && words.includes('slot time')) words[words.indexOf('slot date')] = 'date'
  if (words.includes('date') && words.includes('slot time')) words[words.indexOf('slot time')] = 'time'
  if (!locate('provider')) layout.missing.push('provider')
  if (!locate('slot') && ![locate('date'), locate('time')].includes(true)) layout.missing.push('slot')
  if (!locate('price')) layout.missing.push('price')
  if (!locate('rating')) layout.missing.push('rating')
  return layout
}

/** Completes "It has …", or null if the layout can be used. */
export function layoutFault({ missing, repeated }: Layout, noun: string): string | null {
  if (missing.length > 0) return `no ${missing.join(' or ')} ${noun}`
  return repeated.length > 0 ? `more than one ${repeated.join(' and ')} ${noun}` : null
}

export function offerRow(place: string, cells: string[], { at, currency, offset }: Layout): OfferRow {
  const cell = (column: Column): string => cells[at[column] ?? cells.length]?.trim() ?? ''
  const slot = at.slot === undefined ? `${cell('date')} ${cell('time')}`.trim() : cell('slot')
  const ownOffset = /(?:z|utc|gmt|:\d\d(?:\.\d+)? ?[+-][\d:]+)$/i
  return {
    place,
    id: cell('id'),
    provider: cell('provider'),
    slot: offset === '' || slot === '' || ownOffset.test(slot) ? slot : `${slot} ${offset}`,
    price: cell('price'),
    numericPrice: false,
    rating: cell('rating'),
    currency: cell('currency') || currency,
    fault: null,
  }
}
