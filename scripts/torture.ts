// Kills the real engine again and again, and counts what went wrong. See docs/faults.md.
import { randomInt } from 'node:crypto'
import { mkdtempSync, rmSync } from 'node:fs'
import { availableParallelism, tmpdir } from 'node:os'
import { join } from 'node:path'
import { InvalidArgumentError, program } from 'commander'
import pLimit from 'p-limit'
import type { Line } from './torture/journal.ts'
import { FAULTS, judge, type Verdict } from './torture/judge.ts'
import { type Aftermath, bundleLife, killRepeatedly } from './torture/lives.ts'

/** Short enough that first starts are killed too, and that a fault's journal can be read. */
const KILLS_A_FOLDER = 50
const FOLDERS_AT_ONCE = Math.min(availableParallelism(), 4)

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1 up.')
  return Number(text)
}

const { kills, seed, minutes } = program
  .name('npm run torture --')
  .option('--kills <count>', 'how often to kill it', wholeNumber, 1000)
  .option('--seed <number>', 'fixes the choices, though not the timing', wholeNumber, randomInt(1, 1e9))
  .option('--minutes <count>', 'when to give up and fail', wholeNumber, 30)
  .parse()
  .opts<{ kills: number; seed: number; minutes: number }>()

function printCounts(title: string, names: string[]): void {
  console.log(`\n${title}`)
  for (const [name, all] of [...Map.groupBy(names, (each) => each)].sort(([a], [b]) => a.localeCompare(b)))
    console.log(`${String(all.length).padStart(8)}  ${name}`)
}

function nameOf(line: Line): string | [] {
  if (line.is === 'sent') return `clicks: ${line.click.does === 'decide' ? line.click.response.verb : line.click.does}`
  if (line.is === 'refused') return `refused: ${line.code}`
  return line.is === 'call' || line.is === 'effect' ? `${line.is}s` : []
}

const root = mkdtempSync(join(tmpdir(), 'who-decides-torture-'))
const stop = new AbortController()
setTimeout(() => stop.abort(new Error(`It did not finish in ${minutes} minutes.`)), minutes * 60_000).unref()
for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => stop.abort(new Error('It was interrupted.')))

async function tortureFolder(bundle: string, index: number): Promise<Aftermath & { verdict: Verdict }> {
  stop.signal.throwIfAborted()
  const place = join(root, `folder-${index + 1}`)
  const share = Math.min(KILLS_A_FOLDER, kills - index * KILLS_A_FOLDER)
  const aftermath = await killRepeatedly(bundle, place, { seed: `${seed} ${index}`, kills: share, signal: stop.signal })
  const verdict = judge(aftermath.lines, aftermath.records)
  const faults = FAULTS.flatMap((name) => verdict[name].map((fault) => `\n  ${name}: ${fault}`))
  console.log(`Folder ${index + 1}: ${share} kills, ${faults.length} faults${faults.join('')}`)
  if (faults.length === 0) rmSync(place, { recursive: true })
  return { ...aftermath, verdict }
}

console.log(`Seed ${seed}`)
try {
  const bundle = await bundleLife(join(root, 'bundle'))
  const folders = Array.from({ length: Math.ceil(kills / KILLS_A_FOLDER) }, (_none, index) => index)
  const results = await pLimit(FOLDERS_AT_ONCE).map(folders, (index) => tortureFolder(bundle, index))
  const hits = results.flatMap((result) => result.hits)
  printCounts(
    'Where the kills landed (one may hit several jobs)',
    hits.flatMap((phases): string[] => (phases.length > 0 ? phases : ['elsewhere'])),
  )
  printCounts(
    'What was sent, and what came of it',
    results.flatMap(({ lines }) => lines.flatMap(nameOf)),
  )
  printCounts(
    'How the jobs stand',
    results.flatMap(({ records }) => records.jobs.map(({ job }) => job.state)),
  )
  const counts = FAULTS.map((name) => [name, results.flatMap(({ verdict }) => verdict[name]).length] as const)
  const isClean = counts.every(([, count]) => count === 0)
  if (isClean) rmSync(root, { recursive: true })
  else process.exitCode = 1
  console.log(`\n${Math.round(process.uptime())} seconds.${isClean ? '' : ` The folders with faults are in ${root}.`}`)
  console.log(JSON.stringify({ kills: hits.length, ...Object.fromEntries(counts) }))
} catch (error) {
  stop.abort(error)
  console.error(stop.signal.reason, `\nThe folders are in ${root}.`)
  process.exitCode = 1
}
