// Questions about the history as a whole, and about a bundle that has been opened.
import {
  keepPreviousData,
  useInfiniteQuery,
  type UseInfiniteQueryResult,
  useQuery,
  type UseQueryResult,
} from '@tanstack/react-query'
import type { Conversation, HistoryRow, HistorySummary, Verification } from '../../../schemas/history-views.ts'
import type { ApiParams, Id } from '../../../schemas/types.generated.ts'
import type { JobSummary, JobView } from '../../../schemas/views.ts'
import { ZONE } from '../ui/wording.ts'
import { ask } from './bridge.ts'
import { inPages, keys, PAGE_SIZE, queryClient, refresh } from './queries.ts'

/** Under the key of the lists, so that a change to any job refreshes them. */
const HISTORY = [...keys.lists, 'history']

export type Search = ApiParams['history.search']

/** The last results stay while the next load, so that typing does not make the list blink. */
export function useSearch(search: Search): UseInfiniteQueryResult<HistoryRow[]> {
  return useInfiniteQuery({
    queryKey: [...HISTORY, search],
    ...inPages((from) => ask('history.search', { ...search, zone: ZONE, limit: PAGE_SIZE, ...from })),
    placeholderData: keepPreviousData,
  })
}

/** Kept results would show an erased job's words once more before they were refreshed. */
export function forgetSearches(): void {
  queryClient.removeQueries({ queryKey: HISTORY })
}

export function useSummary(): UseQueryResult<HistorySummary> {
  return useQuery({
    queryKey: [...HISTORY, 'summary'],
    queryFn: () => ask('history.summary', { zone: ZONE }),
    gcTime: 0,
  })
}

export function useConversation(jobId: Id): UseQueryResult<Conversation> {
  return useQuery({
    queryKey: [...keys.job(jobId), 'conversation'],
    queryFn: () => ask('history.conversation', { jobId }),
    gcTime: 0,
  })
}

/** Never kept: each look is a new check. */
export function useVerification(): UseQueryResult<Verification> {
  return useQuery({
    queryKey: ['verification'],
    queryFn: () => ask('audit.verify', {}).finally(() => refresh(keys.status)),
    gcTime: 0,
  })
}

export function useBundleJobs(bundleId: Id): UseInfiniteQueryResult<JobSummary[]> {
  return useInfiniteQuery({
    queryKey: ['bundle', bundleId],
    ...inPages((from) => ask('bundle.list', { bundleId, ...from })),
  })
}

/** Apart from `keys.job`: a bundle may hold another version of a job that is also here. */
export function useBundleJob(bundleId: Id, jobId: Id): UseQueryResult<JobView> {
  return useQuery({
    queryKey: ['bundle', bundleId, jobId],
    queryFn: () => ask('bundle.job', { bundleId, jobId }),
    gcTime: 0,
  })
}
