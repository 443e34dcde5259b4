import type { RoutineView } from '../../../../schemas/routine-views.ts'
import type { Routine } from '../../../../schemas/types.generated.ts'
import { spansInWords } from '../../domain/routine.ts'
import { scheduleInWords } from '../../domain/schedule/index.ts'
import { count } from '../../domain/text.ts'
import { instant } from '../../domain/time.ts'
import { type AlteredRoutine, routineAltered, type RoutineRow, type RunRow } from '../../store/routines.ts'
import type { Parts } from '../parts.ts'
import { summaryOf } from '../views.ts'
import { MOST_RUNS_AN_HOUR, slowedUntil, watchOf } from './arrivals.ts'
import { earlierRuns, obstacleTo } from './holds.ts'

const STOPPED = 'An earlier run has stopped. Try it again or cancel it: no other run starts until then.'
const RESTORED = 'It was paused when a backup was restored. Check what it has done since that was made, then resume it.'

function whenInWords(parts: Parts, routine: Routine): string {
  const watch = watchOf(parts, routine)
  if (watch) return watch.trigger.describe(watch.values)
  return routine.schedule ? scheduleInWords(routine.schedule, routine.authority.zone) : ''
}

function heldInWords(parts: Parts, row: RoutineRow, holding: RunRow | undefined): string | null {
  if (row.state !== 'active') return row.state === 'restored' ? RESTORED : null
  const until = holding?.state === 'needs_decision' ? 'you have decided on the last' : 'the last has ended'
  if (row.waiting === 0) {
    const isDue = row.dueAt !== null && row.dueAt <= parts.clock.now()
    return isDue && holding ? `The next run is due, and starts once ${until}.` : null
  }
  const waiting = `${count(row.waiting, 'more run')} to come.`
  if (holding) return `${waiting} The next starts once ${until}.`
  return slowedUntil(parts, row.id) ? `${waiting} At most ${MOST_RUNS_AN_HOUR} start in an hour.` : waiting
}

export function problemOf(parts: Parts, row: RoutineRow | AlteredRoutine): string | null {
  if (row.state === 'altered') return routineAltered().message
  const obstacle = obstacleTo(parts, row.routine)
  if (obstacle !== null || row.state !== 'active') return obstacle
  return row.problem ?? (earlierRuns(parts, row).holding?.state === 'stopped' ? STOPPED : null)
}

export function routineView(parts: Parts, row: RoutineRow | AlteredRoutine): RoutineView {
  const { store, catalogue } = parts
  const [last] = store.routines.runs(row.id, 1)
  const problem = problemOf(parts, row)
  const shared = { id: row.id, title: row.title, lastRun: last ? summaryOf(store.jobs.get(last.id)) : null, problem }
  if (row.state === 'altered')
    return { ...shared, state: 'altered', when: 'Never again', nextRun: null, held: null, terms: null }
  const { routine, state, dueAt } = row
  const { zone, reads } = routine.authority
  const { may, mayNot } = catalogue.authorityInWords(routine.authority)
  return {
    ...shared,
    state: state === 'active' ? state : 'paused',
    when: whenInWords(parts, routine),
    nextRun: state === 'active' && dueAt !== null ? { instant: instant(dueAt), zone } : null,
    held: heldInWords(parts, row, earlierRuns(parts, row).holding),
    terms: {
      repeat: routine.repeat,
      zone,
      reads: reads.map(({ connection }) => connection),
      authority: { may, mayNot: [...mayNot, ...spansInWords(routine)] },
    },
  }
}
