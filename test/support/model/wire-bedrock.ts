import { createServer } from 'node:http2'
import { crc32 } from 'node:zlib'
import { json, pieces, TOOL_NAME, type Wire } from './wire.ts'

interface Block {
  text?: string
  json?: unknown
  toolUse?: { toolUseId: string; name: string; input: unknown }
  toolResult?: { toolUseId: string; content: Block[]; status?: string }
}

interface Body {
  system?: Block[]
  messages: { role: 'user' | 'assistant'; content: Block[] }[]
  toolConfig?: {
    tools: { toolSpec?: { name: string; inputSchema: { json: Record<string, unknown> } } }[]
    toolChoice?: { any?: object; tool?: { name: string } }
  }
}

const STOP_REASONS: Record<string, string> = { stop: 'end_turn', length: 'max_tokens', tool_calls: 'tool_use' }

function uint32(value: number) {
  const bytes = Buffer.alloc(4)
  bytes.writeUInt32BE(value)
  return bytes
}

/** One event-stream frame: two lengths, their checksum, string headers, the payload, and a checksum of it all. */
export function frame(name: string, payload: object, kind: 'event' | 'exception' = 'event') {
  const fields = { [`:${kind}-type`]: name, ':content-type': 'application/json', ':message-type': kind }
  const headers = Buffer.concat(
    Object.entries(fields).map(([key, value]) =>
      Buffer.from([key.length, ...Buffer.from(key), 7, 0, value.length, ...Buffer.from(value)]),
    ),
  )
  const body = Buffer.from(JSON.stringify(payload))
  const lengths = Buffer.concat([uint32(16 + headers.length + body.length), uint32(headers.length)])
  const message = Buffer.concat([lengths, uint32(crc32(lengths)), headers, body])
  return Buffer.concat([message, uint32(crc32(message))])
}

export function exception(status: number, name: string, message: string) {
  return json(
    status,
    { message },
    { 'x-amzn-errortype': `${name}:http://internal.amazon.com/coral/com.amazon.bedrock/` },
  )
}

function textOf(blocks: Block[]): string {
  return blocks
    .filter((block) => block.text !== undefined || block.json !== undefined || block.toolResult)
    .map((block) => (block.toolResult ? textOf(block.toolResult.content) : (block.text ?? JSON.stringify(block.json))))
    .join('\n')
}

function malformed({ system = [], messages, toolConfig }: Body) {
  if (messages[0]?.role !== 'user') return 'A conversation must start with a user message.'
  if (system.some((block) => block.text?.trim() === '')) return "The system field can't be blank."
  const blocks = messages.flatMap((message) => message.content)
  if (!toolConfig && blocks.some((block) => block.toolUse ?? block.toolResult)) {
    return 'The toolConfig field must be defined when using toolUse and toolResult content blocks.'
  }
  const specs = toolConfig?.tools.flatMap((tool) => tool.toolSpec ?? []) ?? []
  const badName = [...specs, ...blocks.flatMap((block) => block.toolUse ?? [])].find(
    ({ name }) => !TOOL_NAME.test(name),
  )
  if (badName)
    return `Value '${badName.name}' failed to satisfy constraint: Member must satisfy pattern: [a-zA-Z0-9_-]+`
  const badSchema = specs.findIndex((spec) => spec.inputSchema.json.type !== 'object')
  if (badSchema >= 0) return `The value at toolConfig.tools.${badSchema}.toolSpec.inputSchema.json.type must be object.`

  let awaited: string[] = []
  for (const [at, { role, content }] of messages.entries()) {
    if (role === messages[at - 1]?.role) return 'A conversation must alternate between user and assistant roles.'
    if (content.length === 0) return `The content field in the Message object at messages.${at} is empty.`
    const blank = content.findIndex((block) => block.text?.trim() === '')
    if (blank >= 0) return `The text field in the ContentBlock object at messages.${at}.content.${blank} is blank.`
    const answered = content.flatMap((block) => block.toolResult?.toolUseId ?? [])
    const missing = awaited.filter((id) => !answered.includes(id))
    if (missing.length > 0) {
      return `Expected toolResult blocks at messages.${at}.content for the following Ids: ${missing.join(', ')}`
    }
    if (answered.length > awaited.length) {
      return `The number of toolResult blocks at messages.${at}.content exceeds the number of toolUse blocks of previous turn.`
    }
    awaited = content.flatMap((block) => block.toolUse?.toolUseId ?? [])
  }
  return awaited.length > 0 ? `Expected toolResult blocks for the following Ids: ${awaited.join(', ')}` : null
}

export const bedrockWire: Wire = {
  createServer,
  basePath: '',
  // The SDK tells a model that a tool failed only if the model is Claude.
  env: (url) => ({
    WD_MODEL: 'us.anthropic.claude-stand-in-v1:0',
    WD_API_KEY: '',
    AWS_ENDPOINT_URL_BEDROCK_RUNTIME: url,
  }),

  route: (method, path) =>
    method === 'POST' && /^\/model\/[^/]+\/converse-stream$/.test(path)
      ? null
      : exception(404, 'UnknownOperationException', 'Unknown operation'),

  read(raw) {
    const body = raw as Body
    const blocks = body.messages.flatMap((message) => message.content)
    const choice = body.toolConfig?.toolChoice
    return {
      system: textOf(body.system ?? []),
      tools: (body.toolConfig?.tools ?? [])
        .flatMap((tool) => tool.toolSpec ?? [])
        .map((spec) => ({ name: spec.name, input: spec.inputSchema.json })),
      toolChoice: !choice ? null : choice.tool ? { tool: choice.tool.name } : choice.any ? 'any' : 'auto',
      messages: body.messages.map(({ role, content }) => ({ role, text: textOf(content) })),
      toolResults: blocks
        .flatMap((block) => block.toolResult ?? [])
        .map(({ toolUseId, content, status }) => ({
          name: blocks.find((block) => block.toolUse?.toolUseId === toolUseId)?.toolUse?.name ?? '',
          text: textOf(content),
          isError: status === 'error',
        })),
      malformed: malformed(body),
    }
  },

  reply({ text, calls, finishReason, usage }) {
    const chunks = [frame('messageStart', { role: 'assistant' })]
    let contentBlockIndex = 0
    const addBlock = (deltas: object[]) => {
      chunks.push(...deltas.map((delta) => frame('contentBlockDelta', { contentBlockIndex, delta })))
      chunks.push(frame('contentBlockStop', { contentBlockIndex: contentBlockIndex++ }))
    }
    // Bedrock announces a tool block, but not a text block.
    if (text) addBlock(pieces(text).map((piece) => ({ text: piece })))
    for (const call of calls) {
      const toolUse = { toolUseId: `tooluse_${call.id}`, name: call.name }
      chunks.push(frame('contentBlockStart', { contentBlockIndex, start: { toolUse } }))
      addBlock(pieces(call.json).map((input) => ({ toolUse: { input } })))
    }
    const totalTokens = usage.inputTokens + usage.outputTokens
    chunks.push(
      frame('messageStop', { stopReason: STOP_REASONS[finishReason] ?? finishReason }),
      frame('metadata', { usage: { ...usage, totalTokens }, metrics: { latencyMs: 1 } }),
    )
    return { status: 200, headers: { 'content-type': 'application/vnd.amazon.eventstream' }, chunks }
  },

  refuse(refusal, headers) {
    switch (refusal) {
      case 'throttle':
        return exception(429, 'ThrottlingException', 'Too many tokens, please wait before trying again.')
      case 'credentials':
        return headers.authorization?.startsWith('Bearer')
          ? exception(403, 'AccessDeniedException', 'Authentication failed: Please make sure your API Key is valid.')
          : exception(403, 'UnrecognizedClientException', 'The security token included in the request is invalid.')
      case 'unknown-model':
        return exception(400, 'ValidationException', 'The provided model identifier is invalid.')
      case 'server-error':
        return exception(
          500,
          'InternalServerException',
          'The system encountered an unexpected error during processing.',
        )
      case 'context-overflow':
        return exception(400, 'ValidationException', 'Input is too long for requested model.')
    }
  },

  badRequest: (message) => exception(400, 'ValidationException', message),
}
