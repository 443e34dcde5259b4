// The ways in which a statement says whether money went out or came in.
import { parseMoney } from '../../../domain/money.ts'
import { NO_CURRENCY } from '../figures.ts'
import { unguarded } from '../rows.ts'
import { plainWords } from './headings.ts'

export type Way = 'out' | 'in'

export interface Marked {
  /** What `parseMoney` takes. */
  bare: string
  /** A minus or brackets, which mean one way to a bank and the other to a card. */
  isNegative: boolean
  /** As by "DR" or "CR". */
  way: Way | null
}

const WAYS = new Map<string, Way>([
  ...'d dr db dbit debit debet debito s soll af out ausgang cargo withdrawal'
    .split(' ')
    .map((word) => [word, 'out'] as const),
  ...'c cr crdt credit credito h haben bij in eingang abono deposit'.split(' ').map((word) => [word, 'in'] as const),
])

export function wayNamed(cell: string): Way | null {
  return cell.length > 12 ? null : (WAYS.get(plainWords(cell)) ?? null)
}

export function marked(cell: string): Marked {
  // Nearly all are as plain as this, and a long statement is read much sooner for it.
  if (/^-?\d[\d.,]*$/.test(cell)) return { bare: cell.replace('-', ''), isNegative: cell.startsWith('-'), way: null }
  const text = unguarded(cell.slice(0, 100))
  const word = /(?<![\p{L}])(?:dr|cr|db|[dcsh])\.?$|^(?:dr|cr)(?!\p{L})\.?/iu.exec(text)
  const unworded = (word ? text.slice(0, word.index) + text.slice(word.index + word[0].length) : text).trim()
  const bare = unworded
    .replace(/^(\D*)\((.*)\)(\D*)$/, '$1$2$3')
    .replace(/^([^\d.,]*(?:\p{L}\.)? ?)[-−–]/u, '$1')
    .replace(/(?<=\d\s?|[\p{L}\p{Sc}])[-−–](?=\D*$)/u, '')
  return { bare: bare.replace(/^(\D*)\+|\+$/, '$1'), isNegative: bare !== unworded, way: word && wayNamed(word[0]) }
}

/** Of a cell taken alone, as a balance is. Null if it is no amount. */
export function minorOf(cell: string): number | null {
  try {
    const { bare, isNegative, way } = marked(cell)
    return parseMoney(bare, NO_CURRENCY).money.minor * (isNegative || way === 'out' ? -1 : 1)
  } catch {
    return null
  }
}

/** Many banks put a dash in the column that does not apply. */
export function isBlank(cell: string): boolean {
  return /^[-–—]*$/.test(cell)
}
