// From the names that the model gives to a server that the job was granted, and a call that its tool takes.
import type { Field, JsonObject, ReadGrant } from '../../../../schemas/types.generated.ts'
import type { Account, Accounts, ReadContext } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import { clip, oneLine } from '../../domain/text.ts'
import { inBackground } from '../background/index.ts'
import { labelled } from './argument-fields.ts'
import { type Tool, toolsOf } from './tools.ts'
import { visibleLine } from './visible.ts'

export type CallInput = { server: string; tool: string; arguments?: JsonObject }

export const NAME_INPUT = { type: 'string', maxLength: 200 }

export const CALL_INPUT = {
  type: 'object',
  properties: { server: NAME_INPUT, tool: NAME_INPUT, arguments: { type: 'object' } },
  required: ['server', 'tool'],
  additionalProperties: false,
}

/** Without those that have been removed since, so that the job can go on with the others. */
export function grantedServers(grant: ReadGrant, accounts: Accounts): Account[] {
  return grant.accounts.flatMap((id) => {
    try {
      return accounts.get(id)
    } catch {
      return []
    }
  })
}

export function serverNamed(name: string, { grant, accounts }: ReadContext): Account {
  const granted = grantedServers(grant, accounts)
  if (granted.length === 0) throw new Refusal('service_down', 'The server that this job was given has been removed.')
  const [found, other] = granted.filter(({ label }) => label === name)
  if (other) throw new Refusal('service_down', `Two of this job’s servers are called ${name}. Rename one in Settings.`)
  if (found) return found
  const names = granted.map(({ label }) => label).join(', ')
  throw new Refusal('outside_authority', `This job has no server "${oneLine(name)}". It has: ${names}.`)
}

export function toolNamed(name: string, account: Account): Tool {
  const tool = toolsOf(account).find((each) => each.name === name)
  if (!tool)
    throw new Refusal('invalid_input', `${account.label} has no tool "${oneLine(name)}". See list_server_tools.`)
  if (tool.unusable) throw new Refusal('invalid_input', tool.unusable)
  return tool
}

export async function checkedArguments(
  args: JsonObject,
  tool: Tool,
  signal: AbortSignal,
): Promise<ReturnType<typeof labelled>> {
  const shown = labelled(args, tool.inputSchema)
  const problem = await inBackground('mcp', 'mismatch', [tool.inputSchema, args, 'arguments'], signal)
  if (problem) throw new Refusal('invalid_input', `The arguments do not fit ${tool.name}: ${problem}.`)
  return shown
}

/** Its name, and where a call to it really goes. */
export function serverInWords({ label, settings }: Account): string {
  return `${label} (${clip(visibleLine((settings.url || settings.command || '').trim()), 2000)})`
}

/** An argument's label has a space only with brackets or quotes, so none can pass for a label of the app's. */
export function serverField(value: string): Field {
  return { label: 'MCP server', value }
}
