// What happened outside the app, in order: the other side's books, and all that the person sent and was answered.
import { appendFileSync, readFileSync } from 'node:fs'
import type { RefusalCode } from '../../schemas/api.ts'
import type { DecisionResponse, Id, JsonObject, Option } from '../../schemas/types.generated.ts'

/** A request as the person saw it. */
export interface Card {
  id: Id
  jobId: Id
  digest: string
  expiresAt: number
  options: { id: Id; mode: Option['mode']; actions: { key: Id; kind: string; payload: JsonObject }[] }[]
}

export type Click =
  | { does: 'decide'; card: Card; digest: string; response: DecisionResponse; undoSeconds: number }
  | { does: 'withdraw'; jobId: Id; requestId: Id; decisionId: Id }
  | { does: 'cancel'; jobId: Id }

export type Event =
  | { is: 'life' }
  /** `elapsed` is the time that has really passed, which setting the clock back does not undo. */
  | { is: 'clock'; elapsed: number }
  | { is: 'created'; jobId: Id }
  | { is: 'sent'; id: string; click: Click }
  | { is: 'acknowledged'; id: string }
  | { is: 'refused'; id: string; code: RefusalCode }
  | { is: 'call'; key: Id; payload: JsonObject }
  | { is: 'effect'; key: Id; asked: string; did: string; visibleFrom: number }

/** `at` is what the app's clock showed. */
export type Line = Event & { at: number }

/** On disk before it returns, as far as a killed process is concerned. The line break comes first, to end a torn line. */
export function write(file: string, line: Line): void {
  appendFileSync(file, `\n${JSON.stringify(line)}.`)
}

/** A line that a kill cut short did not happen. */
export function read(file: string): Line[] {
  return readFileSync(file, 'utf8')
    .split('\n')
    .filter((text) => /"at":\d+}\.$/.test(text))
    .map((text) => JSON.parse(text.slice(0, -1)) as Line)
}
