// All of the desktop app but its window: the engine, the menu, notifications and the tray.
import { app, clipboard, powerMonitor } from 'electron'
import { App } from '../api/app.ts'
import type { Client } from '../api/client.ts'
import { serveCommandLine } from '../api/local/socket.ts'
import { SECOND } from '../domain/time.ts'
import { systemDialogs } from './dialogs.ts'
import { systemKeychain } from './keychain.ts'
import { refuseToStart, runUntilQuit } from './lifetime.ts'
import { followStartAtLogin } from './login/index.ts'
import { installMenu, type RunCommand } from './menu.ts'
import { startNotifications } from './notifications/index.ts'
import { ScreenLock } from './screen-lock.ts'
import { startTray } from './tray/index.ts'
import type { MainWindow } from './window.ts'

/** Long enough for a command in a terminal to finish with the data folder. */
const OWN_WITHIN = 3 * SECOND
/** For the inbox to be drawn, before the connections are loaded, the jobs taken up and the tray made. */
const HEAD_START = SECOND / 2

/** Resolves with the window's client. */
export async function startServices(env: NodeJS.ProcessEnv, window: MainWindow): Promise<Client> {
  const api = await App.open({
    env,
    ownWithin: OWN_WITHIN,
    keychain: systemKeychain,
    dialogs: systemDialogs,
    copy: (text) => clipboard.writeText(text),
  })
  const commandLine = serveCommandLine(api)
  runUntilQuit(() => commandLine.then((stop) => stop()).finally(() => api.close()))
  // The window, the notifications and the tray share one sign-in, which outlasts the window.
  const client = api.client('window')
  const run: RunCommand = (id) => {
    if (id !== 'lock') return window.run(id)
    // Locking needs no page to be listening, and is no reason to show one.
    client.leave()
    window.send({ type: 'command', id })
  }
  const screenLock = new ScreenLock(api, client)
  installMenu(run, api.folder)

  const work = async (): Promise<void> => {
    // First, so that they tell of what the start finds, such as a request that has expired meanwhile.
    startNotifications(api, client, window, screenLock)
    await api.start()
    startTray(api, client, window, run)
    followStartAtLogin(api)
    powerMonitor.on('resume', () => api.wake())
  }
  const timer = setTimeout(() => void work().catch(refuseToStart), HEAD_START)
  app.on('before-quit', () => clearTimeout(timer))
  return client
}
