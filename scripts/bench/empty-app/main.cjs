// What the app is compared with: a window of the same size with one line in it, in an app that outlives it.
const path = require('node:path')
const { app, BrowserWindow, Menu } = require('electron')

Menu.setApplicationMenu(null)
app.on('window-all-closed', () => {})
app.once('ready', () => {
  // Chromium would fetch a dictionary.
  app.on('session-created', (session) => session.setSpellCheckerLanguages([]))
  const window = new BrowserWindow({ width: 1120, height: 780, webPreferences: { spellcheck: false } })
  void window.loadFile(path.join(__dirname, 'index.html'))
})
