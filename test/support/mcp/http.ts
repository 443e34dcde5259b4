import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import type { createMcpHandler } from '@modelcontextprotocol/server'

/** The official SDK's handler takes a web `Request`. */
export function httpServerFor(handler: ReturnType<typeof createMcpHandler>) {
  return createServer((incoming, outgoing) => {
    void text(incoming).then(async (body) => {
      const headers = incoming.headers as Record<string, string>
      const answer = await handler.fetch(new Request('http://127.0.0.1/mcp', { method: 'POST', headers, body }))
      outgoing.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text())
    })
  })
}
