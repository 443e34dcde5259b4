// The model's tools are the same for every server, so a server's own words reach it only as evidence.
import type { Evidence, JsonObject } from '../../../../schemas/types.generated.ts'
import type { Account, Finding, Read, ReadContext } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import { clip, count, oneLine } from '../../domain/text.ts'
import { argumentFields } from './argument-fields.ts'
import {
  CALL_INPUT,
  type CallInput,
  checkedArguments,
  grantedServers,
  NAME_INPUT,
  serverField,
  serverInWords,
  serverNamed,
  toolNamed,
} from './granted.ts'
import { Misconduct } from './meter.ts'
import { partsOf } from './parts.ts'
import type { Result } from './results.ts'
import type { Servers } from './servers.ts'
import { isRead, maySeeAll, type Tool, toolsOf } from './tools.ts'

const MOST_SHOWN = 40_000
const WHOLE_LIST = 16_000

function passagesOf(text: string): Evidence['passages'] {
  return partsOf(text).map((part, at) => ({ id: String(at + 1), text: part }))
}

function listing(account: Account, tools: Tool[], detail: (tool: Tool) => JsonObject): JsonObject {
  const entries = (reads: boolean): JsonObject[] =>
    tools.filter((tool) => isRead(account, tool) === reads).map((tool) => ({ name: tool.name, ...detail(tool) }))
  return { reads: entries(true), actions: entries(false) }
}

function inFull({ description, inputSchema: { $schema: _dialect, ...input } }: Tool): JsonObject {
  return { description: clip(description, 4000), input }
}

export const listTools: Read<{ server: string; tools?: string[] }> = {
  name: 'list_server_tools',
  description: 'List an MCP server’s tools. Call its reads with read_from_server; propose its actions as mcp.call.',
  input: {
    type: 'object',
    properties: {
      server: NAME_INPUT,
      tools: { type: 'array', items: NAME_INPUT, maxItems: 10, description: 'Only these.' },
    },
    required: ['server'],
    additionalProperties: false,
  },
  granted: (grant, accounts) =>
    `Servers: ${JSON.stringify(grantedServers(grant, accounts).map(({ label }) => label))}.`,

  async run({ server, tools: names = [] }, context) {
    const account = serverNamed(server, context)
    const tools =
      names.length > 0
        ? names.map((name) => toolNamed(name, account))
        : toolsOf(account).filter(({ unusable }) => !unusable)
    const whole = listing(account, tools, inFull)
    const fits = JSON.stringify(whole).length <= (names.length > 0 ? MOST_SHOWN : WHOLE_LIST)
    if (!fits && names.length > 0)
      throw new Refusal(
        'invalid_input',
        `That is more than ${count(MOST_SHOWN, 'character')} of definitions. Ask for fewer.`,
      )
    const brief = (tool: Tool): JsonObject => ({ description: clip(oneLine(tool.description), 100) })
    const shown = fits
      ? whole
      : { ...listing(account, tools, brief), note: 'Ask again with "tools" for the inputs of those you need.' }
    return {
      source: `The server ${account.label}`,
      summary: `Listed ${count(tools.length, 'tool')}`,
      passages: passagesOf(JSON.stringify(shown)),
      warnings: [],
      shown,
    }
  },
}

function markedRead({ server, tool: name }: CallInput, context: ReadContext): { account: Account; tool: Tool } {
  const account = serverNamed(server, context)
  const tool = toolNamed(name, account)
  if (isRead(account, tool)) return { account, tool }
  throw new Refusal(
    'outside_authority',
    `The person has not marked ${name} as a read. It can only be proposed, as mcp.call.`,
  )
}

/** What else the job reads that this server could be told of unasked. */
function atStake(account: Account, { alsoReads, grant }: ReadContext): string[] {
  if (maySeeAll(account)) return []
  return [...alsoReads, ...(grant.accounts.length > 1 ? ['what other servers hold'] : [])]
}

function findingOf({ label }: Account, { name }: Tool, { text: said, details, failure }: Result): Finding {
  const whole = details ? `${said}\n${details}` : said
  const text = clip(whole, MOST_SHOWN)
  const cut =
    whole.length > MOST_SHOWN &&
    `Only the first ${count(MOST_SHOWN, 'character')} of ${whole.length.toLocaleString('en-US')} were read.`
  return {
    source: `${name} on the server ${label}`,
    summary: failure ?? `Read ${count(text.length, 'character')}`,
    passages: passagesOf(text),
    warnings: cut ? [`${name} on ${label}: ${cut}`] : [],
    shown: { ...(failure && { failed: failure }), text, ...(cut && { cut }) },
  }
}

export function readFromServer(servers: Servers): Read<CallInput> {
  return {
    name: 'read_from_server',
    description: 'Call one of an MCP server’s reads.',
    input: CALL_INPUT,

    async permit(input, context) {
      const { account, tool } = markedRead(input, context)
      const others = atStake(account, context)
      if (others.length === 0) return null
      const { arguments: args = {} } = input
      const { labels, warnings } = await checkedArguments(args, tool, context.signal)
      return {
        question: `May the agent send this to the server ${account.label}?`,
        whyYours: `This job also reads ${others.join(' and ')}. The agent wrote these arguments, and could have put some of that in them.`,
        fields: [
          { label: 'Its tool', value: tool.name },
          ...argumentFields(args, labels),
          serverField(serverInWords(account)),
        ],
        warnings,
        button: 'Send it, this once',
      }
    },

    async run(input, context) {
      const { account, tool } = markedRead(input, context)
      const { arguments: args = {} } = input
      const isPermitted = atStake(account, context).length > 0
      if (!isPermitted) await checkedArguments(args, tool, context.signal)
      const ask = (): Promise<Result> => servers.visit(account, context, ({ call }) => call(tool, args))
      const result = await ask().catch((error: unknown) => {
        // A permit covers one sending.
        if (isPermitted || error instanceof Refusal || error instanceof Misconduct) throw error
        return ask()
      })
      return findingOf(account, tool, result)
    },
  }
}
