import type { UseInfiniteQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { JobSummary } from '../../../../schemas/views.ts'
import type { Route } from '../../data/route.ts'
import { Button } from '../../ui/Button.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { Loading } from '../../ui/Placeholder.tsx'
import { Text } from '../../ui/Text.tsx'
import { count } from '../../ui/wording.ts'
import { HistoryRow } from './HistoryRow.tsx'

interface Props {
  list: UseInfiniteQueryResult<JobSummary[]>
  routeTo: (job: JobSummary) => Route
  empty: ReactNode
}

export function PagedList({ list, routeTo, empty }: Props): ReactNode {
  const { data: jobs, error, hasNextPage, isFetchingNextPage } = list
  return (
    <section className="stack tight" aria-label="Jobs" aria-busy={list.isFetching}>
      {error && (
        <Notice
          tone="bad"
          announce="alert"
          title="The jobs could not be loaded"
          action={<Button onPress={() => void list.refetch()}>Load them again</Button>}
        >
          <Text>{error.message}</Text>
        </Notice>
      )}
      {list.isPending && <Loading what="the jobs" />}
      <output className={jobs?.length ? 'hint' : 'unseen'}>
        {jobs && `${hasNextPage ? 'The first ' : ''}${count(jobs.length, 'job')}`}
      </output>
      {jobs?.length === 0 && empty}
      {jobs && jobs.length > 0 && (
        <ul className="panel link-rows">
          {jobs.map((job) => (
            <HistoryRow key={job.id} job={job} to={routeTo(job)} />
          ))}
        </ul>
      )}
      {hasNextPage && (
        <Button held={list.isFetching} busy={isFetchingNextPage} onPress={() => void list.fetchNextPage()}>
          Show more
        </Button>
      )}
    </section>
  )
}
