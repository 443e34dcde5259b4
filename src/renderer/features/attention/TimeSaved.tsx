import { ChartColumn } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTimeSaved } from '../../data/queries.ts'
import { PageHead } from '../../ui/PageHead.tsx'
import { Failed, Loading, Placeholder } from '../../ui/Placeholder.tsx'
import { minutes } from './durations.ts'
import { WeeklyChart } from './WeeklyChart.tsx'

export function TimeSaved(): ReactNode {
  const { data, error, refetch } = useTimeSaved()
  if (error) return <Failed title="Time saved could not be loaded" error={error} onRetry={() => void refetch()} />
  if (!data) return <Loading what="the time saved" />
  if (data.jobs === 0)
    return (
      <Placeholder icon={ChartColumn} title="No time saved yet">
        <p>
          When a job is done and read back, it adds an estimate here: what it would have taken by hand, less the time
          you spent on it.
        </p>
        <p className="hint">Practice jobs are not counted.</p>
      </Placeholder>
    )
  return (
    <div className="page totals">
      <PageHead title="Time saved">
        An estimate: what you say each job would take by hand, less the time you spent on it.
      </PageHead>
      <dl className="figures">
        <div className="panel">
          <dt>In all</dt>
          <dd>{minutes(data.minutesSaved)}</dd>
        </div>
        <div className="panel">
          <dt>This week</dt>
          <dd>{minutes(data.weeks.at(-1)?.minutesSaved ?? 0)}</dd>
        </div>
        <div className="panel">
          <dt>Jobs completed</dt>
          <dd>{data.jobs.toLocaleString('en-US')}</dd>
        </div>
      </dl>
      <section className="panel stack tight">
        <h2 className="eyebrow">Minutes saved each week</h2>
        <WeeklyChart weeks={data.weeks} />
      </section>
      <p className="hint">
        Only jobs that were done and read back count, and practice jobs never do. Your time is counted while you write
        or review a job, and stops after 30 seconds without input. Each job’s page lets you adjust its estimate.
      </p>
    </div>
  )
}
