import './routines.css'
import { Repeat } from 'lucide-react'
import type { ReactNode } from 'react'
import type { RoutineView } from '../../../../schemas/routine-views.ts'
import { useCanAct } from '../../data/lock.ts'
import { navigate } from '../../data/route.ts'
import { useRoutines } from '../../data/routines.ts'
import { Button } from '../../ui/Button.tsx'
import { PageHead } from '../../ui/PageHead.tsx'
import { Failed, Loading, Placeholder } from '../../ui/Placeholder.tsx'
import { RouteLink } from '../../ui/RouteLink.tsx'
import { Text } from '../../ui/Text.tsx'
import { RoutinePage } from './RoutinePage.tsx'
import { NextAndLast, RoutineBadge } from './Standing.tsx'

function Row({ routine }: { routine: RoutineView }): ReactNode {
  const { id, title, when, problem, held } = routine
  const remark = problem ?? held
  return (
    <li>
      <RouteLink className="link-row" to={{ page: 'routine', routineId: id }}>
        <span className="routine-row-line">
          <strong>
            <Text>{title}</Text>
          </strong>
          <RoutineBadge routine={routine} />
        </span>
        <span className="muted">
          <Text>{when}</Text>
        </span>
        <NextAndLast routine={routine} />
        {remark !== null && (
          <span className="routine-remark" data-tone={problem === null ? 'neutral' : 'caution'}>
            <Text>{remark}</Text>
          </span>
        )}
      </RouteLink>
    </li>
  )
}

/** The list, or with an id one routine. A routine that has been removed leaves the list in its place. */
export function Routines({ routineId }: { routineId: string | null }): ReactNode {
  const { data: routines, error, refetch } = useRoutines()
  const canAct = useCanAct()
  if (error) return <Failed title="The routines could not be loaded" error={error} onRetry={() => void refetch()} />
  if (!routines) return <Loading what="the routines" />
  const opened = routines.find(({ id }) => id === routineId)
  if (opened) return <RoutinePage key={opened.id} routine={opened} />
  if (routines.length === 0)
    return (
      <Placeholder icon={Repeat} title="No routines yet">
        <p>
          A routine is a job that repeats, on a schedule or when something arrives. Choose how often as you hand a job
          over, or “Repeat…” on the page of an earlier one.
        </p>
        {canAct && <Button onPress={() => navigate({ page: 'new' })}>Hand over a job</Button>}
      </Placeholder>
    )
  return (
    <div className="page">
      <PageHead title="Routines">Jobs that repeat. Each run asks for its own approvals.</PageHead>
      <ul className="panel link-rows" aria-label="Routines">
        {routines.map((routine) => (
          <Row key={routine.id} routine={routine} />
        ))}
      </ul>
    </div>
  )
}
