import { useQuery, type UseQueryResult } from '@tanstack/react-query'
import type { LockStatus } from '../../../schemas/views.ts'
import { ask } from './bridge.ts'
import { keys, prefetchJobLists, queryClient } from './queries.ts'

/** The lists come with an open lock, so that the first screen is drawn once, with its rows. */
async function askLock(): Promise<LockStatus> {
  const lock = await ask('lock.status', {})
  if (lock.state !== 'locked') await prefetchJobLists()
  // It may have locked again before any screen was drawn, and then none would drop them.
  else queryClient.removeQueries({ queryKey: keys.lists, type: 'inactive' })
  return lock
}

export function useLock(): UseQueryResult<LockStatus> {
  return useQuery({ queryKey: keys.lock, queryFn: askLock })
}

/** False in watch mode. Main refuses a watcher's changes anyway; this keeps them from being offered. */
export function useCanAct(): boolean {
  return useLock().data?.state === 'open'
}

export async function reloadLock(): Promise<LockStatus['state'] | undefined> {
  await queryClient.cancelQueries({ queryKey: keys.lock })
  await queryClient.invalidateQueries({ queryKey: keys.lock })
  return queryClient.getQueryData<LockStatus>(keys.lock)?.state
}

export function signOut(): void {
  void ask('lock.signOut', {}).then(reloadLock, reloadLock)
}

/** Drops all that the engine has said, but for the state of the lock. */
export function forgetAnswers(): void {
  queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== keys.lock[0] })
  queryClient.getMutationCache().clear()
}
