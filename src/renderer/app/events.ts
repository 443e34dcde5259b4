import type { AppEvent } from '../../../schemas/api.ts'
import type { Id } from '../../../schemas/types.generated.ts'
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

const FIRST_PAUSE_MS = 20
const LONGEST_PAUSE_MS = 320
/** Null when nothing has changed. Empty, it still means that the lists may have. */
let changed: Set<Id> | null = null
let isPausing = false

/** A batch changes its job twice for each item, and drawing every change would slow it. So the pauses grow while it lasts. */
function showChanges(pause: number): void {
  isPausing = changed !== null
  if (!changed) return
  for (const key of [keys.lists, ROUTINES, keys.timeSaved, keys.usage, ...[...changed].map(keys.job)]) refresh(key)
  changed = null
  setTimeout(() => showChanges(Math.min(2 * pause, LONGEST_PAUSE_MS)), pause)
}

function onJobsChanged(jobIds: Id[]): void {
  changed = new Set([...(changed ?? []), ...jobIds])
  if (!isPausing) showChanges(FIRST_PAUSE_MS)
}

function onEvent(event: AppEvent): void {
  switch (event.type) {
    case 'jobs_changed':
      return onJobsChanged(event.jobIds)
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
