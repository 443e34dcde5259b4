import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { fullReply, send } from '../support/model/server.ts'
import { eventStream, openaiWire } from '../support/model/wire-openai.ts'
import { answering, scripted, setEnv, trial } from '../support/provider-trial.ts'

const delta = (delta: object, finish_reason?: string) => ({ choices: [{ delta, finish_reason }] })
const part = (index?: number, id?: string, name?: string, json?: string) =>
  delta({ tool_calls: [{ index, id, function: { name, arguments: json } }] })
const [A, B] = ['{"garage":"A"}', '{"garage":"B"}']

test.each([
  ['all have index 0', [part(0, 'a', 'look_up', A), part(0, 'b', 'look_up', B)]],
  ['have no index', [part(undefined, 'a', 'look_up', A), part(undefined, 'b', 'look_up', B)]],
  ['have no id', [part(0, '', 'look_up', A), part(1, undefined, 'look_up', B)]],
  ['repeat their id', [part(0, 'a', 'look_up', ''), part(0, 'a', 'look_up', A), part(1, 'b', 'look_up', B)]],
  ['repeat their name', [part(0, 'a', 'look_up', ''), part(0, '', 'look_up', A), part(1, 'b', 'look_up', B)]],
  [
    'are interleaved',
    [
      part(0, 'a', 'look_up'),
      part(1, 'b', 'look_up'),
      part(0, '', '', A),
      delta({ content: '\n' }),
      part(1, '', '', B),
    ],
  ],
])('tool calls that %s come through whole', async (_, chunks) => {
  const answers = [
    eventStream([...chunks, delta({}, 'tool_calls')]),
    openaiWire.reply(fullReply({ text: 'Done.' }), {}),
  ]
  const { access } = await answering('openai-compatible', (response) => send(response, answers.shift()!))
  expect((await trial(access)).inputs).toEqual([{ garage: 'A' }, { garage: 'B' }])
})

test('usage counts when it comes with the last choice', async () => {
  const usage = { prompt_tokens: 5, completion_tokens: 2, total_tokens: 7 }
  const { access } = await answering('openai-compatible', eventStream([{ ...delta({ content: 'Hi' }, 'stop'), usage }]))
  expect((await trial(access)).result?.lastMessage.metadata?.usage?.totalTokens).toBe(7)
})

test('a model that is thinking aloud is not silent', async () => {
  const thoughts = Array.from({ length: 15 }, () => delta({ reasoning_content: 'Hm.' }))
  const { headers, chunks } = eventStream([...thoughts, delta({ content: 'Hi' }, 'stop')])
  const { access } = await answering('openai-compatible', async (response) => {
    response.writeHead(200, headers)
    for (const chunk of chunks) response.write(await sleep(100, chunk))
    response.end()
  })
  expect((await trial(access, { silenceMs: 1000 })).result?.toString()).toBe('Hi')
})

test.each([
  [{}, undefined],
  [{ apiKey: 'chosen\n' }, 'Bearer chosen'],
])('no OPENAI_* variable is used, with the secret %j', async (secret, authorization) => {
  const { server, access } = await scripted('openai-compatible', [{ text: 'Hi' }])
  setEnv({
    OPENAI_API_KEY: 'stray',
    OPENAI_ADMIN_KEY: 'stray',
    OPENAI_ORG_ID: 'stray',
    OPENAI_PROJECT_ID: 'stray',
    OPENAI_CUSTOM_HEADERS: 'x-extra: stray\nauthorization: stray',
    OPENAI_BASE_URL: `${server.url}/stray`,
    OPENAI_LOG: 'debug',
  })
  using debug = vi.spyOn(console, 'debug')
  expect((await trial({ ...access, secret })).result?.toString()).toBe('Hi')
  expect(server.calls[0]?.headers.authorization).toBe(authorization)
  expect(JSON.stringify(server.calls)).not.toContain('stray')
  expect(debug).not.toHaveBeenCalled()
})

test('a key that no header can hold is a credentials failure', async () => {
  const { server, access } = await scripted('openai-compatible', [])
  expect((await trial({ ...access, secret: { apiKey: 'sk-…abcd' } })).failure?.reason).toBe('model_credentials')
  expect(server.calls).toEqual([])
})

test('the stand-in lists its model', async () => {
  const { server } = await scripted('openai-compatible', [])
  expect(await (await fetch(`${server.url}/models`)).json()).toMatchObject({ data: [{ id: server.env.WD_MODEL }] })
})
