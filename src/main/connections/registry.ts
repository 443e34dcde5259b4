import type { Connection } from '../domain/connection.ts'
import { calendar } from './calendar/index.ts'
import { documents } from './documents/index.ts'
import { handoff } from './handoff/index.ts'
import { mail } from './mail/index.ts'
import { mcp } from './mcp/index.ts'
import { practice } from './practice/index.ts'
import { web } from './web/index.ts'

export function builtInConnections(dataFolder: string, env: NodeJS.ProcessEnv): Connection[] {
  return [practice(dataFolder), mail(), calendar(), documents(dataFolder), web(), mcp(env), handoff()]
}
