import { keepPreviousData, useInfiniteQuery, useQuery, type UseQueryResult } from '@tanstack/react-query'
import type { RoutineView, ScheduleReading, TriggerView } from '../../../schemas/routine-views.ts'
import type { Id, Zone } from '../../../schemas/types.generated.ts'
import { ask } from './bridge.ts'
import { inPages, type JobList, queryClient } from './queries.ts'
import { navigate } from './route.ts'

export const ROUTINES = ['routines'] as const

export function useRoutines(): UseQueryResult<RoutineView[]> {
  return useQuery({ queryKey: ROUTINES, queryFn: () => ask('routines.list', {}), gcTime: 0 })
}

/** For one that has just been made: a list from before it is dropped, so that its page is not missed. */
export function openRoutine({ id }: RoutineView): void {
  void queryClient.resetQueries({ queryKey: ROUTINES })
  navigate({ page: 'routine', routineId: id })
}

export function useRuns(routineId: Id): JobList {
  return useInfiniteQuery({
    queryKey: [...ROUTINES, routineId],
    ...inPages((from) => ask('routines.runs', { routineId, ...from })),
    gcTime: 0,
  })
}

export function useTriggers(): UseQueryResult<TriggerView[]> {
  return useQuery({ queryKey: ['triggers'], queryFn: () => ask('routines.triggers', {}) })
}

export function useScheduleReading(words: string, zone: Zone): UseQueryResult<ScheduleReading> {
  return useQuery({
    queryKey: ['schedule', words, zone],
    queryFn: () => ask('routines.preview', { words, zone }),
    enabled: words.trim() !== '',
    placeholderData: keepPreviousData,
    gcTime: 0,
  })
}
