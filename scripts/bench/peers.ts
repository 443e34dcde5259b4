// One job on Who Decides and on other agent frameworks, timed by the peer benchmark.
import { exec } from 'node:child_process'
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { promisify } from 'node:util'
import { ROOT } from './built.ts'
import { ratio, type Row } from './figures.ts'

type Timings = Record<string, Record<'approveToEffectMs' | 'cycleMs', { p50: number }>>

export async function peers(): Promise<Row[]> {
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
  return [
    {
      title: 'Approval to effect',
      figures: [ratio('The faster of LangGraph and OpenAI Agents', [ours!.effect, fasterEffect], 'ms', 0.5)],
    },
    {
      title: 'Whole cycle',
      figures: [
        ratio('LangGraph, saving each step', [ours!.cycle, langGraph!.cycle], 'ms', 0.5),
        ratio('OpenAI Agents', [ours!.cycle, openAi!.cycle], 'ms', 1),
      ],
    },
  ]
}
