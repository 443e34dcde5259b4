// Loaded ahead of the app. It quits as soon as the window is made, which is before the engine has been loaded.
const { app } = require('electron')

app.once('browser-window-created', () => setImmediate(() => app.quit()))
