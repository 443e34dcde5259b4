import * as fc from 'fast-check'
import { Refusal } from '../../src/main/domain/refusal.ts'

// Every run makes the same cases, unless it is told to look further.
const times = Number(process.env.WD_PROPERTY_TIMES ?? 1)
fc.configureGlobal({ seed: Number(process.env.WD_PROPERTY_SEED ?? 1), includeErrorInReport: true })

export const check = (property, runs = 300) => fc.assert(property, { numRuns: runs * times })

export const REFUSED = Symbol('refused')

/** Any other error fails the test. */
export function orRefused<Value>(work: () => Value): Value | typeof REFUSED {
  const refused = (error: unknown) => {
    if (error instanceof Refusal) return REFUSED
    throw error
  }
  try {
    const value = work()
    return value instanceof Promise ? (value.catch(refused) as Value) : value
  } catch (error) {
    return refused(error)
  }
}

export const anyText = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: 'grapheme' }), fc.string())

/** Text made of pieces that mean something to a parser, which random characters would never spell. */
export const jumble = (pieces: string[], joint = '') =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 10 }).map((chosen) => chosen.join(joint))

export const anyCase = fc.constantFrom<(text: string) => string>(
  (text) => text,
  (text) => text.toUpperCase(),
  (text) => text.toLowerCase(),
)

/** Among them offsets of half and three quarters of an hour, a half-hour change and changes at midnight. */
export const zones = fc.constantFrom(
  'UTC',
  'America/New_York',
  'Europe/Berlin',
  'Asia/Kathmandu',
  'Australia/Lord_Howe',
  'America/Santiago',
  'Pacific/Kiritimati',
)

/** Whole minutes from 2027 to 2036, evenly. */
export const moments = fc.noBias(fc.nat(10 * 365 * 1440)).map((minutes) => Date.UTC(2027, 0) + minutes * 60_000)

export const written = (time: number, locale: string, options: Intl.DateTimeFormatOptions, timeZone = 'UTC') =>
  new Date(time).toLocaleString(locale, { ...options, timeZone })

/** "2027-01-08 09:30". */
export const wallIn = (time: number, zone: string) =>
  written(time, 'sv', { dateStyle: 'short', timeStyle: 'short' }, zone)

export const csvLine = (cells: string[], separator: string) =>
  cells.map((cell) => (/[",;\t\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join(separator)
