import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { app, Menu } from 'electron'
import type { Client } from '../api/client.ts'
import { dataFolder } from '../api/data-folder.ts'
import { SECOND } from '../domain/time.ts'
import { startDesktopLog } from './crash-log.ts'
import { connectWindow } from './ipc.ts'
import { claimInstance, refuseToStart } from './lifetime.ts'
import { lockDown } from './lockdown.ts'
import { isLoginLaunch, launchEnvironment, wasStartedAtLogin } from './login/index.ts'
import { identifyToWindows } from './notifications/native-notifier.ts'
import { registerPageScheme, scriptServed, servePage } from './page.ts'
import { MainWindow } from './window.ts'

/** A page that hangs must not keep the jobs from moving. */
const WAIT_FOR_PAGE = 2 * SECOND

async function main(): Promise<void> {
  const env = launchEnvironment()
  startDesktopLog(dataFolder(env))
  // Electron takes these only before it is ready, so nothing is awaited above them.
  lockDown()
  registerPageScheme()
  identifyToWindows()
  if (!claimInstance(dataFolder(env))) {
    console.error('Who Decides is already running. Its window has been brought to the front.')
    return app.exit(0)
  }
  // Saves Electron building a menu of its own.
  Menu.setApplicationMenu(null)
  // Without a listener, Electron quits with its last window.
  app.on('window-all-closed', () => {})
  let isQuitting = false
  app.on('before-quit', () => (isQuitting = true))

  await app.whenReady()
  await servePage()
  const client = Promise.withResolvers<Client>()
  const window = new MainWindow(client.promise)
  connectWindow(client.promise, window)
  app.on('second-instance', (_event, argv) => isLoginLaunch(argv) || window.open())
  app.on('activate', () => window.open())
  if (!wasStartedAtLogin()) {
    window.open()
    // The engine loads while the page runs its script. Any sooner, it would hold the page up.
    await Promise.race([scriptServed(), once(window, 'loaded'), sleep(WAIT_FOR_PAGE)])
  }
  // Quitting ends the page's load too, and nothing would be left to close the engine.
  if (isQuitting) return
  const { startServices } = await import('./services.ts')
  client.resolve(await startServices(env, window))
}

main().catch(refuseToStart)
