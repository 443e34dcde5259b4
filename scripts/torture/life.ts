// One life of the app, in a process of its own: the real api, engine, store and Strands loop, until it is killed.
import { writeFileSync } from 'node:fs'
import { flushCompileCache } from 'node:module'
import { setTimeout as sleep } from 'node:timers/promises'
import Sqlite from 'better-sqlite3'
import type { JobView } from '../../schemas/views.ts'
import { Run } from '../../src/main/agent/run.ts'
import { App } from '../../src/main/api/app.ts'
import { Refusal } from '../../src/main/domain/refusal.ts'
import { HOUR } from '../../src/main/domain/time.ts'
import { CarelessModel } from './careless-model.ts'
import { Dice } from './dice.ts'
import type { Records } from './judge.ts'
import { OtherSide } from './other-side.ts'
import { Person } from './person.ts'
import { type Aim, Phases } from './phases.ts'
import { watchSqlite } from './watched-sqlite.ts'
import { World } from './world.ts'

export interface Plan {
  seed: string
  folder: string
  journalFile: string
  phasesFile: string
  recordsFile: string
  /** The last life has none: it lets every job come to rest, and writes the records out. */
  aim: Aim | null
}

const HANDS = 2
/** A killed process saves no compile cache by itself, and by this step most of the code has been compiled. */
const WARM_AFTER = 16

const plan = JSON.parse(process.argv[2] ?? '') as Plan
const dice = new Dice(plan.seed)
const world = new World(plan.journalFile)
const phases = new Phases(plan.phasesFile, plan.aim)
const side = new OtherSide(world, dice, phases)

/** It is started while the last life still runs, so it is also the second process that wants the folder. */
async function takeOver(): Promise<App> {
  for (;;) {
    const leave = phases.enter('opening the folder')
    try {
      return await App.open({
        env: { WD_DATA_DIR: plan.folder },
        ownWithin: 0,
        // The first look at the clock comes once the lock is held, just before the head is signed.
        clock: { now: () => (phases.moment('opening the folder'), world.now()), at: world.at },
        connections: [side.connection],
        runAgent: (assignment, host) =>
          phases.during('agent running', () =>
            new Run(assignment, host, { model: new CarelessModel(assignment, dice), explain: () => null }).toNextStop(),
          ),
      })
    } catch (error) {
      if (!(error instanceof Refusal && error.code === 'data_folder_busy')) throw error
    } finally {
      leave()
    }
    await sleep(5)
  }
}

async function finalRecords(app: App): Promise<Records> {
  const ask = app.through('cli')
  // Past every undo delay, however far the clock was set back.
  world.pass(world.lines.reduce((latest, { at }) => Math.max(latest, at), 0) - world.now() + HOUR)
  await ask('jobs.resume', {})
  const jobs: JobView[] = []
  for (const group of ['needs_you', 'working', 'waiting', 'done'] as const) {
    let cursor: number | null | undefined
    while (cursor !== null) {
      const page = await ask('jobs.list', { group, ...(cursor !== undefined && { cursor }) })
      for (const { id } of page.jobs) jobs.push(await ask('jobs.get', { jobId: id }))
      cursor = page.next
    }
  }
  const problem = (await ask('audit.verify', {})).problem?.message ?? (await ask('app.status', {})).brokenChain
  await app.close()
  const db = new Sqlite(`${plan.folder}/who-decides.db`, { readonly: true })
  const integrity = String(db.pragma('integrity_check', { simple: true }))
  return { jobs, chainProblem: problem ?? (integrity === 'ok' ? null : integrity) }
}

// The parent holds the other end, so no life outlasts it.
process.stdin.on('end', () => process.exit(1)).resume()
watchSqlite(phases)
const app = await takeOver()
world.catchUp()
world.note({ is: 'life' })
process.stdout.write('owner\n')
await app.start()

if (plan.aim) {
  const person = new Person(app, world, side, dice)
  const { steps } = plan.aim
  let taken = 0
  for (let hand = 0; hand < HANDS; hand++)
    void (async () => {
      for (;;) {
        if (taken === WARM_AFTER) flushCompileCache()
        if (taken++ === steps) phases.cue()
        await person.step()
      }
    })()
} else {
  writeFileSync(plan.recordsFile, JSON.stringify(await finalRecords(app)))
  process.exit(0)
}
