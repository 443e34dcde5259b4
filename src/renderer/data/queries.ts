import {
  QueryClient,
  type QueryKey,
  useInfiniteQuery,
  type UseInfiniteQueryOptions,
  type UseInfiniteQueryResult,
  useQueries,
  useQuery,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query'
import type { FrozenAction, Group, Id, Settings } from '../../../schemas/types.generated.ts'
import {
  GROUPS,
  type AppStatus,
  type AttentionSummary,
  type ConnectionView,
  type DailyUsage,
  type DeciderSetup,
  type Draft,
  type EditForm,
  type JobSummary,
  type JobView,
  type ModelSetup,
  type ReadyMadeJob,
} from '../../../schemas/views.ts'
import { PRACTICE_OBJECTIVE } from '../../../schemas/wording.ts'
import { ask } from './bridge.ts'

export const PAGE_SIZE = 30

// The engine says when something has changed, so nothing goes stale by itself. It is local, so "offline" means nothing.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', staleTime: Infinity, retry: false, refetchOnWindowFocus: false },
    mutations: { networkMode: 'always', retry: false },
  },
})

export const keys = {
  lock: ['lock'],
  status: ['status'],
  settings: ['settings'],
  model: ['model'],
  decider: ['decider'],
  usage: ['usage'],
  connections: ['connections'],
  readyMade: ['readyMade'],
  timeSaved: ['timeSaved'],
  lists: ['jobs'],
  job: (jobId: Id) => ['job', jobId],
} as const

/** A first load that is under way may predate the change, and invalidating alone would let it stand. */
export function refresh(queryKey: readonly string[]): void {
  void queryClient.cancelQueries({ queryKey }).then(() => queryClient.invalidateQueries({ queryKey }))
}

export function useStatus(): UseQueryResult<AppStatus> {
  return useQuery({ queryKey: keys.status, queryFn: () => ask('app.status', {}) })
}

export function useSettings(): UseQueryResult<Settings> {
  return useQuery({ queryKey: keys.settings, queryFn: () => ask('settings.get', {}) })
}

export function useModelSetup(): UseQueryResult<ModelSetup> {
  return useQuery({ queryKey: keys.model, queryFn: () => ask('model.get', {}), gcTime: 0 })
}

export function useDeciderSetup(): UseQueryResult<DeciderSetup> {
  return useQuery({ queryKey: keys.decider, queryFn: () => ask('decider.get', {}), gcTime: 0 })
}

export function useDailyUsage(): UseQueryResult<DailyUsage> {
  return useQuery({ queryKey: keys.usage, queryFn: () => ask('usage.days', {}), gcTime: 0 })
}

export function useTimeSaved(): UseQueryResult<AttentionSummary> {
  return useQuery({ queryKey: keys.timeSaved, queryFn: () => ask('attention.summary', {}), gcTime: 0 })
}

/** By rules, so that it is there at once whatever model is set up. */
export function usePracticeDraft(): UseQueryResult<Draft> {
  return useQuery({
    queryKey: ['practiceDraft'],
    queryFn: () => ask('jobs.draft', { objective: PRACTICE_OBJECTIVE, byRules: true }),
    gcTime: 0,
  })
}

export function useConnections(): UseQueryResult<ConnectionView[]> {
  return useQuery({ queryKey: keys.connections, queryFn: () => ask('connections.list', {}), gcTime: 0 })
}

export function useReadyMade(): UseQueryResult<ReadyMadeJob[]> {
  return useQuery({ queryKey: keys.readyMade, queryFn: () => ask('jobs.readyMade', {}), gcTime: 0 })
}

type Page<Job> = { jobs: Job[]; next: number | null; total?: number | null }
export type JobList = UseInfiniteQueryResult<JobSummary[]>

/** The options of a query that gathers pages of jobs into one list. */
export function inPages<Job>(
  load: (from: { cursor?: number }) => Promise<Page<Job>>,
): Omit<UseInfiniteQueryOptions<Page<Job>, Error, Job[], QueryKey, number | null>, 'queryKey'> {
  return {
    queryFn: ({ pageParam }) => load(pageParam === null ? {} : { cursor: pageParam }),
    initialPageParam: null,
    getNextPageParam: (page) => page.next,
    select: ({ pages }) => pages.flatMap((page) => page.jobs),
  }
}

function groupQuery(
  group: Group,
): UseInfiniteQueryOptions<Page<JobSummary>, Error, JobSummary[], QueryKey, number | null> {
  return {
    queryKey: [...keys.lists, group],
    ...inPages((from) => ask('jobs.list', { group, limit: PAGE_SIZE, ...from })),
  }
}

export async function prefetchJobLists(): Promise<void> {
  await Promise.all(GROUPS.map((group) => queryClient.prefetchInfiniteQuery(groupQuery(group))))
}

export function useJobList(group: Group): JobList {
  return useInfiniteQuery(groupQuery(group))
}

/** From the same answers as the list. Null until it is loaded, and where the jobs are not counted. */
export function useJobCount(group: Group): number | null {
  return useInfiniteQuery({ ...groupQuery(group), select: ({ pages }) => pages[0]?.total }).data ?? null
}

/** Dropped as soon as it leaves the screen, so that a card is never drawn from an old copy. */
export function useJob(jobId: Id): UseQueryResult<JobView> {
  return useQuery({ queryKey: keys.job(jobId), queryFn: () => ask('jobs.get', { jobId }), gcTime: 0 })
}

function editFormQuery(requestId: Id, actionKey: Id): UseQueryOptions<EditForm> {
  return {
    queryKey: ['editForm', requestId, actionKey],
    queryFn: () => ask('requests.editForm', { requestId, actionKey }),
  }
}

export function useEditForm(requestId: Id, actionKey: Id): UseQueryResult<EditForm> {
  return useQuery(editFormQuery(requestId, actionKey))
}

/** Those not known to have nothing to edit. That goes by kind, so fifty of one kind cost one call. */
export function useEditable(requestId: Id, actions: FrozenAction[]): FrozenAction[] {
  const samples = [...new Map(actions.map((action) => [action.kind, action])).values()]
  const forms = useQueries({ queries: samples.map(({ key }) => editFormQuery(requestId, key)) })
  const fixed = samples.filter((_sample, index) => {
    const form = forms[index]?.data
    return form && Object.keys(form.schema.properties ?? {}).length === 0
  })
  return actions.filter((action) => !fixed.some(({ kind }) => kind === action.kind))
}
