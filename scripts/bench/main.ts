// npm run bench -- [NAME…] [--quick] [--keep FOLDER]. See docs/performance.md.
import { mkdtempSync, rmSync } from 'node:fs'
import { cpus, loadavg, tmpdir, totalmem, type } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { messageOf } from '../../src/main/domain/refusal.ts'
import { details, holds, type Row, type Setting, summary } from './figures.ts'
import { timed } from './timing.ts'

type Benchmark = (setting: Setting) => Promise<Row[]>

const GOALS: Record<string, () => Promise<Benchmark>> = {
  peers: async () => (await import('./peers.ts')).peers,
  calls: async () => (await import('./model-calls.ts')).modelCalls,
  start: async () => (await import('./start.ts')).start,
  idle: async () => (await import('./idle.ts')).idle,
  history: async () => (await import('./history.ts')).history,
  blocking: async () => (await import('./blocking.ts')).blocking,
  mail: async () => (await import('./mail.ts')).mailSearch,
}
/** These have no goal, and run only when they are named. */
const OTHERS: typeof GOALS = {
  cli: async () => (await import('./command-line.ts')).commandLine,
  window: async () => (await import('./screens.ts')).inWindow,
  console: async () => (await import('./screens.ts')).inConsole,
  record: async () => (await import('./history.ts')).wholeRecord,
}
const ALL = { ...GOALS, ...OTHERS }

const { values: flags, positionals } = parseArgs({
  options: { quick: { type: 'boolean', default: false }, keep: { type: 'string' } },
  allowPositionals: true,
})
const names = positionals.includes('all') ? Object.keys(ALL) : positionals.length ? positionals : Object.keys(GOALS)
const unknown = names.find((name) => !Object.hasOwn(ALL, name))
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${Object.keys(ALL).join(', ')}, all.`)
  process.exit(1)
}

const root = mkdtempSync(join(tmpdir(), 'who-decides-bench-'))
process.once('exit', () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }))
// Only an orderly exit ends the servers and the apps that were started.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1))
const setting: Setting = {
  isQuick: flags.quick,
  kept: resolve(flags.keep ?? root),
  newFolder: () => mkdtempSync(join(root, 'data-')),
}

const memory = `${Math.round(totalmem() / 2 ** 30)} GB`
const load = `load average ${loadavg()[0]?.toFixed(1)} at the start`
const hardware = `${type()}, ${cpus().length} cores of ${cpus()[0]?.model}, ${memory}, Node ${process.versions.node}, ${load}`
const rows: Row[] = []
const failures: Record<string, string> = {}
for (const name of names) {
  try {
    const took = await timed(async () => {
      for (const row of await (
        await ALL[name]!()
      )(setting)) {
        rows.push(row)
        console.log(details(row))
      }
    })
    console.error(`${name} took ${Math.round(took / 1000)} s\n`)
  } catch (error) {
    failures[name] = messageOf(error).split('\n')[0]!
    console.error(`${name} was not measured: ${messageOf(error)}\n`)
    process.exitCode = 1
  }
}
console.log(`${hardware}${flags.quick ? ', on small sizes' : ''}.\n\n${summary(rows, failures)}\n`)
console.log(
  JSON.stringify({ hardware, quick: flags.quick, rows: rows.map((row) => ({ ...row, holds: holds(row) })), failures }),
)
