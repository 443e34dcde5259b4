import type { AppEvent } from '../../../schemas/api.ts'
import { subscribe } from '../data/bridge.ts'
import { reloadLock } from '../data/lock.ts'
import { keys, refresh } from '../data/queries.ts'
import { navigate, openJob, PLACES } from '../data/route.ts'
import { ROUTINES } from '../data/routines.ts'
import { runCommand } from '../ui/commands.ts'

/** The lock comes first, or locking would show each of the others being refused. */
async function onAppChanged(): Promise<void> {
  if ((await reloadLock()) === 'locked') return
  for (const key of [keys.status, keys.settings, keys.model, keys.connections, keys.readyMade]) refresh(key)
  for (const key of [keys.decider, keys.usage, ROUTINES]) refresh(key)
}

function onEvent(event: AppEvent): void {
  switch (event.type) {
    case 'jobs_changed':
      refresh(keys.lists)
      refresh(ROUTINES)
      refresh(keys.timeSaved)
      refresh(keys.usage)
      for (const jobId of event.jobIds) refresh(keys.job(jobId))
      return
    case 'app_changed':
      return void onAppChanged()
    // Whatever shows a task's progress listens for itself.
    case 'progress':
      return
    case 'command': {
      // The route outlives the lock screen, so a place that is asked for there is shown after unlocking.
      const place = PLACES[event.id]
      return place ? navigate(place) : runCommand(event.id)
    }
    case 'show':
      return event.jobId ? openJob(event.jobId, event.requestId) : navigate({ page: 'inbox' })
  }
}

/** Keeps the screen in step with the engine. Returns the function that stops it. */
export function followEngine(): () => void {
  return subscribe(onEvent)
}
