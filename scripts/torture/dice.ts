import { createHash } from 'node:crypto'

/** Random choices that a seed fixes. */
export class Dice {
  readonly #seed: string
  #thrown = 0

  constructor(seed: string) {
    this.#seed = seed
  }

  /** From 0 up to, and without, `limit`. */
  below(limit: number): number {
    return createHash('sha256').update(`${this.#seed} ${this.#thrown++}`).digest().readUInt32BE() % limit
  }

  oneIn(times: number): boolean {
    return this.below(times) === 0
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item
  }
}
