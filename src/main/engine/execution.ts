import type * as T from '../../../schemas/types.generated.ts'
import type { ActionCall, HeldFile, ReadBack } from '../domain/connection.ts'
import { sha256 } from '../domain/digest.ts'
import { type History, recordAltered, type Round } from '../domain/history.ts'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { clip } from '../domain/text.ts'
import { MINUTE, Timeout, within } from '../domain/time.ts'
import { report } from './endings.ts'
import type { Parts } from './parts.ts'
import { type Attempt, type Findings, findingsFrom, receiptFor } from './receipts.ts'

const CHECK_LIMIT = MINUTE
const EXECUTE_LIMIT = 2 * MINUTE

export type Obstacle = Omit<T.LapseEvent, 'decisionId'>

/** Nothing more may be done and nothing is in doubt, so the job can be reported without the agent. */
export function isOver({ catalogue }: Parts, history: History): boolean {
  if (!history.isIntact || history.isCancelled) return false
  const isInDoubt = history.rounds.some(({ fates }) => fates.some(({ fate }) => fate === 'unknown'))
  return !isInDoubt && catalogue.isExhausted(history)
}

/** Carries out claimed actions, each at most once, and finds out what came of them. */
export class Execution {
  readonly #parts: Parts
  /**
   * Attempts that this process has committed and not yet made. Only taking one from here leads to an effect:
   * an attempt that is on disk and not here may have happened, so it is only ever read back.
   */
  readonly #unmade = new Map<T.Id, { claim: T.Claim; action: T.FrozenAction }>()

  constructor(parts: Parts) {
    this.#parts = parts
  }

  handOver(claim: T.Claim, action: T.FrozenAction): void {
    this.#unmade.set(claim.jobId, { claim, action })
  }

  holds(jobId: T.Id): boolean {
    return this.#unmade.has(jobId)
  }

  #call<Value>(
    jobId: T.Id,
    { key, payload }: T.FrozenAction,
    limit: number,
    work: (call: ActionCall<T.JsonObject>) => Promise<Value>,
  ): Promise<Value> {
    const { clock, accounts, catalogue, store } = this.#parts
    return within(clock, limit, (signal) => {
      const access = { signal, accounts, handedOver: (hash: T.Digest) => store.jobs.file(jobId, hash) ?? null }
      const fetchFile = async (file: HeldFile): Promise<Uint8Array | null> => {
        const bytes = await catalogue.connection(file.connection).holder?.fetch(file, access)
        return bytes && sha256(bytes) === file.sha256 ? bytes : null
      }
      return work({ ...access, key, payload, fetchFile })
    })
  }

  /** The last check before an attempt: has the world moved, and do the limits still allow it? */
  async obstacleTo(history: History, actions: T.FrozenAction[]): Promise<Obstacle | null> {
    const { catalogue, clock } = this.#parts
    try {
      for (const action of actions) {
        const change = await this.#call(history.jobId, action, CHECK_LIMIT, (call) =>
          catalogue.kind(action.kind).recheck(call),
        )
        if (change) return { cause: 'stale', reason: clip(change, 2000) }
      }
    } catch (error) {
      return { cause: 'unavailable', reason: clip(messageOf(error) || 'The other side could not be asked.', 2000) }
    }
    const problem = catalogue.authorityProblem(history, actions, clock.now())
    return problem ? { cause: 'stale', reason: problem } : null
  }

  /** One step for a job that is executing: make an attempt, look into an interrupted one, or start the next. */
  async step(jobId: T.Id): Promise<void> {
    const unmade = this.#unmade.get(jobId)
    this.#unmade.delete(jobId)
    if (unmade) return this.#record(unmade.claim, unmade.action, await this.#attempt(jobId, unmade.action))

    const history = this.#parts.store.log.decisions(jobId).intact()
    const { interrupted } = history
    const round = history.rounds.at(-1)
    if (!round) throw recordAltered()
    if (!interrupted) return this.#startNext(history, round)
    const { action, attemptedAt } = interrupted
    const isRestored = history.all('restore').some(({ inDoubt }) => inDoubt?.includes(action.key))
    const note = isRestored
      ? 'A backup from before its turn was restored, so it was looked up and not started.'
      : 'The app stopped while this was under way.'
    return this.#record(round.claim, action, { reported: null, note, end: this.#cutOff(action, attemptedAt ?? 0) })
  }

  #cutOff(action: T.FrozenAction, began: number): Attempt['end'] {
    const { catalogue, clock } = this.#parts
    return clock.now() - began < catalogue.kind(action.kind).landsWithin ? 'may_yet_land' : 'over'
  }

  async #attempt(jobId: T.Id, action: T.FrozenAction): Promise<Attempt> {
    const kind = this.#parts.catalogue.kind(action.kind)
    const began = this.#parts.clock.now()
    try {
      return {
        reported: await this.#call(jobId, action, EXECUTE_LIMIT, (call) => kind.execute(call)),
        note: null,
        end: 'over',
      }
    } catch (error) {
      const end =
        error instanceof Refusal ? 'refused' : error instanceof Timeout ? 'may_yet_land' : this.#cutOff(action, began)
      return { reported: null, note: messageOf(error), end }
    }
  }

  #readBack(jobId: T.Id, action: T.FrozenAction, reported: T.JsonObject | null): Promise<ReadBack> {
    const kind = this.#parts.catalogue.kind(action.kind)
    return this.#call(jobId, action, CHECK_LIMIT, (call) => kind.readBack(call, reported)).catch(
      (error: unknown): ReadBack => ({ status: 'unknown', reason: `It could not be read back: ${messageOf(error)}` }),
    )
  }

  async #record(claim: T.Claim, action: T.FrozenAction, attempt: Attempt): Promise<void> {
    const readBack: ReadBack =
      attempt.end === 'refused' ? { status: 'absent' } : await this.#readBack(claim.jobId, action, attempt.reported)
    const receipt = receiptFor(this.#parts, claim, action, findingsFrom(attempt, readBack))
    const { transitions, jobs, log } = this.#parts.store
    // A break may have stopped the job meanwhile. What came of the action is kept all the same.
    const isLast = action.key === claim.actionKeys.at(-1) && jobs.get(claim.jobId).state === 'executing'
    const step = { kind: 'receipt', body: receipt } as const
    if (!isLast) return transitions.note(claim.jobId, step)
    const history = log.decisions(claim.jobId)
    history.entries.push({ ...step, seq: history.lastSeq, at: receipt.at })
    const ending = isOver(this.#parts, history) ? report(this.#parts, history, 'finished') : undefined
    transitions.finishExecution(claim.jobId, [receipt], ending)
  }

  async #startNext(history: History, { claim, request }: Round): Promise<void> {
    const { clock, store } = this.#parts
    const { jobId } = claim
    const [next] = history.yetToStart
    if (history.isCancelled) return store.transitions.cancel(report(this.#parts, history, 'cancelled'))
    if (!next) return store.transitions.finishExecution(jobId, [])

    const obstacle = await this.obstacleTo(history, [next])
    // The claim may be days old, if the app was closed between two actions.
    const isLate = clock.now() >= Date.parse(request.expiresAt)
    const note = isLate ? 'The approval expired before its turn came.' : obstacle?.reason
    if (note)
      return store.transitions.note(jobId, {
        kind: 'receipt',
        body: receiptFor(this.#parts, claim, next, { fate: 'skipped', note }),
      })
    if (store.log.decisions(jobId).isCancelled) return
    store.transitions.startAttempt(claim, next.key)
    this.handOver(claim, next)
  }

  /** The receipt that the person's word makes. The other side is asked once more first, since it knows better. */
  async settled(history: History, { unsettled }: T.DecisionRequest, happened: boolean): Promise<T.Receipt> {
    const round = history.rounds.find(({ claim }) => claim.id === unsettled?.claimId)
    const before = round?.fates.find(({ action }) => action.key === unsettled?.action.key)
    if (!round || !before) throw recordAltered()
    const { action, receipt } = before
    const made = (findings: Findings): T.Receipt => receiptFor(this.#parts, round.claim, action, findings)
    if (receipt?.source) {
      // It was sent for certain. What was in doubt is whether a reply confirms it.
      const { source, comparison } = receipt
      const asSent =
        history.all('receipt').find(({ actionKey, proof }) => actionKey === action.key && proof)?.proof ?? null
      return happened
        ? made({ fate: 'done', proof: 'your_word', source, comparison, note: 'You said that the reply confirms it.' })
        : made({ fate: 'done', proof: asSent, source, note: 'You said that the reply does not confirm it.' })
    }

    const reported = receipt?.reported ?? null
    const readBack = await this.#readBack(history.jobId, action, reported)
    const found = findingsFrom({ reported, note: 'It was found when the app looked again.', end: 'over' }, readBack)
    if (found.proof) return made(found)
    return happened
      ? made({ fate: 'done', proof: 'your_word', note: 'You said that it happened.' })
      : made({ fate: 'not_done', note: 'You said that it did not happen.' })
  }
}
