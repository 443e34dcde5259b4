import type { JsonObject } from '../../../../schemas/types.generated.ts'
import type { ActionKind, PrepareContext } from '../../domain/connection.ts'
import { ungroundedValues } from '../../domain/grounding.ts'
import { objectOr, textOr } from '../../domain/json.ts'
import { sourcesIn } from '../../domain/offered.ts'
import { HIDDEN } from '../../domain/secret-hiding.ts'
import { clip, count } from '../../domain/text.ts'
import { MINUTE } from '../../domain/time.ts'
import { argumentFields, leavesOf, PLAIN_NAME } from './argument-fields.ts'
import { type Call, carryingOut } from './carrying-out.ts'
import { questionFor } from './confirmation.ts'
import {
  CALL_INPUT,
  type CallInput,
  checkedArguments,
  serverField,
  serverInWords,
  serverNamed,
  toolNamed,
} from './granted.ts'
import type { Servers } from './servers.ts'
import { confirmerOf, isRead } from './tools.ts'
import { visibleLine } from './visible.ts'

const MOST_EDITABLE = 20

/** Besides prices, times and addresses, a tool takes bare numbers and identifiers, such as an amount or an account. */
function ungrounded(args: JsonObject, { evidence, personsWords, packet }: PrepareContext): string[] {
  const values = leavesOf(args).flatMap(({ value }) =>
    typeof value === 'string' || typeof value === 'number' ? String(value) : [],
  )
  const sources = [...personsWords, ...sourcesIn(evidence).flatMap(({ whole, letter }) => [whole, letter?.from ?? ''])]
  const all = sources.join('\n')
  const numbers = new Set(all.match(/\d+(?:,\d{3})*(?:\.\d+)?/g)?.map((number) => Number(number.replaceAll(',', ''))))
  const bare = values.filter((value) =>
    /^-?\d{1,15}(?:\.\d+)?$/.test(value)
      ? !numbers.has(Math.abs(Number(value)))
      : /^(?=.*\d{4})[\w+-]{1,100}$/.test(value) && !all.includes(value),
  )
  return [
    ...new Set([
      ...ungroundedValues(values.join('\n'), () => sources, packet.limits.spendUnder?.currency ?? 'USD'),
      ...bare,
    ]),
  ]
}

/** One warning for them all, since a call may have dozens of numbers. */
function unsourcedWarning(values: string[]): string[] {
  const listed = values.map((value) => clip(value, 200)).join('; ')
  return listed ? [`In neither what was read nor what you wrote (${count(values.length, 'value')}): ${listed}`] : []
}

export function callTool(servers: Servers): ActionKind<CallInput, Call> {
  return {
    kind: 'mcp.call',
    label: 'call a tool of an MCP server',
    input: CALL_INPUT,
    oncePerJob: false,
    landsWithin: 10 * MINUTE,
    whatToCheck: 'Look in whatever the server works on, such as its folder or its website.',

    editsWithin: 'arguments',
    editable(_evidence, input) {
      const names = Object.entries(objectOr(input.arguments))
        .flatMap(([name, value]) => (textOr(value) && PLAIN_NAME.test(name) ? name : []))
        .slice(0, MOST_EDITABLE)
      const properties = Object.fromEntries(names.map((name) => [name, { type: 'string', title: name }]))
      return { type: 'object', properties, required: names }
    },

    async prepare({ server, tool: name, arguments: args = {} }, context) {
      const account = serverNamed(server, context)
      const tool = toolNamed(name, account)
      const { labels, warnings } = await checkedArguments(args, tool, context.signal)
      const read = confirmerOf(account, tool)
      const confirms = read && isRead(account, read) && questionFor(read, args)
      return {
        payload: {
          accountId: account.id,
          server: account.label,
          serverInWords: serverInWords(account),
          access: account.settings.access ?? '',
          tool: { name, hash: tool.hash },
          arguments: args,
          labels,
          confirmedBy: confirms ? { name: read.name, hash: read.hash } : null,
        },
        facts: [],
        warnings: [
          ...warnings,
          ...(JSON.stringify(args).includes(HIDDEN)
            ? [`It would send the words ${HIDDEN}, in place of a secret that was kept from the agent.`]
            : []),
          ...(context.byAgent ? unsourcedWarning(ungrounded(args, context)) : []),
        ],
      }
    },

    terms: () => ({}),

    describe({ server, serverInWords: where, tool: { name }, arguments: args, labels, confirmedBy }) {
      const first = leavesOf(args)
        .map(({ value }) => textOr(value))
        .find((text) => text && text.length <= 150)
      return {
        title: clip(first ? `${name}: ${visibleLine(first)}` : name, 300),
        sentence: `Call ${name} on the server ${server}.`,
        button: clip(`Call ${name}`, 100),
        fields: [
          ...argumentFields(args, labels),
          serverField(where),
          {
            label: 'Checked by',
            value: confirmedBy ? `Reading it back with ${confirmedBy.name}` : 'Nothing but the server’s word',
          },
        ],
        irreversible:
          'The app can’t tell what this tool does, hold it to your limits on money and recipients, or undo it.',
      }
    },

    ...carryingOut(servers),
  }
}
