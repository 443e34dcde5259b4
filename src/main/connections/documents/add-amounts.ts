// Adds and compares amounts that the model points to, each of which must stand in what it has read.
import type { Currency, Figures, Evidence, Money, Passage } from '../../../../schemas/types.generated.ts'
import type { Read } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import { clip, oneLine, quote } from '../../domain/text.ts'
import { inBackground } from '../background/index.ts'
import { figure, sum } from './figures.ts'
import { FILE_INPUT } from './grant.ts'
import { fileRead } from './holder.ts'
import type { Located, Pointer } from './locate.ts'

type Input = { sums: { in: string; amounts: Pointer[]; plus_percent?: number }[] }
type Total = Money & { label: string; working: string; passage: Passage }

/** Each part once, however often it was read. Figures that code worked out are not a source. */
function partsOf(source: string, evidence: Evidence[]): Passage[] {
  const file = fileRead(source, evidence)
  const read = evidence.filter(({ figures, read: name }) => figures === undefined && name !== 'list_files')
  const parts = read
    .flatMap(({ passages }) => passages)
    .filter(({ id, data }) => data?.file === file || id === source || id.startsWith(`${source}:`))
  if (parts.length === 0) throw new Refusal('invalid_input', `${quote(source)} has not been read. Read it first.`)
  return [...new Map(parts.map((part) => [part.id + part.text, part])).values()]
}

function totalOf(label: string, amounts: Located[], percent: number, index: number): Total {
  const [currency = '', other] = new Set(amounts.map((amount) => amount.currency))
  if (other)
    throw new Refusal('invalid_input', `${quote(label)}: ${currency} and ${other} can't be added. Sum each apart.`)
  const net = sum(amounts.map(({ minor: each, times = 1, subtract }) => each * times * (subtract ? -1 : 1)))
  // In millionths, so that a half is exact, and goes up.
  const minor = sum([net, Number((BigInt(net) * BigInt(Math.round(percent * 10_000)) + 500_000n) / 1_000_000n)])
  const terms = amounts.map(
    ({ minor: each, times = 1, subtract }) =>
      `${subtract ? '−' : '+'} ${times > 1 ? `${times} × ` : ''}${figure(each, currency)}`,
  )
  const steps = terms.join(' ').replace(/^\+ /, '') + (percent > 0 ? `, plus ${percent}%` : '')
  const working = `${label}: ${figure(minor, currency)}${steps === figure(minor, currency) ? '' : ` = ${steps}`}`
  const place = clip([...new Set(amounts.map((amount) => amount.place))].filter(Boolean).join(', '), 200)
  const text = [working, ...amounts.map(({ line }) => line)].join('\n')
  return {
    label,
    minor,
    currency,
    working,
    passage: { id: `sum-${index + 1}`, text: clip(text, 20_000), ...(place && { place }) },
  }
}

const COMPARISON = 'comparison'

function compared(currency: Currency, totals: Total[]): Figures['lines'] {
  const lowest = Math.min(...totals.map(({ minor }) => minor))
  const ranked = totals
    .toSorted((one, other) => one.minor - other.minor)
    .map(({ working, minor, passage }) => {
      const rank = minor === lowest ? 'lowest' : `${figure(minor - lowest, currency)} more`
      return { text: clip(working, 900) + (totals.length > 1 ? ` (${rank})` : ''), passageId: passage.id }
    })
  const together = `Together: ${figure(sum(totals.map(({ minor }) => minor)), currency)}`
  return totals.length > 1 ? [...ranked, { text: together, passageId: COMPARISON }] : ranked
}

export const addAmounts: Read<Input> = {
  name: 'add_amounts',
  description: 'Add and compare amounts that you have read: one sum for each quote or bill. Never do sums yourself.',
  input: {
    type: 'object',
    properties: {
      sums: {
        type: 'array',
        minItems: 1,
        maxItems: 50,
        items: {
          type: 'object',
          properties: {
            in: { ...FILE_INPUT, description: 'The file or passage id.' },
            amounts: {
              type: 'array',
              minItems: 1,
              maxItems: 50,
              items: {
                type: 'object',
                properties: {
                  amount: { type: 'string', maxLength: 60, description: 'As it is written.' },
                  times: { type: 'integer', minimum: 1, maximum: 10_000 },
                  subtract: { type: 'boolean' },
                },
                required: ['amount'],
              },
            },
            plus_percent: { type: 'number', minimum: 0, maximum: 100, description: 'A tax given only as a rate.' },
          },
          required: ['in', 'amounts'],
        },
      },
    },
    required: ['sums'],
  },

  async run({ sums }, { evidence, signal }) {
    const totals: Total[] = []
    for (const [index, { in: source, amounts, plus_percent: percent = 0 }] of sums.entries()) {
      const parts = partsOf(source, evidence)
      const named = parts[0]?.data?.name ?? parts[0]?.letter?.head.from ?? source
      const located = await inBackground('documents', 'locate', [amounts, parts, source], signal)
      if (percent > 0 && !(await inBackground('documents', 'hasPercent', [percent, parts], signal)))
        throw new Refusal('invalid_input', `${quote(source)}: ${percent}% does not stand in what was read of it.`)
      totals.push(totalOf(clip(oneLine(typeof named === 'string' ? named : source), 60), located, percent, index))
    }
    const byCurrency = [...Map.groupBy(totals, ({ currency }) => currency)]
    const lines = byCurrency.flatMap(([currency, some]) => compared(currency, some))
    const texts = lines.map(({ text }) => text)
    const warnings =
      byCurrency.length > 1 ? ['Sums in different currencies, or in none that is named, are not compared.'] : []
    const summary =
      'The agent picked these amounts, and how often each counts. The app found each in its source, and did the sums.'
    return {
      source: 'Worked out by the app',
      summary,
      passages: [...totals.map(({ passage }) => passage), { id: COMPARISON, text: clip(texts.join('\n'), 20_000) }],
      warnings,
      figures: { summary, notes: warnings, lines },
      shown: { lines: texts, ...(warnings.length > 0 && { warnings }) },
    }
  },
}
