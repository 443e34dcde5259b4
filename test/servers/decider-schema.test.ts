import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { beforeAll, expect, it } from 'vitest'
import { openDecider } from '../../src/main/agent/decider/client.ts'
import { TestClock } from '../support/clock.ts'
import { installPackage, readByPackage, servePackage } from '../support/decider/package.ts'
import { deciderAnswering, deciderTrial, NEVER, partsOf, QUESTIONS } from '../support/decider/trial.ts'

const FOLDER = join(process.env.WD_SHARED ?? '../shared', 'data/decider')
const EXAMPLES = readdirSync(FOLDER).filter((name) => name.endsWith('.request.json'))

let python: string
beforeAll(() => void (python = installPackage()), 300_000)

it('has examples to read', () => expect(EXAMPLES).not.toEqual([]))

it.each(EXAMPLES)('sends %s as published, and reads its reply', async (name) => {
  const asked = JSON.parse(readFileSync(join(FOLDER, name), 'utf8'))
  const reply = readFileSync(join(FOLDER, name.replace('.request.', '.response.')), 'utf8')
  let sent: unknown
  const { decider } = await deciderAnswering(async (request, response) => {
    sent = await json(request)
    response.end(reply)
  })
  expect(await decider.ask(asked.state, asked.questions, NEVER)).toEqual({ parts: [JSON.parse(reply).answers] })
  expect(sent).toEqual(asked)
})

it("sends requests that the package's model reads without loss", async () => {
  const { server, decider, ask } = await deciderTrial()
  await decider.check()
  for (const text of ['', 'Help!', 'half \ud83d', '予約😀'.repeat(500)]) partsOf(await ask(text))
  expect(readByPackage(python, 'SystemOneRequest', server.requests)).toEqual(server.requests)
  const wrong = { state: '', questions: { mood: { ...QUESTIONS.mood, criteria: ['calm'] } } }
  expect(() => readByPackage(python, 'SystemOneRequest', [wrong])).toThrow(/between 2 and 10 levels/)
})

it("has a stand-in whose replies the package's model reads without loss", async () => {
  const { server } = await deciderTrial()
  const replies: unknown[] = []
  for (const verdicts of [{}, { urgent: 0.9, team: { choice: 'sales', confidence: 0.4 }, mood: 1.5 }]) {
    server.answer = ({ name }) => verdicts[name]
    const response = await fetch(`${server.url}/v1/systemone`, {
      method: 'POST',
      headers: { authorization: `Bearer ${server.env.DECIDER_TOKEN}` },
      body: JSON.stringify({ state: 'Help!', questions: QUESTIONS }),
    })
    // The real server adds the latency after its model has been applied.
    replies.push({ ...(await response.json()), latency_ms: undefined })
  }
  expect(readByPackage(python, 'SystemOneResponse', replies)).toEqual(replies)
  expect(() => readByPackage(python, 'SystemOneResponse', [{ model: 'm', answers: ['yes'] }])).toThrow(/validation/)
})

it("works with the package's own server, and never overfills its window", async () => {
  const decider = openDecider({ url: await servePackage(python) }, new TestClock())
  expect(await decider.check()).toEqual({ model: 'no-weights' })
  expect(partsOf(await decider.ask('Help!', QUESTIONS, NEVER))).toEqual([
    {
      urgent: { type: 'noul', noul: 0.7 },
      team: { type: 'choice', choice: 'sales', probabilities: { billing: 0.3, sales: 0.7 }, confidence: 0.4 },
      mood: { type: 'score', score: 1.55, probabilities: { 0: 0.15, 1: 0.15, 2: 0.7 }, confidence: 0.2601 },
    },
  ])
  const choiceOf = (length: number) => ({
    ...QUESTIONS.team,
    criteria: Object.fromEntries(Array.from({ length }, (_, index) => [`option${index}`, 'one'])),
  })
  for (const question of [...Object.values(QUESTIONS), choiceOf(16)])
    expect(partsOf(await decider.ask('予約😀x'.repeat(300), { question }, NEVER)).length).toBeGreaterThan(3)
  expect(await decider.ask('Help!', { tooMany: choiceOf(17) }, NEVER)).toEqual({
    problem: expect.stringContaining('422'),
  })
})
