import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** Each one's results. They take turns at going first, so that a machine which slows down slows them all. */
export async function inTurns<Result>(rounds: number, measures: (() => Promise<Result>)[]): Promise<Result[][]> {
  const sides = measures.map((measure) => ({ measure, results: [] as Result[] }))
  for (let round = 0; round < rounds; round++)
    for (const { measure, results } of round % 2 ? sides.toReversed() : sides) results.push(await measure())
  return sides.map(({ results }) => results)
}

export async function medians(rounds: number, measures: (() => Promise<number>)[]): Promise<number[]> {
  return (await inTurns(rounds, measures)).map(median)
}

/** How long the work takes, and the longest that the event loop stands still meanwhile. */
export async function watched(work: () => Promise<unknown>): Promise<{ took: number; block: number }> {
  const delay = monitorEventLoopDelay({ resolution: 1 })
  delay.enable()
  // A block shows only between two of the monitor's own turns.
  await sleep(5)
  const took = await timed(work)
  await sleep(5)
  delay.disable()
  return { took, block: delay.max / 1e6 }
}
