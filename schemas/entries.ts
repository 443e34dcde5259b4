import type * as T from './types.generated.ts'

/** Each kind of step on the record, with what it holds. */
export interface EntryBodies {
  packet: T.TaskPacket
  evidence: T.Evidence
  request: T.DecisionRequest
  decision: T.HumanDecision
  claim: T.Claim
  receipt: T.Receipt
  report: T.Report
  stop: T.Stop
  model_call: T.ModelCallEvent
  advice: T.AdviceEvent
  correction: T.CorrectionEvent
  permit_used: T.PermitUsedEvent
  refusal: T.RefusalEvent
  attempt: T.AttemptEvent
  withdrawal: T.WithdrawalEvent
  lapse: T.LapseEvent
  expiry: T.ExpiryEvent
  snooze: T.SnoozeEvent
  wait: T.WaitEvent
  wake: T.WakeEvent
  cancellation: T.CancellationEvent
  retry: T.RetryEvent
  archive: T.ArchiveEvent
  erasure: T.ErasureEvent
  restore: T.RestoreEvent
  closing_words: T.ClosingWordsEvent
}

export type EntryKind = keyof EntryBodies

/** A step that is about to be written. */
export type Step<Kind extends EntryKind = EntryKind> = { [K in Kind]: { kind: K; body: EntryBodies[K] } }[Kind]

export type Entry<Kind extends EntryKind = EntryKind> = Step<Kind> & { seq: number; at: T.Instant }

/** Stands in for an entry whose content no longer matches the audit chain. The content is not shown. */
export interface AlteredEntry {
  kind: 'altered'
  was: string
  seq: number
  at: T.Instant
}
