import { app, clipboard, Menu, powerMonitor } from 'electron'
import { App } from '../api/app.ts'
import { dataFolder } from '../api/data-folder.ts'
import { serveCommandLine } from '../api/local/socket.ts'
import { SECOND } from '../domain/time.ts'
import { startDesktopLog } from './crash-log.ts'
import { systemDialogs } from './dialogs.ts'
import { connectWindow } from './ipc.ts'
import { systemKeychain } from './keychain.ts'
import { claimInstance, refuseToStart, runUntilQuit } from './lifetime.ts'
import { lockDown } from './lockdown.ts'
import { followStartAtLogin, isLoginLaunch, launchEnvironment, wasStartedAtLogin } from './login/index.ts'
import { installMenu, type RunCommand } from './menu.ts'
import { identifyToWindows, startNotifications } from './notifications/index.ts'
import { registerPageScheme, servePage } from './page.ts'
import { ScreenLock } from './screen-lock.ts'
import { startTray } from './tray/index.ts'
import { MainWindow } from './window.ts'

/** Long enough for a command in a terminal to finish with the data folder. */
const OWN_WITHIN = 3 * SECOND
/** For the inbox to be drawn, before the waiting jobs are read and their mailboxes opened. */
const HEAD_START = SECOND

function startDesktop(api: App): void {
  // The window, the notifications and the tray share one sign-in, which outlasts the window.
  const client = api.client('window')
  const window = new MainWindow()
  const run: RunCommand = (id) => {
    if (id !== 'lock') return window.run(id)
    // Locking needs no page to be listening, and is no reason to show one.
    client.leave()
    window.send({ type: 'command', id })
  }
  connectWindow(client, window)
  installMenu(run, api.folder)
  app.on('second-instance', (_event, argv) => isLoginLaunch(argv) || window.open())
  app.on('activate', () => window.open())
  if (!wasStartedAtLogin()) window.open()

  startNotifications(api, client, window, new ScreenLock(api, client))
  startTray(api, client, window, run)
  followStartAtLogin(api)
}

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

  const [api] = await Promise.all([
    App.open({
      env,
      ownWithin: OWN_WITHIN,
      keychain: systemKeychain,
      dialogs: systemDialogs,
      copy: (text) => clipboard.writeText(text),
    }),
    app.whenReady().then(servePage),
  ])
  const commandLine = serveCommandLine(api)
  runUntilQuit(() => commandLine.then((stop) => stop()).finally(() => api.close()))
  startDesktop(api)

  api.start(HEAD_START)
  // Timers stand still while the machine sleeps.
  powerMonitor.on('resume', () => api.start())
}

main().catch(refuseToStart)
