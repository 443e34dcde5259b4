// Outside input is parsed on other threads, which can be stopped, so that none of it can hold up the app.
import { extname, join } from 'node:path'
import { SECOND } from '../../domain/time.ts'
import { Pool } from './pool.ts'
import type { TASKS } from './tasks.ts'

type Tasks = { [Group in keyof typeof TASKS]: Awaited<ReturnType<(typeof TASKS)[Group]>> }
type ArgumentsOf<Task> = Task extends (...args: infer Args) => unknown ? Args : never
type ResultOf<Task> = Task extends (...args: never) => infer Result ? Awaited<Result> : never

// The build puts the worker beside this module, as it is here.
const WORKER = join(import.meta.dirname, `worker${extname(import.meta.filename)}`)
const pool = new Pool(WORKER, { time: 15 * SECOND, megabytes: 1000, idleTime: 10 * SECOND })

/**
 * Runs a function of a connection's `tasks.ts`. Past a limit it throws a `Refusal` for `invalid_input`.
 * The function may be run twice, so it must change nothing. A `Buffer` may cross, either way, as a plain `Uint8Array`.
 */
export function inBackground<Group extends keyof Tasks, Name extends keyof Tasks[Group] & string>(
  group: Group,
  name: Name,
  args: ArgumentsOf<Tasks[Group][Name]>,
  signal?: AbortSignal,
): Promise<ResultOf<Tasks[Group][Name]>> {
  return pool.run({ group, name, args }, signal) as Promise<ResultOf<Tasks[Group][Name]>>
}
