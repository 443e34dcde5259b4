// Times the reads of documents, the trip to the worker included, and the longest that the main thread is held up.
import { cpus } from 'node:os'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout } from 'node:timers/promises'
import { inBackground } from '../src/main/connections/background/index.ts'
import { messageOf } from '../src/main/domain/refusal.ts'
import { longStatement, pdfBomb, pdfOf } from '../test/documents/samples.ts'

const PAGE = Array.from({ length: 60 }, (_, line) => `Item ${line}, parts and labour, $${line}.50`).join('\n')

function statement(rows: number): () => Promise<unknown> {
  const bytes = Buffer.from(longStatement(rows))
  return () => inBackground('documents', 'recurring', [[{ id: 'bank.csv', bytes }], {}])
}

function pdf(bytes: Uint8Array, from = 1): () => Promise<unknown> {
  return () => inBackground('documents', 'excerpt', [{ name: 'a.pdf', bytes }, from, 'UTC'])
}

async function time(name: string, work: () => Promise<unknown>, runs: number): Promise<void> {
  const delay = monitorEventLoopDelay({ resolution: 1 })
  delay.enable()
  await setTimeout(5)
  const times: number[] = []
  let refusal = ''
  const before = process.threadCpuUsage()
  for (let run = 0; run < runs; run++) {
    const start = performance.now()
    await work().catch((error: unknown) => (refusal = messageOf(error)))
    times.push(performance.now() - start)
  }
  delay.disable()
  // On a busy machine the thread also waits for a core, which its own work does not show.
  const { user, system } = process.threadCpuUsage(before)
  const worked = ((user + system) / 1000 / runs).toFixed(0)
  const median = times.toSorted((a, b) => a - b)[runs >> 1] ?? 0
  console.log(
    `${name}: ${median.toFixed(0)} ms, held up ${(delay.max / 1e6).toFixed(0)} ms, worked ${worked} ms. ${refusal}`,
  )
}

console.log(`${cpus().length} cores, ${cpus()[0]?.model}, Node ${process.version}`)
await time('300 rows, starting the worker', statement(300), 1)
await time('300 rows', statement(300), 5)
await time('10,000 rows', statement(10_000), 5)
await time('99,000 rows', statement(99_000), 3)
await time('2 pages, loading the library', pdf(pdfOf([PAGE, PAGE])), 1)
await time('2 pages', pdf(pdfOf([PAGE, PAGE])), 5)
await time('From page 1,990 of 2,000', pdf(pdfOf(Array<string>(2000).fill(PAGE)), 1990), 3)
await time('100,000 pages', pdf(pdfOf(Array<string>(100_000).fill(''))), 1)
await time('A page that inflates to 4 GB', pdf(pdfBomb(4000)), 1)
