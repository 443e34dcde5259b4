// One job on Who Decides and on other agent frameworks, timed by the peer benchmark.
import { exec } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import Sqlite from 'better-sqlite3'
import { COMMITS } from '../../src/main/store/database-file.ts'
import { ROOT } from './built.ts'
import { ratio, type Row, type Setting } from './figures.ts'
import type * as Adapter from './peers-adapter.ts'
import { inTurns, median, timed } from './timing.ts'

type Timings = Record<string, Record<'startToRequestMs' | 'approveToEffectMs' | 'cycleMs', { p50: number }>>

/** As in the peer benchmark, which lacks two of the floors. */
const [WARM_UP, SAMPLES] = [400, 300]

async function warmRatio(works: (() => Promise<unknown>)[]): Promise<number> {
  const times = await inTurns(
    WARM_UP + SAMPLES,
    works.map((work) => () => timed(work)),
  )
  const [first = NaN, second = NaN] = times.map((each) => median(each.slice(WARM_UP)))
  return first / second
}

/** An approval changes a page of the file's header and of each of twelve tables and indexes, or more if one is full. */
const PAGES_OF_APPROVAL = 13

/** The time of a flushed commit that changes as many pages as an approval, over that of one page, in turns. */
async function costOfPages(folder: string): Promise<number> {
  const db = new Sqlite(join(folder, 'pages.db'))
  try {
    db.exec(`PRAGMA journal_mode = WAL; ${COMMITS.flushed}; CREATE TABLE pages (turn INTEGER, filling BLOB)`)
    for (let page = 0; page < PAGES_OF_APPROVAL; page++) db.exec('INSERT INTO pages VALUES (1000, zeroblob(3000))')
    const change = db.prepare('UPDATE pages SET turn = turn + 1 WHERE rowid <= ?')
    return await warmRatio([PAGES_OF_APPROVAL, 1].map((pages) => async () => change.run(pages)))
  } finally {
    db.close()
  }
}

/** The time of bare Strands over that of our whole cycle, in turns. */
async function shareOfStrands(folder: string): Promise<number> {
  const built = pathToFileURL(resolve(ROOT, 'out/bench-peers/adapter.js'))
  const { open, bareStrands } = (await import(built.href)) as typeof Adapter
  const app = await open(folder, async () => 'receipt')
  try {
    const cycle = async (): Promise<unknown> => app.approve('', await app.start())
    return await warmRatio([bareStrands, cycle])
  } finally {
    await app.close()
  }
}

export async function peers(setting: Setting): Promise<Row[]> {
  const tool = resolve(ROOT, process.env.WD_SHARED ?? '../shared', 'tools/peer-bench')
  if (!existsSync(tool))
    throw new Error('It needs the peer benchmark: set WD_SHARED to the folder with tools/peer-bench.')
  const { stdout } = await promisify(exec)('npm run -s bench:peers', { cwd: ROOT })
  const { timings } = JSON.parse(stdout) as { timings: Timings }
  const [ours, langGraph, openAi] = ['product', 'langgraph', 'openai-agents'].map((name) => ({
    effect: timings[name]!.approveToEffectMs.p50,
    cycle: timings[name]!.cycleMs.p50,
  }))
  const fasterEffect = Math.min(langGraph!.effect, openAi!.effect)
  // It makes one commit before its stop, and four in all, as we flush four: job, request, claim and receipt.
  const commits = timings['four-bare-commits']!
  const strands = ours!.cycle * (await shareOfStrands(setting.newFolder()))
  const pages = commits.startToRequestMs.p50 * (await costOfPages(setting.newFolder()))
  return [
    {
      title: 'Approval to effect',
      figures: [
        ratio('The faster of LangGraph and OpenAI Agents', [ours!.effect, fasterEffect], 'ms', 0.5),
        ratio('Floor: one bare flushed commit, over the same', [commits.startToRequestMs.p50, fasterEffect], 'ms'),
        ratio(`Floor: the same with an approval's ${PAGES_OF_APPROVAL} pages`, [pages, fasterEffect], 'ms'),
      ],
    },
    {
      title: 'Whole cycle',
      figures: [
        ratio('LangGraph, saving each step', [ours!.cycle, langGraph!.cycle], 'ms', 0.5),
        ratio('OpenAI Agents', [ours!.cycle, openAi!.cycle], 'ms', 1),
        ratio('Floor: four bare flushed commits, over OpenAI Agents', [commits.cycleMs.p50, openAi!.cycle], 'ms'),
        ratio('Floor: Strands with no storage, over OpenAI Agents', [strands, openAi!.cycle], 'ms'),
      ],
    },
  ]
}
