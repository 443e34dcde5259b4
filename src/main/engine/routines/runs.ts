import type { Id, RunOfRoutine } from '../../../../schemas/types.generated.ts'
import { packetOfRun, SEEN_THROUGH } from '../../domain/routine.ts'
import { nextRun } from '../../domain/schedule/index.ts'
import { instant } from '../../domain/time.ts'
import { type Arrival, routineAltered, type RoutineChange, type RoutineRow } from '../../store/routines.ts'
import { report } from '../endings.ts'
import { checkPacket, filesIn, labelsFor, refuseIfQueueIsFull } from '../packets.ts'
import { type Parts, recordHead } from '../parts.ts'
import { watchOf } from './arrivals.ts'

const GAVE_WAY = 'It had stopped, and the next run of its routine took its place.'

interface Occasion {
  cause: RunOfRoutine['cause']
  arrival?: Arrival
  /** Stopped runs that this one replaces. */
  givingWay: Id[]
}

/** Makes the run and moves the routine on, in one transaction. Call it in the turn in which `row` was read. */
export function startRun(parts: Parts, row: RoutineRow, { cause, arrival, givingWay }: Occasion): Id {
  const { store, clock } = parts
  const { id, routine, dueAt } = row
  const now = clock.now()
  const isDue = row.state === 'active' && dueAt !== null && dueAt <= now
  const [last] = store.routines.runs(id, 1)
  const seenThrough = store.routines.lastRunIn(id, SEEN_THROUGH)
  const read = watchOf(parts, routine)?.trigger.opensWith
  const packet = packetOfRun(routine, recordHead(parts, 'pkt', parts.newId('job')), {
    id,
    cause,
    ...(isDue && { dueAt: instant(dueAt) }),
    ...(last && { lastRunAt: instant(last.createdAt) }),
    ...(seenThrough && { seenThroughAt: instant(seenThrough.createdAt) }),
    ...(arrival && read && { arrival: { read, id: arrival.id } }),
  })
  checkPacket(parts, packet)
  refuseIfQueueIsFull(parts)
  const labels = { ...labelsFor(parts, packet), activeMs: 0 }
  const files = filesIn(packet.reads, (hash) => store.routines.file(id, hash))
  if (!files) throw routineAltered()
  const movedOn: RoutineChange = {
    // From now and not from when it was due, so that all the times which were missed make one run.
    ...(isDue && routine.schedule && { dueAt: nextRun(routine.schedule, routine.authority.zone, now) }),
    ...(arrival && { seen: [arrival], startedAt: now }),
  }
  store.transitions.createJob(packet, files, labels, () => {
    store.routines.addRun(id, packet.jobId, movedOn)
    for (const jobId of givingWay)
      store.transitions.cancel({ ...report(parts, store.log.decisions(jobId), 'cancelled'), headline: GAVE_WAY })
  })
  return packet.jobId
}
