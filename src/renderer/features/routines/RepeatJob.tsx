import { Repeat } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Id } from '../../../../schemas/types.generated.ts'
import type { JobView } from '../../../../schemas/views.ts'
import { ask } from '../../data/bridge.ts'
import { useCanAct } from '../../data/lock.ts'
import { openRoutine, useRoutines } from '../../data/routines.ts'
import { Button } from '../../ui/Button.tsx'
import { Disclosure } from '../../ui/Disclosure.tsx'
import { RouteLink } from '../../ui/RouteLink.tsx'
import { AuthorityLists } from '../timeline/Authority.tsx'
import { RepeatSheet } from './RepeatSheet.tsx'

function RunOf({ routineId }: { routineId: Id }): ReactNode {
  const { data: routines } = useRoutines()
  if (!routines) return null
  if (!routines.some(({ id }) => id === routineId)) return <span className="hint">A run of a removed routine</span>
  return (
    <RouteLink className="button" to={{ page: 'routine', routineId }}>
      <Repeat />A run of a routine
    </RouteLink>
  )
}

/** On a job's page: the way to its routine, or to making one of it. */
export function RepeatJob({ view: { job, packet, authority } }: { view: JobView }): ReactNode {
  const canAct = useCanAct()
  const [asking, setAsking] = useState(false)
  if (packet?.routine) return <RunOf routineId={packet.routine.id} />
  if (!packet || !canAct) return null
  return (
    <>
      <Button look="quiet" icon={Repeat} onPress={() => setAsking(true)}>
        Repeat…
      </Button>
      {asking && (
        <RepeatSheet
          title="Repeat this job"
          saveLabel="Save the routine"
          repeat={{ on: 'schedule', words: '' }}
          zone={packet.zone}
          reads={packet.reads.map(({ connection }) => connection)}
          save={(repeat) => ask('routines.create', { jobId: job.id, repeat }).then(openRoutine)}
          onClose={() => setAsking(false)}
        >
          <Disclosure summary="Each run has the authority of this job">
            <AuthorityLists {...authority} />
          </Disclosure>
        </RepeatSheet>
      )}
    </>
  )
}
