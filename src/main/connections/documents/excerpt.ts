// As much of a document as the model is shown at once.
import type { Finding } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'

export const EXCERPT_LENGTH = 6000
export const LONGEST_PART = 20_000

export const FROM_INPUT = { type: 'integer', minimum: 1, description: 'The "next" of the last call, to read on.' }

export interface Excerpt {
  /** Of the whole document, such as "12 pages". Empty if it could not be read. */
  size: string
  parts: { place: string; text: string }[]
  /** What is missing from it, and why. */
  notes: string[]
  next: number | null
}

export type Unit = 'row' | 'page'

/** "row 4", or "pages 1, 2". */
export function placesNamed(unit: Unit, numbers: number[], most = 10): string {
  const places = [...new Set(numbers)]
  const more = places.length > most ? ` and ${(places.length - most).toLocaleString('en-US')} more` : ''
  return `${unit}${places.length > 1 ? 's' : ''} ${places.slice(0, most).join(', ')}${more}`
}

export function noSuchPart(size: string): Refusal {
  return new Refusal('invalid_input', `It has only ${size}.`)
}

/** Each part is a passage whose id starts with `id`. With no text, one passage stands for the file. */
export function excerptShown(
  { size, parts, notes, next }: Excerpt,
  id: string,
  name: string,
): Pick<Finding, 'passages' | 'warnings' | 'shown'> {
  const warnings = notes.map((note) => `${name}: ${note}`)
  const passages = parts.map(({ place, text }) => ({ id: `${id}:${place.replace(' ', '-')}`, place, text }))
  const isWhole = parts.length === 1 && next === null
  return {
    passages: passages.length > 0 ? passages : [{ id, text: [name, ...notes].join('\n') }],
    warnings,
    shown: {
      text: parts.map(({ place, text }) => (isWhole ? text : `[${place}] ${text}`)).join('\n'),
      ...(next !== null && { of: size, next }),
      ...(warnings.length > 0 && { warnings }),
    },
  }
}
