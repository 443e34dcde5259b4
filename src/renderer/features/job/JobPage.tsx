import './job.css'
import { type ReactNode, useEffect, useRef } from 'react'
import type { Id } from '../../../../schemas/types.generated.ts'
import type { JobView } from '../../../../schemas/views.ts'
import { useCanAct } from '../../data/lock.ts'
import { useJob } from '../../data/queries.ts'
import { BackTo } from '../../ui/BackTo.tsx'
import { JobBadges } from '../../ui/Badge.tsx'
import { Notice, Refusal } from '../../ui/Notice.tsx'
import { Failed, Loading } from '../../ui/Placeholder.tsx'
import { Text } from '../../ui/Text.tsx'
import { JobAttention } from '../attention/JobAttention.tsx'
import { VerifyButton } from '../audit/Verify.tsx'
import { Card } from '../card/Card.tsx'
import { InShort } from '../record/InShort.tsx'
import { RecordVerbs } from '../record/RecordVerbs.tsx'
import { Tombstone } from '../record/Tombstone.tsx'
import { RepeatJob } from '../routines/RepeatJob.tsx'
import { Conversation } from '../timeline/Conversation.tsx'
import { Timeline } from '../timeline/Timeline.tsx'
import { JobUsage } from '../usage/JobUsage.tsx'
import { CancelJob } from './CancelJob.tsx'
import { ClosedRequest } from './ClosedRequest.tsx'
import { Progress } from './Progress.tsx'
import { Report } from './Report.tsx'
import { Stopped } from './Stopped.tsx'
import { UndoDelay } from './UndoDelay.tsx'
import { useShownRequest, type Visit } from './use-shown-request.ts'
import { Waiting } from './Waiting.tsx'
import { YourSteps } from './YourSteps.tsx'

function Standing({ view, onRetried }: { view: JobView; onRetried: () => void }): ReactNode {
  if (view.job.erased) return <Tombstone view={view} />
  if (view.pending) return <UndoDelay key={view.pending.id} view={view} decision={view.pending} />
  if (view.wait) return <Waiting view={view} wait={view.wait} />
  if (view.stop) return <Stopped view={view} stop={view.stop} onRetried={onRetried} />
  if (view.report) return <Report view={view} report={view.report} onRetried={onRetried} />
  return view.job.group === 'working' ? <Progress view={view} /> : null
}

function Job({ view, visit, error }: { view: JobView; visit: Visit; error: Error | null }): ReactNode {
  const { job } = view
  const canAct = useCanAct()
  const { request, setAnswering, moveOn } = useShownRequest(view, visit)
  const page = useRef<HTMLElement>(null)
  // A long card is decided from far down the page, and what follows it, Undo included, is at the top.
  const shownId = request?.id
  const lastShownId = useRef(shownId)
  useEffect(() => {
    if (lastShownId.current && lastShownId.current !== shownId)
      for (const scroller of [page.current?.closest('main'), window]) scroller?.scrollTo(0, 0)
    lastShownId.current = shownId
  }, [shownId])
  return (
    <article ref={page} className="page job">
      {visit.cameFrom && <BackTo page={visit.cameFrom}>Back to the history</BackTo>}
      <header className="job-head">
        <h1>
          <Text>{job.title}</Text>
        </h1>
        <div className="job-labels">
          <output>
            <JobBadges job={job} />
          </output>
          {view.plannedByRules && <span className="hint">Rules stand in for the model</span>}
          <div className="job-verbs">
            <RepeatJob view={view} />
            {canAct &&
              (job.group === 'done' ? <RecordVerbs job={job} /> : <CancelJob job={job} onCancelled={moveOn} />)}
          </div>
        </div>
      </header>
      <Refusal error={error} />
      {view.timeline.some(({ kind }) => kind === 'altered') && (
        <Notice tone="bad" announce="alert" title="This job’s record was changed outside the app">
          The changed steps are marked below and their content is not shown. Nothing more will be done for this job.
        </Notice>
      )}
      {request && request.state !== 'open' && <ClosedRequest view={view} request={request} onMoveOn={moveOn} />}
      <Standing view={view} onRetried={moveOn} />
      {request && <Card key={request.id} view={view} request={request} onAnswering={setAnswering} />}
      <YourSteps view={view} />
      <InShort view={view} record={<VerifyButton look="link">Verify the record</VerifyButton>} />
      {!job.erased && <JobAttention view={view} />}
      {!job.erased && <JobUsage view={view} />}
      <Timeline view={view}>
        <Conversation view={view} />
      </Timeline>
    </article>
  )
}

export function JobPage({ jobId, visit }: { jobId: Id; visit: Visit }): ReactNode {
  const { data: view, error, refetch } = useJob(jobId)
  if (view) return <Job view={view} visit={visit} error={error} />
  if (error) return <Failed title="This job could not be opened" error={error} onRetry={() => void refetch()} />
  return <Loading what="the job" />
}
