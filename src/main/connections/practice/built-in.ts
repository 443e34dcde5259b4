import type { Currency, Instant, Zone } from '../../../../schemas/types.generated.ts'
import { minorDigits, wallClock } from '../../../../schemas/values.ts'
import { addDays, mondayOf } from '../../domain/time.ts'
import { zonedTime } from '../../domain/wall-time.ts'
import type { Offer } from './offers-file.ts'

/** Fictional. `day` counts from the first Monday that is three days or more away. */
const GARAGES = [
  { id: 'juniper', provider: 'Juniper Lane Garage', day: 1, time: '08:30', price: 139, rating: 4.8 },
  { id: 'harbour', provider: 'Harbour Auto Care', day: 2, time: '10:00', price: 165, rating: 4.9 },
  { id: 'tenth', provider: 'Tenth Street Motors', day: 3, time: '09:15', price: 129, rating: 4.1 },
  { id: 'quickbay', provider: 'Quickbay Service', day: 0, time: '14:30', price: 119, rating: 4.4 },
  { id: 'crown', provider: 'Crown Coachworks', day: 1, time: '09:00', price: 219, rating: 5 },
  { id: 'northgate', provider: 'Northgate Tyre & Service', day: 4, time: '11:00', price: 180, rating: 4.6 },
]

/** The same offers whenever one job asks, since they are dated from when its authority was given. */
export function builtInOffers(from: Instant, zone: Zone, currency: Currency): Offer[] {
  const monday = mondayOf(addDays(wallClock(from, zone).date, 9))
  return GARAGES.map(({ id, provider, day, time, price, rating }, index) => ({
    id,
    provider,
    slot: zonedTime(addDays(monday, day), time, zone),
    price: { minor: price * 10 ** minorDigits(currency), currency },
    rating,
    place: `offer ${index + 1}`,
  }))
}
