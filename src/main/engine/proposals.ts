// From what the agent or the person asks for to frozen actions. A `Refusal` says why it may not be shown as approvable.
import type * as T from '../../../schemas/types.generated.ts'
import type { EditForm } from '../../../schemas/views.ts'
import type { ProposedOption, StopCall } from '../domain/agent.ts'
import { digestOf } from '../domain/digest.ts'
import { type History, identityOf } from '../domain/history.ts'
import { Refusal } from '../domain/refusal.ts'
import { clip } from '../domain/text.ts'
import type { Parts } from './parts.ts'
import { findFile, isMistake, reading } from './reading.ts'
import { requestToAct } from './requests.ts'

type Asked = ProposedOption['actions'][number]

function assertFits({ catalogue }: Parts, schema: T.JsonObject, input: T.JsonObject): void {
  const problem = catalogue.inputProblem(schema, input)
  if (problem) throw new Refusal('invalid_input', problem)
}

async function freeze(
  parts: Parts,
  history: History,
  { kind: name, input }: Asked,
  byAgent: boolean,
  signal: AbortSignal,
): Promise<T.FrozenAction> {
  const kind = parts.catalogue.kind(name)
  const { payload, facts, warnings, expects } = await reading(
    parts,
    history,
    parts.catalogue.connectionOf(name).name,
    signal,
    (context) => kind.prepare(input, { ...context, byAgent, findFile: (id) => findFile(parts, history, id, signal) }),
  )
  // On the record, so that the history can add up what was committed without the connection's code.
  const { cost, deal } = kind.terms(payload)
  return {
    key: parts.newId('act'),
    kind: name,
    input,
    payload,
    description: kind.describe(payload),
    facts: facts.slice(0, 3).map(({ text, source }) => ({ text: clip(text, 500), source })),
    warnings: warnings.slice(0, 50).map((warning) => clip(warning, 1000)),
    ...(expects && { expects }),
    ...(cost && { cost }),
    ...(deal && { deal }),
  }
}

function assertApart({ catalogue }: Parts, actions: T.FrozenAction[]): void {
  const takers = new Map<string, number>()
  const clashes = actions.flatMap((action, index) =>
    (catalogue.terms(action).takes ?? []).flatMap(({ key, what }) => {
      const first = takers.get(key) ?? index
      takers.set(key, first)
      return first === index ? [] : `Actions ${first + 1} and ${index + 1} both have ${what}.`
    }),
  )
  if (clashes.length > 0) throw new Refusal('invalid_input', clashes.join(' '))
}

function assertAllowed(parts: Parts, history: History, actions: T.FrozenAction[]): void {
  const { catalogue, clock } = parts
  const done = new Set(history.effects.map(identityOf))
  const repeated = actions.find((action) => done.has(identityOf(action)))
  if (repeated)
    throw new Refusal('invalid_input', `This has been done already, so leave it out: ${repeated.description.sentence}`)
  if (new Set(actions.map(identityOf)).size < actions.length)
    throw new Refusal('invalid_input', 'It holds the same action twice.')
  assertApart(parts, actions)
  const problem = catalogue.authorityProblem(history, actions, clock.now())
  if (problem) throw new Refusal('outside_authority', problem)
}

async function frozenOption(
  parts: Parts,
  history: History,
  asked: Asked[],
  signal: AbortSignal,
): Promise<T.FrozenAction[]> {
  const allowed = history.packet.actions
  const actions: T.FrozenAction[] = []
  const problems: string[] = []
  for (const [index, each] of asked.entries()) {
    if (!allowed.includes(each.kind))
      throw new Refusal(
        'outside_authority',
        `This job may not propose "${clip(each.kind, 100)}". It may propose: ${allowed.join(', ')}.`,
      )
    try {
      assertFits(parts, parts.catalogue.kind(each.kind).input, each.input)
      actions.push(await freeze(parts, history, each, true, signal))
    } catch (error) {
      // All are named at once, or a long batch would cost a model call for each.
      if (!isMistake(error)) throw error
      problems.push(asked.length > 1 ? `Action ${index + 1}: ${error.message}` : error.message)
    }
  }
  if (problems.length > 0) throw new Refusal('invalid_input', problems.join(' '))
  assertAllowed(parts, history, actions)
  return actions
}

export async function proposal(
  parts: Parts,
  history: History,
  call: StopCall & { call: 'propose' },
  flagged: string[],
  signal: AbortSignal,
): Promise<T.DecisionRequest> {
  const options = new Map<string, T.Option>()
  const problems: string[] = []
  for (const [index, { mode, actions }] of call.options.entries()) {
    // An option that the agent listed twice is shown once.
    const identity = actions.map(identityOf).join()
    if (options.has(identity)) continue
    try {
      options.set(identity, {
        id: String(options.size + 1),
        mode,
        actions: await frozenOption(parts, history, actions, signal),
      })
    } catch (error) {
      if (!isMistake(error)) throw error
      problems.push(`Option ${index + 1}: ${error.message}`)
    }
  }
  if (problems.length > 0) throw new Refusal('outside_authority', problems.join(' '))
  return { ...requestToAct(parts, history, [...options.values()], call.reason, flagged), continues: call.continues }
}

/** The part of an action's input that holds what can be edited. */
function editedPart({ catalogue }: Parts, { kind, input }: T.FrozenAction): T.JsonObject {
  const { editsWithin } = catalogue.kind(kind)
  return editsWithin ? ((input[editsWithin] ?? {}) as T.JsonObject) : input
}

export function editForm(parts: Parts, history: History, action: T.FrozenAction): EditForm {
  const schema = parts.catalogue.kind(action.kind).editable(history.currentEvidence, action.input)
  const input = editedPart(parts, action)
  const editable = Object.keys(schema.properties ?? {})
  return { schema, values: Object.fromEntries(Object.entries(input).filter(([name]) => editable.includes(name))) }
}

/** The person's change to one action, as a new request. The kind stays as it was, and every check is made again. */
export async function editedRequest(
  parts: Parts,
  history: History,
  request: T.DecisionRequest,
  { optionId, actionKey, input: typed }: T.DecisionResponse & { verb: 'edit' },
  signal: AbortSignal,
): Promise<T.DecisionRequest> {
  const option = request.options.find(({ id }) => id === optionId)
  const before = option?.actions.find(({ key }) => key === actionKey)
  if (!option || !before) throw new Refusal('invalid_input', 'The request has no such action.')
  const { schema, values } = editForm(parts, history, before)
  assertFits(parts, { ...schema, additionalProperties: false }, typed)
  const fixed = Object.fromEntries(Object.entries(editedPart(parts, before)).filter(([name]) => !(name in values)))
  const { editsWithin } = parts.catalogue.kind(before.kind)
  const input = editsWithin ? { ...before.input, [editsWithin]: { ...fixed, ...typed } } : { ...fixed, ...typed }
  const after = await freeze(parts, history, { kind: before.kind, input }, false, signal)
  if (digestOf(after.payload) === digestOf(before.payload)) throw new Refusal('invalid_input', 'Nothing was changed.')

  const actions = option.actions.map((action) => (action === before ? after : { ...action, key: parts.newId('act') }))
  assertAllowed(parts, history, actions)
  const valueIn = ({ description }: T.FrozenAction, label: string): string =>
    description.fields.find((field) => field.label === label)?.value ?? ''
  const labels = new Set([...after.description.fields, ...before.description.fields].map(({ label }) => label))
  const changes = [...labels]
    .map((label) => ({ label, before: valueIn(before, label), after: valueIn(after, label) }))
    .filter((change) => change.before !== change.after)
  return {
    ...requestToAct(parts, history, [{ ...option, id: '1', actions }], '', []),
    continues: request.continues,
    edited: { requestId: request.id, changes },
  }
}
