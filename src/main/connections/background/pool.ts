// Two worker threads at most, started when needed, each task under a limit of time and of memory.
import { addAbortListener } from 'node:events'
import { Worker } from 'node:worker_threads'
import pLimit from 'p-limit'
import { Refusal } from '../../domain/refusal.ts'
import { count } from '../../domain/text.ts'
import { SECOND } from '../../domain/time.ts'
import { packed, type Parcel, unpacked } from './packing.ts'
import type { Order, Reply } from './serve.ts'

export interface Limits {
  time: number
  /** By how much the process may grow during a task. */
  megabytes: number
  /** How long a worker waits for another task, which then need not load its libraries again. */
  idleTime: number
}

const WEIGHED_EVERY = 20

class TooHeavy extends Refusal {
  constructor({ megabytes }: Limits) {
    super('invalid_input', `It took more than ${megabytes.toLocaleString('en-US')} MB of memory to read.`)
  }
}

const tooDeep = (): Refusal => new Refusal('invalid_input', 'It is nested too deeply to read.')

export class Pool {
  readonly #file: string
  readonly #limits: Limits
  /** With two, a slow task leaves a way past it. */
  readonly #place = pLimit(2)
  readonly #retrial = pLimit(1)
  readonly #idle = new Map<Worker, NodeJS.Timeout>()
  #begun = 0

  constructor(file: string, limits: Limits) {
    this.#file = file
    this.#limits = limits
  }

  run(order: Order, signal?: AbortSignal): Promise<unknown> {
    return new Promise((resolve, reject) => {
      // Whoever gives up does not wait for a place first.
      const listener = signal && addAbortListener(signal, () => reject(signal.reason))
      void this.#fairly(order, signal)
        .then(resolve, reject)
        .finally(() => listener?.[Symbol.dispose]())
    })
  }

  /** Threads share their memory, so a task is refused for its weight only once it has been weighed alone. */
  async #fairly(order: Order, signal: AbortSignal | undefined): Promise<unknown> {
    const first = await this.#place(async () => {
      const [turn, beganAlone] = [++this.#begun, this.#place.activeCount === 1]
      try {
        return { value: await this.#attempt(order, signal) }
      } catch (error) {
        if (error instanceof TooHeavy && !(beganAlone && turn === this.#begun)) return null
        throw error
      }
    })
    if (first) return first.value
    return this.#retrial(() => this.#place(() => this.#place(() => this.#attempt(order, signal))))
  }

  async #attempt(order: Order, signal: AbortSignal | undefined): Promise<unknown> {
    const message = await packed(order)
    signal?.throwIfAborted()
    const worker = this.#take()
    const parcel = await this.#replyOf(worker, message, signal).catch(async (error: unknown) => {
      // Its memory must be gone before the next task is weighed.
      await worker.terminate()
      throw error
    })
    this.#keep(worker)
    const reply = await unpacked(parcel).catch(() => Promise.reject(tooDeep()))
    if ('value' in reply) return reply.value
    throw reply.code ? new Refusal(reply.code, reply.error) : new Error(reply.error)
  }

  async #replyOf(
    worker: Worker,
    message: [Parcel<Order>, ArrayBuffer[]],
    signal: AbortSignal | undefined,
  ): Promise<Parcel<Reply>> {
    const limits = this.#limits
    const { promise, resolve, reject } = Promise.withResolvers<Parcel<Reply>>()
    const listeners = Object.entries({
      message: resolve,
      messageerror: () => reject(tooDeep()),
      error: (error: unknown) =>
        reject(Object(error).code === 'ERR_WORKER_OUT_OF_MEMORY' ? new TooHeavy(limits) : error),
      exit: () => reject(new Error('The thread that was reading it ended.')),
    })
    for (const [event, listener] of listeners) worker.on(event, listener)
    const cancelling = signal && addAbortListener(signal, () => reject(signal.reason))
    const timer = setTimeout(
      () => reject(new Refusal('invalid_input', `It took more than ${count(limits.time / SECOND, 'second')} to read.`)),
      limits.time,
    )
    // `resourceLimits` counts only the heap, and what a small file inflates to lies outside it.
    let lightest = process.memoryUsage.rss()
    const scales = setInterval(() => {
      const weight = process.memoryUsage.rss()
      lightest = Math.min(lightest, weight)
      if (weight - lightest > limits.megabytes * 2 ** 20) reject(new TooHeavy(limits))
    }, WEIGHED_EVERY)
    try {
      worker.postMessage(...message)
      return await promise
    } finally {
      for (const [event, listener] of listeners) worker.off(event, listener)
      cancelling?.[Symbol.dispose]()
      clearTimeout(timer)
      clearInterval(scales)
    }
  }

  #take(): Worker {
    // The one last used, so that a second worker ends once one is enough.
    const worker = [...this.#idle.keys()].at(-1) ?? this.#start()
    this.#forget(worker)
    worker.ref()
    return worker
  }

  #start(): Worker {
    // Only a backstop: one large allocation at the heap's own limit ends the whole process, not just the thread.
    const resourceLimits = { maxOldGenerationSizeMb: Math.max(2 * this.#limits.megabytes, 2000) }
    const worker = new Worker(this.#file, { resourceLimits })
    // With no listener, an error between two tasks would be thrown in the app.
    return worker.on('error', () => this.#forget(worker)).on('exit', () => this.#forget(worker))
  }

  #keep(worker: Worker): void {
    const end = (): void => {
      this.#forget(worker)
      void worker.terminate()
    }
    this.#idle.set(worker, setTimeout(end, this.#limits.idleTime).unref())
    worker.unref()
  }

  #forget(worker: Worker): void {
    clearTimeout(this.#idle.get(worker))
    this.#idle.delete(worker)
  }
}
