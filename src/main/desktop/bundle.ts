// Where the app's own files are, in a checkout and in a package alike.
import { join } from 'node:path'
import { app } from 'electron'

const root = app.getAppPath()

export const RENDERER_FOLDER = join(root, 'out', 'renderer')
export const PRELOAD_FILE = join(root, 'out', 'preload', 'bridge.cjs')
/** The installers' larger one would take a twentieth of the start to decode and hand over. */
export const ICON_FILE = join(root, 'resources', 'icon-small.png')

export function trayFile(name: string): string {
  return join(root, 'resources', 'tray', `${name}.png`)
}
