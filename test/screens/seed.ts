// Fills a data folder, through the real engine, before the app is opened on it.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Ask } from '../../schemas/api.ts'
import type { PacketDraft } from '../../schemas/types.generated.ts'
import type { JobView } from '../../schemas/views.ts'
import { App, type AppOptions } from '../../src/main/api/app.ts'
import { practice } from '../../src/main/connections/practice/index.ts'
import { TestClock } from '../support/clock.ts'
import { ERRANDS, errands, proposeErrands } from '../support/errands.ts'
import { startModelServer } from '../support/model/server.ts'
import { FINISH, PRACTICE } from '../support/packets.ts'

export const DAY = 86_400_000
export const PASSCODE = 'correct horse'

const clockAt = (ago: number) => new TestClock(new Date(Date.now() - ago).toISOString())

async function withApp<Value>(folder: string, options: Partial<AppOptions>, work: (ask: Ask) => Promise<Value>) {
  const app = await App.open({ ownWithin: 0, ...options, env: { ...options.env, WD_DATA_DIR: folder } })
  try {
    return await work(app.through('cli'))
  } finally {
    await app.close()
  }
}

export function seed<Value>(folder: string, work: (ask: Ask) => Promise<Value>, ago = 0) {
  return withApp(folder, { clock: clockAt(ago) }, work)
}

export async function runJob(ask: Ask, packet: PacketDraft = PRACTICE, activeMs = 0) {
  return ask('jobs.follow', { jobId: (await ask('jobs.create', { packet, activeMs })).job.id })
}

export const decisionOn = ({ request }: JobView) => ({ requestId: request!.id, digest: request!.digest })

async function approve(ask: Ask, view: JobView) {
  await ask('requests.decide', { ...decisionOn(view), response: { verb: 'approve', optionId: '1' }, undoSeconds: 0 })
  return ask('jobs.follow', { jobId: view.job.id })
}

/** A completed job that is not practice: 35 minutes by hand, and 74 s of the person's time. */
export async function seedErrand(folder: string, ago = 0) {
  const model = await startModelServer('openai-compatible', [proposeErrands(['post']), FINISH])
  const options = { env: model.env, clock: clockAt(ago), connections: [errands().connection] }
  return withApp(folder, options, async (ask) =>
    approve(ask, await runJob(ask, { ...ERRANDS, manualMinutes: 35 }, 74_000)),
  ).finally(() => model.close())
}

/** A practice booking that the garage can't be asked about. */
export async function seedUnknownOutcome(folder: string) {
  const garage = practice(folder)
  const readBack = () => Promise.reject(new Error('The garage does not answer.'))
  const connections = [{ ...garage, actions: garage.actions.map((action) => ({ ...action, readBack })) }]
  const view = await withApp(folder, { connections }, async (ask) => approve(ask, await runJob(ask)))
  // The app looks once more before it takes the person's word, and would find the booking there.
  rmSync(join(folder, 'practice-ledger.jsonl'))
  return view
}
