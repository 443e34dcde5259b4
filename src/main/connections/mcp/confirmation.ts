// A confirming read is given the arguments that it shares with the action. Its answer must hold all the others.
import type { Comparison, JsonObject } from '../../../../schemas/types.generated.ts'
import { canonical } from '../../domain/digest.ts'
import { isObject } from '../../domain/json.ts'
import { clip } from '../../domain/text.ts'
import type { Result } from './results.ts'
import { argumentNames, requiredNames, type Tool } from './tools.ts'
import { visibleLine } from './visible.ts'

const MOST_COMPARED = 50

export interface Question {
  asked: JsonObject
  expected: JsonObject
}

/** Null if this read could prove nothing about these arguments. */
export function questionFor(read: Tool, args: JsonObject): Question | null {
  const taken = argumentNames(read)
  const part = (isTaken: boolean): JsonObject =>
    Object.fromEntries(Object.entries(args).filter(([name]) => taken.includes(name) === isTaken))
  const [asked, expected] = [part(true), part(false)]
  const { length } = Object.keys(expected)
  const canAsk = requiredNames(read).every((name) => Object.hasOwn(asked, name))
  return canAsk && length > 0 && length <= MOST_COMPARED ? { asked, expected } : null
}

/** At the top, or inside a lone wrapper such as {"issue": {…}}. Anywhere deeper it could be another record's. */
function fieldOf(data: JsonObject | null, name: string): unknown {
  if (!data) return undefined
  if (Object.hasOwn(data, name)) return data[name]
  const [only, ...more] = Object.values(data)
  return more.length === 0 && isObject(only) && Object.hasOwn(only, name) ? only[name] : undefined
}

const inWords = (value: unknown): string => (typeof value === 'string' ? value : canonical([value]).slice(1, -1))

/** Only whole values count: an answer that merely mentions one proves nothing. `missing` names those it does not hold. */
export function compare(
  { expected }: Question,
  { text, data, isStructured }: Result,
): { rows: Comparison[]; missing: string[] } {
  const entries = Object.entries(expected)
  const rows: Comparison[] = []
  const missing: string[] = []
  for (const [name, approved] of entries) {
    const label = clip(visibleLine(name), 100) || '""'
    const field = fieldOf(data, name)
    const isTheText = entries.length === 1 && approved === text && !(isStructured && field !== undefined)
    const found = isTheText ? text : field
    if (found === undefined) missing.push(label)
    else rows.push({ label, approved: inWords(approved), found: inWords(found) })
  }
  return { rows, missing }
}

export const differs = ({ approved, found }: Comparison): boolean => approved !== found
