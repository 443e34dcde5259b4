// Data folders and files for the benchmarks to start from.
import type { Ask } from '../../schemas/api.ts'
import type { PacketDraft } from '../../schemas/types.generated.ts'
import type { JobView } from '../../schemas/views.ts'
import { App } from '../../src/main/api/app.ts'
import { addDays, instant } from '../../src/main/domain/time.ts'
import { type Script, startModelServer } from '../../test/support/model/server.ts'
import { PRACTICE } from '../../test/support/packets.ts'

const inDays = (days: number): string => addDays(instant(Date.now()).slice(0, 10), days)

/** Without a script, the practice planner does the jobs. */
export async function withApp<Value>(
  folder: string,
  work: (ask: Ask) => Promise<Value>,
  script?: Script,
): Promise<Value> {
  const model = script && (await startModelServer('openai-compatible', script))
  const app = await App.open({ env: { ...model?.env, WD_DATA_DIR: folder }, ownWithin: 0 })
  try {
    return await work(app.through('cli'))
  } finally {
    await app.close()
    await model?.close()
  }
}

export async function runTo(state: JobView['job']['state'], ask: Ask, packet: PacketDraft): Promise<JobView> {
  const view = await ask('jobs.follow', { jobId: (await ask('jobs.create', { packet })).job.id })
  if (view.job.state !== state) throw new Error(`A job is ${view.job.state}, not ${state}: ${view.job.headline}`)
  return view
}

/** Half of the jobs wait for a decision, and half for a date. */
export async function seedWaiting(folder: string, jobs: number): Promise<string> {
  const half = (state: JobView['job']['state'], packet: PacketDraft) => async (ask: Ask) => {
    for (let made = 0; made < jobs / 2; made++) await runTo(state, ask, packet)
  }
  await withApp(folder, half('needs_decision', PRACTICE))
  const wait = { tool: 'wait', input: { wake_on: 'date', until: `${inDays(2)}T09:00` } }
  await withApp(folder, half('waiting', { ...PRACTICE, actions: [] }), [wait])
  // A search brings the index up to date, as a running app does after each job.
  await withApp(folder, (ask) => ask('history.search', { text: 'service' }))
  return folder
}

export function offersFile(offers: number): string {
  const line = (n: number): string =>
    `Garage ${n},${inDays(2 + (n % 60))} ${String(8 + (n % 9)).padStart(2, '0')}:30,${90 + ((n * 7) % 140)},${(10 + (n % 41)) / 10}`
  return ['provider,slot,price,rating', ...Array.from({ length: offers }, (_, n) => line(n))].join('\n')
}
