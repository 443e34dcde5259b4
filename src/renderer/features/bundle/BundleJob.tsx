import type { ReactNode } from 'react'
import type { Id } from '../../../../schemas/types.generated.ts'
import type { JobView } from '../../../../schemas/views.ts'
import { useBundleJob } from '../../data/history.ts'
import { BackTo } from '../../ui/BackTo.tsx'
import { JobBadges } from '../../ui/Badge.tsx'
import { Failed, Loading } from '../../ui/Placeholder.tsx'
import { Text } from '../../ui/Text.tsx'
import { Panel } from '../job/Panel.tsx'
import { Report } from '../job/Report.tsx'
import { InShort } from '../record/InShort.tsx'
import { Tombstone } from '../record/Tombstone.tsx'
import { Timeline } from '../timeline/Timeline.tsx'

function Standing({ view }: { view: JobView }): ReactNode {
  const { job, report } = view
  if (job.erased) return <Tombstone view={view} />
  // With no label for it, the report offers no retry.
  if (report) return <Report view={{ ...view, retry: null }} report={report} onRetried={() => {}} />
  return <Panel name="As it stood when exported" state={job.state} headline={job.headline} />
}

/** Made only of parts that draw from the view. Its id may be that of a job here, so nothing may call the api with it. */
export function BundleJob({ bundleId, jobId }: { bundleId: Id; jobId: Id }): ReactNode {
  const { data: view, error, refetch } = useBundleJob(bundleId, jobId)
  if (error) return <Failed title="This job could not be opened" error={error} onRetry={() => void refetch()} />
  if (!view) return <Loading what="the job" />
  return (
    <article className="page job">
      <BackTo page="bundle">All jobs in the bundle</BackTo>
      <header className="job-head">
        <h1>
          <Text>{view.job.title}</Text>
        </h1>
        <div className="job-labels">
          <JobBadges job={view.job} />
          <span className="hint">“You” is the person whose record this is</span>
        </div>
      </header>
      <Standing view={view} />
      <InShort view={view} />
      <Timeline view={view} />
    </article>
  )
}
