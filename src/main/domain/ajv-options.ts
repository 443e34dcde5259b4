import type { Options } from 'ajv'
import { isServerAddress } from '../../../schemas/models.ts'
import { isZone } from './time.ts'

/** `Date` reads 30 February as 2 March, so a real date is one that comes back as it went in. */
function roundTrips(text: string, length: number): boolean {
  return new Date(text).toJSON()?.slice(0, length) === text
}

// The schemas are checked against the meta-schema by a test rather than at every start.
export const AJV_OPTIONS = {
  discriminator: true,
  verbose: true,
  meta: false,
  validateSchema: false,
  code: { optimize: false },
  inlineRefs: false,
  formats: {
    instant: (text) => roundTrips(text, 24),
    date: (text) => roundTrips(text, 10),
    zone: isZone,
    'server-address': isServerAddress,
  },
} satisfies Options
