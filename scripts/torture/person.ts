// Someone who clicks twice, changes their mind, uses old cards and sets the clock, but never lies about what happened.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Ask } from '../../schemas/api.ts'
import type { DecisionResponse, HumanDecision } from '../../schemas/types.generated.ts'
import type { JobView, RequestView } from '../../schemas/views.ts'
import type { App } from '../../src/main/api/app.ts'
import { Refusal } from '../../src/main/domain/refusal.ts'
import { DAY, HOUR, MINUTE, SECOND } from '../../src/main/domain/time.ts'
import type { Dice } from './dice.ts'
import type { Card, Click } from './journal.ts'
import { type OtherSide, READABLE, UNREADABLE } from './other-side.ts'
import type { World } from './world.ts'

const JOBS_AT_ONCE = 4
const UNDO_SECONDS = 5
const WRONG_DIGEST = '0'.repeat(64)

function cardOf({ id, jobId, digest, expiresAt, options }: RequestView): Card {
  const shown = options.map((option) => ({
    ...option,
    actions: option.actions.map(({ key, kind, payload }) => ({ key, kind, payload })),
  }))
  return { id, jobId, digest, expiresAt: Date.parse(expiresAt), options: shown }
}

function withdrawalOf({ id, jobId, requestId }: HumanDecision): Click {
  return { does: 'withdraw', jobId, requestId, decisionId: id }
}

export class Person {
  readonly #app: App
  readonly #ask: Ask
  readonly #world: World
  readonly #side: OtherSide
  readonly #dice: Dice

  constructor(app: App, world: World, side: OtherSide, dice: Dice) {
    this.#app = app
    this.#ask = app.through('window')
    this.#world = world
    this.#side = side
    this.#dice = dice
  }

  #deliver(click: Click): Promise<JobView> {
    if (click.does === 'cancel') return this.#ask('jobs.cancel', { jobId: click.jobId })
    if (click.does === 'withdraw') return this.#ask('decisions.withdraw', { decisionId: click.decisionId })
    const { card, digest, response, undoSeconds } = click
    return this.#ask('requests.decide', { requestId: card.id, digest, response, undoSeconds })
  }

  async #send(click: Click): Promise<JobView | null> {
    const id = randomUUID()
    this.#world.note({ is: 'sent', id, click })
    try {
      const view = await this.#deliver(click)
      this.#world.note({ is: 'acknowledged', id })
      return view
    } catch (error) {
      if (!(error instanceof Refusal) || ['internal_error', 'storage_failed'].includes(error.code)) throw error
      this.#world.note({ is: 'refused', id, code: error.code })
      return null
    }
  }

  #decision(card: Card, response: DecisionResponse, digest = card.digest): Click {
    return { does: 'decide', card, digest, response, undoSeconds: this.#dice.oneIn(3) ? UNDO_SECONDS : 0 }
  }

  #approval(card: Card, digest?: string): Click {
    const { id, mode, actions } = this.#dice.pick([...card.options.slice(0, 1), ...card.options])
    const ticked = actions.filter(() => !this.#dice.oneIn(4)).map(({ key }) => key)
    const some = mode === 'batch' && ticked.length > 0 && { ticked }
    return this.#decision(card, { verb: 'approve', optionId: id, ...some }, digest)
  }

  #secondThought(card: Card): Click {
    const { id: optionId, actions } = this.#dice.pick(card.options)
    const { key: actionKey, payload } = this.#dice.pick(actions)
    const input = { name: `${String(payload.name)}-${randomUUID().slice(0, 8)}` }
    return this.#dice.pick<Click>([
      this.#approval(card),
      this.#approval(card),
      this.#approval(card),
      this.#decision(card, { verb: 'reject' }),
      this.#decision(card, { verb: 'send_back', note: 'Think again.' }),
      this.#decision(card, { verb: 'edit', optionId, actionKey, input }),
      { does: 'cancel', jobId: card.jobId },
    ])
  }

  /** Clicks that are meant to race. */
  #clicksOn({ job, request, pending }: JobView): Click[] {
    const cancel = { does: 'cancel', jobId: job.id } as const
    if (pending && this.#dice.oneIn(3)) return [withdrawalOf(pending)]
    if (!request) return this.#dice.oneIn(job.state === 'stopped' ? 1 : 15) ? [cancel] : []
    const card = cardOf(request)
    if (request.unsettled) {
      const { key, payload } = request.unsettled.action
      const effect = this.#side.effectOf(key)
      const canTell = !this.#side.underWay.has(key) && (!effect || effect.did === payload.name)
      const answer = this.#decision(card, { verb: 'settle', happened: effect !== undefined })
      return canTell ? [answer, answer] : this.#dice.oneIn(4) ? [cancel] : []
    }
    if (request.kind !== 'act') return [this.#decision(card, { verb: 'reject' })]
    const first = this.#approval(card, this.#dice.oneIn(8) ? WRONG_DIGEST : card.digest)
    return [first, ...Array.from({ length: this.#dice.below(3) }, () => this.#secondThought(card))]
  }

  async #startJob(): Promise<void> {
    const errand = (): string => `${this.#dice.oneIn(3) ? 'send' : 'book'}-${randomUUID().slice(0, 8)}`
    const objective = Array.from({ length: 1 + this.#dice.below(3) }, errand).join(' ')
    const packet = { objective, reads: [{ connection: 'errands' }], actions: [READABLE, UNREADABLE], limits: {} }
    this.#world.note({ is: 'created', jobId: (await this.#ask('jobs.create', { packet })).job.id })
  }

  #recentApprovals(): (Click & { does: 'decide' })[] {
    return this.#world.lines
      .flatMap((line) => (line.is === 'sent' && line.click.does === 'decide' ? line.click : []))
      .filter(({ response }) => response.verb === 'approve')
      .slice(-12)
  }

  #letTimePass(): void {
    if (!this.#dice.oneIn(12)) return this.#world.pass(this.#dice.below(2 * SECOND))
    const toExpiry = (this.#recentApprovals().at(-1)?.card.expiresAt ?? 0) - this.#world.now()
    const nearExpiry = toExpiry > 0 ? toExpiry - this.#dice.below(UNDO_SECONDS) * SECOND : 0
    this.#world.jump(this.#dice.pick([3 * MINUTE, 3 * MINUTE, HOUR, nearExpiry, -3 * SECOND, -MINUTE, -HOUR, -DAY]))
    // As the desktop does on waking. Nothing tells the app that the clock was set.
    if (this.#dice.oneIn(2)) this.#app.wake()
  }

  async #replay(click: Click): Promise<void> {
    await this.#send(click)
  }

  async step(): Promise<void> {
    await sleep(this.#dice.below(5))
    this.#letTimePass()
    const groups = (['needs_you', 'working'] as const).map((group) => this.#ask('jobs.list', { group }))
    const jobs = (await Promise.all(groups)).flatMap((page) => page.jobs)
    const earlier = this.#recentApprovals()
    if (this.#dice.below(JOBS_AT_ONCE) >= jobs.length || this.#dice.oneIn(20)) return this.#startJob()
    if (earlier.length > 0 && this.#dice.oneIn(6)) return this.#replay(this.#dice.pick(earlier))

    const view = await this.#ask('jobs.get', { jobId: this.#dice.pick(jobs).id })
    await Promise.all(
      this.#clicksOn(view).map(async (click) => {
        if (this.#dice.oneIn(2)) await sleep(this.#dice.below(6))
        const { pending } = (await this.#send(click)) ?? {}
        if (!pending || this.#dice.oneIn(2)) return
        // An undo at the last moment, which races the claim.
        await sleep(1)
        this.#world.pass(this.#dice.pick([0, UNDO_SECONDS * SECOND]))
        await sleep(this.#dice.below(8))
        await this.#send(withdrawalOf(pending))
      }),
    )
  }
}
