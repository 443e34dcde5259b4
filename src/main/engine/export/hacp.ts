// A JSON array of chains, one for each decision. HACP has no record for options, so a request is a review finding.
import type * as T from '../../../../schemas/types.generated.ts'
import { limitsInWords } from '../../domain/authority.ts'
import { digestOf } from '../../domain/digest.ts'
import { recordAltered } from '../../domain/history.ts'
import { clip, oneLine } from '../../domain/text.ts'
import { executionRecords, stopRecords } from './hacp-execution.ts'
import { type Digested, PROFILE, record, reference, set, text } from './hacp-record.ts'
import type { ExportedJob, Source } from './source.ts'

const CHANNELS: Record<T.Channel, string> = {
  cli: 'cli',
  console: 'web',
  window: 'in_person',
  notification: 'in_person',
}

function scopeOf({ key, kind, payload, description }: T.FrozenAction): string {
  return `${kind} key=${key} payload-sha256=${digestOf(payload)} ${description.sentence}`
}

function packetRecord(packet: T.TaskPacket): Digested {
  return record('task-packet', {
    packetId: packet.id,
    sourceContext: {
      humanRequest: text(packet.objective),
      sourceRefs: [`who-decides://job/${packet.jobId}`, reference('packet', packet)],
    },
    requestedScope: set([
      ...packet.reads.map(({ connection }) => `read ${connection}`),
      ...packet.actions.map((kind) => `propose ${kind}`),
    ]),
    loopPolicy: {
      mode: 'single_pass',
      ceiling: 0,
      counter: 0,
      incrementTrigger: 'new_human_decision',
      claimAttemptLimit: 1,
      automaticRetryAllowed: false,
      boundaryStatement: 'One decision, one claim, one attempt. Each further decision is a chain of its own.',
    },
    forbiddenEffects: set(['do anything without approval', ...limitsInWords(packet.limits), ...packet.forbidden]),
    expectedEvidence: ['review finding', 'human decision', 'a receipt for each action attempted'],
    stopConditions: ['a decision is needed', `the deadline of ${packet.deadline} passes`, 'the model budget is spent'],
    profileRefs: [PROFILE],
    boundaryStatement: 'This packet lets the agent read and propose. It approves no action.',
  })
}

function findingRecord({ history }: ExportedJob, request: T.DecisionRequest, packet: Digested): Digested {
  const actions = request.options.flatMap((option) => option.actions)
  const cited = new Set(
    [...actions.flatMap(({ facts }) => facts), ...request.ruledOut].map(({ source }) => source.evidenceId),
  )
  const evidence = history.all('evidence').filter(({ id }) => cited.has(id))
  const risks = [
    ...request.warnings,
    ...actions.flatMap(({ warnings, description }) => [...warnings, description.irreversible ?? '']),
  ]
  const asked = request.kind === 'question' ? `The agent asks: ${request.question}` : request.question
  return record('review-finding', {
    findingId: request.id,
    packetId: request.packetId,
    packetDigest: packet.digest,
    severity: 'medium',
    summary: text(
      [asked, ...(request.permit?.fields.map(({ label, value }) => `${label}: ${value}`) ?? [])].join('\n'),
    ),
    affectedSurfaces: set(
      request.options.flatMap((option) => option.actions.map((action) => `option ${option.id}: ${scopeOf(action)}`)),
      `who-decides://job/${request.jobId}`,
    ),
    evidenceRefs: set([reference('request', request), ...evidence.map((each) => reference('evidence', each))]),
    recommendedDisposition: 'request_human_decision',
    residualRisk: text(set(risks, request.whyYours).join(' ')),
    humanDecisionRequired: true,
  })
}

/** HACP has no verb for an edit, an answer or a settlement. Like a note, each goes back and approves nothing. */
function verdictOf(response: T.DecisionResponse): [decision: string, reason: string] {
  const back = 'return_for_clarification'
  switch (response.verb) {
    case 'approve':
      return ['approve_bounded_successor', `Approved option ${response.optionId}.`]
    case 'reject':
      return ['reject', 'Rejected.']
    case 'send_back':
      return [back, `Sent back: ${response.note}`]
    case 'answer':
      return [back, `Answered: ${response.text}`]
    case 'edit':
      return [back, `Edited option ${response.optionId}, which made a new request.`]
    case 'allow':
      return [
        back,
        response.allow
          ? 'Let the agent go on, with a higher cap, held text or a permitted read.'
          : 'Had the agent go on without it.',
      ]
    case 'settle':
      return [
        back,
        `Said that the action whose outcome was unknown ${response.happened ? 'happened' : 'did not happen'}.`,
      ]
  }
}

function approvedIn({ options }: T.DecisionRequest, response: T.DecisionResponse): T.FrozenAction[] {
  if (response.verb !== 'approve') return []
  const actions = options.find(({ id }) => id === response.optionId)?.actions ?? []
  return actions.filter(({ key }) => response.ticked?.includes(key) ?? true)
}

function chainOf(job: ExportedJob, made: T.HumanDecision): Digested[] {
  const { id, by, response } = made
  const request = job.history.record('request', made.requestId)
  const ours = job.history.all('packet').find((each) => each.id === request.packetId)
  if (!ours) throw recordAltered()
  const packet = packetRecord(ours)
  const finding = findingRecord(job, request, packet)
  const decisionRequest = { kind: 'review_finding', id: request.id, digest: finding.digest }
  const approved = approvedIn(request, response)
  const declined = request.options.flatMap(({ actions }) => actions).filter((action) => !approved.includes(action))
  const scope = set(approved.map(scopeOf))
  const [verdict, reason] = verdictOf(response)
  const decision = record('human-decision', {
    decisionId: id,
    packetId: ours.id,
    packetDigest: packet.digest,
    decisionRequest,
    actor: {
      actorId: clip(oneLine(`human:${by.who}`), 256),
      actorKind: 'human',
      verificationSource: by.signIn?.method ?? 'operating_system_account',
    },
    authenticationContext: {
      interactionChannel: CHANNELS[by.channel],
      secretMaterialPresent: false,
      authEventRef: by.signIn ? `who-decides://sign-in/${by.signIn.id}` : reference('decision', made),
    },
    evidenceRefs: [reference('request', request), reference('decision', made)],
    decision: verdict,
    decisionReason: text(reason),
    approvedSuccessorScope: scope,
    deniedAuthority: set(['anything outside the approved scope', ...declined.map(scopeOf)]),
    createdAt: made.at,
    boundaryStatement: 'This decision covers only the request with the digest that it names.',
  })
  if (response.verb !== 'approve') return [packet, finding, decision]
  const round = job.history.rounds.find(({ claim }) => claim.decisionId === id)
  const after = round
    ? executionRecords(round, { packetId: ours.id, decision: { id, digest: decision.digest }, decisionRequest, scope })
    : stopRecords(job, made, ours.id)
  return [packet, finding, decision, ...after]
}

export async function* hacp(source: Source): AsyncGenerator<string> {
  let separator = ''
  yield '['
  for await (const job of source.soundJobs())
    for (const decision of job.history.all('decision')) {
      yield `${separator}\n${JSON.stringify(chainOf(job, decision), null, 2)}`
      separator = ','
    }
  yield '\n]\n'
}
