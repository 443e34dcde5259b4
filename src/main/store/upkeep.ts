// Work on a whole database, done on another thread: even its last flush grows with the file.
import { addAbortListener, once } from 'node:events'
import { extname, join } from 'node:path'
import { Worker } from 'node:worker_threads'
import pLimit from 'p-limit'
import type { Watch } from '../domain/pace.ts'
import { storageError } from './database-file.ts'

export type Order =
  | { file: string; sql: 'VACUUM' | 'PRAGMA wal_checkpoint' }
  /** The copy is given up once `stop` holds anything but zero. */
  | { file: string; copyOf: string; stop: Uint8Array }

// The build puts the worker beside this module, as it is here.
const WORKER = join(import.meta.dirname, `upkeep-worker${extname(import.meta.filename)}`)

const inTurn = pLimit(1)

async function carryOut(
  order: Order,
  hear: (progress: [done: number, total: number]) => void = () => {},
): Promise<void> {
  const worker = new Worker(WORKER, { workerData: order }).on('message', hear)
  await once(worker, 'exit').catch((error: unknown) => Promise.reject(storageError(error, order.file)))
}

/** Reading goes on meanwhile. A write waits only if the statement writes too. */
export function upkeep(file: string, sql: Extract<Order, { sql: string }>['sql']): Promise<void> {
  return inTurn(() => carryOut({ file, sql }))
}

/** One moment of `source`, in one transaction of `file`. Without a signal it can't be called off. */
export async function copyDatabase(source: string, file: string, { signal, progress }: Partial<Watch>): Promise<void> {
  signal?.throwIfAborted()
  const stop = new Uint8Array(new SharedArrayBuffer(1))
  const listener = signal && addAbortListener(signal, () => Atomics.store(stop, 0, 1))
  try {
    await carryOut({ file, copyOf: source, stop }, (pages) => progress?.(...pages))
  } catch (error) {
    signal?.throwIfAborted()
    throw error
  } finally {
    listener?.[Symbol.dispose]()
  }
}
