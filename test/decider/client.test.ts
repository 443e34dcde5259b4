import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { openDecider } from '../../src/main/agent/decider/client.ts'
import { MINUTE, SECOND } from '../../src/main/domain/time.ts'
import { deciderTrial, NEVER, partsOf, QUESTIONS } from '../support/decider/trial.ts'
import { tempFolder } from '../support/folder.ts'

const problem = (words: string) => ({ problem: expect.stringContaining(words) })

it('asks all three types of question in one request', async () => {
  const verdicts = { urgent: 0.9, team: { choice: 'sales', confidence: 0.6 }, mood: 1.5 }
  const { server, ask } = await deciderTrial(({ name }) => verdicts[name])
  expect(partsOf(await ask('Help!'))).toEqual([
    {
      urgent: { type: 'noul', noul: 0.9 },
      team: { type: 'choice', choice: 'sales', probabilities: { billing: 0.2, sales: 0.8 }, confidence: 0.6 },
      mood: { type: 'score', score: 1.5, probabilities: { 0: 0, 1: 0.5, 2: 0.5 }, confidence: 0.5 },
    },
  ])
  expect(server.requests).toEqual([{ state: 'Help!', questions: QUESTIONS }])
})

it('infers the type of each answer from its question', () => {
  const root = join(import.meta.dirname, '../..')
  const folder = tempFolder()
  const right = [
    `import type { openDecider } from ${JSON.stringify(join(root, 'src/main/agent/decider/client.ts'))}`,
    'declare const decider: ReturnType<typeof openDecider>',
    `const result = await decider.ask('', ${JSON.stringify(QUESTIONS)}, AbortSignal.abort())`,
    "if ('problem' in result) throw new Error(result.problem)",
    'const [{ urgent, team, mood }] = result.parts',
    "const read: [number, 'billing' | 'sales', number, number] = [urgent.noul, team.choice, team.probabilities.sales, mood.score]",
  ]
  const wrong = ['urgent.choice', "team.choice === 'legal'", 'team.probabilities.legal', 'result.parts[0].unasked']
  writeFileSync(join(folder, 'use.mts'), [...right, ...wrong].join('\n'))
  const compilerOptions = { types: ['node'], typeRoots: [join(root, 'node_modules/@types')] }
  writeFileSync(
    join(folder, 'tsconfig.json'),
    JSON.stringify({ extends: join(root, 'tsconfig.base.json'), compilerOptions }),
  )
  const tsc = join(root, 'node_modules/typescript/bin/tsc')
  const { stdout } = spawnSync(process.execPath, [tsc, '--pretty', 'false'], { cwd: folder, encoding: 'utf8' })
  const refused = [...stdout.matchAll(/^use\.mts\((\d+),/gm)].map(([, line]) => [...right, ...wrong][Number(line) - 1])
  expect(refused, stdout).toEqual(wrong)
})

describe('the queue', () => {
  it('sends one request at a time, whoever asks', async () => {
    const { server, decider, ask } = await deciderTrial()
    await ask('first')
    await Promise.all([ask('a'), decider.check(), ask('b'), ask('c')])
    expect([server.requests.length, server.overlaps]).toEqual([5, 0])
  })

  it('lets aborted callers go at once, and sends no more until the server is free', async () => {
    const gate = Promise.withResolvers<undefined>()
    const { server, ask } = await deciderTrial(() => gate.promise)
    const caller = new AbortController()
    const left = Promise.allSettled([ask('sent', caller.signal), ask('queued', caller.signal)])
    const staying = ask('staying')
    await vi.waitUntil(() => server.requests.length > 0)
    caller.abort('cancelled')
    expect(await left).toEqual(Array(2).fill({ status: 'rejected', reason: 'cancelled' }))
    await new Promise((resolve) => setTimeout(resolve, 50))
    gate.resolve(undefined)
    expect(partsOf(await staying)).toHaveLength(1)
    expect([server.requests.map(({ state }) => state), server.overlaps]).toEqual([['sent', 'staying'], 0])
    await expect(ask('staying', caller.signal)).rejects.toBe('cancelled')
  })
})

describe('the cache', () => {
  it('asks once about the same text and questions, and gives each caller its own copy', async () => {
    const { server, decider, ask } = await deciderTrial(({ name }) => (name === 'urgent' ? 0.9 : undefined))
    for (const result of await Promise.all([ask('a'), ask('a')])) partsOf(result)[0].urgent.noul = 0
    expect(partsOf(await ask('a'))[0].urgent.noul).toBe(0.9)
    expect(server.requests).toHaveLength(1)
    await decider.ask('a', { urgent: QUESTIONS.urgent }, NEVER)
    expect(server.requests).toHaveLength(2)
  })

  it('keeps the 500 answers that were last used', async () => {
    const { server, ask } = await deciderTrial()
    for (let index = 0; index < 500; index++) await ask(`${index}`)
    for (const text of ['0', 'one more', '0', '1']) await ask(text)
    expect(server.requests.slice(500).map(({ state }) => state)).toEqual(['one more', '1'])
  })
})

describe('a failure', () => {
  it.each([
    [401, 'token'],
    [422, '422'],
    [500, '500'],
    [503, '503'],
    ['wrong-shape', 'do not fit'],
    ['hang', '60 seconds'],
  ] as const)('(%s) is the answer to every call for five minutes', async (fault, words) => {
    const { server, clock, ask } = await deciderTrial()
    server.fault = fault
    const calls = Promise.all([ask('a'), ask('b'), ask('c')])
    await vi.waitUntil(() => server.requests.length > 0)
    if (fault === 'hang') clock.advance(60 * SECOND)
    expect(await calls).toEqual(Array(3).fill(problem(words)))
    expect(JSON.stringify(await calls)).not.toContain(server.env.DECIDER_TOKEN)
    server.fault = undefined
    clock.advance(5 * MINUTE - 1)
    expect(await ask('d')).toEqual(problem(words))
    expect(server.requests).toHaveLength(1)
    clock.advance(1)
    expect(partsOf(await ask('a'))).toHaveLength(1)
    expect(clock.timers.size).toBe(0)
  })

  it('is not what a slow CPU is', async () => {
    const { server, clock, ask } = await deciderTrial()
    server.answer = ({ name }) => {
      if (name === 'urgent') clock.advance(59 * SECOND)
      return undefined
    }
    expect(partsOf(await ask('a'))).toHaveLength(1)
  })

  it('is not prolonged by a clock that is set back', async () => {
    const { server, clock, ask } = await deciderTrial()
    server.fault = 503
    await ask('a')
    server.fault = undefined
    clock.jump(-60 * MINUTE)
    expect(partsOf(await ask('a'))).toHaveLength(1)
  })

  it('is ended by a check that passes, and a check is never answered from the cache', async () => {
    const { server, decider, ask } = await deciderTrial()
    await decider.check()
    server.fault = 503
    expect(await decider.check()).toEqual(problem('503'))
    server.fault = undefined
    expect(await decider.check()).toEqual({ model: 'strands-decider-stand-in' })
    expect(partsOf(await ask('a'))).toHaveLength(1)
  })

  it.each(['secret-but-wrong', 'secret\nline', 'secret…'])('of the token %j does not repeat it', async (token) => {
    const { server, clock } = await deciderTrial()
    const result = await openDecider({ url: `${server.url}/`, token }, clock).check()
    expect(result).toEqual(problem('token'))
    expect(JSON.stringify(result)).not.toContain('secret')
  })

  it('to connect is a problem too', async () => {
    const { server, ask } = await deciderTrial()
    await server.close()
    expect(await ask('a')).toEqual(problem('could not be reached'))
  })
})
