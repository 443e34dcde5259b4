import { ChartColumn, Command, History, Lock, type LucideIcon, Repeat, Settings } from 'lucide-react'
import type { ReactNode } from 'react'
import type { CommandId } from '../../../schemas/commands.ts'
import type { LockStatus } from '../../../schemas/views.ts'
import { IS_DESKTOP } from '../data/host.ts'
import { signOut } from '../data/lock.ts'
import { navigate, PLACES, type Route } from '../data/route.ts'
import { labelOf, runCommand, shortcutOf, useCommand } from '../ui/commands.ts'

function usePlace(id: CommandId, enabled = true): void {
  useCommand(id, () => PLACES[id] && navigate(PLACES[id]), enabled)
}

/** The row has room for two names. The rest are drawn as their icons alone. */
function Place(props: { id: CommandId; icon: LucideIcon; current?: boolean; named?: boolean }): ReactNode {
  const { id, icon: Icon, current, named } = props
  const shortcut = shortcutOf(id)
  return (
    <button
      type="button"
      className="button quiet"
      title={`${labelOf(id)} (${shortcut?.shown})`}
      aria-label={labelOf(id)}
      aria-current={current ? 'page' : undefined}
      aria-keyshortcuts={shortcut?.aria}
      onClick={() => runCommand(id)}
    >
      <Icon />
      {named && labelOf(id)}
    </button>
  )
}

/** The way to everything that is not a job. */
export function Places({ route, lock }: { route: Route; lock: LockStatus }): ReactNode {
  const isOpen = lock.state === 'open'
  usePlace('inbox')
  usePlace('history')
  usePlace('routines')
  usePlace('timeSaved')
  usePlace('settings')
  usePlace('practice', isOpen)
  // With nothing to lock with, the menu's item leads to setting a passcode, and a browser keeps its own key.
  useCommand(
    'lock',
    () => (lock.hasPasscode ? signOut() : navigate({ page: 'settings', section: 'lock' })),
    isOpen && (lock.hasPasscode || IS_DESKTOP),
  )
  return (
    <div className="places">
      <Place id="history" icon={History} named current={route.page === 'history' || route.page === 'summary'} />
      <Place id="routines" icon={Repeat} named current={route.page === 'routines' || route.page === 'routine'} />
      <Place id="timeSaved" icon={ChartColumn} current={route.page === 'time-saved'} />
      <Place id="settings" icon={Settings} current={route.page === 'settings'} />
      <Place id="palette" icon={Command} />
      {isOpen && lock.hasPasscode && <Place id="lock" icon={Lock} />}
    </div>
  )
}
