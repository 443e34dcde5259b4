import { app, BrowserWindow, clipboard, dialog, Menu, type MenuItemConstructorOptions } from 'electron'
import { type Command, type CommandId, COMMANDS } from '../../../schemas/commands.ts'
import { diagnostics } from '../api/log/diagnostics.ts'
import { ICON_FILE } from './bundle.ts'

export type RunCommand = (id: CommandId) => void

type Item = MenuItemConstructorOptions

const SEPARATOR: Item = { type: 'separator' }

function commandItem(id: CommandId, run: RunCommand): Item {
  const { label, keys }: Command = COMMANDS[id]
  // A bare letter in a menu would be taken from whatever the person is typing.
  const chord = keys.find((key) => key.startsWith('Mod+'))
  return {
    id,
    label,
    ...(chord && { accelerator: chord.replace('Mod', 'CmdOrCtrl') }),
    // The page handles the keys, so the menu only shows them. macOS registers them all the same.
    registerAccelerator: false,
    click(_item, _window, { triggeredByAccelerator }) {
      if (!triggeredByAccelerator || !BrowserWindow.getFocusedWindow()) run(id)
    },
  }
}

/** It needs no page and no sign-in, so it works when those don't. */
async function copyDiagnostics(dataFolder: string): Promise<void> {
  await clipboard.writeText(await diagnostics(dataFolder))
  await dialog.showMessageBox({
    type: 'info',
    title: app.name,
    message: 'Diagnostics copied.',
    detail: 'They hold versions, times and error codes, and nothing from your jobs or accounts.',
  })
}

/** It holds the commands that make sense on every screen. Those of a card stay on the card, beside what they decide. */
export function installMenu(run: RunCommand, dataFolder: string): void {
  const item = (id: CommandId): Item => commandItem(id, run)
  const file = [item('newJob'), item('practice'), SEPARATOR]
  const own = [item('settings'), item('lock'), SEPARATOR]
  const forDevelopers: Item[] = app.isPackaged ? [] : [SEPARATOR, { role: 'reload' }, { role: 'toggleDevTools' }]
  const view: Item = {
    label: '&View',
    submenu: [
      item('inbox'),
      item('timeSaved'),
      item('history'),
      item('routines'),
      item('palette'),
      SEPARATOR,
      { role: 'resetZoom' },
      { role: 'zoomIn' },
      { role: 'zoomOut' },
      ...forDevelopers,
    ],
  }
  const help: Item = { id: 'diagnostics', label: 'Copy diagnostics', click: () => void copyDiagnostics(dataFolder) }
  const hiding: Item[] = [{ role: 'hide' }, { role: 'hideOthers' }, { role: 'unhide' }, SEPARATOR]
  const template: Item[] =
    process.platform === 'darwin'
      ? [
          { label: app.name, submenu: [{ role: 'about' }, SEPARATOR, ...own, ...hiding, { role: 'quit' }] },
          { label: 'File', submenu: [...file, { role: 'close' }] },
          { role: 'editMenu' },
          view,
          { role: 'windowMenu' },
          { role: 'help', submenu: [help] },
        ]
      : [
          { label: '&File', submenu: [...file, ...own, { role: 'close' }, { role: 'quit', accelerator: 'Ctrl+Q' }] },
          { role: 'editMenu' },
          view,
          { label: '&Help', submenu: [help, { id: 'about', role: 'about', label: 'About Who Decides' }] },
        ]
  Menu.setApplicationMenu(Menu.buildFromTemplate(template))
  app.setAboutPanelOptions({
    applicationName: app.name,
    applicationVersion: app.getVersion(),
    copyright: 'Free software, under the Apache License 2.0.',
    iconPath: ICON_FILE,
  })
}
