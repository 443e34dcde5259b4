// Where a process is, kept in a file so that it can be read after the kill.
import { openSync, readFileSync, writeSync } from 'node:fs'

/** With how many times a life may pass through each before a kill that is aimed at it. */
export const PHASES = {
  'opening the folder': 1,
  'recovering an interrupted action': 1,
  'agent running': 6,
  'between approval and claim': 3,
  'between claim and effect': 4,
  'between effect and receipt': 4,
  'inside a transaction': 120,
  'inside a commit': 16,
} as const

export type Phase = keyof typeof PHASES

const NAMES = Object.keys(PHASES) as Phase[]

export interface Aim {
  /** With null, or if the phase does not come, the kill follows the person's last step. */
  phase: Phase | null
  /** How many moments of that phase are let by. */
  after: number
  steps: number
  /** Milliseconds from the cue to the parent's kill. With null the process kills itself on the spot. */
  delay: number | null
}

export class Phases {
  readonly #file: number
  readonly #depths = new Uint8Array(NAMES.length)
  readonly #aim: Aim | null
  #passed = 0

  constructor(file: string, aim: Aim | null) {
    this.#file = openSync(file, 'w')
    this.#aim = aim
  }

  #count(phase: Phase, change: number): void {
    const index = NAMES.indexOf(phase)
    this.#depths[index] = (this.#depths[index] ?? 0) + change
    writeSync(this.#file, this.#depths, 0, NAMES.length, 0)
  }

  /** Returns the way to leave it. */
  enter(phase: Phase): () => void {
    this.#count(phase, 1)
    return () => this.#count(phase, -1)
  }

  /** A place where a kill may be aimed. */
  moment(phase: Phase): void {
    if (phase === this.#aim?.phase && this.#passed++ === this.#aim.after) this.cue()
  }

  async during<Value>(phase: Phase, work: () => Promise<Value>): Promise<Value> {
    const leave = this.enter(phase)
    try {
      this.moment(phase)
      return await work()
    } finally {
      leave()
    }
  }

  cue(): void {
    if (this.#aim?.delay === null) process.kill(process.pid, 'SIGKILL')
    else writeSync(1, 'cue\n')
  }
}

/** Jobs run side by side, so one kill may hit several. */
export function phasesAtDeath(file: string): Phase[] {
  const depths = readFileSync(file)
  return NAMES.filter((_name, index) => depths[index])
}
