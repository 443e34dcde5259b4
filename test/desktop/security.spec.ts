// Each rule, shown blocking something. The only address that is tried is a server of the test's own.
import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { listen } from '../support/model/server.ts'
import { ROOT, test as base } from './desktop.ts'

const test = base.extend<{ outside: { origin: string; host: string; contacts: () => number } }>({
  page: async ({ desktop }, provide) => provide(await desktop.launch()),
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async outside({}, provide) {
    let contacts = 0
    const { origin, close } = await listen(
      createServer((_, response) => response.end('outside')).on('connection', () => contacts++),
    )
    const { host, port } = new URL(origin)
    const udp = createSocket('udp4').on('message', () => contacts++)
    await once(udp.bind(Number(port), '127.0.0.1'), 'listening')
    await provide({ origin, host, contacts: () => contacts })
    udp.close()
    await close()
  },
})

/** Long enough for what was blocked to have happened otherwise. */
const A_WHILE = 1000

test('the page has the bridge and nothing of Node, in a sandboxed and isolated process', async ({ page, desktop }) => {
  const globals = await page.evaluate(() => ['require', 'process', 'Buffer'].filter((name) => name in globalThis))
  expect(globals).toEqual([])
  expect(await page.evaluate(() => Object.keys(whoDecides))).toEqual(['call', 'subscribe'])
  const preferences = await desktop.electron.evaluate(({ webContents }) =>
    (webContents.getAllWebContents()[0] as never as { getLastWebPreferences(): object }).getLastWebPreferences(),
  )
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    webSecurity: true,
    nodeIntegration: false,
    nodeIntegrationInSubFrames: false,
    allowRunningInsecureContent: false,
    experimentalFeatures: false,
    enableBlinkFeatures: '',
    webviewTag: false,
  })
})

test("a listener is given the app's event, and nothing of Electron's", async ({ page }) => {
  const given = await page.evaluate(async () => {
    const heard = new Promise((resolve) => whoDecides.subscribe((...args) => resolve(args)))
    await whoDecides.call('settings.update', { undoSeconds: 1 })
    return heard
  })
  expect(given).toEqual([{ type: 'app_changed' }])
})

test("the page can't read a frame of another origin, nor load one", async ({ page, outside }) => {
  const found = await page.evaluate(async (src) => {
    const frame = () => document.createElement('iframe')
    const foreign = document.body.appendChild(Object.assign(frame(), { sandbox: '' }))
    const reading = await (async () => foreign.contentWindow!.document.title)().catch((error) => error.name)
    const stoppedBy = new Promise((resolve) =>
      document.addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective)),
    )
    document.body.append(Object.assign(frame(), { src }))
    return [reading, await stoppedBy]
  }, outside.origin)
  expect([...found, outside.contacts()]).toEqual(['SecurityError', 'frame-src', 0])
})

test('no window can show a file: address', async ({ desktop }) => {
  await desktop.launch()
  const loading = desktop.electron.evaluate(
    ({ BrowserWindow }, file) => new BrowserWindow().loadFile(file),
    join(ROOT, 'out/renderer/index.html'),
  )
  await expect(loading).rejects.toThrow('ERR_BLOCKED_BY_CLIENT')
})

test('inline script, eval and inline style do not run', async ({ page }) => {
  const ran = await page.evaluate(async () => {
    // Playwright's own evaluation is exempt from the policy until it yields.
    await new Promise((resolve) => setTimeout(resolve))
    const add = (tag: string, textContent: string) =>
      document.head.append(Object.assign(document.createElement(tag), { textContent }))
    add('script', 'window.inline = true')
    add('style', 'body { order: 7 }')
    // oxlint-disable-next-line no-eval
    const evaluated = await (async () => (0, eval)('true'))().catch(() => false)
    return { inline: 'inline' in window, evaluated, styled: getComputedStyle(document.body).order === '7' }
  })
  expect(ran).toEqual({ inline: false, evaluated: false, styled: false })
})

test('the page cannot navigate away', async ({ page, desktop, outside }) => {
  const shown = () => desktop.electron.evaluate(({ webContents }) => webContents.getAllWebContents()[0]!.getURL())
  const before = await shown()
  for (const url of [outside.origin, 'who-decides://app/other.html']) {
    await page.evaluate((to) => void (location.href = to), url)
    await page.waitForTimeout(A_WHILE)
    expect(await shown()).toBe(before)
  }
})

test('the page cannot open a window', async ({ page, desktop }) => {
  expect(await page.evaluate(() => window.open(location.href) === null)).toBe(true)
  expect(await desktop.windows()).toHaveLength(1)
})

test('no webview attaches, even in a window that allows the tag', async ({ page, desktop }) => {
  const types = await desktop.electron.evaluate(
    async ({ BrowserWindow, webContents }, [url, wait]) => {
      const window = new BrowserWindow({ webPreferences: { webviewTag: true } })
      await window.loadURL(url)
      await window.webContents.executeJavaScript(`document.body.innerHTML = '<webview src="about:blank"></webview>'`)
      await new Promise((resolve) => setTimeout(resolve, wait))
      return webContents.getAllWebContents().map((contents) => contents.getType())
    },
    [page.url(), A_WHILE] as const,
  )
  expect(types).toEqual(['window', 'window'])
})

test('the policy stops a fetch', async ({ page, outside }) => {
  const directive = await page.evaluate(
    (url) =>
      new Promise((resolve) => {
        document.addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective))
        void fetch(url).catch(() => setTimeout(resolve, 1000, 'none'))
      }),
    outside.origin,
  )
  expect([directive, outside.contacts()]).toEqual(['connect-src', 0])
})

test('the session stops a request that no policy covers', async ({ desktop, outside }) => {
  await desktop.launch()
  const loading = desktop.electron.evaluate(
    ({ BrowserWindow }, url) => new BrowserWindow().loadURL(url),
    outside.origin,
  )
  await expect(loading).rejects.toThrow('ERR_BLOCKED_BY_CLIENT')
  expect(outside.contacts()).toBe(0)
})

test('WebRTC and preconnects reach nothing', async ({ page, outside }) => {
  await page.evaluate(
    async ({ origin, host }) => {
      document.head.append(Object.assign(document.createElement('link'), { rel: 'preconnect', href: origin }))
      const urls = [`stun:${host}`, `turn:${host}?transport=tcp`]
      const peer = new RTCPeerConnection({ iceServers: [{ urls, username: 'a', credential: 'b' }] })
      Object.assign(window, { peer, channel: peer.createDataChannel('out') })
      await peer.setLocalDescription()
    },
    { origin: outside.origin, host: outside.host },
  )
  await page.waitForTimeout(2 * A_WHILE)
  expect(outside.contacts()).toBe(0)
})

test('permissions are refused', async ({ page }) => {
  expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied')
  expect(await page.evaluate(async () => (await navigator.permissions.query({ name: 'geolocation' })).state)).toBe(
    'denied',
  )
})

test('the clipboard can be neither read nor written', async ({ page, desktop }) => {
  await desktop.electron.evaluate(({ clipboard }) => clipboard.writeText('a password'))
  const tries = await page.evaluate(() =>
    Promise.all(
      [navigator.clipboard.readText(), navigator.clipboard.writeText('other')].map((tried) =>
        tried.catch((error) => error.name),
      ),
    ),
  )
  expect(tries).toEqual(['NotAllowedError', 'NotAllowedError'])
  expect(await desktop.electron.evaluate(({ clipboard }) => clipboard.readText())).toBe('a password')
})

test('nothing is downloaded', async ({ page, desktop }) => {
  const download = await desktop.electron.evaluateHandle(({ session }) => ({
    wasStopped: new Promise((resolve) =>
      session.defaultSession.once('will-download', (event) => {
        resolve(event.defaultPrevented)
        event.preventDefault()
      }),
    ),
  }))
  await page.evaluate(() => {
    const href = URL.createObjectURL(new Blob(['text']))
    Object.assign(document.createElement('a'), { href, download: 'file.txt' }).click()
  })
  expect(await download.evaluate(({ wasStopped }) => wasStopped)).toBe(true)
})

test('no spelling dictionary is wanted', async ({ desktop }) => {
  await desktop.launch()
  const spelling = await desktop.electron.evaluate(({ session: { defaultSession } }) => ({
    isOn: defaultSession.isSpellCheckerEnabled(),
    languages: defaultSession.getSpellCheckerLanguages(),
  }))
  expect(spelling).toEqual({ isOn: false, languages: [] })
})

test("the protocol serves the renderer's files and no others", async ({ desktop }) => {
  await desktop.launch()
  expect(existsSync(join(ROOT, 'out/renderer/../../resources/icon.png'))).toBe(true)
  const paths = ['index.html', ...['../', '..%2f', '%2e%2e%2f', '..%5c'].map((up) => `${up}${up}resources/icon.png`)]
  const statuses = await desktop.electron.evaluate(
    ({ net }, all) => Promise.all(all.map(async (path) => (await net.fetch(`who-decides://app/${path}`)).status)),
    paths,
  )
  expect(statuses).toEqual([200, 404, 404, 404, 404])
})

test('a built app ignores the address of a dev server', async ({ desktop, outside }) => {
  desktop.env.ELECTRON_RENDERER_URL = outside.origin
  expect((await desktop.launch()).url()).toMatch(/^who-decides:\/\/app\//)
})

test('an unknown method or bad parameters are refused', async ({ page }) => {
  const calls = [
    ['jobs.erase', {}],
    ['constructor', {}],
    [7, {}],
    ['jobs.get', null],
    ['jobs.get', { jobId: '../job' }],
    ['settings.update', { undoSeconds: -1 }],
    ['settings.get', { extra: true }],
  ]
  for (const call of calls) {
    const result = await page.evaluate(([method, params]) => whoDecides.call(method as never, params as never), call)
    expect(result, JSON.stringify(call)).toMatchObject({ ok: false, error: { code: 'invalid_input' } })
  }
})

test('another window is refused, though it has the same page and bridge', async ({ page, desktop }) => {
  const result = await desktop.electron.evaluate(
    async ({ BrowserWindow }, [preload, url]) => {
      const stranger = new BrowserWindow({ webPreferences: { preload, sandbox: true } })
      await stranger.loadURL(url!)
      return stranger.webContents.executeJavaScript(`whoDecides.call('settings.get', {})`)
    },
    [join(ROOT, 'out/preload/bridge.cjs'), page.url()],
  )
  expect(result).toMatchObject({ ok: false, error: { code: 'forbidden' } })
})

test('our own window is refused once it holds another origin', async ({ desktop }) => {
  await desktop.launch()
  const result = await desktop.electron.evaluate(async ({ webContents }) => {
    const contents = webContents.getAllWebContents()[0]!
    await contents.loadURL('about:blank')
    return contents.executeJavaScript(`whoDecides.call('settings.get', {})`)
  })
  expect(result).toMatchObject({ ok: false, error: { code: 'forbidden' } })
})
