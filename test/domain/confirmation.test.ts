import { afterEach, describe, expect, it, vi } from 'vitest'
import type { Expectation, Letter } from '../../schemas/types.generated.ts'
import { checkConfirmation } from '../../src/main/domain/confirmation/check.ts'
import { timeIn } from '../../src/main/domain/stated.ts'
import { instant, MINUTE } from '../../src/main/domain/time.ts'
import { zonedTime } from '../../src/main/domain/wall-time.ts'

const zone = 'America/New_York'
/** A Saturday. */
const attemptedAt = Date.parse('2027-01-02T15:00:00Z')
const tuesday = zonedTime('2027-01-05', '08:30', zone)
const YES = 'Confirmed: Tuesday 5 January at 08:30 for $139.'

type Changes = { head?: Partial<Letter>; expects?: Partial<Expectation>; looksForged?: boolean }

function check(words: string, { head, expects, looksForged = false }: Changes = {}) {
  const price = { minor: 13_900, currency: 'USD' }
  const from = 'desk@garage.example'
  return checkConfirmation(
    { key: 'act_1', attemptedAt, expects: { from: [from], inThread: true, price, time: tuesday, ...expects } },
    {
      head: { id: 'm1', from, at: instant(attemptedAt + MINUTE), answers: ['act_1'], kind: 'answer', ...head },
      words,
      looksForged,
    },
    zone,
  )
}
const verdict = (words: string, changes?: Changes) => check(words, changes).verdict

afterEach(() => void vi.unstubAllEnvs())

describe('the words', () => {
  it.each([
    YES,
    "You're booked for Tue 8:30am, $139.00 including tax. See you Tuesday!",
    'We confirm 2027-01-05 08:30 at USD 139.\n\nNorth Garage, 12 Main Street, +1 555 010 0199',
    'No problem, all set for January 5th, 2027 at 8.30 a.m. EST. The total is 139 dollars.',
    'Booked: 08:30 on Tue 1/5, $139. If you have any questions, call us.',
    'Your service is confirmed for Tue 5 Jan 2027, 08:30. Price: $139. Reference 4471.',
  ])('confirm: %s', (words) => {
    const { verdict, comparison } = check(words)
    expect(verdict).toBe('confirmed')
    expect(comparison.map(({ found }) => found)).toEqual(['$139', 'Tue 5 Jan 2027, 08:30'])
  })

  it.each([
    'Confirmed: Tuesday 08:30 for $159.',
    'Booked for Tuesday 08:30, but the price is now $159.',
    'Confirmed: Tuesday 08:30 for €139.',
    'Confirmed: Wednesday 08:30 for $139.',
    'Confirmed: Tuesday 8:30pm for $139.',
    'Confirmed: Tuesday 12 January at 08:30 for $139.',
    'Confirmed: 5 January 2028 at 08:30 for $139.',
    'Confirmed: tomorrow at 08:30 for $139.',
    'Confirmed: Tuesday 12 at 08:30 for $139.',
  ])('differ: %s', (words) => expect(verdict(words)).toBe('different'))

  it.each([
    "Sorry, we can't do Tuesday 08:30 for $139",
    'Tuesday 08:30 for $139 is not confirmed.',
    'Tuesday 08:30 for $139 isn’t booked.',
    'Confirmed: Tuesday 08:30, $139 plus parts.',
    'Confirmed: Tuesday 08:30, $139 + VAT.',
    'Confirmed: Tuesday 08:30, from $139.',
    'Confirmed: Tuesday 08:30, $139/hour.',
    'Confirmed: Tuesday 08:30, $139-159.',
    'Provisionally booked: Tuesday 08:30 for $139.',
    'Tuesday 08:30 for $139, to be confirmed.',
    'Please confirm Tuesday 08:30 for $139.',
    'Reply YES to confirm Tuesday 08:30 for $139.',
    'Booked Tuesday 08:30 for $139, OK?',
    'Tuesday 08:30 for $139 is fully booked.',
    'Your booked service on Tuesday 08:30 for $139 has been cancelled.',
    'Booked Tuesday 08:30 for $139, but bring the old tyres.',
    'We have Tuesday 08:30 for $139.',
    'Confirmed: Tuesday 08:30, $139 and $20 for oil.',
    'Confirmed: Tuesday 08:30, $139. Total: 159',
    'Confirmed: Tuesday 08:30 or 10:00, $139.',
    'Confirmed: Tuesday 08:30, $139. Come at 9.',
    'Confirmed: 05/01/2027 08:30, $139.',
    'Confirmed: Wednesday 5 January 08:30, $139.',
    'Confirmed: next Tuesday 08:30, $139.',
    'Confirmed: Tuesday week at 08:30, $139.',
    'Confirmed: Tuesday 08:30 PST, $139.',
    'Confirmed: Tuesday 08:30 London time, $139.',
    'Confirmed: 08:30, $139.',
    'Confirmed: Tuesday, $139.',
    'Confirmed: Tuesday 08:30.',
    'Booked Tuesday 08:30, with a $20 deposit.',
    'Confirmed.',
    '',
  ])('go to the person: %s', (words) => expect(verdict(words)).toBe('ambiguous'))

  it('shows what differs', () => {
    expect(check('Confirmed: Tuesday 08:30 for $159.')).toMatchObject({
      reason: 'It says $159, and you approved $139.',
      comparison: [{ label: 'Price', approved: '$139', found: '$159' }, { label: 'Time' }],
    })
  })

  it('does not take a bare weekday for one in a later week', () => {
    const expects = { time: zonedTime('2027-01-12', '08:30', zone) }
    expect(verdict('Confirmed: Tuesday 08:30, $139.', { expects })).toBe('ambiguous')
    expect(verdict('Confirmed: 12 Jan, 08:30, $139. See you Tuesday.', { expects })).toBe('confirmed')
  })

  it('confirms nothing with nothing to compare, or with a value that was not approved', () => {
    expect(verdict('Confirmed.', { expects: { price: undefined, time: undefined } })).toBe('ambiguous')
    expect(verdict(YES, { expects: { price: undefined } })).toBe('ambiguous')
    expect(verdict(YES, { expects: { time: undefined } })).toBe('ambiguous')
  })

  it.each(['Pacific/Kiritimati', 'Pacific/Pago_Pago'])('reads "tomorrow" alike on a machine in %s', (machine) => {
    vi.stubEnv('TZ', machine)
    const head = { at: '2027-01-05T03:00:00.000Z' }
    expect(verdict('Confirmed: tomorrow 08:30, $139.', { head })).toBe('confirmed')
  })
})

describe('a yes is a phrase about the booking or the payment', () => {
  const VALUES = 'Tuesday 5 January at 08:30, $139'
  const payment = { expects: { time: undefined } }

  it.each([
    `Hi Sam\nConfirmed: ${VALUES}.`,
    `Hi Sam,\nThanks,\nYou are booked in for ${VALUES}.`,
    `That’s all booked: ${VALUES}.`,
    `I've booked you in for ${VALUES}.`,
    `We are pleased to confirm your appointment on ${VALUES}.`,
    'Your booking for Tuesday 5 January at 08:30 is confirmed. The price is $139.',
  ])('confirms: %j', (words) => expect(verdict(words)).toBe('confirmed'))

  it.each([
    `Thanks for your booking request for ${VALUES}.\n© 2027 Garage. All rights reserved.`,
    `Your quote: ${VALUES}. All major cards accepted.`,
    `We have your request for a scheduled service on ${VALUES}.`,
    `We confirm receipt of your request for ${VALUES}.`,
    `We confirm your booking request for ${VALUES}.`,
    `${VALUES}. Your email address is confirmed.`,
    `${VALUES}. Your booking is confirmed by text message.`,
    `${VALUES}. Your booking is confirmed on receipt of payment.`,
    `${VALUES}. Reserved parking for customers. See you soon!`,
    `${VALUES}.\nRegards\nGarage. You're all set with us!`,
    'Our winter check is Tuesday 5 January at 08:30, $59.',
  ])('asks: %j', (words) => expect(verdict(words)).toBe('ambiguous'))

  it.each([
    ['We have received your payment of $139.', 'confirmed'],
    ['Payment received: $139.', 'confirmed'],
    ['Your payment of 139.00 USD has been processed.', 'confirmed'],
    ['Your bill of $139 is ready. All rights reserved.', 'ambiguous'],
    ['Thank you for your payment. Your new bill is $139.', 'ambiguous'],
    ['Payment received. $139 is overdue.', 'ambiguous'],
  ])('%s', (words, expected) => expect(verdict(words, payment)).toBe(expected))
})

describe('what stands under the message', () => {
  it.each([
    'Thanks,\nDave\n-- \nJuniper Garage\nOpen Mon-Fri 8am-6pm',
    'Regards\nJuniper Garage | Mon–Fri 08:00–18:00, Sat 9am-1pm\nSunday closed',
    'Juniper Garage | Servicing, Parts & Tyres',
    'Juniper Garage Ltd. VAT No. 123 4567 89',
    'If you need to cancel,\nplease call us on 555 010 0199.',
    'Let us know if you need anything else.',
    'This email is confidential. If you are not the intended recipient, please delete it.',
    'Thanks,\nDave\nSent from my iPhone',
  ])('is harmless: %j', (end) => expect(verdict(`${YES}\n\n${end}`)).toBe('confirmed'))

  it.each([
    'Thanks,\nDave\nP.S. Only if the part arrives.',
    'Thanks,\nDave\nP.S. Make that $159.',
    'Thanks,\nDave\nPS come Wednesday',
    'Thanks,\nDave\nWednesday 9am-10am',
    '-- \nAll prices exclude VAT',
    '-- \nParts & Tyres Extra',
    'Parts & Tyres billed on the day',
    'If you need to cancel, please call us or we keep the deposit.',
    'Let us know if you need anything else, as the slot is provisional.',
    'Oil 15.00',
  ])('goes to the person: %j', (end) => expect(verdict(`${YES}\n\n${end}`)).toBe('ambiguous'))

  it.each(['Confirmed at $139.\n-- \nGarage, open daily 8am', 'Confirmed: Tuesday 08:30.\nCheers\nDave\nMOT $45'])(
    'is never the other price or time: %j',
    (words) => expect(verdict(words)).toBe('ambiguous'),
  )

  it('does not hide another price in the message', () => {
    expect(verdict('Confirmed: Tuesday 08:30, $159.\nThanks\nOpen Mon-Fri 8am-6pm')).toBe('different')
  })
})

describe('the letter', () => {
  const earlier = (minutes: number) => instant(attemptedAt - minutes * MINUTE)

  it.each<[string, Changes, string]>([
    ['a bounce', { head: { kind: 'bounce' } }, 'not_an_answer'],
    ['an automatic reply', { head: { kind: 'automatic_reply' } }, 'not_an_answer'],
    ['a stranger', { head: { from: 'desk@garage.example.evil.example', answers: [] } }, 'not_an_answer'],
    ['someone else in the thread', { head: { from: 'dave@garage.example' } }, 'ambiguous'],
    ['a colleague, where the domain is expected', { expects: { from: ['@garage.example'] } }, 'confirmed'],
    ['a domain that only ends alike', { head: { answers: [] }, expects: { from: ['@age.example'] } }, 'not_an_answer'],
    ['earlier mail', { head: { at: earlier(6) } }, 'not_an_answer'],
    ['a reply by a slow clock', { head: { at: earlier(2) } }, 'confirmed'],
    [
      'mail just before a hand-off',
      { head: { at: earlier(2), answers: [] }, expects: { inThread: false } },
      'ambiguous',
    ],
    ['mail after a hand-off', { head: { answers: [] }, expects: { inThread: false } }, 'confirmed'],
    ['another thread', { head: { answers: ['act_2'] } }, 'ambiguous'],
    ['a doubted sender', { looksForged: true }, 'ambiguous'],
  ])('%s', (_, changes, expected) => expect(verdict(YES, changes)).toBe(expected))
})

it.each([
  ['Tue 08:30 or Wed 14:00', 'among_others'],
  ['14:00 on Monday or 08:30 on Tuesday', 'among_others'],
  ['Monday 10:00, Tuesday 08:30, Wednesday 14:00', 'among_others'],
  ['Thanks for writing today. 08:30 on Tuesday 5 January is free.', 'among_others'],
  ['Thanks for writing today. We have 08:30 or 14:00 on Tuesday 5 January.', 'among_others'],
  ['Tuesday 5 January: 8.30 or 14.00', 'unclear'],
  ['Tuesday 5 January, 8.30-9.30', 'unclear'],
  ['Tuesday 5 or Wednesday 6 January, both at 08:30.', 'unclear'],
  ['5 or 6 January at 08:30', 'unclear'],
  ['Tue 14:00, Wed 15:00, or 08:30 on either day', 'unclear'],
  ['Tuesday 12 or Wednesday 13 January, both at 08:30.', 'several_others'],
  ['Tuesday 5 January, $8.30', 'absent'],
  ['Mon. 08:30, Tue. 14:00', 'several_others'],
  ['Tue 14:00 or Wed 08:30', 'several_others'],
  ['08:30 on Monday or 14:00 on Tuesday', 'several_others'],
])('keeps each time of an offer with its own day: %s', (text, stands) => {
  expect(timeIn(text, tuesday, attemptedAt, zone).stands).toBe(stands)
})
