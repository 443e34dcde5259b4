// A server of revision 2026-07-28, made with the official SDK, which takes no `initialize`.
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { createMcpHandler, fromJsonSchema, inputRequired, McpServer } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { log, plan } from './mcp-plan.ts'

function make() {
  const server = new McpServer({ name: 'modern', version: '1' })
  const inputSchema = fromJsonSchema<{ text: string }>({ type: 'object', properties: { text: { type: 'string' } } })
  server.registerTool('save', { inputSchema }, (args) => {
    log({ method: 'tools/call', params: { name: 'save', arguments: args } })
    return plan().asksAgain ? inputRequired({ requestState: 'again' }) : { content: [{ type: 'text', text: 'Saved.' }] }
  })
  return server
}

if (process.send) {
  const handler = createMcpHandler(make, { legacy: 'reject' })
  createServer((incoming, outgoing) => {
    void text(incoming).then(async (body) => {
      const headers = incoming.headers as Record<string, string>
      const answer = await handler.fetch(new Request('http://127.0.0.1/mcp', { method: 'POST', headers, body }))
      outgoing.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text())
    })
  }).listen()
} else serveStdio(make, { legacy: 'reject' })
