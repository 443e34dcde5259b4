// A CSV file whose delimiter is not known.
import { Refusal } from '../../domain/refusal.ts'
import { count } from '../../domain/text.ts'
import { checkQuotes, checkWidth, eachRecord, HEADER_WITHIN_ROWS, tableIn } from '../table.ts'

const MOST_ROWS = 100_000
const SAMPLED = HEADER_WITHIN_ROWS + 20

export interface Row {
  /** As a spreadsheet numbers it. */
  number: number
  cells: string[]
}

type Sampled = Row & { end: number }

export function commonest<Value>(values: Value[]): Value | undefined {
  const tally = new Map<Value, number>()
  for (const value of values) tally.set(value, (tally.get(value) ?? 0) + 1)
  return [...tally].toSorted((one, other) => other[1] - one[1])[0]?.[0]
}

/** Spreadsheets keep a number as text with an apostrophe, or as ="…". */
export function unguarded(cell: string): string {
  return cell.replace(/^'|^="(.*)"$/, '$1')
}

/** How well a delimiter splits: the cells in rows of the commonest width. Decimal commas split rows too, so they weigh less. */
function fitOf(sample: Row[], delimiter: string): number {
  const widths = sample.map(({ cells }) => cells.length).filter((width) => width > 1)
  const usual = commonest(widths)
  return widths.filter((width) => width === usual).length * (usual ?? 0) * (delimiter === ',' ? 0.6 : 1)
}

/** Those that hold something. With `isHeader`, a delimiter under which some row is one comes first. */
export async function rowsOf(text: string, isHeader = (_cells: string[]): boolean => false): Promise<Row[]> {
  const { bytes, delimiters } = tableIn(text)
  const trials: { delimiter: string; sample: Sampled[]; fit: number }[] = []
  for (const delimiter of delimiters) {
    const sample: Sampled[] = []
    await eachRecord(bytes, delimiter, 0, (cells, number, end) => sample.push({ cells, number, end }) >= SAMPLED).catch(
      // Under the right delimiter it is met again below.
      () => {},
    )
    const fit = sample.some(({ cells }) => isHeader(cells)) ? Number.MAX_VALUE : fitOf(sample, delimiter)
    trials.push({ delimiter, sample, fit })
  }
  const { delimiter = ',', sample = [] } = trials.toSorted((one, other) => other.fit - one.fit)[0] ?? {}

  const rows: Row[] = []
  const keep = (cells: string[], number: number): boolean => {
    checkWidth(cells, number)
    checkQuotes(cells, number, delimiter)
    if (number > MOST_ROWS) throw new Refusal('invalid_input', `It has more than ${count(MOST_ROWS, 'row')}.`)
    const trimmed = cells.map((cell) => cell.trim())
    if (trimmed.some(Boolean)) rows.push({ number, cells: trimmed })
    return false
  }
  for (const { cells, number } of sample) keep(cells, number)
  // The parser is slow on each row that is not as wide as its first, so it starts afresh below any title.
  const { end = 0, number = 0 } = sample.at(-1) ?? {}
  await eachRecord(bytes.subarray(end), delimiter, number, keep)
  return rows
}
