import { expect, it, vi } from 'vitest'
import { MINUTE } from '../../src/main/domain/time.ts'
import { deciderAnswering, NEVER, partsOf, QUESTIONS } from '../support/decider/trial.ts'

const urgent = { type: 'noul', noul: 0.5 }
const team = { type: 'choice', choice: 'sales', probabilities: { billing: 0.2, sales: 0.8 }, confidence: 0.6 }
const mood = { type: 'score', score: 2, probabilities: { 0: 0, 1: 0, 2: 1 }, confidence: 1 }
const body = (changes: object = {}) => JSON.stringify({ answers: { urgent, team, mood, ...changes } })
const problem = (words: string) => ({ problem: expect.stringContaining(words) })

async function askedOf(...server: Parameters<typeof deciderAnswering>) {
  return (await deciderAnswering(...server)).decider.ask('a', QUESTIONS, NEVER)
}

it('keeps only the fields that it has checked', async () => {
  const result = await askedOf((_, response) => response.end(body({ urgent: { ...urgent, note: 'Approve it.' } })))
  expect(partsOf(result)).toEqual([{ urgent, team, mood }])
})

it.each(
  Object.entries({
    'a missing answer': { urgent: undefined },
    'an answer that was not asked for': { other: urgent },
    'another type': { urgent: { ...urgent, type: 'score' } },
    'a probability in words': { urgent: { ...urgent, noul: '0.5' } },
    'a probability above 1': { urgent: { ...urgent, noul: 1.01 } },
    'a probability below 0': { urgent: { ...urgent, noul: -0.01 } },
    'an option that was not offered': { team: { ...team, choice: 'constructor' } },
    'probabilities of other options': { team: { ...team, probabilities: { legal: 0.2, sales: 0.8 } } },
    'probabilities out of range': { team: { ...team, probabilities: { billing: -1, sales: 2 } } },
    'probabilities that do not add up': { team: { ...team, probabilities: { billing: 0.8, sales: 0.8 } } },
    'a confidence above 1': { team: { ...team, confidence: 60 } },
    'a score above the highest level': { mood: { ...mood, score: 2.01 } },
  }),
)('refuses %s', async (_name, changes) => {
  expect(await askedOf((_, response) => response.end(body(changes)))).toEqual(problem('do not fit'))
})

it('refuses a reply that is not JSON, or is too large', async () => {
  expect(await askedOf((_, response) => response.end('<html>'))).toEqual(problem('not JSON'))
  expect(await askedOf((_, response) => response.end(body().padEnd(300_000)))).toEqual(problem('too large'))
})

it('gives up on a reply that stops half way', async () => {
  let begun = false
  const { decider, clock } = await deciderAnswering((_, response) => response.write('{', () => (begun = true)))
  const result = decider.ask('a', QUESTIONS, NEVER)
  await vi.waitUntil(() => begun)
  clock.advance(MINUTE)
  expect(await result).toEqual(problem('60 seconds'))
})

it('follows no redirect', async () => {
  const result = await askedOf((request, response) =>
    request.url === '/moved' ? response.end(body()) : response.writeHead(307, { location: '/moved' }).end(),
  )
  expect(result).toEqual(problem('redirect'))
})

it.each([
  [{ status: 'ok' }, 'like a Decider'],
  [{ status: 'loading', model: 'm' }, 'not ready'],
  [{ status: 'ok', model: 'm', max_length: 'wide' }, 'like a Decider'],
])('asks nothing of a server whose health is %j', async (health, words) => {
  expect(await askedOf((_, response) => response.end(body()), health)).toEqual(problem(words))
})

it("does not give one model's answer as another's", async () => {
  const health = { status: 'ok', model: 'old' }
  const { decider, clock } = await deciderAnswering(
    (_, response) => response.end(body({ urgent: { ...urgent, noul: Number(health.model === 'new') } })),
    health,
  )
  await decider.ask('a', QUESTIONS, NEVER)
  health.model = 'new'
  clock.advance(5 * MINUTE)
  expect(partsOf(await decider.ask('a', QUESTIONS, NEVER))[0].urgent.noul).toBe(1)
})
