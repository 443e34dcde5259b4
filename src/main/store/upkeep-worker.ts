// Runs statements that rewrite much of a database, on a thread and a connection of their own.
import { workerData } from 'node:worker_threads'
import { messageOf } from '../domain/refusal.ts'
import { connect } from './database-file.ts'

const { file, sql } = workerData as { file: string; sql: string }

try {
  const db = connect(file)
  try {
    db.exec(sql)
  } finally {
    db.close()
  }
} catch (error) {
  // SQLite's own errors lose their message between threads.
  throw Object.assign(new Error(messageOf(error)), { code: Object(error).code })
}
