// A service that writes down every call, takes no notice of a key that it has seen before, and fails as real ones do.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Id } from '../../schemas/types.generated.ts'
import type { ActionKind, Connection, ReadBack } from '../../src/main/domain/connection.ts'
import { Refusal } from '../../src/main/domain/refusal.ts'
import { MINUTE } from '../../src/main/domain/time.ts'
import type { Dice } from './dice.ts'
import type { Line } from './journal.ts'
import type { Phases } from './phases.ts'
import type { World } from './world.ts'

export const READABLE = 'errands.book'
/** Like mail: all that can be known is whether the server said yes. */
export const UNREADABLE = 'errands.send'

const LANDS_WITHIN = MINUTE
const FAILURES = ['refuses', 'loses the call', 'loses the reply', 'lands late'] as const
/** Only reading back can show these. */
const LIES = ['does nothing', 'does something else'] as const

type Errand = { name: string }

const INPUT = { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] }

export class OtherSide {
  readonly #world: World
  readonly #dice: Dice
  readonly #phases: Phases
  readonly #calledInThisLife = new Set<Id>()
  readonly #awaitingReceipt = new Map<Id, () => void>()
  readonly underWay = new Set<Id>()

  constructor(world: World, dice: Dice, phases: Phases) {
    this.#world = world
    this.#dice = dice
    this.#phases = phases
  }

  effectOf(key: Id): (Line & { is: 'effect' }) | undefined {
    return this.#world.lines.filter((line) => line.is === 'effect').find((line) => line.key === key)
  }

  #latency(): Promise<void> {
    return sleep(this.#dice.below(8))
  }

  async #execute(kind: string, key: Id, payload: Errand): Promise<{ ok: true }> {
    const failure = this.#dice.oneIn(3) ? this.#dice.pick([...FAILURES, ...(kind === READABLE ? LIES : [])]) : null
    const visibleFrom = failure === 'lands late' ? this.#world.elapsed + this.#dice.below(LANDS_WITHIN) : 0
    this.#calledInThisLife.add(key)
    await this.#phases.during('between claim and effect', () => {
      this.#world.note({ is: 'call', key, payload })
      return this.#latency()
    })
    if (failure === 'refuses') throw new Refusal('service_down', 'The server said no.')
    if (failure === 'loses the call') throw new Error('The connection closed.')
    if (failure === 'does nothing') return { ok: true }

    const did = failure === 'does something else' ? 'something else' : payload.name
    this.#world.note({ is: 'effect', key, asked: payload.name, did, visibleFrom })
    this.#awaitingReceipt.set(key, this.#phases.enter('between effect and receipt'))
    this.#phases.moment('between effect and receipt')
    await this.#latency()
    if (failure === 'loses the reply' || failure === 'lands late') throw new Error('The connection closed.')
    return { ok: true }
  }

  async #readBack(kind: string, key: Id, { name }: Errand, wasAccepted: boolean): Promise<ReadBack> {
    const found = (proof: 'read_back' | 'accepted', did: string): ReadBack => ({
      status: 'found',
      proof,
      record: { did },
      comparison: [{ label: 'Errand', approved: name, found: did }],
    })
    if (this.#calledInThisLife.has(key)) await this.#latency()
    else await this.#phases.during('recovering an interrupted action', () => this.#latency())
    this.#awaitingReceipt.get(key)?.()
    this.#awaitingReceipt.delete(key)
    if (kind === UNREADABLE)
      return wasAccepted ? found('accepted', name) : { status: 'unknown', reason: 'It can’t be looked up.' }
    if (this.#dice.oneIn(10)) throw new Error('The server is down.')
    const effect = this.effectOf(key)
    return effect && effect.visibleFrom <= this.#world.elapsed ? found('read_back', effect.did) : { status: 'absent' }
  }

  #kind(kind: string): ActionKind<Errand, Errand> {
    return {
      kind,
      label: 'run an errand',
      input: INPUT,
      oncePerJob: false,
      landsWithin: LANDS_WITHIN,
      whatToCheck: 'Look in the books.',
      editable: () => INPUT,
      prepare: (payload) => ({ payload, facts: [], warnings: [] }),
      terms: () => ({}),
      describe: ({ name }) => ({ title: name, sentence: `Do ${name}.`, button: 'Do', fields: [], irreversible: null }),
      recheck: async () => {
        await this.#phases.during('between approval and claim', () => this.#latency())
        if (this.#dice.oneIn(30)) throw new Error('The server is down.')
        return this.#dice.oneIn(30) ? 'It is no longer on offer.' : null
      },
      execute: ({ key, payload }) => {
        this.underWay.add(key)
        return this.#execute(kind, key, payload).finally(() => this.underWay.delete(key))
      },
      readBack: ({ key, payload }, reported) => this.#readBack(kind, key, payload, reported !== null),
    }
  }

  get connection(): Connection {
    return {
      name: 'errands',
      label: 'Errands',
      readsLabel: 'the list of errands',
      practice: true,
      personal: false,
      file: null,
      actions: [this.#kind(READABLE), this.#kind(UNREADABLE)],
      reads: [
        {
          name: 'look',
          description: 'Look at the list.',
          input: { type: 'object', properties: {} },
          run: async () => ({ source: 'The list', summary: 'Looked.', passages: [], warnings: [], shown: {} }),
        },
      ],
    }
  }
}
