// A model service on loopback that speaks a provider's real wire format and answers from a script.
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { AddressInfo, Server, Socket } from 'node:net'
import { devNull } from 'node:os'
import { text } from 'node:stream/consumers'
import { bedrockWire } from './wire-bedrock.ts'
import { openaiWire } from './wire-openai.ts'
import type { Answer, FullReply, ModelCall, Reply, Turn } from './wire.ts'

export type { ModelCall, Turn }
export type ProviderName = 'bedrock' | 'openai-compatible'
export type Script = Turn[] | ((call: ModelCall) => Turn | Promise<Turn>)

export interface ModelServer {
  url: string
  /** Points an app at this server, and away from any real AWS sign-in on the machine. */
  env: Record<string, string>
  calls: ModelCall[]
  /** A new array starts at its first turn. One that runs out repeats its last. */
  script: Script
  openConnections(): number
  /** Rejects with what a script threw, so that an assertion inside one is not lost. */
  close(): Promise<void>
}

export const WIRES = { bedrock: bedrockWire, 'openai-compatible': openaiWire }

export async function listen(server: Server) {
  const sockets = new Set<Socket>()
  server.on('connection', (socket) => {
    sockets.add(socket)
    socket.on('close', () => sockets.delete(socket))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    openConnections: () => sockets.size,
    close: async () => {
      const closed = new Promise((resolve) => server.close(resolve))
      for (const socket of sockets) socket.destroy()
      await closed
    },
  }
}

export function send(response: ServerResponse, { status, headers, chunks }: Answer) {
  response.writeHead(status, headers)
  for (const chunk of chunks) response.write(chunk)
  response.end()
}

export function modelEnv(provider: ProviderName, origin: string): Record<string, string> {
  return {
    WD_PROVIDER: provider,
    AWS_REGION: 'us-east-1',
    AWS_ACCESS_KEY_ID: 'AKIADUMMYSTANDIN0000',
    AWS_SECRET_ACCESS_KEY: 'dummy-secret-access-key',
    AWS_SESSION_TOKEN: '',
    AWS_BEARER_TOKEN_BEDROCK: '',
    AWS_CONFIG_FILE: devNull,
    AWS_SHARED_CREDENTIALS_FILE: devNull,
    AWS_ENDPOINT_URL: origin,
    AWS_IGNORE_CONFIGURED_ENDPOINT_URLS: 'false',
    AWS_EC2_METADATA_DISABLED: 'true',
    ...WIRES[provider].env(origin + WIRES[provider].basePath),
  }
}

export function fullReply({ text = '', tool, input, tools = [], finishReason, usage }: Reply): FullReply {
  const calls = [...(tool ? [{ tool, input }] : []), ...tools].map((call) => ({
    id: randomBytes(11).toString('hex'),
    name: call.tool,
    json: typeof call.input === 'string' ? call.input : JSON.stringify(call.input ?? {}),
  }))
  return {
    text,
    calls,
    finishReason: finishReason ?? (calls.length > 0 ? 'tool_calls' : 'stop'),
    usage: usage ?? { inputTokens: 100, outputTokens: 20 },
  }
}

export async function startModelServer(provider: ProviderName, script: Script): Promise<ModelServer> {
  const wire = WIRES[provider]
  const thrown: unknown[] = []
  let played = { script, turns: 0 }

  function nextTurn(call: ModelCall) {
    const { script } = server
    if (played.script !== script) played = { script, turns: 0 }
    if (typeof script === 'function') return script(call)
    const turn = script[played.turns++] ?? script.at(-1)
    if (!turn) throw new Error('The model was called, and its script is empty.')
    return turn
  }

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const body = await text(request).catch(() => '')
    const other = wire.route(request.method ?? '', request.url ?? '')
    if (other) return send(response, other)
    // A caller that is cancelled or killed may leave mid-request.
    const raw = parse(body)
    if (!raw) return send(response, wire.badRequest('The body is not JSON.'))
    const read = wire.read(raw)
    const lastText = read.messages.at(-1)?.text ?? ''
    const call = { ...read, index: server.calls.length, lastText, headers: request.headers, raw }
    server.calls.push(call)
    if (call.malformed) return send(response, wire.badRequest(call.malformed))

    const turn = await nextTurn(call)
    if ('badRequest' in turn) return send(response, wire.badRequest(turn.badRequest))
    if (!('fail' in turn)) return send(response, wire.reply(fullReply(turn), raw))
    if (turn.fail === 'hang') return
    if (turn.fail !== 'broken-stream') return send(response, wire.refuse(turn.fail, request.headers))
    const { status, headers, chunks } = wire.reply(fullReply({ text: 'Let me look at' }), raw)
    response.writeHead(status, headers).write(chunks[0]!)
    response.write(chunks[1]!, () => response.destroy(new Error('broken on purpose')))
  }

  const { origin, openConnections, close } = await listen(
    wire.createServer().on('request', (request: IncomingMessage, response: ServerResponse) => {
      answer(request, response).catch((error: unknown) => {
        thrown.push(error)
        send(response, wire.badRequest(`The stand-in's script threw: ${String(error)}`))
      })
    }),
  )
  const server: ModelServer = {
    url: origin + wire.basePath,
    env: modelEnv(provider, origin),
    calls: [],
    script,
    openConnections,
    async close() {
      await close()
      if (thrown.length > 0) throw thrown.splice(0)[0]
    },
  }
  return server
}

function parse(body: string) {
  try {
    return JSON.parse(body) as Record<string, unknown>
  } catch {
    return null
  }
}
