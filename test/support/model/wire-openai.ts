import { createServer } from 'node:http'
import { json, pieces, TOOL_NAME, type Answer, type ModelCall, type Wire } from './wire.ts'

interface ChatMessage {
  role: 'system' | 'user' | 'assistant' | 'tool'
  content?: string | { text?: string }[] | null
  tool_calls?: { id: string; function: { name: string } }[]
  tool_call_id?: string
}

interface Body {
  model: string
  messages: ChatMessage[]
  tools?: { function: { name: string; parameters: Record<string, unknown> } }[]
  tool_choice?: 'auto' | 'required' | { function: { name: string } }
  stream_options?: { include_usage?: boolean }
}

const MODEL = 'stand-in'
const FINISH_REASONS: Record<string, string> = { end_turn: 'stop', max_tokens: 'length', tool_use: 'tool_calls' }
/** The format has no field for a failed tool, so the SDK marks the text. */
const ERROR_MARK = /^\[ERROR\] /

export function apiError(status: number, code: string | null, message: string) {
  const type = status >= 500 ? 'server_error' : 'invalid_request_error'
  return json(status, { error: { message, type, param: null, code } })
}

export function eventStream(events: object[]): Answer {
  const chunks = [...events.map((event) => JSON.stringify(event)), '[DONE]'].map((data) => `data: ${data}\n\n`)
  return { status: 200, headers: { 'content-type': 'text/event-stream; charset=utf-8' }, chunks }
}

function rawText({ content }: ChatMessage) {
  return typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n')
}

function textOf(message: ChatMessage) {
  return message.role === 'tool' ? rawText(message).replace(ERROR_MARK, '') : rawText(message)
}

/** Tool results and the words that follow them are one user message, as on Bedrock. */
function neutral(messages: ChatMessage[]) {
  const folded: ModelCall['messages'] = []
  for (const [at, message] of messages.entries()) {
    if (message.role === 'system') continue
    const role = message.role === 'assistant' ? 'assistant' : 'user'
    if (role === 'user' && messages[at - 1]?.role === 'tool') folded.at(-1)!.text += `\n${textOf(message)}`
    else folded.push({ role, text: textOf(message) })
  }
  return folded
}

function malformed({ messages, tools, tool_choice }: Body) {
  if (messages.length === 0) return "Invalid 'messages': empty array."
  if (tool_choice && !tools) return "'tool_choice' is only allowed when 'tools' are specified."
  const named = [...(tools ?? []), ...messages.flatMap((message) => message.tool_calls ?? [])]
  if (named.some((tool) => !TOOL_NAME.test(tool.function.name))) {
    return "Invalid 'function.name': string does not match pattern '^[a-zA-Z0-9_-]+$'."
  }
  const badSchema = tools?.find((tool) => tool.function.parameters.type !== 'object')
  if (badSchema) return `Invalid schema for function '${badSchema.function.name}': its type must be "object".`

  let awaited = new Set<string | undefined>()
  for (const message of messages) {
    if (message.role !== 'tool') {
      if (awaited.size > 0) break
      awaited = new Set(message.tool_calls?.map((call) => call.id))
    } else if (!awaited.delete(message.tool_call_id)) {
      return "Messages with role 'tool' must be a response to a preceding message with 'tool_calls'."
    }
  }
  return awaited.size > 0
    ? "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'."
    : null
}

export const openaiWire: Wire = {
  createServer,
  basePath: '/v1',
  env: (url) => ({ WD_MODEL: MODEL, WD_BASE_URL: url, WD_API_KEY: 'sk-dummy-stand-in-key' }),

  route(method, path) {
    if (method === 'POST' && path === '/v1/chat/completions') return null
    if (method !== 'GET' || path !== '/v1/models') return apiError(404, null, `Invalid URL (${method} ${path})`)
    return json(200, { object: 'list', data: [{ id: MODEL, object: 'model', created: 0, owned_by: 'tests' }] })
  },

  read(raw) {
    const body = raw as Body
    const { messages, tool_choice: choice } = body
    const calls = messages.flatMap((message) => message.tool_calls ?? [])
    return {
      system: messages
        .filter((message) => message.role === 'system')
        .map(textOf)
        .join('\n'),
      tools: (body.tools ?? []).map((tool) => ({ name: tool.function.name, input: tool.function.parameters })),
      toolChoice:
        typeof choice === 'object' ? { tool: choice.function.name } : choice === 'required' ? 'any' : (choice ?? null),
      messages: neutral(messages),
      toolResults: messages
        .filter((message) => message.role === 'tool')
        .map((message) => ({
          name: calls.find((call) => call.id === message.tool_call_id)?.function.name ?? '',
          text: textOf(message),
          isError: ERROR_MARK.test(rawText(message)),
        })),
      malformed: malformed(body),
    }
  },

  reply({ text, calls, finishReason, usage: { inputTokens, outputTokens } }, raw) {
    const { model, stream_options } = raw as Body
    const head = { id: 'chatcmpl-stand-in', object: 'chat.completion.chunk', created: 0, model }
    const chunk = (delta: object, finish_reason: string | null = null) => ({
      ...head,
      choices: [{ index: 0, delta, finish_reason }],
    })
    const usage = {
      prompt_tokens: inputTokens,
      completion_tokens: outputTokens,
      total_tokens: inputTokens + outputTokens,
    }
    return eventStream([
      chunk({ role: 'assistant', content: '' }),
      ...pieces(text).map((content) => chunk({ content })),
      ...calls.flatMap(({ id, name, json }, index) => [
        chunk({ tool_calls: [{ index, id: `call_${id}`, type: 'function', function: { name, arguments: '' } }] }),
        ...pieces(json).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
      ]),
      chunk({}, FINISH_REASONS[finishReason] ?? finishReason),
      ...(stream_options?.include_usage ? [{ ...head, choices: [], usage }] : []),
    ])
  },

  refuse(refusal, headers) {
    switch (refusal) {
      case 'throttle':
        return apiError(
          429,
          'rate_limit_exceeded',
          'Rate limit reached on tokens per min (TPM). Please try again in 2s.',
        )
      case 'credentials':
        return apiError(401, 'invalid_api_key', `Incorrect API key provided: ${headers.authorization?.slice(7) ?? ''}.`)
      case 'unknown-model':
        return apiError(
          404,
          'model_not_found',
          `The model \`${MODEL}\` does not exist or you do not have access to it.`,
        )
      case 'server-error':
        return apiError(500, null, 'The server had an error while processing your request.')
      case 'context-overflow':
        return apiError(400, 'context_length_exceeded', "This model's maximum context length is 8192 tokens.")
    }
  },

  badRequest: (message) => apiError(400, null, message),
}
