// Why a routine starts no run now. It is worked out from how things stand, so it goes as soon as its cause does.
import type { Id, Routine } from '../../../../schemas/types.generated.ts'
import { messageOf } from '../../domain/refusal.ts'
import type { RoutineRow, RunRow } from '../../store/routines.ts'
import { labelsFor } from '../packets.ts'
import type { Parts } from '../parts.ts'

/** What the person has to put right before any run can start, or null. */
export function obstacleTo(parts: Parts, { authority }: Pick<Routine, 'authority'>): string | null {
  try {
    const known = new Set(parts.store.accounts.all().map(({ id }) => id))
    const orphan = authority.reads.find(({ accounts }) => accounts.some((id) => !known.has(id)))
    if (orphan) {
      const noun = parts.catalogue.connection(orphan.connection).setup?.noun ?? 'account'
      return `Its ${noun} was removed. Remove this routine, and make a new one.`
    }
    labelsFor(parts, authority)
    return null
  } catch (error) {
    return messageOf(error)
  }
}

/**
 * A stopped run never ends by itself. On a schedule the next run takes its place, as that does the same work.
 * But not if anything was approved in it, or may have been, nor if it is the one run that an arrival gets.
 */
function givesWay({ store }: Parts, { id, state }: RunRow): boolean {
  if (state !== 'stopped' || store.log.gapIn(id) !== null) return false
  const history = store.log.decisions(id)
  return history.isIntact && !history.wasFoundAltered && history.rounds.length === 0 && !history.packet.routine?.arrival
}

export interface EarlierRuns {
  /** The run that the next must wait for. */
  holding: RunRow | undefined
  /** Those that the next will end. */
  givingWay: Id[]
}

export function earlierRuns(parts: Parts, { id }: RoutineRow): EarlierRuns {
  const unfinished = parts.store.routines.unfinishedRuns(id)
  const givingWay = unfinished.filter((run) => givesWay(parts, run)).map((run) => run.id)
  return { holding: unfinished.find((run) => !givingWay.includes(run.id)), givingWay }
}
