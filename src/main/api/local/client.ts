// The command line's end of the socket.
import { connect, type Socket } from 'node:net'
import type { Result } from '../../../../schemas/api.ts'
import { Refusal } from '../../domain/refusal.ts'
import { SECOND } from '../../domain/time.ts'
import { readAddress } from './address.ts'
import { isToken } from './token.ts'
import { LARGEST_MESSAGE, type Progress, receive, send } from './wire.ts'
import { refused } from '../results.ts'

const GREET_WITHIN = 3 * SECOND

const LOST = new Refusal(
  'service_down',
  'The connection to the running Who Decides was lost before this command had finished. It may have taken effect, ' +
    'and it was not sent again. See where things stand with: who-decides list',
)
const TOO_LARGE = new Refusal('invalid_input', `That is more than ${LARGEST_MESSAGE / 2 ** 20} MB to send at once.`)

export interface RunningApp {
  call: (method: string, params: unknown) => Promise<Result<unknown>>
  close: () => void
}

type Waiting = Map<unknown, (result: Result<unknown>) => void>

function callsOver(socket: Socket, waiting: Waiting): RunningApp {
  let calls = 0
  return {
    async call(method, params) {
      const id = ++calls
      if (socket.destroyed) return refused(LOST)
      if (!send(socket, { id, method, params })) return refused(TOO_LARGE)
      return new Promise((resolve) => waiting.set(id, resolve))
    },
    close: () => void socket.destroy(),
  }
}

/** Null if no app answers for this data folder. Nothing has been asked of it then, so it is safe to try again. */
export async function reachRunningApp(folder: string, hear?: (progress: Progress) => void): Promise<RunningApp | null> {
  const address = readAddress(folder)
  if (!address) return null
  return new Promise((resolve) => {
    const waiting: Waiting = new Map()
    const socket = connect({ path: address.path })
    const impatience = setTimeout(() => socket.destroy(), GREET_WITHIN)
    receive(
      socket,
      ({ token }) => {
        clearTimeout(impatience)
        if (!isToken(token, address.appToken)) return false
        resolve(callsOver(socket, waiting))
        return true
      },
      ({ id, result, progress }) => {
        if (progress) return hear?.(progress as Progress)
        waiting.get(id)?.(result as Result<unknown>)
        waiting.delete(id)
      },
    )
    socket.on('close', () => {
      clearTimeout(impatience)
      resolve(null)
      for (const answer of waiting.values()) answer(refused(LOST))
    })
    send(socket, { token: address.commandToken })
  })
}
