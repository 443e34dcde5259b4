import { Clock } from 'lucide-react'
import type { ReactNode } from 'react'
import type { RoutineView } from '../../../../schemas/routine-views.ts'
import type { Id, Zone } from '../../../../schemas/types.generated.ts'
import { formatTime } from '../../../../schemas/values.ts'
import { useCanAct } from '../../data/lock.ts'
import { useRuns } from '../../data/routines.ts'
import { BackTo } from '../../ui/BackTo.tsx'
import { JobBadges } from '../../ui/Badge.tsx'
import { Button } from '../../ui/Button.tsx'
import { Notice, Refusal } from '../../ui/Notice.tsx'
import { Loading } from '../../ui/Placeholder.tsx'
import { RouteLink } from '../../ui/RouteLink.tsx'
import { Text } from '../../ui/Text.tsx'
import { ZONE } from '../../ui/wording.ts'
import { AuthorityLists } from '../timeline/Authority.tsx'
import { RoutineVerbs } from './RoutineVerbs.tsx'
import { NextAndLast, RoutineBadge } from './Standing.tsx'

function Runs({ routineId, zone }: { routineId: Id; zone: Zone }): ReactNode {
  const { data: runs, error, hasNextPage, isFetchingNextPage, fetchNextPage } = useRuns(routineId)
  if (!runs) return error ? <Refusal error={error} /> : <Loading what="the runs" />
  if (runs.length === 0) return <p className="muted">It has not run yet.</p>
  return (
    <>
      <ul className="panel link-rows">
        {runs.map((job) => (
          <li key={job.id}>
            <RouteLink className="link-row" to={{ page: 'job', jobId: job.id, requestId: null }}>
              <span className="routine-row-line">
                <strong>{formatTime({ instant: job.createdAt, zone })}</strong>
                <JobBadges job={job} />
              </span>
              <span className="muted">
                <Text>{job.headline}</Text>
              </span>
            </RouteLink>
          </li>
        ))}
      </ul>
      <Refusal error={error} />
      {hasNextPage && (
        <div className="buttons">
          <Button held={isFetchingNextPage} onPress={() => void fetchNextPage()}>
            Show earlier runs
          </Button>
        </div>
      )}
    </>
  )
}

export function RoutinePage({ routine }: { routine: RoutineView }): ReactNode {
  const { id, title, when, problem, held, terms } = routine
  const canAct = useCanAct()
  return (
    <article className="page routine">
      <BackTo page="routines">All routines</BackTo>
      <h1>
        <Text>{title}</Text>
      </h1>
      <section className="panel stack routine-standing" aria-label="When it runs">
        <div className="routine-row-line">
          <h2>
            <Text>{when}</Text>
          </h2>
          <output>
            <RoutineBadge routine={routine} />
          </output>
        </div>
        <NextAndLast routine={routine} />
        {problem !== null && (
          <Notice tone="caution" title="No run can start">
            <Text>{problem}</Text>
          </Notice>
        )}
        {held !== null && <Notice icon={Clock}>{held}</Notice>}
        {canAct && <RoutineVerbs routine={routine} />}
      </section>
      {terms && (
        <section className="stack" aria-label="The authority of each run">
          <h2>The authority of each run</h2>
          <AuthorityLists {...terms.authority} />
        </section>
      )}
      <section className="stack" aria-label="Runs">
        <h2>Runs</h2>
        <Runs routineId={id} zone={terms?.zone ?? ZONE} />
      </section>
    </article>
  )
}
