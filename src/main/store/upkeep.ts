import { once } from 'node:events'
import { extname, join } from 'node:path'
import { Worker } from 'node:worker_threads'
import pLimit from 'p-limit'
import { storageError } from './database-file.ts'

// The build puts the worker beside this module, as it is here.
const WORKER = join(import.meta.dirname, `upkeep-worker${extname(import.meta.filename)}`)

const inTurn = pLimit(1)

/** Reading goes on meanwhile. A write waits only if the statement writes too. */
export function upkeep(file: string, sql: 'VACUUM' | 'PRAGMA wal_checkpoint'): Promise<void> {
  return inTurn(async () => {
    const worker = new Worker(WORKER, { workerData: { file, sql } })
    await once(worker, 'exit').catch((error: unknown) => Promise.reject(storageError(error, file)))
  })
}
