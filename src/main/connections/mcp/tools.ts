// A server's tools as they were when the person last saved or tested it, and what the person has said of each.
import type { JsonObject } from '../../../../schemas/types.generated.ts'
import type { ChoiceGroup, FormField } from '../../../../schemas/views.ts'
import type { Account, CheckedAccount } from '../../domain/connection.ts'
import { digestOf } from '../../domain/digest.ts'
import { listOr, objectOr } from '../../domain/json.ts'
import { Refusal } from '../../domain/refusal.ts'
import { clip } from '../../domain/text.ts'
import { visible } from './visible.ts'

export interface Tool {
  name: string
  description: string
  inputSchema: JsonObject
  outputSchema?: JsonObject
  /** The digest of its whole definition. */
  hash: string
  /** Why it can't be called. */
  unusable?: string
}

const MOST_OFFERED = 50

export function toolsOf({ settings }: CheckedAccount): Tool[] {
  return JSON.parse(settings.tools ?? '[]') as Tool[]
}

/** A name under which a choice holds only while the server's command or address, and the tool, stay as they are. */
function pinOf({ settings }: CheckedAccount, { name, hash }: Pick<Tool, 'name' | 'hash'>): string {
  return `${name}.${digestOf([settings.identity, hash]).slice(0, 32)}`
}

const readField = (account: CheckedAccount, tool: Tool): string => `read.${pinOf(account, tool)}`
const confirmField = (account: CheckedAccount, tool: Tool): string => `confirm.${pinOf(account, tool)}`
const trustField = (account: CheckedAccount): string => `trust.${pinOf(account, { name: 'server', hash: '' })}`

export const isRead = (account: Account, tool: Tool): boolean => account.choices[readField(account, tool)] === 'yes'
export const maySeeAll = (account: Account): boolean => account.choices[trustField(account)] === 'yes'

export const argumentNames = ({ inputSchema }: Tool): string[] => Object.keys(objectOr(inputSchema.properties))
export const requiredNames = ({ inputSchema }: Tool): string[] => listOr(inputSchema.required).map(String)

/** The read that the person named to confirm this tool. */
export function confirmerOf(account: Account, tool: Tool, tools = toolsOf(account)): Tool | undefined {
  const chosen = account.choices[confirmField(account, tool)]
  return tools.find((each) => chosen?.startsWith(`${each.name}.`) && pinOf(account, each) === chosen)
}

export function choiceGroups(account: CheckedAccount): ChoiceGroup[] {
  const tools = toolsOf(account)
  const reads = tools
    .filter(({ unusable }) => !unusable)
    .map((tool) => ({
      takes: argumentNames(tool),
      needs: requiredNames(tool),
      value: pinOf(account, tool),
      label: tool.name,
    }))

  function fieldsOf(tool: Tool): FormField[] {
    const names = argumentNames(tool)
    // It must be possible to ask it from the action's arguments alone, with some left over to compare.
    const choices = reads
      .filter(
        ({ takes, needs }) =>
          needs.every((name) => names.includes(name)) && names.some((name) => !takes.includes(name)),
      )
      .map((read) => ({ ...read, shares: read.takes.filter((name) => names.includes(name)).length }))
      .toSorted((one, other) => other.shares - one.shares)
      .slice(0, MOST_OFFERED)
      .map(({ value, label }) => ({ value, label }))
    const confirm = { name: confirmField(account, tool), label: 'Confirmed by', optional: true, choices }
    return [
      { name: readField(account, tool), label: 'It only reads', type: 'switch', optional: true },
      ...(choices.length > 0 ? [{ ...confirm, type: 'choice' as const }] : []),
    ]
  }

  return [
    {
      title: 'This server',
      text:
        'Each tool waits for your approval, unless you say that it only reads. ' +
        'In a job that also reads your mail, documents, calendar or another server, you are asked before each read too, since its arguments could carry that data here.',
      fields: [{ name: trustField(account), label: 'It may see my other data', type: 'switch', optional: true }],
    },
    ...tools.map((tool) => ({
      title: tool.name,
      text: tool.unusable ?? visible(tool.description.trim()),
      fields: tool.unusable ? [] : fieldsOf(tool),
    })),
  ]
}

export function checkChoices(account: Account): void {
  const tools = toolsOf(account)
  for (const tool of tools) {
    const confirmer = confirmerOf(account, tool, tools)
    if (confirmer && !isRead(account, confirmer))
      throw new Refusal(
        'invalid_input',
        `${confirmer.name} can confirm ${tool.name} only if you say that it only reads.`,
      )
  }
}

/** What the account shows when tools are no longer as they were pinned. */
export function changesIn(pinned: Tool[], live: Tool[]): string | null {
  const hashes = new Set(live.map(({ hash }) => hash))
  const changed = pinned.flatMap(({ name, hash }) => (hashes.has(hash) ? [] : name))
  if (changed.length === 0) return null
  return `It has changed or removed ${clip(changed.join(', '), 300)}, which will not be called. Test it in Settings, and look at its tools again.`
}
