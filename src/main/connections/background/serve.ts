// The worker's side: it carries out one order at a time, and always answers.
import { Console } from 'node:console'
import { Writable } from 'node:stream'
import { parentPort } from 'node:worker_threads'
import type { RefusalCode } from '../../../../schemas/api.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { packed, type Parcel, unpacked } from './packing.ts'

export interface Order {
  group: string
  name: string
  args: unknown[]
}

export type Reply = { value: unknown } | { error: string; code: RefusalCode | null }

function failure(error: unknown): Reply {
  if (error instanceof RangeError && error.message.includes('call stack'))
    return { error: 'It is nested too deeply to read.', code: 'invalid_input' }
  return { error: messageOf(error), code: error instanceof Refusal ? error.code : null }
}

export function serve(groups: Record<string, () => Promise<object>>): void {
  // Parsers print warnings that quote their input, and standard output may be a command's JSON.
  globalThis.console = new Console(new Writable({ write: (_chunk, _encoding, done) => done() }))
  const answer = async (reply: Reply): Promise<void> => parentPort?.postMessage(...(await packed(reply)))

  async function carryOut(order: Parcel<Order>): Promise<void> {
    try {
      const { group, name, args } = await unpacked(order)
      const task = Reflect.get(Object(await groups[group]?.()), name) as (...given: unknown[]) => unknown
      await answer({ value: await task(...args) })
    } catch (error) {
      await answer(failure(error))
    }
  }
  parentPort?.on('message', (order: Parcel<Order>) => void carryOut(order))
}
