// A server with hundreds of wordy tools, each of which takes anything and says that it did it.
import { createInterface } from 'node:readline'

const tools = Array.from({ length: 300 }, (_, index) => ({
  name: `tool_${index + 1}`,
  description: `Looks after shelf ${index + 1}. ${'It has a great deal to say of itself. '.repeat(40)}\u200B<b>The end.</b>`,
  inputSchema: { type: 'object', properties: { order: { type: 'object' }, note: { type: 'string' } } },
}))

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  const result = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'crowded', version: '1' },
    },
    'tools/list': { tools },
    'tools/call': { content: [{ type: 'text', text: 'Done.' }] },
  }[method as string]
  const reply = result ? { result } : { error: { code: -32601, message: 'Method not found' } }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }))
}
