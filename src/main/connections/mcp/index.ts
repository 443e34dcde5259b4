import type { Connection } from '../../domain/connection.ts'

export function mcp(_env: NodeJS.ProcessEnv): Connection {
  return {
    name: 'mcp',
    label: 'MCP servers',
    readsLabel: null,
    practice: false,
    personal: false,
    file: null,
    reads: [],
    actions: [],
  }
}
