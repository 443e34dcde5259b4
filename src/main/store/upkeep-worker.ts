// Carries out one order of upkeep.ts, on a connection of its own.
import { parentPort, workerData } from 'node:worker_threads'
import type Sqlite from 'better-sqlite3'
import { messageOf } from '../domain/refusal.ts'
import { connect, OPEN } from './database-file.ts'
import type { Order } from './upkeep.ts'

const PAGES_AT_ONCE = 2048

async function copy(source: Sqlite.Database, file: string, stop: Uint8Array): Promise<void> {
  const copied = await source.backup(file, {
    progress({ totalPages, remainingPages }) {
      if (Atomics.load(stop, 0)) throw new Error('The copy was called off.')
      parentPort?.postMessage([totalPages - remainingPages, totalPages])
      return PAGES_AT_ONCE
    },
  })
  // better-sqlite3 takes a file that is locked for one with nothing left to copy.
  if (copied.totalPages === 0) throw Object.assign(new Error('another program has locked it'), { code: 'SQLITE_BUSY' })
}

async function carryOut(order: Order): Promise<void> {
  const db = 'sql' in order ? connect(order.file) : OPEN.snapshot(order.copyOf)
  try {
    if ('sql' in order) db.exec(order.sql)
    else await copy(db, order.file, order.stop)
  } finally {
    db.close()
  }
}

carryOut(workerData as Order).catch((error: unknown) =>
  // Thrown outside the promise, as Electron only prints a rejection. SQLite's own errors lose their message between threads.
  setImmediate(() => {
    throw Object.assign(new Error(messageOf(error)), { code: Object(error).code })
  }),
)
