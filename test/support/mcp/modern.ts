// A server of revision 2026-07-28, made with the official SDK, which takes no `initialize`.
import { setTimeout as pause } from 'node:timers/promises'
import { createMcpHandler, fromJsonSchema, inputRequired, McpServer } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { httpServerFor } from './http.ts'
import { log, plan } from './plan.ts'

function make() {
  const server = new McpServer({ name: 'modern', version: '1' })
  const inputSchema = fromJsonSchema<{ text: string }>({ type: 'object', properties: { text: { type: 'string' } } })
  server.registerTool('save', { inputSchema }, (args) => {
    log({ method: 'tools/call', params: { name: 'save', arguments: args } })
    return plan().asksAgain ? inputRequired({ requestState: 'again' }) : { content: [{ type: 'text', text: 'Saved.' }] }
  })
  return server
}

await pause(plan().startsAfter ?? 0)
if (process.send) httpServerFor(createMcpHandler(make, { legacy: 'reject' })).listen()
else serveStdio(make, { legacy: 'reject' })
