import type { Currency, Money, TaskPacket, Zone } from '../../../../schemas/types.generated.ts'
import { limitProblem } from '../../domain/authority.ts'
import type { JobFile, ReadContext } from '../../domain/connection.ts'
import { eachPaced } from '../../domain/pace.ts'
import { Refusal } from '../../domain/refusal.ts'
import { clip, count, oneLine } from '../../domain/text.ts'
import { builtInOffers } from './built-in.ts'
import { type Offer, type OfferSheet, readOffers } from './offers-file.ts'

export interface JudgedOffer extends Offer {
  position: number
  score: number
  /** Why it breaks the limits, or null if it is eligible. */
  ruledOut: string | null
}

export interface Market {
  source: string
  warnings: string[]
  size: number
}

/** A job reads its file when it is checked, searched and evaluated, one straight after the other. */
let lastRead: { key: string; sheet: WeakRef<OfferSheet> } | undefined

export async function sheetFrom(file: JobFile, zone: Zone, currency: Currency): Promise<OfferSheet> {
  const key = [file.sha256, zone, currency].join()
  const sheet = (lastRead?.key === key && lastRead.sheet.deref()) || (await readOffers(file, zone, currency))
  lastRead = { key, sheet: new WeakRef(sheet) }
  return sheet
}

const ROWS_EXPLAINED = 20

export function warningsOf(fileName: string, { unreadable, notes }: OfferSheet): string[] {
  const name = oneLine(fileName)
  const explained = unreadable
    .slice(0, ROWS_EXPLAINED)
    .map(({ place, reason }) => `${name}, ${place}, was left out: ${reason}`)
  const others = unreadable.slice(ROWS_EXPLAINED).map(({ place }) => place)
  const rest =
    others.length > 0 ? [`${name}: ${count(others.length, 'more row')} could not be read: ${others.join(', ')}`] : []
  return [...notes.map((note) => `${name}: ${note}`), ...explained, ...rest].map((warning) => clip(warning, 1000))
}

function budgetOf({ limits }: TaskPacket): Money {
  if (!limits.spendUnder) throw new Refusal('outside_authority', 'This job has no spending limit.')
  return limits.spendUnder
}

function scoreOf({ rating, price }: Offer, budget: Money): number {
  const score = 100 * ((0.5 * rating) / 5 + 0.5 * (1 - price.minor / budget.minor))
  // Rounded, so that scores which are equal on paper are a tie here too.
  return Math.round(score * 1e9) / 1e9
}

/** Judges every offer that the job may look at against its limits. `visit` keeps the few that it wants. */
export async function survey(
  { packet, files, now }: ReadContext,
  visit: (offer: JudgedOffer) => void,
): Promise<Market> {
  const budget = budgetOf(packet)
  const [file] = files()
  const sheet = file && (await sheetFrom(file, packet.zone, budget.currency))
  const offers = sheet?.offers ?? builtInOffers(packet.at, packet.zone, budget.currency)
  await eachPaced(offers, (offer, position) => {
    const ruledOut = limitProblem(packet, [{ cost: offer.price, starts: offer.slot }], [], now)
    visit({ ...offer, position, ruledOut, score: scoreOf(offer, budget) })
  })
  return file && sheet
    ? { source: oneLine(file.name), warnings: warningsOf(file.name, sheet), size: offers.length }
    : { source: 'The practice garages (fictional)', warnings: [], size: offers.length }
}

type Comparison = (a: JudgedOffer, b: JudgedOffer) => number

const byScore: Comparison = (a, b) => b.score - a.score
const byPrice: Comparison = (a, b) => a.price.minor - b.price.minor
const bySlot: Comparison = (a, b) => Number(a.slot.instant > b.slot.instant) - Number(a.slot.instant < b.slot.instant)

export const ORDERS = {
  balance: byScore,
  price: byPrice,
  rating: (a, b) => b.rating - a.rating,
  earliest: bySlot,
  latest: (a, b) => bySlot(b, a),
} satisfies Record<string, Comparison>

/** Keeps in `top` the best `most` that it has been offered, in order. Ties go to the score, the lower price, then the earlier slot. */
export function rank(top: JudgedOffer[], offer: JudgedOffer, order: keyof typeof ORDERS, most: number): void {
  const place =
    top.findLastIndex(
      (kept) =>
        (ORDERS[order](kept, offer) || byScore(kept, offer) || byPrice(kept, offer) || bySlot(kept, offer)) <= 0,
    ) + 1
  if (place >= most) return
  top.splice(place, 0, offer)
  top.splice(most)
}
