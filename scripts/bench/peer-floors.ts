// How much of the peer benchmark's job is spent outside this project's code.
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import Sqlite from 'better-sqlite3'
import { ROOT } from './built.ts'
import type * as Adapter from './peers-adapter.ts'
import { inTurns, median, timed } from './timing.ts'

/** As in the peer benchmark. */
const [WARM_UP, SAMPLES] = [400, 300]

/** Adds up the time inside SQLite's own calls, until it is disposed of. */
function sqliteStopwatch(): { spent: number } & Disposable {
  const db = new Sqlite(':memory:')
  const statements: unknown = Object.getPrototypeOf(db.prepare('SELECT 1'))
  db.close()
  const undo = new DisposableStack()
  const watch = { spent: 0, [Symbol.dispose]: () => undo.dispose() }
  const calls = { run: statements, get: statements, all: statements, exec: Sqlite.prototype }
  for (const [name, owner] of Object.entries(calls) as [string, Record<string, (...given: unknown[]) => unknown>][]) {
    const call = owner[name]!
    undo.defer(() => (owner[name] = call))
    owner[name] = function (...given) {
      const began = performance.now()
      const result = call.apply(this, given)
      watch.spent += performance.now() - began
      return result
    }
  }
  return watch
}

export interface Shares {
  sqliteOfApproval: number
  sqliteOfCycle: number
  strandsOfCycle: number
}

/** Our job and bare Strands in turns, in this process. The adapter must have been built. */
export async function shares(folder: string): Promise<Shares> {
  const built = pathToFileURL(resolve(ROOT, 'out/bench-peers/adapter.js'))
  const { open, bareStrands } = (await import(built.href)) as typeof Adapter
  using sqlite = sqliteStopwatch()
  const now = (): { at: number; inSqlite: number } => ({ at: performance.now(), inSqlite: sqlite.spent })
  let effect = now()
  const app = await open(folder, async () => ((effect = now()), 'receipt'))
  const round = async (): Promise<Shares> => {
    const strands = await timed(bareStrands)
    const began = now()
    const ticket = await app.start()
    const asked = now()
    await app.approve('', ticket)
    const ended = now()
    return {
      sqliteOfApproval: (effect.inSqlite - asked.inSqlite) / (effect.at - asked.at),
      sqliteOfCycle: (ended.inSqlite - began.inSqlite) / (ended.at - began.at),
      strandsOfCycle: strands / (ended.at - began.at),
    }
  }
  try {
    const [all = []] = await inTurns(WARM_UP + SAMPLES, [round])
    const usual = (name: keyof Shares): number => median(all.slice(WARM_UP).map((each) => each[name]))
    return {
      sqliteOfApproval: usual('sqliteOfApproval'),
      sqliteOfCycle: usual('sqliteOfCycle'),
      strandsOfCycle: usual('strandsOfCycle'),
    }
  } finally {
    await app.close()
  }
}
