import { CalendarClock, CircleAlert, Clock, Pause, Radar } from 'lucide-react'
import type { ReactNode } from 'react'
import type { RoutineView } from '../../../../schemas/routine-views.ts'
import { formatTime } from '../../../../schemas/values.ts'
import { STATE_WORDS } from '../../../../schemas/wording.ts'
import { Badge } from '../../ui/Badge.tsx'
import type { Look } from '../../ui/state-looks.ts'
import { ZONE } from '../../ui/wording.ts'

function lookOf({ state, problem, held, nextRun }: RoutineView): [string, Look] {
  if (state === 'paused') return ['Paused', { icon: Pause, tone: 'neutral' }]
  if (problem !== null) return ['Can’t start', { icon: CircleAlert, tone: 'caution' }]
  if (held !== null) return ['Waiting', { icon: Clock, tone: 'neutral' }]
  return nextRun
    ? ['Scheduled', { icon: CalendarClock, tone: 'accent' }]
    : ['Watching', { icon: Radar, tone: 'accent' }]
}

export function RoutineBadge({ routine }: { routine: RoutineView }): ReactNode {
  const [words, look] = lookOf(routine)
  return <Badge {...look}>{words}</Badge>
}

export function NextAndLast({ routine: { state, nextRun, lastRun, terms } }: { routine: RoutineView }): ReactNode {
  const unscheduled = { active: 'With the next arrival', paused: 'None while it is paused', altered: 'None' }
  return (
    <dl className="next-and-last">
      <div>
        <dt>Next run</dt>
        <dd>{nextRun ? formatTime(nextRun) : unscheduled[state]}</dd>
      </div>
      <div>
        <dt>Last run</dt>
        <dd>
          {lastRun
            ? `${formatTime({ instant: lastRun.createdAt, zone: terms?.zone ?? ZONE })} · ${STATE_WORDS[lastRun.state]}`
            : 'None yet'}
        </dd>
      </div>
    </dl>
  )
}
