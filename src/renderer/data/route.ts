// Where the person is. The address's hash mirrors it, so that a window can be opened, or reloaded, at a job.
import { useSyncExternalStore } from 'react'
import type { CommandId } from '../../../schemas/commands.ts'
import type { Id } from '../../../schemas/types.generated.ts'

export const SETTINGS_SECTIONS = ['model', 'decider', 'usage', 'accounts', 'general', 'lock', 'data'] as const
export type SettingsSection = (typeof SETTINGS_SECTIONS)[number]

export type Route =
  | { page: 'inbox' | 'new' | 'practice' | 'time-saved' | 'routines' }
  | { page: 'routine'; routineId: Id }
  | { page: 'settings'; section: SettingsSection }
  | { page: 'job'; jobId: Id; requestId: Id | null; cameFrom?: 'history' }
  | { page: 'history' | 'summary' | 'bundle' }
  | { page: 'bundle-job'; jobId: Id }

/** The commands that only go somewhere. */
export const PLACES: Partial<Record<CommandId, Route>> = {
  inbox: { page: 'inbox' },
  newJob: { page: 'new' },
  practice: { page: 'practice' },
  history: { page: 'history' },
  routines: { page: 'routines' },
  timeSaved: { page: 'time-saved' },
  settings: { page: 'settings', section: 'model' },
}

function routeFrom(hash: string): Route {
  const [, page, part] = hash.split('/')
  if (page === 'new' || page === 'practice' || page === 'time-saved') return { page }
  if (page === 'settings') return { page, section: SETTINGS_SECTIONS.find((section) => section === part) ?? 'model' }
  if (page === 'history') return { page: part === 'summary' ? 'summary' : page }
  if (page === 'routines') return part ? { page: 'routine', routineId: part } : { page }
  if (page === 'bundle') return { page }
  const [, jobId, query] = /^#\/jobs\/([\w-]+)(?:\?(.*))?$/.exec(hash) ?? []
  return jobId ? { page: 'job', jobId, requestId: new URLSearchParams(query).get('request') } : { page: 'inbox' }
}

export function hashOf(route: Route): string {
  switch (route.page) {
    case 'inbox':
      return '#/'
    case 'new':
    case 'practice':
    case 'time-saved':
    case 'history':
    case 'routines':
      return `#/${route.page}`
    case 'routine':
      return `#/routines/${route.routineId}`
    case 'summary':
      return '#/history/summary'
    // A bundle does not outlive a reload, so its jobs have no address of their own.
    case 'bundle':
    case 'bundle-job':
      return '#/bundle'
    case 'settings':
      return route.section === 'model' ? '#/settings' : `#/settings/${route.section}`
    case 'job':
      return `#/jobs/${route.jobId}${route.requestId ? `?request=${route.requestId}` : ''}`
  }
}

let current = routeFrom(location.hash)
const listeners = new Set<() => void>()

/** Each call is a new visit, with a route object of its own, even to the place that is already shown. */
export function navigate(route: Route): void {
  current = { ...route }
  history.replaceState(null, '', hashOf(route))
  for (const listener of listeners) listener()
}

export function openJob(jobId: Id, requestId: Id | null = null): void {
  navigate({ page: 'job', jobId, requestId })
}

function watch(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

export function useRoute(): Route {
  return useSyncExternalStore(watch, () => current)
}

window.addEventListener('hashchange', () => navigate(routeFrom(location.hash)))
