// Outside input is parsed on another thread, which can be stopped, so that none of it can hold up the app.
import { once } from 'node:events'
import { extname, join } from 'node:path'
import { Worker } from 'node:worker_threads'
import pLimit from 'p-limit'
import { Refusal } from '../../domain/refusal.ts'
import { SECOND } from '../../domain/time.ts'
import type { TASKS } from './tasks.ts'
import type { Order, Reply } from './worker.ts'

type Tasks = { [Group in keyof typeof TASKS]: Awaited<ReturnType<(typeof TASKS)[Group]>> }
type ArgumentsOf<Task> = Task extends (...args: infer Args) => unknown ? Args : never
type ResultOf<Task> = Task extends (...args: never) => infer Result ? Awaited<Result> : never

const TIME_LIMIT = 15 * SECOND
const HEAP_MEGABYTES = 512
const KEPT_FOR = 10 * SECOND
// The build puts the worker beside this module, as it is here.
const WORKER = join(import.meta.dirname, `worker${extname(import.meta.filename)}`)

const oneAtATime = pLimit(1)
let idle: { worker: Worker; timer: NodeJS.Timeout } | null = null

function takeWorker(): Worker {
  const kept = idle
  idle = null
  clearTimeout(kept?.timer)
  kept?.worker.ref()
  return kept?.worker ?? new Worker(WORKER, { resourceLimits: { maxOldGenerationSizeMb: HEAP_MEGABYTES } })
}

function keep(worker: Worker): void {
  worker.unref()
  const timer = setTimeout(() => {
    idle = null
    void worker.terminate()
  }, KEPT_FOR).unref()
  idle = { worker, timer }
}

async function send(order: Order, signal: AbortSignal | undefined): Promise<unknown> {
  signal?.throwIfAborted()
  const worker = takeWorker()
  const limit = AbortSignal.timeout(TIME_LIMIT)
  worker.postMessage(order)
  const [reply] = (await once(worker, 'message', { signal: signal ? AbortSignal.any([signal, limit]) : limit }).catch(
    (error: unknown) => {
      void worker.terminate()
      signal?.throwIfAborted()
      if (limit.aborted) throw new Refusal('invalid_input', `It took more than ${TIME_LIMIT / SECOND} seconds to read.`)
      if (Object(error).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error
      throw new Refusal('invalid_input', `It took more than ${HEAP_MEGABYTES} MB of memory to read.`)
    },
  )) as [Reply]
  keep(worker)
  if ('value' in reply) return reply.value
  throw reply.code ? new Refusal(reply.code, reply.error) : new Error(reply.error)
}

/** Runs a function of a connection's `tasks.ts`. Past a limit it throws a `Refusal` for `invalid_input`. */
export function inBackground<Group extends keyof Tasks, Name extends keyof Tasks[Group] & string>(
  group: Group,
  name: Name,
  args: ArgumentsOf<Tasks[Group][Name]>,
  signal?: AbortSignal,
): Promise<ResultOf<Tasks[Group][Name]>> {
  return oneAtATime(() => send({ group, name, args }, signal)) as Promise<ResultOf<Tasks[Group][Name]>>
}
