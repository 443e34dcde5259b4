// The price and time that an action takes up, held against the texts that are said to offer them.
import type * as T from '../../../schemas/types.generated.ts'
import { formatMoney, formatTime, wallClock } from '../../../schemas/values.ts'
import type { PrepareContext } from './connection.ts'
import { parseMoney } from './money.ts'
import { Refusal } from './refusal.ts'
import { priceIn, type Statement, timeIn } from './stated.ts'
import { clip, oneLine } from './text.ts'
import { localTime } from './wall-time.ts'

export interface Source {
  /** Of a letter, only the sender's own words: what it quotes may be the agent's. */
  text: string
  whole: string
  writtenAt: number
  /** Absent for the person's own words. */
  ref?: T.PassageRef
  /** Present if it is a letter or part of one. `from` is null if the letter itself was not read. */
  letter?: { id: string; from: string | null; looksForged: boolean }
}

export interface Offered {
  values: { price?: T.Money; time?: T.ZonedTime }
  facts: T.FrozenAction['facts']
  warnings: string[]
}

export const PRICE_INPUT = { type: 'string', maxLength: 60 }
export const TIME_INPUT = { type: 'string', maxLength: 20 }
export const TIME_SPELLING = 'like 2027-01-05 08:30, local'

/** Newest first. A page, an attachment or a search line of a mail has the id of the mail, a colon, and more. */
export function sourcesIn(evidence: T.Evidence[]): Source[] {
  const letters = new Map(
    evidence.flatMap(({ passages }) => passages.flatMap(({ letter }) => (letter ? [[letter.head.id, letter]] : []))),
  )
  return evidence.toReversed().flatMap(({ id: evidenceId, at, connection, passages }) =>
    passages.map(({ id: passageId, text, letter }): Source => {
      const id = letter?.head.id ?? passageId.replace(/:.*/, '')
      const parent = letters.get(id)
      const origin = { id, from: parent?.head.from ?? null, looksForged: parent?.looksForged ?? false }
      return {
        text: letter?.words ?? text,
        whole: text,
        writtenAt: Date.parse(parent?.head.at ?? at),
        ref: { evidenceId, passageId },
        ...((parent || connection === 'mail') && { letter: origin }),
      }
    }),
  )
}

function parseTime(written: string, zone: T.Zone): T.ZonedTime {
  const parsed = localTime(written, zone)
  // The hour that is skipped when the clocks go forward comes back as another.
  if (parsed && wallClock(parsed.instant, zone).time === written.slice(11, 16)) return parsed
  throw new Refusal('invalid_input', `“${clip(oneLine(written), 40)}” is not a time ${TIME_SPELLING}.`)
}

const BEST_FIRST: Statement['stands'][] = ['only', 'among_others', 'unclear']

/** A value that no source states is refused from the agent, and flagged from the person. `where` names the sources. */
export function offeredIn(
  written: { price?: string | undefined; time?: string | undefined },
  sources: Source[],
  where: string,
  { packet: { zone, limits }, byAgent }: Pick<PrepareContext, 'packet' | 'byAgent'>,
): Offered {
  const offered: Offered = { values: {}, facts: [], warnings: [] }
  const trace = (value: string, read: (source: Source) => Statement): void => {
    const statements = sources.map((source) => ({ ...source, ...read(source) }))
    const [best] = BEST_FIRST.flatMap((stands) => statements.filter((each) => each.stands === stands))
    if (!best) {
      const missing = `${value} does not stand in ${where}.`
      if (byAgent) throw new Refusal('invalid_input', missing)
      offered.warnings.push(missing)
      return
    }
    const found = clip(best.found, 200)
    if (best.stands === 'unclear') offered.warnings.push(`“${found}” was read as ${value}. It could mean another time.`)
    const text = `${best.letter?.from ?? 'The source'} names ${best.stands === 'only' ? value : found}`
    if (best.ref) offered.facts.push({ text: clip(text, 500), source: best.ref })
  }
  if (written.price?.trim()) {
    const price = parseMoney(written.price, limits.spendUnder?.currency ?? 'USD').money
    trace(formatMoney(price), ({ text }) => priceIn(text, price))
    offered.values.price = price
  }
  if (written.time?.trim()) {
    const time = parseTime(written.time.trim(), zone)
    trace(formatTime(time), ({ text, writtenAt }) => timeIn(text, time, writtenAt, zone))
    offered.values.time = time
  }
  return offered
}

export function offeredFields({ price, time }: Offered['values']): T.ActionDescription['fields'] {
  return [
    ...(price ? [{ label: 'Price', value: formatMoney(price) }] : []),
    ...(time ? [{ label: 'When', value: formatTime(time) }] : []),
  ]
}
