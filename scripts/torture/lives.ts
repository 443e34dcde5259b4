// Starts one life after another on a data folder, and kills each.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { build } from 'vite'
import { Dice } from './dice.ts'
import { type Line, read } from './journal.ts'
import type { Records } from './judge.ts'
import type { Plan } from './life.ts'
import { type Aim, type Phase, PHASES, phasesAtDeath } from './phases.ts'

/** Far more than any life needs, on a crowded machine too. */
const LONGEST_LIFE = 120_000
const MOST_STEPS = 40
/** Optimising compilers and collector threads only cost time in a process that lives for half a second. */
const SHORT_LIVED = ['--max-opt=1', '--single-threaded-gc', '--min-semi-space-size=32']

/** One file starts several times faster than the sources. Returns its path. */
export async function bundleLife(into: string): Promise<string> {
  await build({
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true, external: ['better-sqlite3'] },
    build: {
      ssr: join(import.meta.dirname, 'life.ts'),
      outDir: into,
      rolldownOptions: { output: { entryFileNames: '[name].mjs', chunkFileNames: '[name]-[hash].mjs' } },
    },
  })
  symlinkSync(join(import.meta.dirname, '../../node_modules'), join(into, 'node_modules'), 'junction')
  return join(into, 'life.mjs')
}

function takeAim(dice: Dice, last: Aim | undefined): Aim {
  const recovery = 'recovering an interrupted action'
  const others = (Object.keys(PHASES) as Phase[]).filter((phase) => phase !== recovery)
  // There is something to recover only after a kill that interrupted an action.
  const canRecover = last?.phase === recovery || last?.phase?.includes('effect')
  const phase = canRecover && dice.oneIn(3) ? recovery : dice.pick([null, ...others])
  return {
    phase,
    after: phase ? dice.below(PHASES[phase]) : 0,
    steps: phase ? MOST_STEPS : dice.below(MOST_STEPS),
    delay: phase && dice.oneIn(2) ? null : dice.pick([0, 0, 1, 3]),
  }
}

interface Life {
  /** It owns the folder, or has ended. */
  begun: Promise<unknown>
  ended: Promise<void>
}

function live(bundle: string, plan: Plan, signal: AbortSignal): Life {
  const child = spawn(process.execPath, [...SHORT_LIVED, bundle, JSON.stringify(plan)], {
    env: { NODE_COMPILE_CACHE: join(bundle, '../cache') },
    signal: AbortSignal.any([signal, AbortSignal.timeout(LONGEST_LIFE)]),
    killSignal: 'SIGKILL',
  })
  const owns = Promise.withResolvers<void>()
  const kill = (): boolean => child.kill('SIGKILL')
  createInterface(child.stdout).on('line', (line) => {
    if (line === 'owner') owns.resolve()
    else if (plan.aim?.delay) setTimeout(kill, plan.aim.delay)
    else kill()
  })
  const ended = Promise.all([once(child, 'exit'), text(child.stderr)]).then(([[code, killedBy], errors]) => {
    if (plan.aim ? killedBy !== 'SIGKILL' : code !== 0) throw new Error(`The app failed by itself:\n${errors}`)
  })
  return { begun: Promise.race([owns.promise, ended]), ended }
}

export interface Aftermath {
  /** For each kill, where it landed. */
  hits: Phase[][]
  lines: Line[]
  records: Records
}

export async function killRepeatedly(
  bundle: string,
  place: string,
  { seed, kills, signal }: { seed: string; kills: number; signal: AbortSignal },
): Promise<Aftermath> {
  const dice = new Dice(seed)
  const files = {
    folder: join(place, 'data'),
    journalFile: join(place, 'journal'),
    recordsFile: join(place, 'records.json'),
  }
  mkdirSync(place)
  writeFileSync(files.journalFile, '')
  const aims: Aim[] = []
  while (aims.length < kills) aims.push(takeAim(dice, aims.at(-1)))
  const plans = Array.from({ length: kills + 1 }, (_none, index): Plan => ({
    ...files,
    seed: `${seed} ${index}`,
    phasesFile: join(place, `phases-${index}`),
    aim: aims[index] ?? null,
  }))
  let last: Life | undefined
  for (const plan of plans) {
    const life = live(bundle, plan, signal)
    await Promise.all([last?.ended, life.begun])
    last = life
  }
  await last?.ended
  return {
    hits: plans.slice(0, kills).map(({ phasesFile }) => phasesAtDeath(phasesFile)),
    lines: read(files.journalFile),
    records: JSON.parse(readFileSync(files.recordsFile, 'utf8')) as Records,
  }
}
