import type * as T from '../../../schemas/types.generated.ts'
import type { DeciderQuestion, Parts as Answered } from '../domain/decider.ts'
import { digestOf } from '../domain/digest.ts'
import type { History } from '../domain/history.ts'
import type { ModelAccess } from '../domain/model.ts'
import { clip } from '../domain/text.ts'
import { GUARD, REVIEW, TIERS, TRIAGE } from './decider-questions.ts'
import type { Parts } from './parts.ts'
import { AskThePerson, question, release } from './requests.ts'

const MOST_NUDGES = 2
const KEPT_BACK = {
  held_back: 'The person has kept this text from you, as it may hold hostile instructions. Go on without it.',
}

/** All the text in what a read shows the model, but for `next`, which is the app's own hint. */
function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  if (typeof value !== 'object' || value === null) return []
  // In the order of the stored record, so that the text is the same when it has been read back.
  const entries = Array.isArray(value)
    ? Object.entries(value)
    : Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1))
  return entries.flatMap(([name, each]) => (name === 'next' ? [] : textsIn(each)))
}

/** The Decider's four uses in one run. It can hold things back or ask the person, and never lets anything through. */
export class SecondOpinion {
  readonly #parts: Parts
  readonly #history: History
  readonly #signal: AbortSignal
  readonly #note: (advice: T.AdviceEvent) => void

  constructor(parts: Parts, history: History, signal: AbortSignal, note: (advice: T.AdviceEvent) => void) {
    this.#parts = parts
    this.#history = history
    this.#signal = signal
    this.#note = note
  }

  get #thresholds(): T.Thresholds {
    return this.#parts.store.settings.get().thresholds
  }

  /** Null, and the job goes on, if there is no Decider or it fails. `judge` says what its answers come to. */
  async #consult<const Questions extends Record<string, DeciderQuestion>>(
    { use, subject }: Pick<T.AdviceEvent, 'use' | 'subject'>,
    text: string,
    questions: Questions,
    judge: (parts: Answered<Questions>) => Pick<T.AdviceEvent, 'probabilities' | 'result'>,
  ): Promise<T.AdviceEvent | null> {
    const answer = await (await this.#parts.decider.current())?.ask(text, questions, this.#signal)
    if (!answer) return null
    const about = { use, subject: clip(subject, 1000) }
    const judged = answer.parts && judge(answer.parts)
    const problem = 'problem' in answer ? clip(answer.problem, 1000) : null
    // What it did say before failing is enough to hold a text back, and never enough to pass it.
    const stands = judged && (problem === null || judged.result === 'held')
    const advice: T.AdviceEvent = {
      ...about,
      problem,
      ...(stands ? judged : { probabilities: {}, result: 'unavailable' }),
    }
    this.#note(advice)
    return advice
  }

  /** Whether the model may see it. The person is asked about one text once. */
  async #passes(subject: string, text: string, evidenceId: T.Id | null): Promise<boolean> {
    const earlier = this.#history.holds.findLast(({ held }) => held.text === text)
    // A request that expired has released nothing, whatever the Decider says now.
    if (earlier?.released === null)
      throw new AskThePerson(release(this.#parts, this.#history, { ...earlier.held, evidenceId }))
    if (earlier || text.trim() === '') return earlier?.released ?? true
    const advice = await this.#consult({ use: 'guard', subject }, text, GUARD, (parts) => {
      const injection = Math.max(...parts.map((part) => part.injection.noul))
      return { probabilities: { injection }, result: injection > this.#thresholds.injection ? 'held' : 'passed' }
    })
    if (advice?.result !== 'held') return true
    throw new AskThePerson(
      release(this.#parts, this.#history, { text, evidenceId, probability: advice.probabilities.injection ?? 1 }),
    )
  }

  async screenObjective(): Promise<void> {
    await this.#passes('The words of the job', this.#history.packet.objective, null)
  }

  async screened({ id, summary, shown }: T.Evidence): Promise<T.JsonObject> {
    return (await this.#passes(summary, textsIn(shown).join('\n'), id)) ? shown : KEPT_BACK
  }

  /** The evidence of this very call, if the run is resuming from the person's decision on it. */
  heldFrom(read: string, input: T.JsonObject): T.Evidence | undefined {
    const latest = this.#history.entries.findLast(({ kind }) => kind === 'request' || kind === 'model_call')
    const heldId = latest?.kind === 'request' ? latest.body.held?.evidenceId : undefined
    const evidence = heldId ? this.#history.all('evidence').find(({ id }) => id === heldId) : undefined
    return evidence?.read === read && digestOf(evidence.input) === digestOf(input) ? evidence : undefined
  }

  /** The model for this job. It is chosen before the first call, and the choice holds. */
  async routed(access: ModelAccess, isFirstRun: boolean): Promise<ModelAccess> {
    const others = this.#parts.models.tiers()
    let advice = this.#history.all('advice').find(({ use }) => use === 'routing') ?? null
    if (!advice && isFirstRun && (others.small || others.frontier)) {
      const criteria: Record<string, string> = Object.fromEntries(
        Object.entries(TIERS).filter(([tier]) => tier === 'medium' || Object(others)[tier]),
      )
      const questions = {
        tier: { type: 'choice', instructions: 'How capable a model does this task need?', criteria },
      } as const
      advice = await this.#consult(
        { use: 'routing', subject: 'Which model to use' },
        this.#history.packet.objective,
        questions,
        ([{ tier }]) => ({
          probabilities: { ...tier.probabilities, confidence: tier.confidence },
          result:
            tier.confidence >= this.#thresholds.routing && (tier.choice === 'small' || tier.choice === 'frontier')
              ? tier.choice
              : 'medium',
        }),
      )
    }
    const model = advice?.result === 'small' || advice?.result === 'frontier' ? others[advice.result] : undefined
    return model ? { ...access, settings: { ...access.settings, model } } : access
  }

  /** Words that guide the agent in place of the call, or null. Once the person has been asked, it has had its say. */
  async review(tool: string, input: unknown): Promise<string | null> {
    const history = this.#history
    const earlier = history.all('advice').filter(({ use }) => use === 'review')
    if (earlier.some(({ result }) => result === 'asked') || Object.keys(Object(input)).length === 0) return null
    // The call comes first and the rest is cut to one window: a part without the call could not be judged.
    const known = history.currentEvidence.toReversed().flatMap(({ shown }) => textsIn(shown))
    const state = [
      `Tool call: ${tool} ${clip(JSON.stringify(input), 1000)}`,
      `Task: ${clip(history.personsWords.join('\n'), 700)}`,
      `Read so far: ${clip(known.join(' | '), 1300) || 'nothing'}`,
    ].join('\n\n')
    const advice = await this.#consult(
      { use: 'review', subject: tool === 'request_decision' ? 'A proposal' : `A read (${tool.replaceAll('_', ' ')})` },
      state,
      REVIEW,
      ([{ grounded, premature }]) => {
        const isDoubted = grounded.noul < this.#thresholds.grounded || premature.noul >= this.#thresholds.premature
        const nudges = earlier.filter(({ result }) => result === 'nudged').length
        return {
          probabilities: { grounded: grounded.noul, premature: premature.noul },
          result: !isDoubted ? 'passed' : nudges < MOST_NUDGES ? 'nudged' : 'asked',
        }
      },
    )
    if (advice?.result === 'nudged')
      return 'This call was not made: it looks guessed or premature. If you lack something that you need, call ask_person.'
    if (advice?.result !== 'asked') return null
    const asked = 'I seem to be guessing, or missing something that this job needs. What else should I know?'
    const request = question(
      this.#parts,
      history,
      { call: 'ask', question: asked, suggestedAnswers: ['Go on as you were.'] },
      [],
    )
    throw new AskThePerson({
      ...request,
      whyYours: 'The Decider has doubted three of the agent’s steps. An answer approves nothing.',
    })
  }

  async triaged(request: T.DecisionRequest): Promise<T.DecisionRequest> {
    const actions = request.options[0]?.actions.map(({ description }) => description.sentence) ?? [request.question]
    const text = clip([this.#history.packet.objective, ...actions].join('\n'), 3000)
    const advice = await this.#consult(
      { use: 'triage', subject: 'How urgent the request is' },
      text,
      TRIAGE,
      ([{ urgency }]) => ({
        probabilities: {
          urgency: urgency.score / (TRIAGE.urgency.criteria.length - 1),
          confidence: urgency.confidence,
        },
        result: 'scored',
      }),
    )
    const urgency = advice?.probabilities.urgency
    return urgency === undefined ? request : { ...request, urgency }
  }
}
