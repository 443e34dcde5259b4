import { clip, count } from '../../domain/text.ts'
import { type Excerpt, EXCERPT_LENGTH, LONGEST_PART, noSuchPart } from './excerpt.ts'
import { rowsOf } from './rows.ts'

const ROWS_AT_ONCE = 100

export async function tableExcerpt(text: string, from: number): Promise<Excerpt> {
  const rows = await rowsOf(text)
  const size = count(rows.at(-1)?.number ?? 0, 'row')
  const rest = rows.filter(({ number }) => number >= from)
  if (rest.length === 0 && from > 1) throw noSuchPart(size)
  const parts: Excerpt['parts'] = []
  let length = 0
  for (const { number, cells } of rest.slice(0, ROWS_AT_ONCE)) {
    if (length >= EXCERPT_LENGTH) break
    const part = { place: `row ${number}`, text: clip(cells.join(' | '), LONGEST_PART) }
    parts.push(part)
    length += part.text.length
  }
  return { size, parts, notes: parts.length > 0 ? [] : ['It is empty.'], next: rest[parts.length]?.number ?? null }
}

/** It ends after a line, or else after a word, so that no amount is cut in two. */
function endOfPiece(text: string, start: number): number {
  if (start + EXCERPT_LENGTH >= text.length) return text.length
  const piece = text.slice(start, start + EXCERPT_LENGTH)
  const gap = [piece.lastIndexOf('\n'), piece.lastIndexOf(' ')].find((at) => at > EXCERPT_LENGTH / 2)
  return start + (gap === undefined ? piece.replace(/\p{Surrogate}$/u, '').length : gap + 1)
}

export function proseExcerpt(written: string, from: number): Excerpt {
  const text = written.replaceAll(/\r\n?/g, '\n').trimEnd()
  if (text === '') return { size: 'no text', parts: [], notes: ['It is empty.'], next: null }
  const edges = [0]
  for (let end = 0; end < text.length; edges.push(end)) end = endOfPiece(text, end)
  const size = count(edges.length - 1, 'part')
  const [start, end] = edges.slice(from - 1)
  if (start === undefined || end === undefined) throw noSuchPart(size)
  const piece = text.slice(start, end).trimEnd()
  const first = text.slice(0, start).split('\n').length
  const last = first + piece.split('\n').length - 1
  const place = first === last ? `line ${first}` : `lines ${first}–${last}`
  return { size, parts: piece ? [{ place, text: piece }] : [], notes: [], next: end < text.length ? from + 1 : null }
}
