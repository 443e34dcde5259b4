import type * as T from '../../../schemas/types.generated.ts'
import type { JobState } from '../../../schemas/views.ts'
import { type History, recordAltered } from '../domain/history.ts'
import { Refusal } from '../domain/refusal.ts'
import { DAY, instant } from '../domain/time.ts'
import { checkPacket, DEFAULT_DAYS } from './packets.ts'
import { type Parts, recordHead } from './parts.ts'

interface Retry {
  /** Names any authority that trying again grants, since the click is the decision to grant it. */
  label: string
  grants: Partial<T.TaskPacket>
}

export function retryFor(state: JobState, history: History, now: number): Retry | null {
  if (!history.isIntact || !['stopped', 'expired', 'no_match', 'not_done'].includes(state)) return null
  if (history.wasFoundAltered || history.last('erasure')) return null
  const verb = state === 'expired' ? 'Prepare it afresh' : 'Try again'
  return now < Date.parse(history.packet.deadline)
    ? { label: verb, grants: {} }
    : { label: `${verb} with ${DEFAULT_DAYS} more days`, grants: { deadline: instant(now + DEFAULT_DAYS * DAY) } }
}

/** Sets a job going again. Any wider authority is a new packet, on the record with who granted it. */
export function retry(parts: Parts, { jobId, limits }: T.ApiParams['jobs.retry'], by: T.Actor): void {
  const { store, clock } = parts
  const { state } = store.jobs.get(jobId)
  const history = store.log.history(jobId).intact()
  const possible = retryFor(state, history, clock.now())
  if (!possible)
    throw new Refusal('wrong_state', 'Only a job that stopped, expired or came to nothing can be tried again.')
  if (store.checkJob(jobId)) throw recordAltered()
  const { routine } = history.packet
  if (routine && store.routines.unfinishedRuns(routine.id).some(({ id }) => id !== jobId))
    throw new Refusal('wrong_state', 'Another run of its routine has not ended. Finish it or cancel it first.')

  const changes = { ...possible.grants, ...(limits && { limits }) }
  const packet =
    Object.keys(changes).length > 0 ? { ...history.packet, ...changes, ...recordHead(parts, 'pkt', jobId) } : null
  if (packet) checkPacket(parts, packet)
  store.transitions.retry(jobId, state, history.interrupted ? 'executing' : 'working', by, packet)
}
