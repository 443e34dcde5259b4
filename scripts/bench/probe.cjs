// Loaded into Electron ahead of the app, or of the empty one. It reports on standard output, a line of JSON at a time.
const { createHook } = require('node:async_hooks')
const events = require('node:events')
const { app } = require('electron')

const { usable, isIdle, script } = JSON.parse(process.env.BENCH_PROBE)
const report = (value) => console.log(`probe ${JSON.stringify(value)}`)

/** Runs in the page. */
function drawn(selector) {
  return new Promise((resolve) => {
    const look = () => (document.querySelector(selector) ? requestAnimationFrame(() => resolve()) : setTimeout(look, 2))
    look()
  })
}

app.once('browser-window-created', async (_event, window) => {
  const { webContents } = window
  await events.once(webContents, 'dom-ready')
  // Unlike the window's own, a frame's `executeJavaScript` does not wait for the load to end.
  await webContents.mainFrame.executeJavaScript(`(${drawn.toString()})(${JSON.stringify(usable)})`)
  if (!window.isVisible()) await events.once(window, 'show')
  if (script) await webContents.executeJavaScript(script)
  report({ electron: process.versions.electron })
  if (isIdle) window.close()
})

if (isIdle) {
  const timers = new Map()
  let fired = 0
  createHook({
    init(id, type, _trigger, timer) {
      if (type === 'Timeout') timers.set(id, new WeakRef(timer))
    },
    before(id) {
      if (timers.has(id)) fired++
    },
  }).enable()
  const isPending = (timer) => timer.deref()?._destroyed === false
  process.on('SIGUSR2', () => report({ timers: [...timers.values()].filter(isPending).length, fired }))
}
