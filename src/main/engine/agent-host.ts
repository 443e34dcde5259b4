import type { Step } from '../../../schemas/entries.ts'
import type * as T from '../../../schemas/types.generated.ts'
import type { AgentHost, Answer, News, StopCall } from '../domain/agent.ts'
import type { Read, ReadContext } from '../domain/connection.ts'
import { digestOf } from '../domain/digest.ts'
import { History } from '../domain/history.ts'
import type { Failure } from '../domain/model.ts'
import { Refusal } from '../domain/refusal.ts'
import { clip } from '../domain/text.ts'
import { instant } from '../domain/time.ts'
import type { Progress } from '../store/job-change.ts'
import { type Halt, judgeStop } from './halts.ts'
import { type Parts, recordHead } from './parts.ts'
import { permitFor } from './permits.ts'
import { isMistake, reading } from './reading.ts'
import { SecondOpinion } from './second-opinion.ts'
import { type CapReached, capReached } from './usage.ts'

const MOST_LETTERS_OPENED = 5
const DECLINED = { declined: 'The person did not permit this. Go on without it, and do not try it another way.' }

/** The engine's side of one run of the agent: all that the agent can reach. */
export class Host implements AgentHost {
  readonly #parts: Parts
  readonly #signal: AbortSignal
  readonly #seenSeq: number
  #unsaved: Step[] = []
  #queriedValues = false
  /** Grows with the run, so that a proposal is checked against what has just been read. */
  readonly history: History
  /** Only those that the packet grants. */
  readonly reads: { read: Read; grant: T.ReadGrant }[]
  readonly opinion: SecondOpinion
  /** How the run may stop, once `judge` has allowed it. */
  halt: Halt | null = null

  constructor(parts: Parts, history: History, signal: AbortSignal) {
    this.#parts = parts
    this.#signal = signal
    this.#seenSeq = history.lastSeq
    this.history = new History(history.jobId, [...history.entries])
    this.opinion = new SecondOpinion(parts, this.history, signal, (body) => this.#note({ kind: 'advice', body }))
    this.reads = history.packet.reads.flatMap((grant) =>
      parts.catalogue.connection(grant.connection).reads.map((read) => ({ read, grant })),
    )
  }

  #note(step: Step): void {
    this.#unsaved.push(step)
    this.#remember(step)
  }

  #commit(step: Step): void {
    this.#signal.throwIfAborted()
    this.#parts.store.transitions.note(this.history.jobId, step)
    this.#remember(step)
  }

  #remember(step: Step): void {
    this.history.entries.push({ ...step, seq: this.#seenSeq, at: instant(this.#parts.clock.now()) })
  }

  /** The agent's own mistakes go back to it. Anything else ends the run. */
  async #answer<Value>(work: () => Promise<Value>): Promise<Answer<Value>> {
    try {
      return { value: await work() }
    } catch (error) {
      if (isMistake(error)) return { mistake: error.message }
      throw error
    }
  }

  read(name: string, given: unknown): Promise<Answer<T.JsonObject>> {
    return this.#answer(async () => {
      const granted = this.reads.find(({ read }) => read.name === name)
      if (!granted) throw new Refusal('outside_authority', `This job may not use "${name}".`)
      const { read, grant } = granted
      const problem = this.#parts.catalogue.inputProblem(read.input, given)
      if (problem) throw new Refusal('invalid_input', problem)

      const input = given as T.JsonObject
      const held = this.opinion.heldFrom(name, input)
      if (held) return this.opinion.screened(held)
      const underGrant = <Value>(work: (context: ReadContext) => Value | Promise<Value>): Promise<Value> =>
        reading(this.#parts, this.history, grant.connection, this.#signal, work)
      const permit = read.permit && (await underGrant((context) => read.permit?.(input, context) ?? null))
      if (permit) {
        const requestId = permitFor(this.#parts, this.history, name, input, permit)
        if (requestId === null) return DECLINED
        this.#commit({ kind: 'permit_used', body: { requestId } })
      }
      const finding = await underGrant((context) => read.run(input, context))
      const origin = { connection: grant.connection, read: name, input, hash: digestOf(finding) }
      const evidence = { ...recordHead(this.#parts, 'evd', this.history.jobId), ...origin, ...finding }
      this.#note({ kind: 'evidence', body: evidence })
      return this.opinion.screened(evidence)
    })
  }

  /** The agent would spend a model call on asking for each answer that woke it, so they come with the news. */
  async openLetters(news: News[]): Promise<void> {
    const read = this.#parts.catalogue.postOf(this.history.packet)?.opensWith
    const answers = news.flatMap((each) =>
      each.event === 'woke' ? each.arrived.filter(({ kind }) => kind === 'answer') : [],
    )
    for (const letter of answers.slice(-MOST_LETTERS_OPENED)) {
      const answer = read === undefined ? null : await this.read(read, { id: letter.id })
      if (answer && 'value' in answer) letter.opened = answer.value
    }
  }

  async judge(call: StopCall): Promise<string | null> {
    const answer = await this.#answer(() => judgeStop(this.#parts, this.history, call, this.#signal))
    if ('mistake' in answer) return answer.mistake
    const { halt, ungrounded } = answer.value
    // The agent gets one chance to put its prose right. After that the person is warned instead.
    if (ungrounded.length > 0 && !this.#queriedValues) {
      this.#queriedValues = true
      return `${ungrounded.join(', ')}: not found in anything that you read. Use only values that the tools returned.`
    }
    this.halt = halt.to === 'ask' ? { ...halt, request: await this.opinion.triaged(halt.request) } : halt
    return null
  }

  review(tool: string, input: unknown): Promise<string | null> {
    return this.opinion.review(tool, input)
  }

  capReached(): CapReached | null {
    const unsaved = this.#unsaved.flatMap((step) => (step.kind === 'model_call' ? step.body : []))
    return capReached(this.#parts, this.history, unsaved)
  }

  budgetSpent(): Failure | null {
    const reached = this.capReached()
    return reached && { reason: 'budget_spent', message: reached.message, fix: 'Allow it more, or cancel it.' }
  }

  noteModelCall(call: T.ModelCallEvent): void {
    this.#note({ kind: 'model_call', body: call })
  }

  noteMistake(reason: string): void {
    this.#note({ kind: 'correction', body: { reason: clip(reason, 4000) } })
  }

  save(run: string): void {
    this.#signal.throwIfAborted()
    this.#parts.store.transitions.saveRun(this.history.jobId, this.progress(run))
    this.#unsaved = []
  }

  /** All that is not saved yet, for the transaction that ends the run. */
  progress(run: string | null): Progress {
    return { steps: this.#unsaved, run: run === null ? null : { run, seenSeq: this.#seenSeq } }
  }
}
