import { EventEmitter } from 'node:events'
import { join } from 'node:path'
import { app, BrowserWindow, dialog, type NativeImage, nativeTheme, screen, type WebFrameMain } from 'electron'
import { type AppEvent, IPC } from '../../../schemas/api.ts'
import type { CommandId } from '../../../schemas/commands.ts'
import { MINUTE } from '../domain/time.ts'
import { ICON_FILE, PRELOAD_FILE } from './bundle.ts'
import { commandUrl, PAGE_ORIGIN, pageUrl, type Place } from './page.ts'
import { fitToScreens, readFrame, saveFrame, SMALLEST, withoutCreep } from './window-frame.ts'

const MOST_RELOADS_A_MINUTE = 3

/** The page's own background, for the moments when it has not yet painted. */
function backgroundColor(): string {
  return nativeTheme.shouldUseDarkColors ? '#18191d' : '#fafafb'
}

/** The app's one window. Closed, it is destroyed and costs no memory; it is made again when it is next wanted. */
export class MainWindow extends EventEmitter<{ attention: []; loaded: [] }> {
  readonly #frameFile = join(app.getPath('userData'), 'window.json')
  readonly #mayAppear: Promise<unknown>
  #window: BrowserWindow | null = null
  #isOpening = false
  /** Not `isLoading`, which is also true for a moment whenever the page changes its own address. */
  #isListening = false
  #opensMaximized = false
  #overlay: [NativeImage | null, string] | null = null

  /** It stays hidden until `mayAppear` resolves. */
  constructor(mayAppear: Promise<unknown>) {
    super()
    this.#mayAppear = mayAppear
    nativeTheme.on('updated', () => this.#window?.setBackgroundColor(backgroundColor()))
  }

  /** The person is looking at it, or has just asked for it. `attention` is emitted when this may have changed. */
  get hasAttention(): boolean {
    return this.#window !== null && (this.#isOpening || this.#window.isFocused())
  }

  /** Brings the window to the front, at `place` if one is given. */
  open(place?: Place): void {
    this.#raise(pageUrl(place), place && { type: 'show', ...place })
  }

  /** Brings the window to the front, and has the page run the command. */
  run(id: CommandId): void {
    this.#raise(commandUrl(id), { type: 'command', id })
  }

  /** The badge on Windows, which belongs to the window's button in the taskbar. */
  setOverlay(image: NativeImage | null, description: string): void {
    this.#overlay = [image, description]
    this.#window?.setOverlayIcon(image, description)
  }

  #raise(url: string, event?: AppEvent): void {
    const window = this.#window
    if (!window) return this.#create(url)
    if (event && !this.#isListening) this.#load(window, url)
    else if (event) this.send(event)
    if (this.#isOpening) return
    if (window.isMinimized()) window.restore()
    window.show()
    window.focus()
  }

  send(event: AppEvent): void {
    const contents = this.#window?.webContents
    if (contents && !contents.isDestroyed() && !contents.isCrashed()) contents.send(IPC.event, event)
  }

  /** Whether `frame` is the top of this window, with the app's own page in it. */
  isOwnPage(frame: WebFrameMain | null): boolean {
    return frame !== null && frame === this.#window?.webContents.mainFrame && frame.origin === PAGE_ORIGIN
  }

  #create(url: string): void {
    const frame = readFrame(this.#frameFile)
    const screens = screen.getAllDisplays().map(({ workArea }) => workArea)
    const bounds = fitToScreens(frame?.bounds, screen.getPrimaryDisplay().workArea, screens)
    const window = new BrowserWindow({
      title: app.name,
      icon: ICON_FILE,
      ...bounds,
      minWidth: SMALLEST.width,
      minHeight: SMALLEST.height,
      show: false,
      backgroundColor: backgroundColor(),
      autoHideMenuBar: true,
      webPreferences: {
        preload: PRELOAD_FILE,
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
        devTools: !app.isPackaged,
      },
    })
    this.#window = window
    this.#isOpening = true
    this.#isListening = false
    this.#opensMaximized = frame?.isMaximized ?? false
    window.on('close', () => {
      if (!this.#isOpening)
        saveFrame(this.#frameFile, {
          bounds: withoutCreep(bounds, window.getNormalBounds()),
          isMaximized: window.isMaximized(),
        })
      // Closing ends its load, and showing a window that is closing can take the main process down.
      this.#isOpening = false
    })
    window.on('focus', () => this.emit('attention'))
    window.on('blur', () => this.emit('attention'))
    window.on('closed', () => {
      this.#window = null
      this.emit('attention')
    })
    window.webContents.on('did-finish-load', () => (this.#isListening = true))
    window.webContents.on('render-process-gone', () => (this.#isListening = false))
    this.#reloadAfterCrashes(window)
    this.#load(window, url)
  }

  #load(window: BrowserWindow, url: string): void {
    // Also after a load that failed or was overtaken: a window that never appears explains nothing.
    const appear = (): void => {
      if (window.isDestroyed() || !this.#isOpening) return
      this.#isOpening = false
      // Maximizing shows a window too, so it is left until now.
      if (this.#opensMaximized) window.maximize()
      window.show()
      if (this.#overlay) window.setOverlayIcon(...this.#overlay)
      this.emit('attention')
    }
    // `loaded` also follows a load that failed.
    const ended = (): void => {
      this.emit('loaded')
      void this.#mayAppear.then(appear)
    }
    window.loadURL(url).then(ended, ended)
  }

  #reloadAfterCrashes(window: BrowserWindow): void {
    let crashes: number[] = []
    const recover = (reason: string): void => {
      if (window.isDestroyed()) return
      const now = performance.now()
      crashes = [...crashes.filter((at) => now - at < MINUTE), now]
      if (crashes.length <= MOST_RELOADS_A_MINUTE) return window.webContents.reload()
      window.destroy()
      void dialog.showMessageBox({
        type: 'error',
        title: app.name,
        message: 'The window keeps crashing, so it has been closed.',
        detail: `Your jobs are safe and still running. Open Who Decides again to get a new window. (${reason})`,
      })
    }
    // Navigating from inside this event can take the main process down too.
    window.webContents.on('render-process-gone', (_event, { reason }) => setImmediate(recover, reason))
  }
}
