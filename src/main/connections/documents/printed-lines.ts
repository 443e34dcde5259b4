// The lines of a printed page, each in the cells that its gaps make.
import type { StructuredTextItem } from 'unpdf'

export type Cell = { text: string; left: number; right: number }

export interface Line {
  cells: Cell[]
  /** It follows the line above as closely as the lines of a paragraph do. */
  isClose: boolean
}

/** Distances are in letter heights. */
const WORD_GAP = 0.15
const CELL_GAP = 0.6
const CLOSE = 1.8

function cellsOf(pieces: StructuredTextItem[]): Cell[] {
  const cells: Cell[] = []
  for (const { str, x, width, fontSize } of pieces.toSorted((one, other) => one.x - other.x)) {
    const [last, text] = [cells.at(-1), str.normalize('NFKC').trim()]
    const gap = last ? (x - last.right) / fontSize : Infinity
    if (last && gap < CELL_GAP) {
      last.text += gap < WORD_GAP ? text : ` ${text}`
      last.right = x + width
    } else cells.push({ text, left: x, right: x + width })
  }
  return cells
}

/** From the top, in whatever order they were drawn. */
export function linesOf(pieces: StructuredTextItem[]): Line[] {
  const lines: { y: number; size: number; pieces: StructuredTextItem[] }[] = []
  for (const piece of pieces.filter(({ str }) => str.trim()).toSorted((one, other) => other.y - one.y)) {
    const last = lines.at(-1)
    if (last && last.y - piece.y < last.size / 3) last.pieces.push(piece)
    else lines.push({ y: piece.y, size: piece.fontSize, pieces: [piece] })
  }
  return lines.map(({ y, size, pieces: own }, index) => ({
    cells: cellsOf(own),
    isClose: (lines[index - 1]?.y ?? Infinity) - y < CLOSE * size,
  }))
}
