import type { Connection } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import { type Clock, systemClock } from '../../domain/time.ts'
import { callTool } from './call.ts'
import { listTools, readFromServer } from './reads.ts'
import { Servers } from './servers.ts'
import { serverSetup } from './setup.ts'

export function mcp(env: NodeJS.ProcessEnv, clock: Clock = systemClock): Connection {
  const servers = new Servers(env, clock)
  return {
    name: 'mcp',
    label: 'MCP servers',
    readsLabel: 'what your MCP servers hold',
    practice: false,
    personal: true,
    file: null,
    setup: serverSetup(servers, env),
    reads: [listTools, readFromServer(servers)],
    actions: [callTool(servers)],
    checkPacket({ reads }) {
      const names = reads.find(({ connection }) => connection === 'mcp')?.chosen ?? []
      const twice = names.find((name, at) => names.indexOf(name) < at)
      if (twice) throw new Refusal('invalid_input', `Two of the servers are called ${twice}. Rename one in Settings.`)
    },
    disconnect: (accountId) => servers.disconnect(accountId),
    close: () => servers.close(),
  }
}
