// One job on Who Decides and on other agent frameworks, timed by the peer benchmark.
import { exec } from 'node:child_process'
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { promisify } from 'node:util'
import { ROOT } from './built.ts'
import { ratio, type Row, type Setting } from './figures.ts'
import { shares } from './peer-floors.ts'

type Timings = Record<string, Record<'startToRequestMs' | 'approveToEffectMs' | 'cycleMs', { p50: number }>>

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
  const { sqliteOfApproval, sqliteOfCycle, strandsOfCycle } = await shares(setting.newFolder())
  const [sqlite, strands] = [ours!.cycle * sqliteOfCycle, ours!.cycle * strandsOfCycle]
  return [
    {
      title: 'Approval to effect',
      figures: [
        ratio('The faster of LangGraph and OpenAI Agents', [ours!.effect, fasterEffect], 'ms', 0.5),
        ratio('Floor: our time inside SQLite, over the same', [ours!.effect * sqliteOfApproval, fasterEffect], 'ms'),
        ratio('Floor: one bare flushed commit', [commits.startToRequestMs.p50, fasterEffect], 'ms'),
      ],
    },
    {
      title: 'Whole cycle',
      figures: [
        ratio('LangGraph, saving each step', [ours!.cycle, langGraph!.cycle], 'ms', 0.5),
        ratio('OpenAI Agents', [ours!.cycle, openAi!.cycle], 'ms', 1),
        ratio('Floor: SQLite and Strands, over LangGraph', [sqlite + strands, langGraph!.cycle], 'ms'),
        ratio('Floor: the same, over OpenAI Agents', [sqlite + strands, openAi!.cycle], 'ms'),
        ratio('Of that: our time inside SQLite', [sqlite, openAi!.cycle], 'ms'),
        ratio('Of that: Strands with no storage', [strands, openAi!.cycle], 'ms'),
        ratio('Floor: four bare flushed commits', [commits.cycleMs.p50, openAi!.cycle], 'ms'),
      ],
    },
  ]
}
