import { extname, join } from 'node:path'
import { app, BrowserWindow, dialog, type OpenDialogOptions } from 'electron'
import type { Dialogs } from '../api/files.ts'

/** A dialog belongs to the window, so that it can't be lost behind it. */
function overWindow<Options, Answer>(
  show: { (window: BrowserWindow, options: Options): Answer; (options: Options): Answer },
  options: Options,
): Answer {
  const [window] = BrowserWindow.getAllWindows()
  return window ? show(window, options) : show(options)
}

async function chosenPath(options: OpenDialogOptions): Promise<string | null> {
  const { canceled, filePaths } = await overWindow(dialog.showOpenDialog.bind(dialog), options)
  return canceled ? null : (filePaths[0] ?? null)
}

export const systemDialogs: Dialogs = {
  async save(suggestedName) {
    const extension = extname(suggestedName).slice(1)
    const { canceled, filePath } = await overWindow(dialog.showSaveDialog.bind(dialog), {
      defaultPath: join(app.getPath('downloads'), suggestedName),
      filters: [{ name: extension.toUpperCase(), extensions: [extension] }],
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    })
    return canceled || !filePath ? null : filePath
  },

  open: (title, extensions) =>
    chosenPath({
      title,
      filters: [
        { name: extensions.join(', ').toUpperCase(), extensions },
        { name: 'All files', extensions: ['*'] },
      ],
      properties: ['openFile'],
    }),

  folder: () => chosenPath({ properties: ['openDirectory', 'createDirectory'] }),

  async agrees(text) {
    const { response } = await overWindow(dialog.showMessageBox.bind(dialog), {
      type: 'warning',
      message: 'Do you allow this?',
      detail: text,
      buttons: ['Cancel', 'Allow'],
      defaultId: 0,
      cancelId: 0,
      noLink: true,
    })
    return response === 1
  },
}
