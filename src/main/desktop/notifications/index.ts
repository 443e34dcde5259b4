import { app, powerMonitor } from 'electron'
import type { App } from '../../api/app.ts'
import type { Client } from '../../api/client.ts'
import { systemClock } from '../../domain/time.ts'
import type { ScreenLock } from '../screen-lock.ts'
import type { MainWindow } from '../window.ts'
import { AccountAlerts } from './account-alerts.ts'
import { Announcer } from './announcer.ts'
import { NativeNotifier } from './native-notifier.ts'
import { Responder } from './responder.ts'

export function startNotifications(api: App, client: Client, window: MainWindow, screenLock: ScreenLock): void {
  const notifier = new NativeNotifier({
    // Windows reports the click that started the app at once, before there is a responder.
    onClick: (id, position) => queueMicrotask(() => void responder.press(id, position)),
    onProblem: (message) => api.setProblem('notifications', message),
  })
  const parts = { api, client, clock: systemClock }
  const responder = new Responder({
    ...parts,
    notifier,
    isScreenLocked: () => screenLock.isLocked,
    open: (place) => window.open(place),
  })
  // A window keeps its focus behind the lock screen.
  const isLooking = (): boolean => window.hasAttention && !screenLock.isLocked
  const announcer = new Announcer({ ...parts, notifier: responder, isLooking })
  const alerts = new AccountAlerts({ ...parts, notifier: responder, isLooking })
  window.on('attention', () => announcer.reconsider())
  screenLock.on('change', () => announcer.reconsider())
  powerMonitor.on('resume', () => {
    announcer.reconsider()
    alerts.reconsider()
  })
  // Before the window closes, which would otherwise count as the person walking away.
  app.on('before-quit', () => {
    announcer.stop()
    alerts.stop()
    responder.stop()
    // Nothing stays whose click would go nowhere, or that needed a sign-in, which ends with the app.
    if (!notifier.outlivesApp) return notifier.withdrawAll()
    const withdraw = (): void => notifier.withdrawAll()
    client
      .asking()('lock.status', {})
      .then(({ hasPasscode }) => hasPasscode && withdraw(), withdraw)
  })
}
