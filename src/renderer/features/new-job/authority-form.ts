// A drafted packet as the person edits it, and back.
import type { FormValues, Id, PacketDraft } from '../../../../schemas/types.generated.ts'
import type { ConnectionView, Draft } from '../../../../schemas/views.ts'
import { inputTime } from '../../ui/wording.ts'
import { type LimitsForm, limitsForm, limitsFrom } from '../limits/limits-form.ts'
import { type RepeatForm, repeatForm } from '../routines/RepeatChoice.tsx'
import type { HandedFile } from './use-handed-files.ts'
import type { Offered } from './use-offered.ts'

export interface AuthorityForm extends LimitsForm {
  reads: string[]
  /** By connection. Absent means those that it gets unasked. */
  accounts: Record<string, Id[] | undefined>
  scopes: Record<string, FormValues | undefined>
  actions: string[]
  forbidden: string
  deadline: string
  calls: string
  tokens: string
  manualMinutes: string
  repeat: RepeatForm
}

function draftedForm({ packet }: Draft): AuthorityForm {
  return {
    ...limitsForm(packet.limits),
    reads: packet.reads.map(({ connection }) => connection),
    accounts: Object.fromEntries(packet.reads.map(({ connection, accounts }) => [connection, accounts])),
    scopes: Object.fromEntries(packet.reads.map(({ connection, scope }) => [connection, scope])),
    actions: packet.actions,
    forbidden: packet.forbidden.join('\n'),
    deadline: inputTime(packet.deadline),
    calls: String(packet.modelBudget.calls),
    tokens: String(packet.modelBudget.tokens),
    manualMinutes: String(packet.manualMinutes),
    repeat: repeatForm(null),
  }
}

/** The draft with the person's edits. A file ticks the connection that takes it, but none of that one's accounts. */
export function authorityForm(
  draft: Draft,
  edits: Partial<AuthorityForm>,
  files: HandedFile[],
  { practice }: Offered,
): AuthorityForm {
  const drafted = draftedForm(draft)
  const usable = files.filter(({ problem }) => !problem)
  const takers = usable.map(({ connection }) => connection)
  // A real budget stays in the currency that the person named, whatever a statement is in.
  const priced = practice || !draft.packet.limits.spendUnder ? usable : []
  const currency = priced.findLast(({ checked }) => checked?.check.currency)?.checked?.check.currency
  const form = { ...drafted, ...(currency && { currency }), ...edits }
  const fileOnly = takers.filter((name) => !drafted.reads.includes(name)).map((name) => [name, []])
  return {
    ...form,
    reads: [...new Set([...form.reads, ...takers])],
    accounts: { ...Object.fromEntries(fileOnly), ...form.accounts },
  }
}

/** Those that the job would get. One that has been removed since it was ticked is not among them. */
export function accountsOf(form: AuthorityForm, { name, setup, accounts }: ConnectionView): Id[] {
  const ids = accounts.map(({ id }) => id)
  const unasked = setup?.onlyWhenChosen ? [] : setup?.oneAccountPerJob ? ids.slice(0, 1) : ids
  return form.accounts[name]?.filter((id) => ids.includes(id)) ?? unasked
}

/** Nothing can be proposed in an account that is not read. */
export function proposable(form: AuthorityForm, { connections }: Offered): ConnectionView['actions'] {
  return connections
    .filter((each) => !each.setup || (form.reads.includes(each.name) && accountsOf(form, each).length > 0))
    .flatMap(({ actions }) => actions)
}

/** The person's edits outlive a new draft, except to a limit that their new words changed: that is the later word. */
export function editsAfterRedraft(edits: Partial<AuthorityForm>, before: Draft, after: Draft): Partial<AuthorityForm> {
  const was = new Map(Object.entries(limitsForm(before.packet.limits)))
  const reworded = Object.entries(limitsForm(after.packet.limits)).filter(([key, value]) => was.get(key) !== value)
  return { ...edits, ...Object.fromEntries(reworded) }
}

function wholeNumber(text: string, what: string): number {
  if (!/^\d+$/.test(text.trim())) throw new Error(`Write ${what} as a whole number.`)
  return Number(text)
}

/** It grants only what the form shows. Throws what the person has to put right. */
export function packetFrom(
  form: AuthorityForm,
  { packet: { objective, zone } }: Draft,
  handed: HandedFile[],
  offered: Offered,
): PacketDraft {
  const deadline = new Date(form.deadline)
  if (Number.isNaN(deadline.getTime())) throw new Error('Give the job a deadline.')
  return {
    objective,
    zone,
    reads: offered.connections
      .filter(({ name }) => form.reads.includes(name))
      .map((connection) => ({
        connection: connection.name,
        files: handed.flatMap((each) => (each.connection === connection.name && each.checked?.upload) || []),
        accounts: accountsOf(form, connection),
        scope: form.scopes[connection.name] ?? {},
      })),
    actions: proposable(form, offered).flatMap(({ kind }) => (form.actions.includes(kind) ? kind : [])),
    limits: limitsFrom(form),
    forbidden: form.forbidden.split('\n').flatMap((line) => line.trim() || []),
    deadline: deadline.toISOString(),
    modelBudget: {
      calls: wholeNumber(form.calls, 'the number of model calls'),
      tokens: wholeNumber(form.tokens, 'the number of tokens'),
    },
    manualMinutes: wholeNumber(form.manualMinutes, 'the minutes by hand'),
  }
}

export function toggled(list: string[], item: string, on: boolean): string[] {
  const others = list.filter((each) => each !== item)
  return on ? [...others, item] : others
}
