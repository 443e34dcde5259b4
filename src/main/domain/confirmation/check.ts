// The model may point at a confirmation. Whether it is one is decided here.
import type { Comparison, Expectation, Id, Passage, Zone } from '../../../../schemas/types.generated.ts'
import { formatMoney, formatTime } from '../../../../schemas/values.ts'
import { assentIn } from './assent.ts'
import { matchesAddress } from '../authority.ts'
import { letterParts } from './closings.ts'
import { findAmounts } from '../money.ts'
import { priceIn, type Statement, timeIn } from '../stated.ts'
import { clip, oneLine } from '../text.ts'
import { timeMentions } from '../time-mentions.ts'
import { CLOCK_SKEW, SECOND } from '../time.ts'

const LONGEST_READ = 20_000

type Action = { key: Id; expects: Expectation; attemptedAt: number }
type ReadLetter = NonNullable<Passage['letter']>
type Checked = Statement & { label: 'Price' | 'Time'; approved: string }

export interface ConfirmationCheck {
  verdict: 'confirmed' | 'different' | 'ambiguous' | 'not_an_answer'
  reason: string
  comparison: Comparison[]
}

function otherSender({ from }: Expectation, { head }: ReadLetter): string | null {
  if (matchesAddress(from, head.from)) return null
  return `It is from ${clip(oneLine(head.from), 320)}, not from ${clip(from.join(' or '), 400)}.`
}

function whyNoAnswer({ key, expects, attemptedAt }: Action, letter: ReadLetter): string | null {
  const { head } = letter
  if (head.kind === 'bounce') return 'It reports that a mail was not delivered.'
  if (head.kind === 'automatic_reply') return 'It is an automatic reply.'
  // Someone else in the thread may be a colleague, which only the person can tell.
  const stranger = head.answers.includes(key) ? null : otherSender(expects, letter)
  if (stranger) return stranger
  return Date.parse(head.at) < attemptedAt - CLOCK_SKEW ? 'It arrived before what it would confirm.' : null
}

function doubtAboutLetter({ key, expects, attemptedAt }: Action, letter: ReadLetter): string | null {
  const { head, looksForged } = letter
  if (looksForged) return 'Your mail server doubts that it comes from the sender it names.'
  // Only one who has the mail can answer in its thread, which settles the order whatever the clocks say.
  if (head.answers.includes(key)) return otherSender(expects, letter)
  if (expects.inThread) return 'It is from the right sender, but not a reply to the mail that you approved.'
  // Servers keep arrival times in whole seconds.
  return Date.parse(head.at) + SECOND <= attemptedAt ? 'It may have arrived before what it would confirm.' : null
}

function doubtAboutValue({ label, stands, found }: Checked): string | null {
  const noun = label.toLowerCase()
  if (stands === 'only' || stands === 'other') return null
  if (stands === 'absent') return `It does not state the ${noun}.`
  if (stands === 'among_others') return `It names more than one ${noun}: ${found}.`
  return `The ${noun} that it names is not clear: ${found}.`
}

function unapprovedValue({ price, time }: Expectation, words: string, writtenAt: number, zone: Zone): string | null {
  const [amount] = price ? [] : findAmounts(words, 'USD').filter(({ money }) => money.minor > 0)
  if (amount) return `It names a price, ${amount.text}, and you approved none.`
  const { days, clocks } = timeMentions(words, writtenAt, zone)
  const [mention] = time ? [] : [...clocks, ...days]
  return mention ? `It names a time, ${mention.text}, and you approved none.` : null
}

function valuesIn(text: string, { price, time }: Expectation, writtenAt: number, zone: Zone): Checked[] {
  const values: Checked[] = []
  if (price) values.push({ label: 'Price', approved: formatMoney(price), ...priceIn(text, price) })
  if (time) values.push({ label: 'Time', approved: formatTime(time), ...timeIn(text, time, writtenAt, zone) })
  return values.map((value) => ({ ...value, found: value.stands === 'only' ? value.approved : clip(value.found, 200) }))
}

export function checkConfirmation(action: Action, letter: ReadLetter, zone: Zone): ConfirmationCheck {
  const noAnswer = whyNoAnswer(action, letter)
  if (noAnswer) return { verdict: 'not_an_answer', reason: noAnswer, comparison: [] }

  const { expects } = action
  const { message, below } = letterParts(letter.words.slice(0, LONGEST_READ))
  const words = `${message} ${below}`
  const writtenAt = Date.parse(letter.head.at)
  const values = valuesIn(message, expects, writtenAt, zone)
  const comparison = values.map(({ label, approved, found }) => ({ label, approved, found: found || 'Not stated' }))
  const ambiguous = (reason: string): ConfirmationCheck => ({ verdict: 'ambiguous', reason, comparison })

  const doubted = doubtAboutLetter(action, letter)
  if (doubted) return ambiguous(doubted)
  if (values.length === 0)
    return ambiguous('There is no price or time to compare, so only you can say whether it confirms.')
  if (letter.words.length > LONGEST_READ) return ambiguous('It is too long to check.')
  const currency = expects.price?.currency ?? 'USD'
  const { doubt, change } = assentIn(words, currency)
  if (doubt !== null) return ambiguous(doubt === '?' ? 'It asks a question.' : `It is not a plain yes: “${doubt}”.`)
  if (!assentIn(message, currency).affirms) return ambiguous('It does not say that anything is confirmed.')
  const disturbed = valuesIn(words, expects, writtenAt, zone).find(({ stands }, at) => stands !== values[at]?.stands)
  if (disturbed) return ambiguous(`It names a ${disturbed.label.toLowerCase()} below its sign-off: ${disturbed.found}.`)

  const others = values.filter(({ stands }) => stands === 'other')
  if (others.length > 0) {
    const reason = others.map(({ found, approved }) => `It says ${found}, and you approved ${approved}.`).join(' ')
    return { verdict: 'different', reason, comparison }
  }
  const unclear = values.map(doubtAboutValue).find(Boolean) ?? unapprovedValue(expects, words, writtenAt, zone)
  if (unclear) return ambiguous(unclear)
  if (change) return ambiguous(`It is not a plain yes: “${change}”.`)
  const reason = `${letter.head.from} confirmed ${values.map(({ approved }) => approved).join(' and ')}.`
  return { verdict: 'confirmed', reason, comparison }
}
