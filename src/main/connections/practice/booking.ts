import type { Evidence, Money, Passage, ZonedTime } from '../../../../schemas/types.generated.ts'
import { formatMoney, formatTime, wallClock } from '../../../../schemas/values.ts'
import type { ActionKind } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import { clip, oneLine } from '../../domain/text.ts'
import type { Ledger, LedgerLine } from './ledger.ts'

type Input = { offer_id: string; note?: string }
type Offered = { provider: string; slot: ZonedTime; price: Money; rating: number }
type Booking = Offered & { offerId: string; note?: string }

/** By id, as each was last read. */
function offersIn(evidence: Evidence[]): Map<string, { evidenceId: string; passage: Passage }> {
  const practice = evidence.filter(({ connection }) => connection === 'practice')
  return new Map(
    practice.flatMap(({ id, passages }) => passages.map((passage) => [passage.id, { evidenceId: id, passage }])),
  )
}

function whatTheGarageKeeps({ provider, slot, price, note }: Omit<LedgerLine, 'key'>): Record<string, string> {
  return { Garage: provider, When: `${formatTime(slot)} (${slot.zone})`, Price: formatMoney(price), Note: note ?? '' }
}

export function booking(ledger: Ledger): ActionKind<Input, Booking> {
  return {
    kind: 'practice.book',
    label: 'book a car service',
    oncePerJob: true,
    mayCost: true,
    landsWithin: 0,
    whatToCheck:
      'Look for this booking in practice-ledger.jsonl, in the data folder. It stands for the garage’s diary.',
    input: {
      type: 'object',
      properties: { offer_id: { type: 'string' } },
      required: ['offer_id'],
      additionalProperties: false,
    },

    editable: (evidence) => ({
      type: 'object',
      properties: {
        offer_id: {
          type: 'string',
          title: 'Offer',
          oneOf: [...offersIn(evidence)].map(([id, { passage }]) => ({ const: id, title: passage.text })),
        },
        note: { type: 'string', title: 'Note for the garage', maxLength: 500 },
      },
      required: ['offer_id'],
      additionalProperties: false,
    }),

    prepare({ offer_id: offerId, note: written = '' }, { evidence, packet: { limits } }) {
      const offers = offersIn(evidence)
      const found = offers.get(offerId)
      if (!found) {
        const known = [...offers.values()].filter(({ passage }) => passage.candidate).map(({ passage }) => passage.id)
        const help =
          offers.size > 0 ? `Offers within the limits: ${known.join(', ') || 'none'}.` : 'Call search_offers first.'
        throw new Refusal('invalid_input', `There is no offer "${clip(offerId, 100)}". ${help}`)
      }
      const offer = found.passage.data as Offered
      const source = { evidenceId: found.evidenceId, passageId: offerId }
      const note = oneLine(written)
      const margin = { ...offer.price, minor: (limits.spendUnder?.minor ?? 0) - offer.price.minor }
      return {
        payload: { offerId, ...offer, ...(note && { note }) },
        facts: [
          { text: `Quoted ${formatMoney(offer.price)}, ${formatMoney(margin)} under your limit`, source },
          { text: `Rated ${offer.rating} out of 5`, source },
        ],
        warnings: [],
      }
    },

    terms: ({ price, slot }) => ({ cost: price, starts: slot }),

    describe({ provider, slot, price, rating, note }) {
      const { weekday, time } = wallClock(slot.instant, slot.zone)
      return {
        title: provider,
        sentence: `Book a car service at ${provider} on ${formatTime(slot)}, for ${formatMoney(price)}.`,
        button: `Book ${weekday} ${time} for ${formatMoney(price)}`,
        fields: [
          { label: 'Garage', value: provider },
          { label: 'When', value: formatTime(slot) },
          { label: 'Price', value: formatMoney(price) },
          { label: 'Rating', value: `${rating} out of 5` },
          ...(note ? [{ label: 'Note', value: note, freeText: true }] : []),
        ],
        irreversible: 'Once it is made, only the garage can cancel the booking.',
      }
    },

    // The practice garages never withdraw an offer. That a slot has passed is checked with the limits.
    recheck: () => ledger.assertOpen().then(() => null),

    async execute({ key, payload: { provider, slot, price, note } }) {
      await ledger.book({ key, provider, slot, price, ...(note && { note }) })
      return { status: 'booked', reference: key }
    },

    async readBack({ key, payload }) {
      const lines = await ledger.find(key)
      const [line] = lines
      if (!line) return { status: 'absent' }
      const found = whatTheGarageKeeps(line)
      const fields = Object.entries(whatTheGarageKeeps(payload))
        .map(([label, approved]) => ({ label, approved, found: found[label] ?? '' }))
        .filter((field) => field.approved || field.found)
      const bookings = { label: 'Bookings', approved: '1', found: String(lines.length) }
      return { status: 'found', proof: 'read_back', record: line, comparison: [...fields, bookings] }
    },
  }
}
