// Runs a real Strands agent on a provider, against servers that end with the test.
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Server } from 'node:net'
import { Agent, FunctionTool } from '@strands-agents/sdk'
import { onTestFinished, vi } from 'vitest'
import { openProvider } from '../../src/main/agent/providers/index.ts'
import { modelFromEnvironment } from '../../src/main/domain/model-environment.ts'
import type { ModelAccess } from '../../src/main/domain/model.ts'
import { listen, modelEnv, send, startModelServer, WIRES, type ProviderName, type Script } from './model/server.ts'
import type { Answer } from './model/wire.ts'

export const PROVIDERS = ['bedrock', 'openai-compatible'] as const

type Respond = Answer | ((response: ServerResponse, request: IncomingMessage) => unknown)

export function setEnv(env: Record<string, string | undefined>) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
}

export function accessFrom(env: Record<string, string>) {
  setEnv(env)
  return modelFromEnvironment(env)!
}

export async function scripted(provider: ProviderName, script: Script) {
  const server = await startModelServer(provider, script)
  onTestFinished(() => server.close())
  return { server, access: accessFrom(server.env) }
}

export async function serve(server: Server, respond: Respond) {
  const requests: IncomingMessage[] = []
  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    requests.push(request.resume())
    if (typeof respond === 'function') respond(response, request)
    else send(response, respond)
  })
  const listening = await listen(server)
  onTestFinished(listening.close)
  return { ...listening, requests }
}

/** For answers that a script can't give. */
export async function answering(provider: ProviderName, respond: Respond) {
  const server = await serve(WIRES[provider].createServer(), respond)
  return { server, access: accessFrom(modelEnv(provider, server.origin)) }
}

/** The agent keeps the SDK's default retries and trimming, so that a call made by either would be counted. */
export async function trial(access: ModelAccess, options: { silenceMs?: number; cancelSignal?: AbortSignal } = {}) {
  const { model, explain } = await openProvider(access, options.silenceMs)
  const inputs: unknown[] = []
  const lookUp = new FunctionTool({
    name: 'look_up',
    description: 'Looks up a garage.',
    inputSchema: { type: 'object', properties: { garage: { type: 'string' } } },
    callback: (input) => {
      inputs.push(input)
      if (JSON.stringify(input) === '{}') throw new Error('Name a garage.')
      return 'Open on Tuesday.'
    },
  })
  const agent = new Agent({ model, tools: [lookUp], systemPrompt: 'Be brief.', printer: false })
  const end = await agent.invoke('Find a garage.', { cancelSignal: options.cancelSignal }).then(
    (result) => ({ result, error: undefined }),
    (error: unknown) => ({ result: undefined, error }),
  )
  return { ...end, failure: explain(end.error), inputs, messages: agent.messages }
}
