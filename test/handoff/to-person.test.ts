import { expect, it } from 'vitest'
import { toPerson } from '../../src/main/connections/handoff/to-person.ts'
import { contextOf, evidenceOf, letter } from '../mail-actions/contexts.ts'
import { dollars } from '../support/packets.ts'

const link = 'https://pay.garage.example/b?id=7'
const OFFER = `Tuesday 08:30 for $139. Pay at ${link}. Or call 555-010-0199. Old site: http://garage.example/old`

async function prepare(input: object, { from = 'desk@garage.example', ...changes } = {} as Record<string, unknown>) {
  const context = contextOf([evidenceOf([letter(from as string, OFFER)])], changes)
  return toPerson.prepare({ what: 'Pay for the service.', ...input }, context)
}

it('hands over the link and the facts, and expects the confirmation outside any thread', async () => {
  const input = { link, price: '$139', time: '2027-01-05 08:30', confirmation_from: '@Garage.example' }
  const { payload, facts, warnings, expects } = await prepare(input)
  const time = { instant: '2027-01-05T13:30:00.000Z', zone: 'America/New_York' }
  expect(warnings).toEqual([])
  expect(facts.map(({ source }) => source.passageId)).toEqual(['m1', 'm1', 'm1'])
  expect(expects).toEqual({ from: ['@garage.example'], inThread: false, price: dollars(139), time })
  expect(toPerson.terms(payload)).toEqual({
    cost: dollars(139),
    deal: { step: 'pays', with: 'garage.example' },
    starts: time,
  })
  expect(toPerson.describe(payload).fields).toContainEqual({ label: 'Link', value: link, link: true })
  const call = { ...contextOf([]), payload, key: 'act_1' }
  expect(await toPerson.readBack(call, null)).toMatchObject({ status: 'found', proof: 'handed_off', comparison: [{}] })
})

it.each([
  [{}, /link or the phone/],
  [{ link: `${link}&name=Sam` }, /does not stand/],
  [{ link: 'https://pay.garage.ex' }, /does not stand/],
  [{ link: 'http://garage.example/old' }, /not a plain https/],
  [{ link: 'https://garage.example@other.example/' }, /not a plain https/],
  [{ phone: '555-010-019' }, /does not stand/],
  [{ phone: 'Tuesday' }, /not a phone/],
  [{ link, price: '$13' }, /\$13 does not stand/],
  [{ link, time: '2027-01-06 08:30' }, /does not stand/],
  [{ link, time: '2027-02-30 08:30' }, /not a time/],
  [{ link, time: '2027-03-14 02:30' }, /not a time/],
  [{ link, confirmation_from: 'anyone' }, /one address/],
])('refuses %j', (input, message) => expect(prepare(input)).rejects.toThrow(message))

it('takes a number that stands in the mail', async () => {
  expect((await prepare({ phone: '555-010-0199' })).payload.phone).toBe('555-010-0199')
})

it('warns of a link that leads away from its sender, unless the person gave it', async () => {
  const from = 'desk@age.example'
  expect((await prepare({ link }, { from })).warnings).toEqual([expect.stringContaining('phishing')])
  expect((await prepare({ link }, { from, personsWords: [`Use ${link}`] })).warnings).toEqual([])
})

it('flags what the agent made up', async () => {
  const { warnings } = await prepare({ link, what: 'Pay $500.', confirmation_from: 'x@other.example' })
  expect(warnings).toEqual([expect.stringContaining('$500'), expect.stringContaining('x@other.example')])
})

it("takes the person's own price, and says that no source has it", async () => {
  const { payload, warnings } = await prepare({ link, price: '120' }, { byAgent: false })
  expect([payload.price, warnings.length]).toEqual([dollars(120), 1])
})

it('warns of a link in an attachment too, whether or not its mail was read', async () => {
  const attachment = evidenceOf([{ id: 'm1:attachment-1', text: `Pay at ${link}` }])
  for (const evidence of [[attachment], [evidenceOf([letter('desk@other.example', 'See the file.')]), attachment]])
    expect((await prepare({ link }, { evidence })).warnings).toEqual([expect.stringContaining('phishing')])
})
