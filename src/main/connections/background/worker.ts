import { parentPort } from 'node:worker_threads'
import type { RefusalCode } from '../../../../schemas/api.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { TASKS } from './tasks.ts'

export interface Order {
  group: keyof typeof TASKS
  name: string
  args: unknown[]
}

export type Reply = { value: unknown } | { error: string; code: RefusalCode | null }

async function carryOut({ group, name, args }: Order): Promise<Reply> {
  try {
    const task = Reflect.get(await TASKS[group](), name) as (...given: unknown[]) => unknown
    return { value: await task(...args) }
  } catch (error) {
    return { error: messageOf(error), code: error instanceof Refusal ? error.code : null }
  }
}

parentPort?.on('message', (order: Order) => void carryOut(order).then((reply) => parentPort?.postMessage(reply)))
