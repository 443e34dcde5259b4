// What followed an approval: it was claimed and carried out, or it was stopped first.
import type * as T from '../../../../schemas/types.generated.ts'
import { FATE_WORDS, fateWords } from '../../../../schemas/wording.ts'
import { isAllDone, type Round } from '../../domain/history.ts'
import { instant } from '../../domain/time.ts'
import { type Digested, digested, PROFILE, record, reference, set, text, VERSION } from './hacp-record.ts'
import type { ExportedJob } from './source.ts'

const CLOCK = 'local-system-clock'
const ENGINE = 'who-decides:engine'

export interface Approved {
  packetId: T.Id
  decision: { id: T.Id } & Digested
  decisionRequest: object
  scope: string[]
}

function outcomeOf(round: Round): string {
  const { fates } = round
  if (fates.some(({ attemptedAt, receipt }) => attemptedAt !== null && !receipt)) return 'unobserved'
  if (fates.some(({ fate }) => fate === 'unknown' || fate === 'different')) return 'ambiguous'
  return isAllDone(round) ? 'completed' : 'stopped'
}

export function executionRecords(round: Round, { packetId, decision, decisionRequest, scope }: Approved): Digested[] {
  const { claim, request } = round
  const fates = round.fates.filter(({ fate }) => fate !== 'left_out')
  const receipts = fates.flatMap(({ receipt }) => receipt ?? [])
  const [claimRef, decisionRef] = [reference('claim', claim), reference('decision', round.decision)]
  const [receiptId, contextId, successorInvocationId] = [claim.id, `${claim.id}:context`, `${claim.id}:execution`]
  const workStartedAt = instant(fates[0]?.attemptedAt ?? Date.parse(claim.at))

  const receipt = record('consumption-receipt', {
    receiptId,
    decisionId: decision.id,
    decisionDigest: decision.digest,
    decisionRequest,
    claim: {
      claimId: claim.id,
      claimant: ENGINE,
      claimedAt: claim.at,
      successorInvocationId,
      permittedScope: scope,
      admissionResult: 'accepted',
    },
    singleConsumerBasis: {
      profileId: PROFILE,
      idempotencyKey: decision.id,
      uniquenessRuleStatus: 'requires_owner_approved_profile_definition',
      trustedTimeSource: CLOCK,
      receiptExpiresAt: request.expiresAt,
      decisionValidityRef: decisionRef,
      receiptValidityRef: claimRef,
    },
    admittedBy: 'who-decides:gate',
    evidenceRefs: [claimRef],
    boundaryStatement: 'The approval was consumed once. That does not show that any action took effect.',
  })
  const context = record('continuation-context', {
    contextId,
    requiredExtension: { profileId: PROFILE, profileVersion: VERSION, extensionAwareProcessingRequired: true },
    decision,
    consumptionReceipt: { id: receiptId, digest: receipt.digest },
    successorInvocationId,
    boundaryStatement: 'A record of work that has been started. It is no authority to start it again.',
  })
  const consumed = { successorInvocationId, consumptionReceiptId: receiptId, consumptionReceiptDigest: receipt.digest }
  const loopOutcome = outcomeOf(round)
  const report = record('agent-report', {
    reportId: `${claim.id}:report`,
    returnedAt: [workStartedAt, ...receipts.map(({ at }) => at)].toSorted().at(-1),
    continuationContext: { id: contextId, digest: context.digest },
    packetId,
    decision,
    decisionRequest,
    ...consumed,
    startEvidence: digested('successor-start-evidence', {
      recordId: `${claim.id}:start`,
      evidenceRef: claimRef,
      ...consumed,
      // The claim and the first attempt are one transaction.
      acceptedClaimReadBackAt: claim.at,
      workStartedAt,
      validityReadbackRef: decisionRef,
      timeSource: CLOCK,
    }),
    attemptedWork: set(
      fates.map(({ action, fate }) => `${action.key} ${FATE_WORDS[fate]}: ${action.description.sentence}`),
    ),
    evidenceRefs: [claimRef, ...receipts.map((each) => reference('receipt', each))],
    residualRisks: set(
      fates.flatMap(({ action, fate, receipt: found }) => {
        const proof = found?.proof
        if (fate === 'done' && (proof === 'read_back' || proof === 'confirmed')) return []
        return `${action.key} ${fateWords(fate, proof)}. ${found?.note ?? ''}`
      }),
      'none recorded',
    ),
    loopCounter: 0,
    loopOutcome,
    requestedNextHumanDecision: loopOutcome === 'completed' ? 'none' : 'review_outcome',
    boundaryStatement: 'Written by code from the receipts. Nothing that the model said went into it.',
  })
  return [receipt, context, report]
}

function stopAfter({ entries }: ExportedJob, decisionId: T.Id): [reason: string, what: string] | null {
  const start = entries.findIndex((entry) => entry.kind === 'decision' && entry.body.id === decisionId)
  // A job has one pending approval at most, so the first of these to follow is about this one.
  for (const entry of entries.slice(start + 1)) {
    if (entry.kind === 'withdrawal') return ['MISSING_AUTHORITY', 'The person withdrew the approval.']
    if (entry.kind === 'cancellation') return ['MISSING_AUTHORITY', 'The person cancelled the job.']
    if (entry.kind === 'expiry') return ['STALE_PACKET', 'The request expired before the approval was claimed.']
    if (entry.kind === 'restore')
      return [
        'UNVERIFIED_ASSUMPTION',
        'A backup was restored, which voided the approval. It may have been carried out after the backup was made.',
      ]
    if (entry.kind === 'stop') return ['ENVIRONMENT_BLOCKED', entry.body.message]
    if (entry.kind === 'lapse')
      return [entry.body.cause === 'stale' ? 'CONTEXT_MISMATCH' : 'ENVIRONMENT_BLOCKED', entry.body.reason]
  }
  return null
}

/** Without this, an approval that is void would read as one that is still to be used. None while it is pending. */
export function stopRecords(job: ExportedJob, decision: T.HumanDecision, packetId: T.Id): Digested[] {
  const stop = stopAfter(job, decision.id)
  if (!stop) return []
  return [
    record('stop-response', {
      stopId: `${decision.id}:stop`,
      packetId,
      decisionId: decision.id,
      profileId: PROFILE,
      successorInvocationId: `${decision.id}:never-started`,
      stopReason: stop[0],
      whatDoesNotLineUp: text(stop[1]),
      evidenceRefs: [reference('decision', decision)],
      minimalCorrection: 'A new decision by the person.',
      successorWorkBegan: false,
      boundaryStatement: 'The record holds no claim of this approval, and it can no longer be claimed.',
    }),
  ]
}
