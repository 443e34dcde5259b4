// Making an approved call, once, and finding out what came of it.
import type { Id, JsonObject } from '../../../../schemas/types.generated.ts'
import type { Account, ActionCall, ActionKind, ReadBack } from '../../domain/connection.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { clip } from '../../domain/text.ts'
import type { Labels } from './argument-fields.ts'
import { compare, differs, type Question, questionFor } from './confirmation.ts'
import type { Result } from './results.ts'
import type { Servers } from './servers.ts'
import { isRead, type Tool, toolsOf } from './tools.ts'

type Pinned = Pick<Tool, 'name' | 'hash'>

export type Call = {
  accountId: Id
  server: string
  /** As the card shows it. */
  serverInWords: string
  /** Stands for the command or address, with its variables and headers. */
  access: string
  tool: Pinned
  arguments: JsonObject
  labels: Labels
  confirmedBy: Pinned | null
}

type Confirmer = { read: Tool; question: Question }

const MOST_KEPT = 20_000

/** The account and the tool as they were approved, or what has changed. */
function standing({ payload, accounts }: ActionCall<Call>): { account: Account; tool: Tool } | string {
  const account = accounts.get(payload.accountId)
  if (account.settings.access !== payload.access)
    return `The server ${payload.server} has been set up differently since this was proposed.`
  const tool = toolsOf(account).find(({ hash }) => hash === payload.tool.hash)
  return tool ? { account, tool } : toolChanged(payload)
}

function toolChanged({ server, tool }: Call): string {
  return `The server ${server} has changed or removed ${tool.name} since this was proposed. Test it in Settings.`
}

function confirmerIn(account: Account, { confirmedBy, arguments: args }: Call): Confirmer | null {
  const read = toolsOf(account).find(({ hash }) => hash === confirmedBy?.hash)
  const question = read && isRead(account, read) && questionFor(read, args)
  return question ? { read, question } : null
}

/** Whether this answer leaves room for the action to make a difference that the read can see. */
function lacks({ question }: Confirmer, result: Result): boolean {
  const { rows, missing } = compare(question, result)
  return result.failure !== null || missing.length > 0 || rows.some(differs)
}

function verdict(
  { read, question }: Confirmer,
  result: Result,
  reported: JsonObject | null,
  wasLacking: boolean,
): ReadBack {
  const unknown = (why: string): ReadBack => ({ status: 'unknown', reason: `${read.name} ${why}` })
  if (result.failure) return unknown(`could not confirm it: ${clip(result.text, 500) || result.failure}`)
  const { rows, missing } = compare(question, result)
  const record = { read: read.name, text: clip(result.text, MOST_KEPT) }
  const found: ReadBack = { status: 'found', proof: 'read_back', record, comparison: rows }
  // With no answer to the call, other values may just be the old ones.
  if (rows.some(differs)) return reported ? found : unknown('does not show the approved values.')
  if (missing.length === 0 && wasLacking) return found
  const why =
    missing.length > 0
      ? `does not show ${clip(missing.join(', '), 500)} as approved.`
      : 'shows the approved values, but that does not prove that this call put them there.'
  return reported && (rows.length > 0 || missing.length === 0)
    ? onlyReported({ ...record, note: `${read.name} ${why}` })
    : unknown(why)
}

function onlyReported(record: JsonObject): ReadBack {
  return { status: 'found', proof: 'reported', record, comparison: [] }
}

export function carryingOut(servers: Servers): Pick<ActionKind<never, Call>, 'recheck' | 'execute' | 'readBack'> {
  /** The keys of calls that got no answer, and whose values were not there just before. */
  const lacking = new Set<Id>()
  return {
    async recheck(call) {
      const now = standing(call)
      if (typeof now === 'string') return now
      return servers.visit(now.account, call, ({ has }) => (has(now.tool) ? null : toolChanged(call.payload)))
    },

    async execute(call) {
      const { payload, key } = call
      const now = standing(call)
      if (typeof now === 'string') throw new Refusal('wrong_state', now)
      const confirmer = confirmerIn(now.account, payload)
      const { text, failure } = await servers.visit(now.account, call, async ({ has, call: send }) => {
        // Finding afterwards what was there before would prove nothing.
        if (confirmer && has(confirmer.read) && has(now.tool)) {
          const before = await send(confirmer.read, confirmer.question.asked).catch((error: unknown) => {
            throw new Refusal('service_down', `It was not sent, since the read before it failed. ${messageOf(error)}`)
          })
          if (lacks(confirmer, before)) lacking.add(key)
        }
        return send(now.tool, payload.arguments)
      })
      const wasLacking = lacking.delete(key)
      // Not a `Refusal`: a tool can fail halfway.
      if (failure) throw new Error(`${failure} It said: “${clip(text, 1000)}”`)
      return { text: clip(text, MOST_KEPT), ...(confirmer && { wasLacking }) }
    },

    async readBack(call, reported) {
      const now = standing(call)
      const confirmer = typeof now === 'string' ? null : confirmerIn(now.account, call.payload)
      if (typeof now === 'string' || !confirmer)
        return reported
          ? onlyReported({})
          : { status: 'unknown', reason: 'It may have been done, wholly or in part, and no read can tell.' }
      const result = await servers.visit(now.account, call, ({ call: send }) =>
        send(confirmer.read, confirmer.question.asked),
      )
      return verdict(confirmer, result, reported, reported?.wasLacking === true || lacking.has(call.key))
    },
  }
}
