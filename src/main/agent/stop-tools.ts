// The tools that stop a run. None of them does anything: each turns the model's arguments into a call for the host.
import type { JsonObject } from '../../../schemas/types.generated.ts'
import type { ActionSpec, Answer, ProposedOption, StopCall, ToolSpec } from '../domain/agent.ts'
import { inputProblem } from '../domain/input-validation.ts'

export interface StopTool extends ToolSpec {
  parse: (input: unknown) => Answer<StopCall>
}

function object(properties: JsonObject, required: string[]): JsonObject {
  return { type: 'object', properties, required, additionalProperties: false }
}

function stopTool<Input>(spec: ToolSpec, toCall: (input: Input) => StopCall): StopTool {
  return {
    ...spec,
    parse(input) {
      const mistake = inputProblem(spec.input, input)
      return mistake ? { mistake } : { value: toCall(input as Input) }
    },
  }
}

const ASK = stopTool<{ question: string; suggested_answers?: string[] }>(
  {
    name: 'ask_person',
    description: 'Ask the person a question that no read tool can answer. Not for choosing between options.',
    input: object(
      {
        question: { type: 'string' },
        suggested_answers: { type: 'array', items: { type: 'string', minLength: 1 } },
      },
      ['question'],
    ),
  },
  ({ question, suggested_answers = [] }) => ({ call: 'ask', question, suggestedAnswers: suggested_answers }),
)

function finishTool(description: string, ofWords: string): StopTool {
  const result = { type: 'string', enum: ['done', 'no_match', 'nothing_to_do', 'missing_authority'] }
  const input = object({ result, words: { type: 'string', description: ofWords } }, ['result', 'words'])
  return stopTool<Omit<StopCall & { call: 'finish' }, 'call'>>({ name: 'finish', description, input }, (given) => ({
    ...given,
    call: 'finish',
  }))
}

const FINISH = finishTool(
  'End the job: after the app has done what the person approved, or when there is nothing to propose.',
  'One sentence for the person.',
)

const ANSWER = finishTool(
  'This job only reads, so end it with result "done" and your answer. The person also sees what the tools worked out.',
  'The answer, in a few sentences.',
)

const WAIT = stopTool<{ wake_on: (StopCall & { call: 'wait' })['wakeOn']; until: string }>(
  {
    name: 'wait',
    description:
      'Sleep until replies come to what was last sent, or until a date. You are woken at "until" at the latest.',
    input: object(
      {
        wake_on: { type: 'string', enum: ['every_reply', 'first_reply', 'date'] },
        until: { type: 'string', description: 'Local time, such as 2027-01-08T17:00.' },
      },
      ['wake_on', 'until'],
    ),
  },
  ({ wake_on, until }) => ({ call: 'wait', wakeOn: wake_on, until }),
)

const CONFIRM = stopTool<{ message_id: string }>(
  {
    name: 'check_confirmation',
    description: 'Point at a message that you have read and that confirms an approved action. The app checks it.',
    input: object({ message_id: { type: 'string' } }, ['message_id']),
  },
  ({ message_id }) => ({ call: 'confirm', letterId: message_id }),
)

export function hasOneThingToDo(actions: ActionSpec[]): boolean {
  return actions.length === 1 && actions.every(({ oncePerJob }) => oncePerJob)
}

function requestTool<Option>(
  purpose: string,
  option: JsonObject,
  extra: JsonObject,
  toOption: (option: Option) => ProposedOption,
): StopTool {
  return stopTool<{ options: Option[]; reason: string; more_to_do?: boolean }>(
    {
      name: 'request_decision',
      description: `Ask the person to approve one option. ${purpose}`,
      input: object(
        {
          options: {
            type: 'array',
            description: 'Up to 3 options, the best first.',
            items: option,
            minItems: 1,
            maxItems: 5,
          },
          reason: { type: 'string', description: 'One sentence: why the first option is the best.' },
          ...extra,
        },
        ['options', 'reason'],
      ),
    },
    ({ options, reason, more_to_do = false }) => ({
      call: 'propose',
      options: options.map(toOption),
      reason,
      continues: more_to_do,
    }),
  )
}

/** A job with one thing to do gets a flat schema, in which an option is just that action's input. */
function requestToolFor(actions: ActionSpec[]): StopTool {
  const [only] = actions
  if (only && hasOneThingToDo(actions))
    return requestTool<JsonObject>(`This is the only way to ${only.label}.`, only.input, {}, (input) => ({
      mode: 'sequence',
      actions: [{ kind: only.kind, input }],
    }))

  // The host checks each input against its own kind, which gives a clearer reason than a union of schemas would.
  const action = object(
    { kind: { type: 'string', enum: actions.map(({ kind }) => kind) }, input: { type: 'object' } },
    ['kind', 'input'],
  )
  const kinds = actions.map(({ kind, label, input }) => `${kind}: to ${label}. Its input: ${JSON.stringify(input)}`)
  return requestTool<{ actions: ProposedOption['actions']; batch?: boolean }>(
    `This is the only way to get anything done. The kinds of action:\n${kinds.join('\n')}`,
    object(
      {
        actions: { type: 'array', items: action, minItems: 1, maxItems: 200 },
        batch: {
          type: 'boolean',
          description: 'True if the actions are independent, false if each needs the one before.',
        },
      },
      ['actions'],
    ),
    {
      more_to_do: {
        type: 'boolean',
        description: 'True if the job goes on after these actions, as when you will wait for replies.',
      },
    },
    (option) => ({ mode: option.batch ? 'batch' : 'sequence', actions: option.actions }),
  )
}

/** Kept by the kinds that they offer, so that each schema is compiled once. */
const made = new Map<string, StopTool[]>()

export function stopTools(actions: ActionSpec[], getsPost: boolean): StopTool[] {
  const key = JSON.stringify([actions, getsPost])
  const tools = made.get(key) ?? [
    ...(actions.length > 0 ? [requestToolFor(actions)] : []),
    ASK,
    ...(hasOneThingToDo(actions) ? [] : [WAIT]),
    ...(getsPost ? [CONFIRM] : []),
    actions.length > 0 ? FINISH : ANSWER,
  ]
  made.set(key, tools)
  return tools
}
