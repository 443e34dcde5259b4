import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { readOffers } from '../../src/main/connections/practice/offers-file.ts'
import { instant } from '../../src/main/domain/time.ts'
import { anyCase, check, csvLine, jumble, moments, orRefused, REFUSED, wallIn, written, zones } from './property.ts'

const COLUMNS = ['provider', 'slot', 'price', 'rating']

const read = (content: string | Uint8Array, zone = 'UTC', name = 'offers.csv') =>
  readOffers({ name, sha256: '', bytes: Buffer.from(content) }, zone, 'USD')

const offers = fc.array(
  fc.record({
    provider: fc.constantFrom('Müller', 'Smith, Jones', 'A; B', 'Bob "Fast" Cars', '山田自動車', "O'Neil", '7-Up 24'),
    time: moments,
    minor: fc.integer({ min: 1, max: 500_000 }),
    rating: fc.nat(50).map((tenths) => tenths / 10),
  }),
  { minLength: 1, maxLength: 4 },
)

const savings = fc.record({
  separator: fc.constantFrom(',', ';', '\t'),
  newline: fc.constantFrom('\n', '\r\n', '\r'),
  locale: fc.constantFrom('en-US', 'de-DE', 'fr-FR'),
  order: fc.shuffledSubarray(COLUMNS, { minLength: 4 }),
  above: fc.constantFrom([], [''], ['Quotes for 2027', '']),
  gap: fc.constantFrom([], ['']),
  encode: fc.constantFrom(
    (text) => Buffer.from(text),
    (text) => Buffer.from(`\uFEFF${text}`),
    (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  ),
  recase: anyCase,
})

const plain = ({ offers: all }) =>
  all.map(({ provider, slot, price, rating }) => ({
    provider,
    time: Date.parse(slot.instant),
    minor: price.minor,
    rating,
  }))

describe('an offers file', () => {
  it('gives the same offers however it was saved', () =>
    check(
      fc.asyncProperty(
        offers,
        savings,
        async (rows, { separator, newline, locale, order, above, gap, encode, recase }) => {
          const lines = rows.flatMap(({ provider, time, minor, rating }) => {
            const price = (minor / 100).toLocaleString(locale, { minimumFractionDigits: 2 })
            const cells = { provider, slot: wallIn(time, 'UTC'), price, rating: rating.toLocaleString(locale) }
            return [
              csvLine(
                order.map((column) => cells[column]),
                separator,
              ),
              ...gap,
            ]
          })
          const text = [...above, recase(order.join(separator)), ...lines].join(newline)
          expect(plain(await read(encode(text))), text).toEqual(rows)
        },
      ),
    ))

  it('gives the same offers as JSON', () =>
    check(
      fc.asyncProperty(offers, fc.nat(2), async (rows, indent) => {
        const items = rows.map(({ time, minor, ...rest }) => ({ ...rest, slot: instant(time), price: minor / 100 }))
        expect(plain(await read(JSON.stringify(items, null, indent), 'Asia/Tokyo', 'offers.json'))).toEqual(rows)
      }),
      100,
    ))

  it('of any bytes at all is refused, or gives offers that can be booked', () =>
    check(
      fc.asyncProperty(
        fc.constantFrom('', `${COLUMNS.join()}\n`, '[{"provider":"A","slot":"2027-01-08 09:00",'),
        fc.oneof(
          fc.uint8Array(),
          jumble([
            'A,2027-01-08 09:00,',
            '139',
            '4',
            ',',
            ';',
            '"',
            '\n',
            '-',
            'e9',
            '"price":',
            '"rating":',
            '}]',
            'null',
          ]),
        ),
        async (start, rest) => {
          const sheet = await orRefused(() => read(Buffer.concat([Buffer.from(start), Buffer.from(rest)])))
          if (sheet === REFUSED) return
          expect(new Set(sheet.offers.map(({ id }) => id)).size).toBe(sheet.offers.length)
          for (const { provider, minor, rating } of plain(sheet))
            expect(provider !== '' && Number.isSafeInteger(minor) && minor >= 0 && rating >= 0 && rating <= 5).toBe(
              true,
            )
        },
      ),
      600,
    ))
})

describe('a slot', () => {
  const slotsOf = async (slots: string[], zone: string) => {
    const lines = slots.map((slot) => csvLine(['A', slot, '1', '4'], ','))
    return plain(await read([COLUMNS.join(), ...lines].join('\n'), zone)).map(({ time }) => time)
  }

  it('is read rightly or refused, in whatever way a locale writes it', async () => {
    let understood = 0
    await check(
      fc.asyncProperty(
        fc.array(moments, { minLength: 1, maxLength: 3 }),
        zones,
        fc.constantFrom(
          'en-US',
          'en-GB',
          'en-CA',
          'en-AU',
          'en-IN',
          'de-DE',
          'fr-FR',
          'nl-NL',
          'fi-FI',
          'ja-JP',
          'sv-SE',
        ),
        fc.record({
          dateStyle: fc.constantFrom('short', 'medium', 'long', 'full'),
          timeStyle: fc.constantFrom('short', 'medium', 'long'),
        }),
        async (times, zone, locale, style) => {
          const slots = times.map((time) => written(time, locale, style, zone))
          const found = await orRefused(() => slotsOf(slots, zone))
          if (found === REFUSED) return
          understood++
          expect(times, slots.join(' | ')).toEqual(expect.arrayContaining(found))
        },
      ),
      600,
    )
    expect(understood).toBeGreaterThan(200)
  })

  it('in English words is always read', () =>
    check(
      fc.asyncProperty(
        moments,
        fc.constantFrom('en-US', 'en-GB', 'en-AU', 'en-CA'),
        fc.constantFrom('medium', 'long', 'full'),
        anyCase,
        async (time, locale, dateStyle, recase) => {
          const slot = recase(written(time, locale, { dateStyle, timeStyle: 'short' }))
          expect(await slotsOf([slot], 'UTC'), slot).toEqual([time])
        },
      ),
    ))
})
