import type { Step } from '../../../schemas/entries.ts'
import type { Id } from '../../../schemas/types.generated.ts'
import { formatTime } from '../../../schemas/values.ts'
import type { AgentHost, Assignment, RunEnd } from '../domain/agent.ts'
import { limitsInWords } from '../domain/authority.ts'
import { runDigest } from '../domain/bookkeeping.ts'
import { type History, isAllDone, isUnconfirmed, recordAltered } from '../domain/history.ts'
import type { Failure } from '../domain/model.ts'
import { Refusal } from '../domain/refusal.ts'
import { occasionOf } from '../domain/routine.ts'
import { clip } from '../domain/text.ts'
import { instant } from '../domain/time.ts'
import type { Progress } from '../store/job-change.ts'
import type { JobRow } from '../store/jobs.ts'
import { Host } from './agent-host.ts'
import { failureFrom, report, stop } from './endings.ts'
import { isOver } from './execution.ts'
import type { Halt } from './halts.ts'
import { newsSince, recapOf } from './news.ts'
import type { Parts } from './parts.ts'
import { AskThePerson, capRequest, settlement } from './requests.ts'

function closingWords(words: string): Step[] {
  const text = clip(words.trim(), 2000)
  return text ? [{ kind: 'closing_words', body: { text } }] : []
}

async function run(parts: Parts, job: JobRow, host: Host, door: AgentHost, signal: AbortSignal): Promise<RunEnd> {
  const { history } = host
  const { packet } = history
  // A job keeps the kind of planner that it began with: a model that has gone missing is an error.
  const access = job.plannedByRules ? 'rules' : await parts.models.current()
  if (!access) throw new Refusal('model_not_set_up', 'This job was started with a model, and none is set up now.')
  const saved = parts.store.jobs.savedRun(job.id)
  if ((saved && runDigest(saved)) !== parts.store.log.runDigest(job.id)) throw recordAltered()
  const closingOnly = job.owesClosingWords === 1
  // The person may have rejected the job rather than let the model see its words.
  if (closingOnly && !saved) throw new Error('There is no run to close.')
  if (!saved) await host.opinion.screenObjective()
  const model = access === 'rules' ? access : await host.opinion.routed(access, !saved)
  const news = saved ? newsSince(history, saved.seenSeq) : []
  if (!closingOnly) await host.openLetters(news)
  const assignment: Assignment = {
    objective: packet.objective,
    limits: [...limitsInWords(packet.limits), ...packet.forbidden],
    now: `${formatTime({ instant: instant(parts.clock.now()), zone: packet.zone })} (${packet.zone})`,
    occasion: occasionOf(packet),
    model,
    reads: host.reads.map(({ read, grant }) => ({
      name: read.name,
      description: read.granted ? `${read.description} ${read.granted(grant, parts.accounts)}` : read.description,
      input: read.input,
    })),
    actions: packet.actions
      .map((name) => parts.catalogue.kind(name))
      .map(({ kind, label, input, oncePerJob }) => ({ kind, label, input, oncePerJob })),
    getsPost: parts.catalogue.postOf(packet) !== undefined,
    isReviewed: access !== 'rules' && !closingOnly && parts.decider.isSet,
    soFar: () => recapOf(history),
    savedRun: saved?.run ?? null,
    news,
    mayEndWithWords: closingOnly || history.currentRound?.request.continues === false,
    closingOnly,
    signal,
  }
  return (await parts.agent()).runAgent(assignment, door)
}

/** The host's methods and nothing else of it, so that the agent holds no way to the store or a connection. */
function doorTo(host: Host): AgentHost {
  return {
    read: (name, input) => host.read(name, input),
    judge: (call) => host.judge(call),
    review: (tool, input) => host.review(tool, input),
    budgetSpent: () => host.budgetSpent(),
    noteModelCall: (call) => host.noteModelCall(call),
    noteMistake: (reason) => host.noteMistake(reason),
    save: (saved) => host.save(saved),
  }
}

function commitHalt(parts: Parts, history: History, halt: Halt, progress: Progress): void {
  const { transitions } = parts.store
  const { jobId } = history
  const adding = (...steps: Step[]): Progress => ({ ...progress, steps: [...progress.steps, ...steps] })
  switch (halt.to) {
    case 'ask':
      return transitions.openRequest(halt.request, progress)
    case 'wait':
      return transitions.wait(jobId, halt.wait, halt.headline, progress)
    case 'note':
      return transitions.saveRun(jobId, adding({ kind: 'receipt', body: halt.receipt }))
    case 'stop':
      return transitions.stop(stop(parts, jobId, halt.failure, halt.words), progress)
    case 'end': {
      const why: Step[] = halt.failure ? [{ kind: 'stop', body: stop(parts, jobId, halt.failure) }] : []
      return transitions.finish(
        report(parts, history, halt.ending, halt.doubts),
        adding(...why, ...closingWords(halt.words)),
      )
    }
  }
}

/** A job whose last approved action is done, with nothing more expected, needs no model to say so. */
function haltFor(failure: Failure, history: History): Halt {
  const round = history.currentRound
  const hasWaited = history.entries.findLast(({ kind }) => kind === 'claim' || kind === 'wait')?.kind === 'wait'
  const isDone = round && isAllDone(round) && !round.request.continues && !round.fates.some(isUnconfirmed) && !hasWaited
  return isDone && failure.reason !== 'record_altered'
    ? { to: 'end', ending: 'finished', words: '' }
    : { to: 'stop', failure, words: '' }
}

/** What a working job needs before the agent, or in its place. Null if it is the agent's turn. */
export function stepWithoutAgent(parts: Parts, history: History): (() => void) | null {
  const { transitions } = parts.store
  if (history.isCancelled) return () => transitions.cancel(report(parts, history, 'cancelled'))
  for (const { claim, fates } of history.rounds) {
    const unknown = fates.find(({ fate }) => fate === 'unknown')
    if (unknown) return () => transitions.openRequest(settlement(parts, history, claim.id, unknown))
  }
  if (isOver(parts, history)) return () => transitions.finish(report(parts, history, 'finished'))
  if (parts.clock.now() < Date.parse(history.packet.deadline)) return null
  const message = 'The deadline of this job passed before it was finished.'
  const halt = haltFor({ reason: 'deadline_passed', message, fix: 'Give it more time, or cancel it.' }, history)
  return () => commitHalt(parts, history, halt, { steps: [], run: null })
}

/** Runs the agent from its saved run until it stops, and commits the stop together with the run. */
export async function runToNextStop(parts: Parts, jobId: Id, signal: AbortSignal): Promise<void> {
  const host = new Host(parts, parts.store.log.history(jobId).intact(), signal)
  const end = await run(parts, parts.store.jobs.get(jobId), host, doorTo(host), signal).catch((error: unknown) => {
    // The run stays as it was last saved, just before the call that the person is asked about.
    if (error instanceof AskThePerson) host.halt = { to: 'ask', request: error.request }
    return { run: null, failure: error instanceof AskThePerson ? null : failureFrom(error) }
  })
  if (signal.aborted) return
  const progress = host.progress(end.run)
  let halt = end.failure ? haltFor(end.failure, host.history) : host.halt
  if (!halt) throw new Error('The agent stopped without saying why.')
  const reached = halt.to === 'stop' && halt.failure.reason === 'budget_spent' && host.capReached()
  if (reached) halt = { to: 'ask', request: capRequest(parts, host.history, reached) }
  commitHalt(parts, host.history, halt, progress)
}

/** The job has ended already, so whatever goes wrong here costs only the words. */
export async function collectClosingWords(parts: Parts, jobId: Id, signal: AbortSignal): Promise<void> {
  const history = parts.store.log.history(jobId)
  if (!history.isIntact) return parts.store.transitions.addClosingWords(jobId, [])
  const host = new Host(parts, history, signal)
  let words = ''
  const door: AgentHost = {
    ...doorTo(host),
    read: async () => ({ mistake: 'The job has ended.' }),
    save: () => {},
    async judge(call) {
      if (call.call === 'finish') words = call.words
      return null
    },
  }
  await run(parts, parts.store.jobs.get(jobId), host, door, signal).catch(() => {})
  if (!signal.aborted)
    parts.store.transitions.addClosingWords(jobId, [...host.progress(null).steps, ...closingWords(words)])
}
