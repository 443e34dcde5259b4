// What the model stand-in shares with its wire formats.
import type { IncomingHttpHeaders } from 'node:http'
import type { Server } from 'node:net'

export interface ModelCall {
  index: number
  system: string
  /** `input` is the tool's JSON Schema. */
  tools: { name: string; input: Record<string, unknown> }[]
  toolChoice: 'auto' | 'any' | { tool: string } | null
  /** Tool results are part of a user message's text, in both formats. */
  messages: { role: 'user' | 'assistant'; text: string }[]
  /** Of the whole conversation, oldest first. */
  toolResults: { name: string; text: string; isError: boolean }[]
  lastText: string
  headers: IncomingHttpHeaders
  /** The request's body, parsed. */
  raw: Record<string, unknown>
  /** Why the conversation was refused with 400. The script is not asked about such a call. */
  malformed: string | null
}

export interface Reply {
  text?: string
  tool?: string
  /** A string is sent verbatim. */
  input?: object | string
  tools?: { tool: string; input?: object | string }[]
  /** In either format's words: `stop` or `end_turn`, `length` or `max_tokens`, `tool_calls` or `tool_use`. */
  finishReason?: string
  usage?: { inputTokens: number; outputTokens: number }
}

export type Refusal = 'throttle' | 'credentials' | 'unknown-model' | 'server-error' | 'context-overflow'
export type Turn = Reply | { fail: Refusal | 'broken-stream' | 'hang' } | { badRequest: string }

export interface FullReply {
  text: string
  calls: { id: string; name: string; json: string }[]
  finishReason: string
  usage: { inputTokens: number; outputTokens: number }
}

export interface Answer {
  status: number
  headers: Record<string, string>
  chunks: (string | Uint8Array)[]
}

export interface Wire {
  createServer(): Server
  basePath: string
  env(url: string): Record<string, string>
  /** The answer to anything but a model call, or null for a model call. */
  route(method: string, path: string): Answer | null
  read(body: unknown): Omit<ModelCall, 'index' | 'lastText' | 'headers' | 'raw'>
  reply(reply: FullReply, body: unknown): Answer
  refuse(refusal: Refusal, headers: IncomingHttpHeaders): Answer
  badRequest(message: string): Answer
}

export const TOOL_NAME = /^[a-zA-Z0-9_-]{1,64}$/

export function json(status: number, body: object, headers: Record<string, string> = {}): Answer {
  return { status, headers: { 'content-type': 'application/json', ...headers }, chunks: [JSON.stringify(body)] }
}

/** Text as a model streams it: a little at a time. */
export function pieces(text: string): string[] {
  return text.match(/.{1,16}/gsu) ?? []
}
