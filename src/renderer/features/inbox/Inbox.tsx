import './inbox.css'
import { type ReactNode, useDeferredValue, useId, useRef } from 'react'
import type { Id } from '../../../../schemas/types.generated.ts'
import type { JobSummary } from '../../../../schemas/views.ts'
import { type JobList, useJobCount, useJobList } from '../../data/queries.ts'
import { openJob } from '../../data/route.ts'
import { Button } from '../../ui/Button.tsx'
import { useCommand } from '../../ui/commands.ts'
import { Refusal } from '../../ui/Notice.tsx'
import { Loading } from '../../ui/Placeholder.tsx'
import { JobRow } from './JobRow.tsx'

/** About a window's worth. The first frame has these, and the next the rest. */
const FIRST_ROWS = 10

interface Section {
  title: string
  empty: string
  list: JobList
  total: number | null
}

function Group({ title, empty, list, total, row }: Section & { row: (job: JobSummary) => ReactNode }): ReactNode {
  const id = useId()
  const jobs = list.data ?? []
  return (
    <section className="group" aria-labelledby={id}>
      <div className="group-head">
        <h2 id={id}>{title}</h2>
        {jobs.length > 0 && <span>{total ?? `${jobs.length}${list.hasNextPage ? '+' : ''}`}</span>}
      </div>
      {jobs.length > 0 ? <ul>{jobs.map(row)}</ul> : <p className="group-empty">{empty}</p>}
      {list.hasNextPage && (
        <Button look="quiet" held={list.isFetchingNextPage} onPress={() => void list.fetchNextPage()}>
          Show more
        </Button>
      )}
    </section>
  )
}

export function Inbox({ selectedId }: { selectedId: Id | null }): ReactNode {
  const sections: Section[] = [
    { title: 'Needs you', empty: 'Nothing to decide', list: useJobList('needs_you'), total: useJobCount('needs_you') },
    { title: 'Working', empty: 'Nothing under way', list: useJobList('working'), total: useJobCount('working') },
    { title: 'Waiting', empty: 'Nothing is waiting', list: useJobList('waiting'), total: useJobCount('waiting') },
    { title: 'Done', empty: 'Nothing finished yet', list: useJobList('done'), total: useJobCount('done') },
  ]
  const ref = useRef<HTMLDivElement>(null)
  const jobs = sections.flatMap(({ list }) => list.data ?? [])
  const position = jobs.findIndex(({ id }) => id === selectedId)
  const tabStop = jobs[Math.max(position, 0)]?.id

  const move = (step: number): void => {
    const links = [...(ref.current?.querySelectorAll('a') ?? [])]
    const focused = links.findIndex((link) => link === document.activeElement)
    const from = position === -1 ? focused : position
    const to = from === -1 ? 0 : from + step
    links[to]?.focus()
    // In one pane, opening a job would hide the list that the person is moving through.
    const listIsAlone = document.querySelector('main')?.checkVisibility() === false
    if (jobs[to] && !listIsAlone) openJob(jobs[to].id)
  }
  useCommand('nextJob', () => move(1))
  useCommand('previousJob', () => move(-1))

  const drawsAll = useDeferredValue(true, false)
  const row = (job: JobSummary): ReactNode =>
    (drawsAll || jobs.indexOf(job) < FIRST_ROWS) && (
      <JobRow key={job.id} job={job} selected={job.id === selectedId} tabStop={job.id === tabStop} />
    )
  const error = sections.find(({ list }) => list.error)?.list.error
  return (
    <div ref={ref} className="inbox">
      {error && (
        <div className="stack">
          <Refusal error={error} />
          <Button onPress={() => sections.forEach(({ list }) => void list.refetch())}>Load the inbox again</Button>
        </div>
      )}
      {sections.some(({ list }) => list.isPending) ? (
        <Loading what="the inbox" />
      ) : (
        sections.map((section) => section.list.data && <Group key={section.title} {...section} row={row} />)
      )}
    </div>
  )
}
