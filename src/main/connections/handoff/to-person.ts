import type { Evidence, FrozenAction } from '../../../../schemas/types.generated.ts'
import type { ActionKind, PrepareContext } from '../../domain/connection.ts'
import { ungroundedValues, unsourced } from '../../domain/grounding.ts'
import {
  type Offered,
  offeredFields,
  offeredIn,
  PRICE_INPUT,
  type Source,
  sourcesIn,
  TIME_INPUT,
  TIME_SPELLING,
} from '../../domain/offered.ts'
import { Refusal } from '../../domain/refusal.ts'
import { domainOf } from '../../domain/spending.ts'
import { clip, oneLine } from '../../domain/text.ts'
import { phishingWarning } from '../links.ts'
import { addressesOnPages } from '../web/pages.ts'
import { checkedLink, checkedPhone, holdsLink, holdsPhone } from './contact.ts'

type Input = { what: string; link?: string; phone?: string; price?: string; time?: string; confirmation_from?: string }
type Handoff = Offered['values'] & {
  what: string
  link?: string
  phone?: string
  confirmationFrom?: string
  payee?: string
}

const SENDER = /^[\w.+'=-]{0,64}@[a-z\d-]+(?:\.[a-z\d-]+)+$/
const SOURCES = 'what was read or what the person wrote'

const EDITABLE = {
  what: { type: 'string', title: 'What to do', minLength: 1, maxLength: 1000 },
  price: { ...PRICE_INPUT, title: 'Price', description: 'As in the source, like $139.' },
  time: { ...TIME_INPUT, title: 'When', description: `A time ${TIME_SPELLING}.` },
  confirmation_from: {
    type: 'string',
    title: 'Confirmation from',
    description: 'Who will confirm: an address or @domain.',
    maxLength: 320,
  },
}

/** The person's words first: a link that they gave needs no warning, wherever else it stands. */
function holdersIn({ evidence, personsWords, now }: PrepareContext): Source[] {
  return [...personsWords.map((text) => ({ text, whole: text, writtenAt: now })), ...sourcesIn(evidence)]
}

function holderOf(value: string, holds: typeof holdsLink, holders: Source[]): Source {
  const holder = holders.find(({ whole }) => holds(whole, value))
  if (holder) return holder
  throw new Refusal('invalid_input', `${clip(value, 200)} does not stand, exactly so, in ${SOURCES}.`)
}

function contactIn(
  { link, phone }: Input,
  holders: Source[],
  evidence: Evidence[],
): Pick<Offered, 'facts' | 'warnings'> {
  if (!link && !phone) throw new Refusal('invalid_input', 'Give the link or the phone number that the person needs.')
  const facts: FrozenAction['facts'] = []
  const warnings: string[] = []
  const note = (noun: string, { ref, letter }: Source): void => {
    const from = letter?.from
    if (ref) facts.push({ text: `The ${noun} is from ${from ? `a mail by ${from}` : 'this source'}`, source: ref })
    if (letter?.looksForged)
      warnings.push(`The ${noun} is from a mail whose sender your server doubts. It may be phishing.`)
  }
  if (link) {
    const url = checkedLink(link)
    const holder = holderOf(link, holdsLink, [...holders, ...addressesOnPages(evidence)])
    warnings.push(...phishingWarning(url, holder))
    note('link', holder)
  }
  if (phone) note('number', holderOf(checkedPhone(phone), holdsPhone, holders))
  return { facts, warnings }
}

/** The domain of whoever mailed the link or the number, or else the link's own. */
function payeeIn({ link, phone }: Input, holders: Source[]): string | undefined {
  const holds = ({ whole }: Source): boolean => (link ? holdsLink(whole, link) : holdsPhone(whole, phone ?? ''))
  const from = holders.find((each) => each.letter?.from && !each.letter.looksForged && holds(each))?.letter?.from
  return from ? domainOf(from) : link && checkedLink(link).hostname
}

export const toPerson: ActionKind<Input, Handoff> = {
  kind: 'handoff.to_person',
  label: 'hand you a step that needs a website, a call or a payment',
  oncePerJob: false,
  mayCost: true,
  landsWithin: 0,
  whatToCheck: 'The app does nothing here. The step is yours to take.',
  input: {
    type: 'object',
    properties: {
      ...EDITABLE,
      link: { type: 'string', maxLength: 2000, description: 'https, exactly as in a source.' },
      phone: { type: 'string', maxLength: 32, description: 'Exactly as in a source.' },
    },
    required: ['what'],
    additionalProperties: false,
  },

  editable: () => ({ type: 'object', properties: EDITABLE, required: ['what'], additionalProperties: false }),

  prepare(input, context) {
    const { link, phone } = input
    const what = oneLine(input.what)
    if (!what) throw new Refusal('invalid_input', 'Say what the person is to do.')
    const from = input.confirmation_from?.trim().toLowerCase()
    if (from && !SENDER.test(from))
      throw new Refusal('invalid_input', 'A confirmation comes from one address, or from a domain as "@example.org".')

    const holders = holdersIn(context)
    const contact = contactIn(input, holders, context.evidence)
    const { values, facts, warnings } = offeredIn(input, holders, SOURCES, context)
    const known = (): string[] => holders.flatMap((holder) => [holder.whole, holder.letter?.from ?? ''])
    const currency = context.packet.limits.spendUnder?.currency ?? 'USD'
    const ungrounded = context.byAgent ? ungroundedValues(what, known, currency) : []
    if (context.byAgent && from && !known().some((text) => text.toLowerCase().includes(from.replace(/^@/, ''))))
      ungrounded.push(from)
    const payee = values.price && payeeIn(input, holders)
    return {
      payload: {
        what,
        ...values,
        ...(link && { link: checkedLink(link).href }),
        ...(phone && { phone }),
        ...(payee && { payee }),
        ...(from && { confirmationFrom: from }),
      },
      facts: [...facts, ...contact.facts].slice(0, 3),
      warnings: [...contact.warnings, ...warnings, ...ungrounded.map((value) => unsourced(clip(value, 200)))],
      ...(from && { expects: { from: [from], inThread: false, ...values } }),
    }
  },

  terms: ({ price, time, payee }) => ({
    ...(price && { cost: price }),
    ...(payee && { deal: { step: 'pays', with: payee } }),
    ...(time && { starts: time }),
  }),

  describe(payload) {
    const { what, link, phone, confirmationFrom } = payload
    const host = link && clip(new URL(link).host, 260)
    const where = [host && `at ${host}`, phone && `by calling ${phone}`].filter(Boolean).join(' or ')
    return {
      title: host ?? phone ?? 'Your step',
      sentence: `Take this step yourself, ${where}.`,
      button: 'I will do this myself',
      fields: [
        { label: 'What to do', value: what, freeText: true },
        ...(link ? [{ label: 'Link', value: link, link: true }] : []),
        ...(phone ? [{ label: 'Phone', value: phone }] : []),
        ...offeredFields(payload),
        ...(confirmationFrom ? [{ label: 'Confirmation from', value: confirmationFrom }] : []),
      ],
      irreversible: null,
    }
  },

  recheck: () => Promise.resolve(null),
  execute: () => Promise.resolve({ status: 'handed_off' }),
  // The approval is the whole effect, so a crash leaves nothing in doubt.
  readBack: ({ payload: { what } }) =>
    Promise.resolve({
      status: 'found',
      proof: 'handed_off',
      record: { status: 'handed_off' },
      comparison: [{ label: 'Handed to you', approved: what, found: what }],
    }),
}
