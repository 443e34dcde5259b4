// All that passes between the engine and the agent. Nothing here can approve or execute.
import type * as T from '../../../schemas/types.generated.ts'
import type { Failure, ModelAccess } from './model.ts'

export interface ToolSpec {
  name: string
  description: string
  input: T.JsonObject
}

export interface ActionSpec {
  kind: string
  label: string
  input: T.JsonObject
  oncePerJob: boolean
}

export interface ProposedOption {
  mode: T.Option['mode']
  actions: { kind: string; input: T.JsonObject }[]
}

/** How the agent asks to stop its run. */
export type StopCall =
  | { call: 'propose'; options: ProposedOption[]; reason: string; continues: boolean }
  | { call: 'ask'; question: string; suggestedAnswers: string[] }
  | { call: 'wait'; wakeOn: T.WaitEvent['wakeOn']; until: string }
  | { call: 'confirm'; letterId: string }
  | { call: 'finish'; result: 'done' | 'no_match' | 'nothing_to_do' | 'missing_authority'; words: string }

/** What has happened since the run was last saved. */
export type News =
  | {
      event: 'carried_out'
      results: { action: string; fate: T.Fate; note: string | null }[]
      allDone: boolean
      repliesDue: boolean
    }
  | { event: 'sent_back'; note: string }
  | { event: 'answered'; answer: string }
  | {
      event: 'woke'
      timeIsUp: boolean
      arrived: (Pick<T.Letter, 'id' | 'from' | 'kind'> & { opened?: T.JsonObject })[]
      silent: string[]
    }
  | {
      event: 'confirmation'
      action: string
      status: 'confirmed' | 'confirmed_differently' | 'not_confirmed'
      note: string | null
    }
  | { event: 'rejected' }
  | { event: 'expired' }
  | { event: 'out_of_date'; reason: string }
  | { event: 'limits_changed'; limits: string[] }
  | { event: 'asked_to_try_again' }

/** A mistake is the reason that goes back to the agent. */
export type Answer<Value> = { value: Value } | { mistake: string }

export interface AgentHost {
  /** Keeps the evidence and returns the agent's part of it. If it throws, the run ends with that error. */
  read: (name: string, input: unknown) => Promise<Answer<T.JsonObject>>
  /** Returns the reason why the run may not stop this way, or null. */
  judge: (stop: StopCall) => Promise<string | null>
  /** A second opinion on a call that is about to be made: words that guide the agent instead, or null. It may throw as `read` does. */
  review: (tool: string, input: unknown) => Promise<string | null>
  /** Null while the job's and the day's caps on model use last. */
  budgetSpent: () => Failure | null
  noteModelCall: (call: T.ModelCallEvent) => void
  noteMistake: (reason: string) => void
  /** Commits the run together with all that was read and noted since the last save. */
  save: (run: string) => void
}

export interface Assignment {
  objective: string
  /** The packet's limits in plain sentences. */
  limits: string[]
  now: string
  /** For a run of a routine: why it has started, and when the last one did. */
  occasion: string | null
  /** `rules` is the practice planner. */
  model: ModelAccess | 'rules'
  reads: ToolSpec[]
  actions: ActionSpec[]
  /** Other people's replies can reach this job. */
  getsPost: boolean
  /** There is a Decider to review its calls. */
  isReviewed: boolean
  /** What has been decided and done, for when the start of a long run no longer fits the model. */
  soFar: () => string[]
  savedRun: string | null
  news: News[]
  /** The last step has been carried out or the job has ended, so plain words are a fair way to finish. */
  mayEndWithWords: boolean
  /** The job has ended: one model call, for its closing words, and no tool. */
  closingOnly: boolean
  signal: AbortSignal
}

/** Without a failure, the run stopped as the host's last `judge` allowed. `run` is not saved yet. */
export interface RunEnd {
  run: string
  failure: Failure | null
}

export type RunAgent = (assignment: Assignment, host: AgentHost) => Promise<RunEnd>

/** One model call outside any job, to be answered by calling one tool. */
export interface Question {
  instructions: string
  text: string
  tool: ToolSpec
}

export interface AgentLayer {
  runAgent: RunAgent
  /** `input` is not checked against the tool's schema, and is null if the model called no tool. */
  askOnce: (
    model: ModelAccess,
    question: Question,
    signal: AbortSignal,
  ) => Promise<{ input: unknown; call: T.ModelCallEvent } | { failure: Failure }>
  listModels: (model: ModelAccess) => Promise<{ models: string[] } | { failure: Failure }>
}
