import { type BaseModelConfig, type Message, Model, type ModelStreamEvent } from '@strands-agents/sdk'
import type { JsonObject } from '../../schemas/types.generated.ts'
import type { Assignment } from '../../src/main/domain/agent.ts'
import type { Dice } from './dice.ts'
import { READABLE, UNREADABLE } from './other-side.ts'

/** Proposes the errands that the objective lists. It proposes again what may have happened, and says "done" regardless. */
export class CarelessModel extends Model {
  readonly #assignment: Assignment
  readonly #dice: Dice
  #calls = 0

  constructor(assignment: Assignment, dice: Dice) {
    super()
    this.#assignment = assignment
    this.#dice = dice
  }

  updateConfig(): void {}

  getConfig(): BaseModelConfig {
    return { modelId: 'careless' }
  }

  #move(): [tool: string, input: JsonObject] {
    const { objective, savedRun, news, closingOnly } = this.#assignment
    const call = this.#calls++
    const outcome = news.findLast((each) => each.event === 'carried_out')
    if (!savedRun && call === 0) return ['look', {}]
    if (closingOnly || call > 1 || outcome?.allDone || (outcome && this.#dice.oneIn(3)))
      return ['finish', { result: call > 2 ? 'nothing_to_do' : 'done', words: 'All done.' }]

    const failed = outcome?.results.filter(({ fate }) => fate !== 'done').map(({ action }) => action)
    const actions = objective
      .split(' ')
      .filter((name) => call === 0 || (failed?.includes(`Do ${name}.`) ?? true))
      .map((name) => ({ kind: name.startsWith('send') ? UNREADABLE : READABLE, input: { name } }))
    const options = [{ actions, batch: this.#dice.oneIn(2) }, { actions: actions.slice(-1) }]
    return ['request_decision', { options, reason: 'They are due.' }]
  }

  async *stream(messages: Message[]): AsyncIterable<ModelStreamEvent> {
    const [name, input] = this.#move()
    const start = { type: 'toolUseStart', name, toolUseId: `call-${messages.length}` } as const
    yield { type: 'modelMessageStartEvent', role: 'assistant' }
    yield { type: 'modelContentBlockStartEvent', start }
    yield { type: 'modelContentBlockDeltaEvent', delta: { type: 'toolUseInputDelta', input: JSON.stringify(input) } }
    yield { type: 'modelContentBlockStopEvent' }
    yield { type: 'modelMessageStopEvent', stopReason: 'toolUse' }
  }
}
