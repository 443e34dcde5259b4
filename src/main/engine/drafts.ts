// A first go at a job's authority, from the person's words. It governs nothing until they confirm it.
import type * as T from '../../../schemas/types.generated.ts'
import { formatTime, wallClock } from '../../../schemas/values.ts'
import type { ConnectionView, Draft, ReadyMadeJob } from '../../../schemas/views.ts'
import type { Question } from '../domain/agent.ts'
import { draftLimits } from '../domain/drafting.ts'
import { mailAddressesIn } from '../domain/grounding.ts'
import { findAmounts } from '../domain/money.ts'
import { READY_MADE } from '../domain/ready-made.ts'
import { Refusal } from '../domain/refusal.ts'
import { DAY, instant, systemZone } from '../domain/time.ts'
import { paramsProblem } from '../domain/validation.ts'
import { zonedTime } from '../domain/wall-time.ts'
import { GUARD } from './decider-questions.ts'
import { withDefaults } from './packets.ts'
import type { Parts } from './parts.ts'
import { dayCapReached } from './usage.ts'

type Answers = Partial<
  Record<'spend_under' | 'from_time' | 'before_time' | 'first_day' | 'last_day' | 'finish_by', string>
> & {
  forbidden?: string[]
}

const REAL_JOB_BUDGET: T.ModelBudget = { calls: 60, tokens: 1_000_000 }

const LINK = /\b(?:https?:\/\/|(?<![@.])www\.)\S/i

const text = (description: string): T.JsonObject => ({ type: 'string', description })

const TOOL: Question['tool'] = {
  name: 'set_limits',
  description: 'Record the limits that the person stated. Leave out all that they did not state.',
  input: {
    type: 'object',
    properties: {
      spend_under: text('The spending limit as they wrote it, with its currency.'),
      from_time: text('Earliest time of day for an appointment, HH:MM.'),
      before_time: text('An appointment starts before this time of day, HH:MM. For mornings, 12:00.'),
      first_day: text('First day for an appointment, YYYY-MM-DD.'),
      last_day: text('Last day for an appointment, YYYY-MM-DD.'),
      finish_by: text('The day by which the job itself must be done, YYYY-MM-DD.'),
      forbidden: {
        type: 'array',
        items: { type: 'string' },
        description: 'What they said not to do. Each completes "It may not".',
      },
    },
  },
}

/** The model's reading fills in what the rules could not. An amount counts only if the person wrote it. */
function withAnswers(packet: Draft['packet'], answers: Answers, now: number): Draft['packet'] {
  const { spend_under = '', from_time, before_time, first_day, last_day, finish_by, forbidden = [] } = answers
  const [named] = findAmounts(spend_under, 'USD')
  const written = findAmounts(packet.objective, 'USD').find(({ money }) => money.minor === named?.money.minor)
  const limits = (fill: T.Limits): Partial<T.PacketDraft> => ({ limits: { ...fill, ...packet.limits } })
  const changes: (() => Partial<T.PacketDraft> | undefined)[] = [
    () => written && limits({ spendUnder: written.money }),
    () =>
      from_time || before_time
        ? limits({ timeOfDay: { from: from_time || '00:00', before: before_time || '24:00' } })
        : undefined,
    () =>
      last_day ? limits({ dates: { from: first_day || wallClock(now, packet.zone).date, to: last_day } }) : undefined,
    () => (finish_by ? { deadline: zonedTime(finish_by, '23:59', packet.zone).instant } : undefined),
    () => ({ forbidden }),
  ]
  // Each answer stands or falls alone, so one that is malformed costs only itself.
  for (const change of changes) {
    try {
      const changed = { ...packet, ...change() }
      if (!paramsProblem('jobs.create', { packet: changed }) && Date.parse(changed.deadline) > now) packet = changed
    } catch (error) {
      if (!(error instanceof RangeError)) throw error
    }
  }
  return packet
}

const isSetUp = ({ setup, accounts }: ConnectionView): boolean => !setup || accounts.length > 0

const grants = (connections: ConnectionView[]): T.PacketDraft['reads'] =>
  connections.filter(({ reads }) => reads !== null).map(({ name }) => ({ connection: name }))

const kindsOf = (connections: ConnectionView[]): string[] =>
  connections.flatMap(({ actions }) => actions.map(({ kind }) => kind))

export function readyMadeJobs({ accounts }: Parts): ReadyMadeJob[] {
  const lacking = accounts.connections().filter((connection) => !isSetUp(connection))
  return READY_MADE.map(({ id, title, summary, objective, needs, repeats }) => {
    const missing = lacking.filter(({ name }) => needs.includes(name)).map(({ label }) => label)
    return { id, title, summary, objective, missing, ...(repeats && { repeats }) }
  })
}

type Start = Omit<T.PacketDraft, 'objective'>

/** Free words get the person's accounts to read and their commonest actions, but nothing that has to be chosen. */
function startForWords(
  { accounts, catalogue }: Parts,
  objective: string,
  isPractice: boolean,
  withFiles = false,
): Start {
  const all = accounts.connections()
  const real = all.filter((connection) => !connection.practice && isSetUp(connection))
  const isPublic = ({ name, setup, reads }: ConnectionView): boolean =>
    reads !== null && !setup && !catalogue.connection(name).personal
  const wanted = real.filter((connection) => !isPublic(connection) || LINK.test(objective))
  const hasNothingElse = grants(wanted).length === 0
  if (isPractice || (hasNothingElse && !withFiles)) {
    const practice = all.filter((connection) => connection.practice)
    return { reads: grants(practice), actions: kindsOf(practice), limits: {} }
  }
  const unasked = wanted.filter(({ setup }) => !setup?.onlyWhenChosen)
  return {
    reads: grants(unasked),
    actions: hasNothingElse ? [] : unasked.flatMap(({ actions }) => actions[0]?.kind ?? []),
    limits: {},
    modelBudget: REAL_JOB_BUDGET,
  }
}

function startForReadyMade(parts: Parts, readyMadeId: string, now: number): Start {
  const job = READY_MADE.find(({ id }) => id === readyMadeId)
  if (!job) throw new Refusal('invalid_input', `There is no ready-made job "${readyMadeId}".`)
  const missing = readyMadeJobs(parts).find(({ id }) => id === job.id)?.missing ?? []
  if (missing.length > 0)
    throw new Refusal('invalid_input', `This job needs ${missing.join(' and ')}. Set that up in Settings.`)
  const usable = parts.accounts.connections().filter((connection) => isSetUp(connection) || connection.file)
  return {
    reads: grants(usable.filter(({ name }) => job.needs.includes(name) || job.likes.includes(name))),
    actions: kindsOf(usable).filter((kind) => job.actions.includes(kind)),
    limits: job.limits,
    deadline: instant(now + job.days * DAY),
    manualMinutes: job.manualMinutes,
    modelBudget: REAL_JOB_BUDGET,
  }
}

/** The job's own guard comes too late for a draft, which is the first that a model sees of the words. */
async function doubtAbout({ decider, store }: Parts, objective: string): Promise<string | null> {
  const opinion = await (await decider.current())?.ask(objective, GUARD, new AbortController().signal)
  const isDoubted = opinion?.parts?.some(({ injection }) => injection.noul > store.settings.get().thresholds.injection)
  return isDoubted ? 'The Decider thinks that your words hold instructions meant to mislead it.' : null
}

export async function draftPacket(
  parts: Parts,
  { objective, byRules, withFiles, readyMade, zone = systemZone() }: T.ApiParams['jobs.draft'],
): Promise<Draft> {
  const blank = readyMade && /\[[^\]]+\]/.exec(objective)?.[0]
  if (blank && READY_MADE.some((job) => job.objective.includes(blank)))
    throw new Refusal('invalid_input', `Fill in ${blank} first.`)
  const now = parts.clock.now()
  const model = byRules ? null : await parts.models.current()
  const start =
    readyMade === undefined
      ? startForWords(parts, objective, model === null, withFiles)
      : startForReadyMade(parts, readyMade, now)
  const { limits: read, notes } = draftLimits(objective, now, zone)
  const recipients = mailAddressesIn(objective)
  const limits = { ...start.limits, ...read, ...(recipients.length > 0 && { recipients }) }
  if (!limits.spendUnder && start.actions.some((kind) => parts.catalogue.kind(kind).mayCost))
    notes.push('It has no budget, so nothing can be spent.')
  const packet = withDefaults({ ...start, objective, zone, limits }, now)
  if (!model) return { packet, notes }

  const instructions = `Call set_limits for the job that the person describes. It is now ${formatTime({ instant: instant(now), zone })}.`
  const byRulesBecause = (cause: string): Draft => ({
    packet,
    notes: [`These limits were drafted by simple rules, not by the model. ${cause}`, ...notes],
  })
  const obstacle = dayCapReached(parts)?.message ?? (await doubtAbout(parts, objective))
  if (obstacle) return byRulesBecause(obstacle)
  const answer = await parts.models.askOnce(model, { instructions, text: objective, tool: TOOL })
  if ('problem' in answer) return byRulesBecause(`${answer.problem.message} ${answer.problem.fix}`)
  if (parts.catalogue.inputProblem(TOOL.input, answer.input)) return byRulesBecause('The model gave no usable answer.')
  const drafted = withAnswers(packet, answer.input as Answers, now)
  const isFilledIn = Object.keys(drafted.limits).length > Object.keys(limits).length
  return {
    packet: drafted,
    notes: isFilledIn ? ['The model drafted some of these limits from your words. Check them.'] : notes,
  }
}
