import { once } from 'node:events'
import { createServer, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'
import { onTestFinished } from 'vitest'
import { openDecider } from '../../../src/main/agent/decider/client.ts'
import { TestClock } from '../clock.ts'
import { startDecider } from './server.ts'

export const NEVER = new AbortController().signal

export const QUESTIONS = {
  urgent: { type: 'noul', instructions: 'Is it urgent?' },
  team: { type: 'choice', instructions: 'Which team?', criteria: { billing: 'payments', sales: null } },
  mood: { type: 'score', instructions: 'How cross?', criteria: ['calm', 'cross', 'furious'] },
} as const

/** A client and its stand-in, until the test ends. */
export async function deciderTrial(answer?: Parameters<typeof startDecider>[0]) {
  const server = await startDecider(answer)
  onTestFinished(() => server.close())
  const clock = new TestClock()
  const decider = openDecider({ url: server.url, token: server.env.DECIDER_TOKEN }, clock)
  const ask = (text: string, signal = NEVER) => decider.ask(text, QUESTIONS, signal)
  return { server, clock, decider, ask }
}

/** A client of a server that answers as the stand-in never would. */
export async function deciderAnswering(listener: RequestListener, health: object = { status: 'ok', model: 'm' }) {
  const server = createServer((request, response) =>
    request.url === '/health' ? response.end(JSON.stringify(health)) : listener(request, response),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const clock = new TestClock()
  return { clock, decider: openDecider({ url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }, clock) }
}

export function partsOf<Parts>(result: { parts: Parts } | { problem: string }) {
  if ('problem' in result) throw new Error(result.problem)
  return result.parts
}
