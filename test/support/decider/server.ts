import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import type { DeciderQuestion } from '../../../src/main/domain/decider.ts'

/** A number is the noul or the score, and a string the choice. Nothing means 0, or the first option. */
type Verdict = number | string | { choice: string; confidence: number } | undefined
type Answerer = (call: { name: string; state: string; question: DeciderQuestion }) => Verdict | Promise<Verdict>
type Fault = 401 | 422 | 500 | 503 | 'hang' | 'wrong-shape'

interface Asked {
  state: string
  questions: Record<string, DeciderQuestion>
}

const MODEL = 'strands-decider-stand-in'
const TOKEN = 'decider-token-7c41e9'

const round = (value: number) => Number(value.toFixed(4))

function answerTo(question: DeciderQuestion, verdict: Verdict) {
  if (question.type === 'noul') return { type: 'noul', noul: verdict ?? 0 }
  const names = Object.keys(question.criteria)
  const spread = (share: (name: string) => number) =>
    Object.fromEntries(names.map((name) => [name, round(share(name))]))
  if (question.type === 'score') {
    const score = Number(verdict ?? 0)
    const deviation = Math.sqrt((score % 1) * (1 - (score % 1)))
    return {
      type: 'score',
      score,
      legend: Object.fromEntries(question.criteria.entries()),
      probabilities: spread((level) => Math.max(0, 1 - Math.abs(score - Number(level)))),
      confidence: round(1 - deviation / ((names.length - 1) / 2)),
    }
  }
  const { choice, confidence } = typeof verdict === 'object' ? verdict : { choice: verdict ?? names[0], confidence: 1 }
  const probabilities = spread((name) => (1 - confidence) / names.length + (name === choice ? confidence : 0))
  return { type: 'choice', choice, probabilities, confidence }
}

/** The longest question has first claim on the window. Each byte is a token, as in the densest text. */
function whatIsRead({ state, questions }: Asked, window: number) {
  const sizes = Object.values(questions).map((question) => Buffer.byteLength(JSON.stringify(question)))
  return Buffer.from(state).toString('utf8', 0, Math.max(1, window - Math.max(...sizes)))
}

function reply(response: ServerResponse, status: number, body: object) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
}

/** A Strands Decider on loopback, with `answer` in place of its model. */
export async function startDecider(answer: Answerer = () => undefined, token = TOKEN) {
  let open = 0

  async function evaluate(request: IncomingMessage, response: ServerResponse) {
    if (open++ > 0) decider.overlaps++
    // Long enough for a request that was sent at the same time to arrive.
    const asked = (await Promise.all([json(request), setTimeout(2)]))[0] as Asked
    decider.requests.push(asked)
    const { authorization } = request.headers
    const fault = authorization === `Bearer ${token}` ? decider.fault : 401
    if (fault === 'hang') return once(response, 'close')
    if (fault === 'wrong-shape') return reply(response, 200, { model: MODEL, answers: ['yes'] })
    // Gateways do repeat the credentials that they were sent.
    if (fault) return reply(response, fault, { detail: `Refused a request with ${authorization}` })
    const state = whatIsRead(asked, decider.window)
    const answers: Record<string, object> = {}
    for (const [name, question] of Object.entries(asked.questions))
      answers[name] = answerTo(question, await decider.answer({ name, state, question }))
    const usage = { input_tokens: Buffer.byteLength(state), output_tokens: Object.keys(answers).length }
    reply(response, 200, { model: MODEL, answers, usage, latency_ms: 2 })
  }

  const server = createServer((request, response) => {
    const route = `${request.method} ${request.url}`
    if (route === 'GET /health') return reply(response, 200, { status: 'ok', model: MODEL, max_length: decider.window })
    if (route !== 'POST /v1/systemone') return reply(response, 404, { detail: 'Not Found' })
    void evaluate(request, response)
      .catch((error) => reply(response, 500, { detail: String(error) }))
      .finally(() => open--)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`

  const decider = {
    url,
    env: { DECIDER_URL: url, DECIDER_TOKEN: token },
    /** The body of each question as it was sent, refused or not. Health checks are left out. */
    requests: [] as Asked[],
    /** How many questions arrived while another was being answered. */
    overlaps: 0,
    answer,
    /** Questions fail in this way, while the health check still passes. */
    fault: undefined as Fault | undefined,
    window: 4096,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve))
      server.closeAllConnections()
      await closed
    },
  }
  return decider
}
