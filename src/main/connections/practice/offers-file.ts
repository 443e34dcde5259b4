// Reads the person's own offers from a CSV or JSON file.
import type { Currency, Money, Zone, ZonedTime } from '../../../../schemas/types.generated.ts'
import type { JobFile } from '../../domain/connection.ts'
import { eachPaced } from '../../domain/pace.ts'
import { Refusal, refuse } from '../../domain/refusal.ts'
import { clip, oneLine, quote } from '../../domain/text.ts'
import { plainText } from '../plain-text.ts'
import type { OfferRow } from './offer-columns.ts'
import { readJson } from './offer-json.ts'
import { readTable } from './offer-table.ts'
import { priceReader } from './price-column.ts'
import { slotReader } from './slot-column.ts'

export interface Offer {
  id: string
  provider: string
  slot: ZonedTime
  price: Money
  rating: number
  /** "row 4" as a spreadsheet numbers it, or "item 3". */
  place: string
}

export interface OfferSheet {
  offers: Offer[]
  unreadable: { place: string; reason: string }[]
  /** What was assumed. */
  notes: string[]
  /** The one that the file's prices or header name, if they agree. */
  currency: Currency | null
}

const MAX_PROVIDER = 200
const MAX_ID = 100
const SAVE_AS = 'Save it as “CSV UTF-8”.'
const NOT_TEXT = `It is not CSV or JSON text. ${SAVE_AS}`

const RATING = /^(\d(?:[.,]\d+)?|[.,]\d+)(?: ?(?:\/|out of|of) ?5(?:[.,]0+)?)?(?: ?(?:stars?|[★⭐*]\uFE0F?))?$/iu

function readRows(name: string, text: string): Promise<OfferRow[]> {
  const start = text.slice(0, 4096)
  if (start.startsWith('%PDF')) refuse(NOT_TEXT)
  if (!/\S/.test(text)) refuse('It is empty.')
  // A table's title may start with a bracket too.
  const json = /\.json$/i.test(name) || /^\s*(?:\{\s*"|\[\s*[{\]])/.test(start)
  return json ? readJson(text) : readTable(text)
}

function checkCells(row: OfferRow): void {
  if (row.fault !== null) refuse(row.fault)
  for (const column of ['provider', 'slot', 'price', 'rating'] as const) {
    if (row[column] === '') refuse(`It has no ${column}.`)
    if (row[column].includes('\uFFFD'))
      refuse(`The ${column} ${quote(row[column])} has a garbled character. ${SAVE_AS}`)
  }
}

function readRating(text: string): number {
  const rating = Number(RATING.exec(text.replaceAll(/\s+/g, ' '))?.[1]?.replace(',', '.'))
  return rating <= 5 ? rating : refuse(`The rating ${quote(text)} is not a number from 0 to 5.`)
}

/** The first row with an id keeps it. No made-up id takes one that the file gives to another row. */
async function makeIdsUnique(offers: Offer[], positions: number[]): Promise<void> {
  const taken = new Set<string>()
  const needing: [offer: Offer, stem: string][] = []
  await eachPaced(offers, (offer, index) => {
    if (offer.id === '' || taken.has(offer.id)) needing.push([offer, offer.id || `offer-${positions[index]}`])
    else taken.add(offer.id)
  })
  const lastSuffix = new Map<string, number>()
  await eachPaced(needing, ([offer, stem]) => {
    const short = clip(stem, MAX_ID - 8)
    let suffix = lastSuffix.get(short) ?? 1
    offer.id = stem
    while (taken.has(offer.id)) offer.id = `${short}-${++suffix}`
    if (suffix > 1) lastSuffix.set(short, suffix)
    taken.add(offer.id)
  })
}

async function readSheet(file: JobFile, zone: Zone, currency: Currency): Promise<OfferSheet> {
  const { text, notes } = plainText(file.bytes, NOT_TEXT)
  const rows = await readRows(file.name, text)
  const readSlot = await slotReader(rows, zone)
  const readPrice = await priceReader(rows, currency)

  const offers: Offer[] = []
  const positions: number[] = []
  const unreadable: OfferSheet['unreadable'] = []
  const currencies = new Set<Currency>()
  let named = false
  await eachPaced(rows, (row, index) => {
    try {
      checkCells(row)
      const provider = clip(oneLine(row.provider), MAX_PROVIDER) || refuse('It has no provider.')
      const [slot, price, rating] = [readSlot(row), readPrice(row), readRating(row.rating)]
      offers.push({ id: clip(oneLine(row.id), MAX_ID), provider, slot, price: price.money, rating, place: row.place })
      positions.push(index + 1)
      currencies.add(price.money.currency)
      named ||= price.named
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      unreadable.push({ place: row.place, reason: error.message })
    }
  })
  if (offers.length === 0) {
    const [first] = unreadable
    refuse(
      first ? `None of its offers can be read. The first is ${first.place}: ${first.reason}` : 'It lists no offers.',
    )
  }
  await makeIdsUnique(offers, positions)
  const [agreed = null] = named && currencies.size === 1 ? currencies : []
  return { offers, unreadable, notes, currency: agreed }
}

/** A slot without an offset is in `zone`, and a price is in `currency` unless the file says otherwise. */
export async function readOffers(file: JobFile, zone: Zone, currency: Currency): Promise<OfferSheet> {
  try {
    return await readSheet(file, zone, currency)
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    throw new Refusal('invalid_input', `${clip(oneLine(file.name), 100)} can't be used. ${error.message}`)
  }
}
