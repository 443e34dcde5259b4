import { createServer } from 'node:http'
import { inspect } from 'node:util'
import { describe, expect, test } from 'vitest'
import { diagnose } from '../../src/main/agent/providers/diagnosis.ts'
import { fullReply, modelEnv, send, WIRES } from '../support/model/server.ts'
import { exception, frame } from '../support/model/wire-bedrock.ts'
import { apiError, eventStream } from '../support/model/wire-openai.ts'
import { json, type Answer } from '../support/model/wire.ts'
import { accessFrom, answering, PROVIDERS, scripted, serve, trial } from '../support/provider-trial.ts'

type Case = [name: string, answer: Answer, reason: string, transient: boolean, told: RegExp]

const page = (status: number) => ({ status, headers: { 'content-type': 'text/html' }, chunks: ['<!doctype html>Hi'] })
const invalid = (message: string) => exception(400, 'ValidationException', message)
const midStream = (name: string, message: string) => ({
  status: 200,
  headers: {},
  chunks: [frame('messageStart', { role: 'assistant' }), frame(name, { message }, 'exception')],
})

// prettier-ignore
const CASES: Record<(typeof PROVIDERS)[number], Case[]> = {
  bedrock: [
    ['expired keys', exception(403, 'ExpiredTokenException', 'The security token is expired'), 'credentials', false, /AWS_SESSION_TOKEN/],
    ['a bad API key', WIRES.bedrock.refuse('credentials', { authorization: 'Bearer x' }), 'credentials', false, /wrong or expired/],
    ['no access', exception(403, 'AccessDeniedException', 'User is not authorized'), 'credentials', false, /AWS console/],
    ['no use case form', exception(404, 'ResourceNotFoundException', 'Model use case details have not been submitted'), 'credentials', false, /AWS console/],
    ['a bare model id', invalid('Invocation of model ID x with on-demand throughput isn’t supported.'), 'unknown', false, /inference profile/],
    ['a daily quota', exception(429, 'ThrottlingException', 'Too many tokens per day'), 'throttled', false, /quota/],
    ['no tools', invalid("This model doesn't support tool use in streaming mode."), 'refused', false, /supports tools/],
    ['throttling mid-stream', midStream('throttlingException', 'Slow down'), 'throttled', true, /Slow down/],
    ['an error mid-stream', midStream('modelStreamErrorException', 'Oops'), 'unreachable', true, /Oops/],
    ['a refusal mid-stream', midStream('validationException', 'Not so'), 'refused', false, /Not so/],
  ],
  'openai-compatible': [
    ['no credit', apiError(429, 'insufficient_quota', 'Check your plan.'), 'throttled', false, /quota/],
    ['no access', apiError(403, 'model_not_found', 'Project `p` does not have access to model `m`'), 'credentials', false, /WD_API_KEY/],
    ["Ollama's unknown model", apiError(404, null, 'model "x" not found, try pulling it first'), 'unknown', false, /pulling/],
    ["Ollama's model without tools", apiError(400, null, 'gemma:2b does not support tools'), 'refused', false, /supports tools/],
    ["Ollama's wrong path", { status: 404, headers: {}, chunks: ['404 page not found'] }, 'unreachable', false, /ends in \/v1/],
    ["LM Studio's wrong path", json(200, { error: 'Unexpected endpoint or method.' }), 'unreachable', false, /Unexpected endpoint/],
    ['llama-server without tools', apiError(500, null, 'tools param requires --jinja flag'), 'refused', false, /--jinja/],
    ["llama-server's full context", apiError(400, null, 'request exceeds the available context size'), 'refused', false, /larger context/],
    ['llama-server starting', apiError(503, null, 'Loading model'), 'unreachable', true, /Loading model/],
    ['words outside `error`', json(422, { detail: 'Not so' }), 'refused', false, /Not so/],
    ['overflow mid-stream', eventStream([{ error: { message: 'The context length is 4096' } }]), 'refused', false, /larger context/],
    ['an error mid-stream', eventStream([{ error: { message: 'Oops' } }]), 'unreachable', true, /Oops/],
  ],
}

describe.each(PROVIDERS)('%s', (provider) => {
  const wire = WIRES[provider]
  const address = provider === 'bedrock' ? 'AWS_ENDPOINT_URL' : 'WD_BASE_URL'
  const whole = wire.reply(fullReply({ tool: 'look_up', input: { garage: 'North' } }), {})

  test.each([
    ['credentials', 'model_credentials', false, provider === 'bedrock' ? 'AWS_ACCESS_KEY_ID' : 'WD_API_KEY'],
    ['unknown-model', 'model_unknown', false, 'WD_MODEL'],
    ['throttle', 'model_throttled', true, 'WD_MODEL'],
    ['server-error', 'model_unreachable', true, address],
    ['broken-stream', 'model_unreachable', true, address],
    ['hang', 'model_unreachable', false, 'WD_MODEL'],
    ['context-overflow', 'model_refused', false, 'WD_MODEL'],
  ] as const)('%s is %s, after one request', async (fail, reason, transient, variable) => {
    const { server, access } = await scripted(provider, [{ fail }])
    const { failure } = await trial(access, fail === 'hang' ? { silenceMs: 1000 } : {})
    expect(failure).toMatchObject({ reason, transient })
    expect(failure?.fix).toMatch(new RegExp(`Settings.*${variable}`))
    expect(server.calls).toHaveLength(1)
    await expect.poll(() => server.openConnections()).toBe(0)
  })

  test.each<Case>([
    ...CASES[provider],
    ['a web page', page(200), 'unreachable', false, /web page/],
    ['a web page for a missing path', page(404), 'unreachable', false, /web page/],
    ["a gateway's error page", page(502), 'unreachable', true, /502/],
    ['a stream that ends early', { ...whole, chunks: whole.chunks.slice(0, 3) }, 'unreachable', true, /broke off/],
    ['any other 400', wire.badRequest('Not so'), 'refused', false, /Not so/],
  ])('%s is explained', async (_, answer, reason, transient, told) => {
    const { server, access } = await answering(provider, answer)
    const { failure, inputs } = await trial(access)
    expect(failure).toMatchObject({ reason: `model_${reason}`, transient })
    expect(`${failure?.message} ${failure?.fix}`).toMatch(told)
    expect(server.requests).toHaveLength(1)
    expect(inputs).toEqual([])
    await expect.poll(() => server.openConnections()).toBe(0)
  })

  test('a server that has stopped is unreachable', async () => {
    const { server, access } = await scripted(provider, [])
    await server.close()
    const { failure } = await trial(access)
    expect(failure).toMatchObject({ reason: 'model_unreachable', transient: false })
    expect(failure?.message).toContain('refused the connection')
  })

  test('a server without TLS at an https address is unreachable', async () => {
    const { origin } = await serve(createServer(), page(200))
    const { failure } = await trial(accessFrom(modelEnv(provider, origin.replace('http:', 'https:'))))
    expect(failure).toMatchObject({ reason: 'model_unreachable', transient: false })
    expect(failure?.message).toContain('secure connection')
  })

  test('a redirect is not followed', async () => {
    const elsewhere = await serve(wire.createServer(), whole)
    const { access } = await answering(provider, { status: 307, headers: { location: elsewhere.origin }, chunks: [] })
    const cancelSignal = AbortSignal.timeout(5000)
    expect((await trial(access, { cancelSignal })).failure).toMatchObject({ reason: 'model_unreachable' })
    expect(elsewhere.requests).toEqual([])
  })

  test("the server's words are one short line, and no secret is in them or in the error", async () => {
    const { access } = await answering(provider, (response) => {
      const echo = Object.values(access.secret).flatMap((secret) => [secret, encodeURIComponent(secret)])
      send(response, wire.badRequest(`Seen:\n\u202e${echo.join('\n')} `.repeat(50)))
    })
    access.secret = { apiKey: 'hush/1+=', accessKeyId: 'hush2', secretAccessKey: 'hush2/hush3', sessionToken: 'hush4' }
    const { failure, error } = await trial(access)
    expect(failure?.message).toMatch(/^[^\n\u202e]*Seen: \[secret hidden\][^\n\u202e]{0,300}$/)
    expect(inspect([failure, error], { depth: null })).not.toContain('hus')
  })
})

test.each([
  ['ENOTFOUND', 'unknown-host'],
  ['EAI_AGAIN', 'no-route'],
  ['DEPTH_ZERO_SELF_SIGNED_CERT', 'tls'],
  ['CERT_HAS_EXPIRED', 'tls'],
])('%s is recognised beneath the errors that wrap it', (code, trouble) => {
  const cause = Object.assign(new Error('It failed.'), { code })
  expect(diagnose(new Error('fetch failed', { cause }), true)).toEqual({ trouble, words: 'It failed.' })
})

test('an unknown error before anything is sent is not blamed on the model', () => {
  expect(diagnose(new TypeError('x is not a function'), false)).toBeNull()
})
