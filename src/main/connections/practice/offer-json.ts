// The items of a JSON file: a list, or an object that holds one.
import { isObject } from '../../domain/json.ts'
import { eachPaced } from '../../domain/pace.ts'
import { clip, oneLine, quote } from '../../domain/text.ts'
import { messageOf, refuse } from '../../domain/refusal.ts'
import { checkRowCount, layoutFault, layoutOf, offerRow } from './offer-columns.ts'
import type { Layout, OfferRow } from './offer-columns.ts'

const MAX_DEPTH = 3

function looksLikeOffer(value: unknown): boolean {
  return isObject(value) && layoutOf(Object.keys(value)).missing.length <= 2
}

interface List {
  name: string
  items: unknown[]
  /** What a `currency` field around the list names. */
  currency: string
}

function listsIn(value: unknown, name: string, currency: string, depth: number): List[] {
  if (Array.isArray(value)) {
    return /^offers$/i.test(name) || value.slice(0, 100).some(looksLikeOffer) ? [{ name, items: value, currency }] : []
  }
  if (!isObject(value) || depth === MAX_DEPTH) return []
  const named = textOf(value.currency ?? value.Currency).trim() || currency
  return Object.entries(value).flatMap(([key, inner]) => listsIn(inner, key, named, depth + 1))
}

function listOf(text: string): Omit<List, 'name'> {
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch (error) {
    refuse(`It is not valid JSON: ${clip(oneLine(messageOf(error)), 200)}.`)
  }
  if (Array.isArray(value)) return { items: value, currency: '' }
  const [list, another] = listsIn(value, '', '', 0)
  if (list === undefined) {
    return looksLikeOffer(value)
      ? { items: [value], currency: '' }
      : refuse('It has no list of offers with a provider, slot, price and rating.')
  }
  if (another !== undefined)
    refuse(`It has two lists of offers, ${quote(list.name)} and ${quote(another.name)}. Keep one.`)
  return list
}

function textOf(value: unknown): string {
  if (typeof value === 'string') return value
  return typeof value === 'number' ? String(value) : ''
}

export async function readJson(text: string): Promise<OfferRow[]> {
  const { items, currency } = listOf(text.trim())
  checkRowCount(items.length)
  const layouts = new Map<string, Layout>()
  const rows: OfferRow[] = []
  await eachPaced(items, (item, index) => {
    const fields = isObject(item) ? item : {}
    const [keys, values] = [Object.keys(fields), Object.values(fields)]
    const shape = keys.join('\n')
    const layout = layouts.get(shape) ?? layoutOf(keys)
    layouts.set(shape, layout)

    const row = offerRow(`item ${index + 1}`, values.map(textOf), layout)
    const nested = Object.entries(layout.at).find(([, at]) => typeof values[at] === 'object' && values[at] !== null)
    const fault = layoutFault(layout, 'field')
    row.currency ||= currency
    row.numericPrice = layout.at.price !== undefined && typeof values[layout.at.price] === 'number'
    if (fault !== null) row.fault = `It has ${fault}.`
    else if (nested !== undefined) row.fault = `Its ${nested[0]} is a list or an object, not text or a number.`
    rows.push(row)
  })
  return rows
}
