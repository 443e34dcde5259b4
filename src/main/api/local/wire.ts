// The local socket carries one JSON object a line: first a token each way, then numbered calls and their results,
// with the progress of a long call in between.
import type { Socket } from 'node:net'
import type { AppEvent } from '../../../../schemas/api.ts'

export type Message = Record<string, unknown>
export type Progress = AppEvent & { type: 'progress' }

const LARGEST_GREETING = 1024
/** Room for a packet with four of the largest files. */
export const LARGEST_MESSAGE = 64 * 2 ** 20

// Two calls about the running process itself. They are no part of the api, which a browser can reach too.
/** A way in to the console. */
export const CONSOLE_LINK = 'process.consoleLink'
/** The settings of the model that its environment names, without the secret, or null. */
export const ENVIRONMENT_MODEL = 'process.environmentModel'

const NEWLINE = 0x0a

/** Returns false, having sent nothing, if the message is too large. */
export function send(socket: Socket, message: Message): boolean {
  const line = JSON.stringify(message)
  if (Buffer.byteLength(line) > LARGEST_MESSAGE) return false
  if (socket.writable) socket.write(`${line}\n`)
  return true
}

function parsed(line: Buffer): Message | null {
  try {
    const value: unknown = JSON.parse(line.toString('utf8'))
    return typeof value === 'object' ? (value as Message | null) : null
  } catch {
    return null
  }
}

/** Hangs up on a peer whose greeting is not accepted, or whose line is too long or is not a message. */
export function receive(
  socket: Socket,
  accept: (greeting: Message) => boolean,
  hear: (message: Message) => void,
): void {
  let isKnown = false
  let pieces: Buffer[] = []
  let size = 0

  const take = (piece: Buffer, endsLine: boolean): boolean => {
    pieces.push(piece)
    size += piece.length
    if (size > (isKnown ? LARGEST_MESSAGE : LARGEST_GREETING)) return false
    if (!endsLine) return true
    const message = parsed(Buffer.concat(pieces))
    pieces = []
    size = 0
    if (!message) return false
    if (isKnown) hear(message)
    else isKnown = accept(message)
    return isKnown
  }

  socket.on('data', (chunk: Buffer) => {
    for (let from = 0; from < chunk.length && !socket.destroyed;) {
      const newline = chunk.indexOf(NEWLINE, from)
      const to = newline === -1 ? chunk.length : newline
      if (!take(chunk.subarray(from, to), newline !== -1)) socket.destroy()
      from = to + 1
    }
  })
  // Every error is followed by `close`, which is where both sides act on it.
  socket.on('error', () => {})
}
