import type { Connection } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import { count } from '../../domain/text.ts'
import { booking } from './booking.ts'
import { Ledger } from './ledger.ts'
import { sheetFrom, warningsOf } from './offers.ts'
import { evaluateOffers, searchOffers } from './reads.ts'

/** A car service from fictional garages, or from the person's own list of offers. Nothing leaves the computer. */
export function practice(dataFolder: string): Connection {
  return {
    name: 'practice',
    label: 'Practice garages',
    readsLabel: 'the offers of the practice garages',
    practice: true,
    personal: false,
    file: {
      label: 'Your own offers',
      hint: 'A CSV or JSON file with the columns provider, slot, price and rating.',
      most: 1,
      extensions: ['.csv', '.tsv', '.txt', '.json'],
    },
    reads: [searchOffers, evaluateOffers],
    actions: [booking(new Ledger(dataFolder))],

    async inspectFile(file, zone) {
      const sheet = await sheetFrom(file, zone, 'USD')
      return {
        summary: count(sheet.offers.length, 'offer'),
        warnings: warningsOf(file.name, sheet),
        currency: sheet.currency,
      }
    },

    checkPacket({ limits, reads }) {
      if (!limits.spendUnder?.minor)
        throw new Refusal('invalid_input', 'A car service costs money. Set a spending limit above zero.')
      if (reads.some(({ connection, files }) => connection === 'practice' && files.length > 1))
        throw new Refusal('invalid_input', 'The practice job takes one file of offers.')
    },
  }
}
