import { describe, expect, test } from 'vitest'
import { readOffers } from '../../src/main/connections/practice/offers-file.ts'

const zone = 'America/New_York'
const HEADER = 'provider,slot,price,rating'
const ROW = 'Müller,2027-01-08 09:00,139.50,4.6'
const ITEM = { provider: 'Müller', slot: '2027-01-08T09:00', price: 139.5, rating: 4.6 }
const OFFER = {
  id: 'offer-1',
  provider: 'Müller',
  slot: { instant: '2027-01-08T14:00:00.000Z', zone },
  price: { minor: 13950, currency: 'USD' },
  rating: 4.6,
}

const read = (content: string | Buffer, name = 'offers.csv') =>
  readOffers({ name, sha256: '', bytes: Buffer.from(content) }, zone, 'USD')
const table = (...rows: string[]) => read([HEADER, ...rows].join('\n'))
const slots = async (...cells: string[]) =>
  (await table(...cells.map((cell) => `A,"${cell}",1,4`))).offers.map(({ slot }) => slot.instant.slice(0, 16))
const prices = (...cells: string[]) => table(...cells.map((cell) => `A,2027-01-08 09:00,"${cell}",4`))

describe('the same offer is read however the file was saved', () => {
  test.each([
    ['plain', `${HEADER}\n${ROW}`, 'row 2'],
    ['BOM and CRLF', `\uFEFF${HEADER}\r\n${ROW}\r\n`, 'row 2'],
    ['UTF-16', Buffer.from(`\uFEFF${HEADER}\r\n${ROW}`, 'utf16le'), 'row 2'],
    ['semicolons', 'sep=;\nprovider;slot;price;rating\nMüller;08.01.2027 9:00;139,50;4,6', 'row 2'],
    ['tabs and an empty cell', 'id\tprovider\tslot\tprice\trating\n\tMüller\t2027-01-08 9:00\t139.5\t4.6/5', 'row 2'],
    ['titles and empty rows', `\n"Quotes,\r\n2027"\n,,,\n\n${HEADER}\n\n,,,\n${ROW}\n\n`, 'row 8'],
    [
      'other headings',
      'Rating (0-5), PRICE ,Notes,Provider Name,Slot\n4.6, 139.50 ,x, "Müller",8 Jan 2027 9am',
      'row 2',
    ],
    ['date and time apart', 'Garage,Date,Time,Cost,Stars\nMüller,2027-01-08,9:00 AM,139.50,4.6 stars', 'row 2'],
    ['a heading in UTC', 'provider,Slot (UTC),price,rating\nMüller,2027-01-08 14:00,139.50,4.6', 'row 2'],
    ['a JSON list', JSON.stringify([ITEM]), 'item 1'],
    ['wrapped JSON', JSON.stringify({ tags: ['car'], data: { results: [ITEM] } }), 'item 1'],
  ])('%s', async (_, content, place) => {
    expect(await read(content)).toEqual({ offers: [{ ...OFFER, place }], unreadable: [], notes: [], currency: null })
  })

  test('Windows-1252, which is said', async () => {
    expect(await read(Buffer.from(`${HEADER}\n${ROW.replace('139', '\x80139')}`, 'latin1'))).toMatchObject({
      offers: [{ ...OFFER, price: { minor: 13950, currency: 'EUR' } }],
      notes: [expect.stringContaining('Western European')],
    })
  })
})

describe('slots', () => {
  test.each([
    '2027-01-08T14:00:00Z',
    '2027-01-08T15:00:00.000+01:00[Europe/Paris]',
    '2027-01-08 09:00-05:00',
    '20270108T140000Z',
    '2027/1/8 9:00',
    'Jan 8, 2027 9:00 AM',
    'Friday, January 8th, 2027 at 9 a.m.',
    'Fri, 08 Jan 2027 14:00:00 GMT',
    '08-Jan-27 09:00',
    '9am 8 Jan 2027',
    '08.01.2027 9.00',
    'Fri 01/08/2027 9:00',
  ])('%s is nine in the morning in New York', async (cell) => {
    expect(await slots(cell)).toEqual(['2027-01-08T14:00'])
  })

  test('12 AM is midnight, 12 PM is noon, and summer time counts from its first hour', async () => {
    expect(await slots('2027-03-14 12:00 AM', '2027-03-14 3:00', '2027-03-14 12:00 PM')).toEqual([
      '2027-03-14T05:00',
      '2027-03-14T07:00',
      '2027-03-14T16:00',
    ])
  })

  test('one row settles the order of day and month for all', async () => {
    expect(await slots('02/03/2027 9:00', '13/01/2027 9:00')).toEqual(['2027-03-02T14:00', '2027-01-13T14:00'])
    expect(await slots('2/3/27 9:00', '1/13/27 9:00')).toEqual(['2027-02-03T14:00', '2027-01-13T14:00'])
  })

  test.each([[[]], [['31/02/2027 9:00']], [['13/01/2027 9:00', '01/13/2027 9:00']]])(
    'an order that %j does not settle is never guessed',
    async (others) => {
      await expect(slots('02/03/2027 9:00', ...others)).rejects.toThrow(
        /“02\/03\/2027 9:00” in row 2 could be 2 Mar 2027 or 3 Feb 2027.*2027-03-02/,
      )
    },
  )
})

describe('prices', () => {
  test('the column settles the decimal mark and the currency', async () => {
    const { offers, currency } = await prices('139,50 €', '1.299 €', '150')
    expect(offers.map(({ price }) => price)).toEqual(
      [13950, 129900, 15000].map((minor) => ({ minor, currency: 'EUR' })),
    )
    expect(currency).toBe('EUR')
  })

  test('one foreign price does not change the others', async () => {
    const { offers, currency } = await prices('€120', '139', '150')
    expect(offers.map(({ price }) => price.currency)).toEqual(['EUR', 'USD', 'USD'])
    expect(currency).toBeNull()
  })

  test.each([
    'provider,slot,Price (CAD),rating\nA,2027-01-08 9:00,$5,4',
    'provider,slot,price,rating,currency\nA,2027-01-08 9:00,5,4,cad',
    JSON.stringify({ currency: 'CAD', offers: [{ ...ITEM, price: 5 }] }),
  ])('the file may name the currency: %j', async (content) => {
    expect(await read(content)).toMatchObject({ offers: [{ price: { minor: 500, currency: 'CAD' } }], currency: 'CAD' })
  })
})

test('every row gets its own id, and given ids are kept', async () => {
  const ids = ['a', 'a', 'a-2', '', 'offer-4', 'x'.repeat(150), 'x'.repeat(151)]
  const { offers } = await read([`id,${HEADER}`, ...ids.map((id) => `${id},${ROW}`)].join('\n'))
  expect(offers.slice(0, 5).map(({ id }) => id)).toEqual(['a', 'a-3', 'a-2', 'offer-4-2', 'offer-4'])
  expect(new Set(offers.map(({ id }) => id)).size).toBe(7)
  expect(offers.every(({ id }) => id.length <= 100)).toBe(true)
})

test('a provider is one short line', async () => {
  const { offers } = await table(`"A\n\u202EB${'c'.repeat(300)}",2027-01-08 9:00,1,4`)
  expect(offers[0]?.provider).toBe(`A B${'c'.repeat(196)}…`)
})

describe('a row that cannot be read is named with its cause', () => {
  test.each([
    ['A,2027-01-08,1,4', 'no time of day'],
    ['A,8 Jan 9:00,1,4', 'no year'],
    ['A,2027-02-30 9:00,1,4', 'not a date on the calendar'],
    ['A,2027-01-08 25:00,1,4', 'not on the clock'],
    ['A,2027-03-14 2:30,1,4', 'clocks skip'],
    ['A,2027-11-07 1:30,1,4', 'happens twice'],
    ['A,Mon 8 Jan 2027 9:00,1,4', 'weekday'],
    ['A,2027-01-08 09:00-10:00,1,4', 'range'],
    ['A,2027-01-08 9:00 CST,1,4', 'can be read'],
    ['A,2027-01-08 9:00,-5,4', 'negative'],
    ['A,2027-01-08 9:00,,4', 'no price'],
    ['A,2027-01-08 9:00,1,5.1', '0 to 5'],
    ['A,2027-01-08 9:00,1,4/10', '0 to 5'],
    ['A,2027-01-08 9:00,139,4,6', 'more cells'],
    [',2027-01-08 9:00,1,4', 'no provider'],
  ])('%s', async (row, cause) => {
    const { offers, unreadable } = await table(row, ROW)
    expect(offers.map(({ place }) => place)).toEqual(['row 3'])
    expect(unreadable).toEqual([{ place: 'row 2', reason: expect.stringContaining(cause) }])
  })

  test('in JSON too', async () => {
    const items = [null, ITEM, { ...ITEM, price: 1.299 }, { ...ITEM, price: [1] }]
    const { unreadable } = await read(JSON.stringify(items), 'offers.json')
    expect(unreadable).toEqual([
      { place: 'item 1', reason: expect.stringContaining('no provider') },
      { place: 'item 3', reason: expect.stringContaining('more decimals') },
      { place: 'item 4', reason: expect.stringContaining('a list or an object') },
    ])
  })
})

test.each(
  [
    ['is empty', ' \n'],
    ['no header row', ROW],
    ['no rating column', 'provider;slot;price\nA;2027-01-08 9:00;1'],
    ['no price column', 'provider,slot,Price (cents),rating\nA,2027-01-08 9:00,13900,4'],
    ['more than one price column', `${HEADER},Price\n${ROW},1`],
    ['lists no offers', HEADER],
    ['row 2: The rating', `${HEADER}\nA,2027-01-08 9:00,1,good`],
    ['quotation mark in row 3', `${HEADER}\n${ROW}\n"${ROW}\n${ROW}`],
    ['quotation mark in row 2', `${HEADER}\n"${ROW}\n${ROW}\n"B",2027-01-08 9:00,1,4`],
    ['garbled character', `${HEADER}\n${ROW.replace('ü', '\uFFFD')}`],
    ['not CSV or JSON', 'PK\u0003\u0004\u0014\0\0\0'],
    ['not valid JSON', '[{"provider":'],
    ['two lists', JSON.stringify({ old: [ITEM], new: [ITEM] })],
    ['larger than 10 MB', 'x'.repeat(10 * 2 ** 20 + 1)],
    ['more than 100,000 rows', `${HEADER}\n${'a,b,c,d\n'.repeat(100_001)}`],
  ].map(([cause, content]) => ({ cause: String(cause), content: content ?? '' })),
)('a file is refused by name: $cause', async ({ cause, content }) => {
  await expect(read(content)).rejects.toMatchObject({
    code: 'invalid_input',
    message: expect.stringMatching(new RegExp(`^offers\\.csv can't be used.*${cause}`)),
  })
})

test('100,000 rows are all read while other work goes on', async () => {
  let turns = 0
  const timer = setInterval(() => (turns += 1), 1)
  const { offers } = await read(`${HEADER}\n${`${ROW}\n`.repeat(100_000)}`).finally(() => clearInterval(timer))
  expect(offers.at(-1)).toEqual({ ...OFFER, id: 'offer-100000', place: 'row 100001' })
  expect(turns).toBeGreaterThan(10)
})
