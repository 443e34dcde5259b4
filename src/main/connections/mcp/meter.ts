// Bounds on what a server sends, checked on the bytes, before anything parses them.
import { setImmediate as nextTurn } from 'node:timers/promises'

const MEGABYTE = 2 ** 20
const LARGEST_MESSAGE = 4 * MEGABYTE
const MOST_VALUES = 50_000
const DEEPEST = 64
/** These two hold from one request to the next, and count notifications and logs too. */
const MOST_BYTES = 16 * MEGABYTE
const MOST_LINES = 50_000

const [NEWLINE, QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('\n"\\,[]{}')
/** Each colour in a log begins with this and a bracket, which opens nothing. No JSON holds it. */
const ESCAPE = 0x1b

/** Something that asking again would not mend. */
export class Misconduct extends Error {
  override readonly name = 'Misconduct'
}

/** Where it has got to in one JSON text. */
class Shape {
  #bytes = 0
  #values = 0
  #depth = 0
  #inText = false
  #escaped = false

  take(piece: Buffer): void {
    this.#bytes += piece.length
    if (this.#bytes > LARGEST_MESSAGE)
      throw new Misconduct(`It sent a message of more than ${LARGEST_MESSAGE / MEGABYTE} MB.`)
    for (const byte of piece) {
      if (byte === NEWLINE) this.#inText = this.#escaped = false
      else if (this.#escaped) this.#escaped = false
      else if (byte === ESCAPE) this.#escaped = true
      else if (byte === QUOTE) this.#inText = !this.#inText
      else if (this.#inText) this.#escaped = byte === BACKSLASH
      else if (byte === COMMA) this.#values++
      else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) this.#depth = Math.max(0, this.#depth - 1)
      else if (byte === OPEN_LIST || byte === OPEN_OBJECT) this.#open()
    }
    if (this.#values > MOST_VALUES)
      throw new Misconduct(`It sent a message of more than ${MOST_VALUES.toLocaleString('en-US')} values.`)
  }

  #open(): void {
    this.#values++
    if (++this.#depth > DEEPEST) throw new Misconduct(`It sent a message nested more than ${DEEPEST} deep.`)
  }
}

export class Meter {
  #bytes = 0
  #lines = 0

  restart(): void {
    this.#bytes = this.#lines = 0
  }

  count({ length }: Buffer | string): void {
    this.#bytes += length
    if (this.#bytes > MOST_BYTES) throw new Misconduct(`It sent more than ${MOST_BYTES / MEGABYTE} MB for one request.`)
  }

  /** Other work gets a turn after each line. A message is a `line`, or else the `whole` of the source. */
  async *lines(source: AsyncIterable<Buffer>, message: 'line' | 'whole'): AsyncGenerator<Buffer> {
    let shape = new Shape()
    let pieces: Buffer[] = []
    for await (const chunk of source) {
      this.count(chunk)
      for (let from = 0; from < chunk.length;) {
        const end = chunk.indexOf('\n', from) + 1
        const piece = chunk.subarray(from, end || chunk.length)
        from += piece.length
        shape.take(piece)
        pieces.push(piece)
        if (end > 0) {
          if (++this.#lines > MOST_LINES)
            throw new Misconduct(`It sent more than ${MOST_LINES.toLocaleString('en-US')} lines for one request.`)
          yield Buffer.concat(pieces)
          pieces = []
          if (message === 'line') shape = new Shape()
        }
        await nextTurn()
      }
    }
    if (pieces.length > 0) yield Buffer.concat(pieces)
  }
}
