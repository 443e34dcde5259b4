import type { AlteredEntry, Entry, EntryBodies, EntryKind } from '../../../schemas/entries.ts'
import type * as T from '../../../schemas/types.generated.ts'
import { digestOf } from './digest.ts'
import { ownWordsIn } from './own-words.ts'
import { Refusal } from './refusal.ts'

export interface ActionFate {
  action: T.FrozenAction
  fate: T.Fate
  attemptedAt: number | null
  /** The latest: a confirmation, a bounce or the person's word replaces what was known before. */
  receipt: T.Receipt | null
}

/** An approval that was claimed, and what came of it. */
export interface Round {
  claim: T.Claim
  decision: T.HumanDecision
  request: T.DecisionRequest
  option: T.Option
  /** Every action of the option, ticked or not. */
  fates: ActionFate[]
}

export function mayHaveHappened({ fate }: ActionFate): boolean {
  return fate === 'done' || fate === 'different' || fate === 'unknown'
}

export function isAllDone({ fates }: Round): boolean {
  return fates.every(({ fate }) => fate === 'done' || fate === 'left_out')
}

/** Two actions are the same if the same was asked for, whatever was frozen around it. */
export function identityOf({ kind, input }: Pick<T.FrozenAction, 'kind' | 'input'>): string {
  return digestOf([kind, input])
}

/** It was sent or handed over, and the other party has yet to confirm it. */
export function isUnconfirmed({ action, fate, receipt }: ActionFate): boolean {
  return (
    fate === 'done' &&
    action.expects !== undefined &&
    (receipt?.proof === 'accepted' || receipt?.proof === 'handed_off')
  )
}

/** The other party has answered this with other terms, and `later` holds a new acceptance to them in its place. */
function isReplaced({ action, fate, receipt }: ActionFate, later: T.FrozenAction[]): boolean {
  const wasTurnedDown = receipt?.source !== undefined && (fate === 'different' || receipt.proof === 'accepted')
  return wasTurnedDown && later.some(({ expects }) => expects && expects.from.join() === action.expects?.from.join())
}

export function recordAltered(): Refusal {
  return new Refusal('record_altered', 'The stored record of this job was changed outside the app.')
}

/** The entries of one job, read as a story. */
export class History {
  readonly jobId: T.Id
  readonly entries: (Entry | AlteredEntry)[]

  constructor(jobId: T.Id, entries: (Entry | AlteredEntry)[]) {
    this.jobId = jobId
    this.entries = entries
  }

  get isIntact(): boolean {
    return this.entries.every((entry) => entry.kind !== 'altered')
  }

  /** Nothing is decided, proposed or done on a record that was changed. */
  intact(): this {
    if (!this.isIntact) throw recordAltered()
    return this
  }

  all<Kind extends EntryKind>(kind: Kind): EntryBodies[Kind][] {
    return this.entries
      .filter((entry) => entry.kind === kind)
      .map((entry) => (entry as Entry).body as EntryBodies[Kind])
  }

  last<Kind extends EntryKind>(kind: Kind): EntryBodies[Kind] | null {
    return this.all(kind).at(-1) ?? null
  }

  /** For a record that the job's tables point to, and so must be there. */
  record<Kind extends 'request' | 'decision'>(kind: Kind, id: T.Id): EntryBodies[Kind] {
    const found = this.all(kind).find((body) => body.id === id)
    if (!found) throw recordAltered()
    return found
  }

  get packet(): T.TaskPacket {
    const packet = this.last('packet')
    if (!packet) throw recordAltered()
    return packet
  }

  get lastSeq(): number {
    return this.entries.at(-1)?.seq ?? 0
  }

  get usage(): { calls: number; tokens: number } {
    const calls = this.all('model_call')
    return { calls: calls.length, tokens: calls.reduce((sum, call) => sum + call.inputTokens + call.outputTokens, 0) }
  }

  get rounds(): Round[] {
    const claims = this.all('claim')
    if (claims.length === 0) return []
    const receipts = new Map(this.all('receipt').map((receipt) => [receipt.actionKey, receipt]))
    const attempts = new Map(
      this.entries.flatMap((entry) => {
        // What a restore left in doubt counts as attempted, so it is looked up and never started.
        const keys =
          entry.kind === 'attempt' ? [entry.body.actionKey] : entry.kind === 'restore' ? entry.body.inDoubt : []
        return (keys ?? []).map((key) => [key, Date.parse(entry.at)])
      }),
    )
    return claims.map((claim) => {
      const decision = this.record('decision', claim.decisionId)
      const request = this.record('request', claim.requestId)
      const option = request.options.find(({ actions }) => actions.some(({ key }) => key === claim.actionKeys[0]))
      if (!option) throw recordAltered()
      const fates = option.actions.map((action): ActionFate => {
        const receipt = receipts.get(action.key) ?? null
        const attemptedAt = attempts.get(action.key) ?? null
        const unattempted = claim.actionKeys.includes(action.key) ? 'skipped' : 'left_out'
        return { action, receipt, attemptedAt, fate: receipt?.fate ?? (attemptedAt === null ? unattempted : 'unknown') }
      })
      return { claim, decision, request, option, fates }
    })
  }

  /** The latest round, unless the agent has asked to act again since. */
  get currentRound(): Round | null {
    const round = this.rounds.at(-1)
    return round && round.request === this.all('request').findLast(({ kind }) => kind === 'act') ? round : null
  }

  /** An attempt that was begun and never looked into. */
  get interrupted(): ActionFate | undefined {
    return this.rounds.at(-1)?.fates.find(({ attemptedAt, receipt }) => attemptedAt !== null && !receipt)
  }

  /** The actions of the latest round whose turn is still to come. */
  get yetToStart(): T.FrozenAction[] {
    const { option, fates = [] } = this.rounds.at(-1) ?? {}
    const brokenOff = option?.mode === 'sequence' && fates.some(({ receipt }) => receipt && receipt.fate !== 'done')
    return brokenOff
      ? []
      : fates.filter(({ fate, receipt }) => fate === 'skipped' && !receipt).map(({ action }) => action)
  }

  /** For good: no later stop takes its place. */
  get wasFoundAltered(): boolean {
    return this.all('stop').some(({ reason }) => reason === 'record_altered')
  }

  /** A cancellation noted while an action was under way ends the job at the next step. */
  get isCancelled(): boolean {
    return this.entries.some(({ kind }) => kind === 'cancellation')
  }

  /** Without what the agent put in their mouth. */
  get personsWords(): string[] {
    const words = this.all('packet').flatMap(({ objective, forbidden }) => [objective, ...forbidden])
    const suggested: string[] = []
    for (const entry of this.entries) {
      if (entry.kind === 'request') suggested.push(...entry.body.suggestedAnswers)
      if (entry.kind !== 'decision') continue
      const { response } = entry.body
      const reply = 'note' in response ? response.note : 'text' in response ? response.text : null
      if (reply !== null) words.push(ownWordsIn(reply, suggested))
    }
    return words
  }

  /** Each text that was held back from the model, with what the person has said of it, if anything. */
  get holds(): { held: NonNullable<T.DecisionRequest['held']>; released: boolean | null }[] {
    const responses = new Map(this.all('decision').map(({ requestId, response }) => [requestId, response]))
    return this.all('request').flatMap(({ id, held }) => {
      const response = responses.get(id)
      return held ? { held, released: response?.verb === 'allow' ? response.allow : null } : []
    })
  }

  /** Without what is kept from the model, which a refusal or a confirmation could otherwise quote to it. */
  get evidence(): T.Evidence[] {
    const all = this.all('evidence')
    const isReleased = new Map(
      this.holds.map(({ held, released }) => [all.find(({ id }) => id === held.evidenceId)?.hash, released === true]),
    )
    return all.filter(({ hash }) => isReleased.get(hash) ?? true)
  }

  /** What still holds: a read replaces its earlier runs, and all is out of date once the agent is sent to look again. */
  get currentEvidence(): T.Evidence[] {
    const current = new Map<string, T.Evidence>()
    const usable = new Set(this.evidence)
    for (const entry of this.entries) {
      const isStale = entry.kind === 'lapse' && entry.body.cause === 'stale'
      if (isStale || entry.kind === 'expiry' || (entry.kind === 'retry' && entry.body.newPacketId)) current.clear()
      if (entry.kind !== 'evidence' || !usable.has(entry.body)) continue
      const key = digestOf([entry.body.read, entry.body.input])
      current.delete(key)
      current.set(key, entry.body)
    }
    return [...current.values()]
  }

  /** Each passage as it was last read. */
  get currentPassages(): { passage: T.Passage; source: T.PassageRef }[] {
    const all = this.currentEvidence.flatMap(({ id, connection, passages }) =>
      passages.map(
        (passage) =>
          [`${connection} ${passage.id}`, { passage, source: { evidenceId: id, passageId: passage.id } }] as const,
      ),
    )
    return [...new Map(all).values()]
  }

  /** Every fate but those of acceptances that a later one, done or among `proposed`, has replaced. */
  standing(proposed: T.FrozenAction[] = []): ActionFate[] {
    return this.rounds.flatMap(({ fates }, index, rounds) => {
      const later = rounds
        .slice(index + 1)
        .flatMap((round) => round.fates.filter(mayHaveHappened).map(({ action }) => action))
      return fates.filter((fate) => !isReplaced(fate, [...later, ...proposed]))
    })
  }

  get effects(): T.FrozenAction[] {
    return this.rounds.flatMap(({ fates }) => fates.filter(mayHaveHappened).map(({ action }) => action))
  }
}
