import type { JsonObject, Passage } from '../../../../schemas/types.generated.ts'
import { formatMoney, formatTime } from '../../../../schemas/values.ts'
import type { Read } from '../../domain/connection.ts'
import { clip, count } from '../../domain/text.ts'
import { type JudgedOffer, ORDERS, rank, survey } from './offers.ts'

// However long the list, the model sees only this much of it. Code judges every offer.
const MOST_LISTED = 12
const MOST_RANKED = 5
const MOST_RULED_OUT = 20

function passageOf({ id, provider, slot, price, rating, place, ruledOut }: JudgedOffer): Passage {
  return {
    id,
    place,
    text: `${provider} · ${formatTime(slot)} · ${formatMoney(price)} · rated ${rating} out of 5`,
    data: { provider, slot, price, rating },
    ...(ruledOut ? { ruledOut: clip(ruledOut, 500) } : { candidate: true }),
  }
}

function forModel({ id, provider, slot, price, rating }: JudgedOffer): JsonObject {
  return { offer_id: id, provider, slot: formatTime(slot), price: formatMoney(price), rating }
}

export const searchOffers: Read = {
  name: 'search_offers',
  description: 'Step 1. List the car service offers.',
  input: { type: 'object', properties: {} },
  async run(_input, context) {
    const eligible: JudgedOffer[] = []
    const others: JudgedOffer[] = []
    const { source, warnings, size } = await survey(context, (offer) => {
      if (offer.ruledOut === null) rank(eligible, offer, 'balance', MOST_LISTED)
      else if (others.length < MOST_LISTED) others.push(offer)
    })
    const listed = [...eligible, ...others].slice(0, MOST_LISTED).toSorted((a, b) => a.position - b.position)
    return {
      source,
      warnings,
      summary: `Found ${count(size, 'offer')}.`,
      passages: listed.map(passageOf),
      shown: {
        found: size,
        offers: listed.map(forModel),
        next: 'Call evaluate_offers.',
      },
    }
  },
}

export const evaluateOffers: Read<{ order?: keyof typeof ORDERS }> = {
  name: 'evaluate_offers',
  description: 'Step 2. Check all the offers against the limits and rank those that pass.',
  input: {
    type: 'object',
    properties: {
      order: { type: 'string', enum: Object.keys(ORDERS), description: 'The default is balance, of rating and price.' },
    },
  },
  async run({ order = 'balance' }, context) {
    const ranked: JudgedOffer[] = []
    const ruledOut: JudgedOffer[] = []
    let eligible = 0
    const { source, warnings, size } = await survey(context, (offer) => {
      if (offer.ruledOut !== null) return rank(ruledOut, offer, 'price', MOST_RULED_OUT)
      eligible++
      rank(ranked, offer, order, MOST_RANKED)
    })
    const [cheapest] = ruledOut
    const summary =
      eligible > 0 || !cheapest
        ? `${eligible.toLocaleString('en-US')} of ${count(size, 'offer')} met the limits.`
        : `Of ${count(size, 'offer')}, none met the limits. The cheapest is ${cheapest.provider}: ${cheapest.ruledOut}`
    return {
      source,
      warnings,
      summary: clip(summary, 1000),
      passages: [...ranked, ...ruledOut].map(passageOf),
      shown: {
        summary,
        eligible: ranked.map((offer) => ({ ...forModel(offer), score: Math.round(offer.score * 10) / 10 })),
        next:
          ranked.length > 0 ? 'Call request_decision with the best of these.' : 'Call finish with result "no_match".',
      },
    }
  },
}
