import type { Clock } from '../../src/main/domain/time.ts'
import { type Event, type Line, read, write } from './journal.ts'

const BEGINNING = Date.parse('2030-03-06T09:00:00Z')

/** The journal and the clock, which outlive each process. Time moves only when told, so the judge needs no tolerance. */
export class World implements Clock {
  readonly #file: string
  readonly #timers = new Set<{ time: number; callback: () => void }>()
  #now = BEGINNING
  elapsed = 0
  lines: Line[] = []

  constructor(file: string) {
    this.#file = file
  }

  catchUp(): void {
    this.lines = read(this.#file)
    const last = this.lines.findLast((line) => line.is === 'clock')
    this.#now = last?.at ?? BEGINNING
    this.elapsed = last?.elapsed ?? 0
  }

  note(event: Event): void {
    const line = { ...event, at: this.#now }
    write(this.#file, line)
    this.lines.push(line)
  }

  now = (): number => this.#now

  at = (time: number, callback: () => void): (() => void) => {
    const timer = { time, callback }
    this.#timers.add(timer)
    return () => void this.#timers.delete(timer)
  }

  /** No timer fires, as while the machine sleeps. Negative sets the clock back. */
  jump(by: number): void {
    this.#now += by
    this.elapsed += Math.max(0, by)
    this.note({ is: 'clock', elapsed: this.elapsed })
  }

  pass(time: number): void {
    this.jump(time)
    for (const timer of [...this.#timers].filter((each) => each.time <= this.#now))
      if (this.#timers.delete(timer)) timer.callback()
  }
}
