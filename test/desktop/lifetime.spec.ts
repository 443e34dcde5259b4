import { execFileSync, spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import Sqlite from 'better-sqlite3'
import { App } from '../../src/main/api/app.ts'
import { DAY } from '../../src/main/domain/time.ts'
import { TestClock } from '../support/clock.ts'
import { PRACTICE } from '../support/packets.ts'
import { askThrough, notifications, runJob, test } from './desktop.ts'

/** Presses Enter in the app's message box, once there is one. */
async function dismissDialog() {
  const find = () => String(spawnSync('xdotool', ['search', '--onlyvisible', '--name', '^Who Decides$']).stdout).trim()
  await expect.poll(find).toMatch(/^\d+$/)
  execFileSync('xdotool', ['windowactivate', '--sync', find(), 'key', 'Return'])
}

test('a second launch leaves, and brings back the window of the first', async ({ desktop }) => {
  await desktop.launch()
  await desktop.closeWindow()
  const second = desktop.spawn()
  expect(await second.exitCode).toBe(0)
  expect(second.errors()).toContain('already running')
  await expect.poll(() => desktop.windows()).toEqual([{ isFocused: true }])

  await desktop.minimize()
  await desktop.spawn().exitCode
  await expect.poll(() => desktop.windows()).toEqual([{ isFocused: true }])
})

test("another data folder gets an instance of its own, and is its owner's alone", async ({ desktop }) => {
  await desktop.launch()
  const other = (desktop.env.WD_DATA_DIR = join(desktop.folder, 'other'))
  await desktop.launch()
  for (const folder of [other, join(other, 'electron')]) expect(statSync(folder).mode & 0o777).toBe(0o700)
})

for (const [what, message, spoil] of [
  ['newer', 'written by a newer Who Decides', (file) => new Sqlite(file).exec('PRAGMA user_version = 999').close()],
  ['damaged', 'is damaged', (file) => writeFileSync(file, 'not a database, but long enough to be read as one')],
] as [string, string, (file: string) => void][])
  test(`a ${what} database is refused and left untouched`, async ({ desktop }) => {
    const file = join(desktop.folder, 'who-decides.db')
    spoil(file)
    const before = readFileSync(file)
    const { errors, exitCode } = desktop.spawn()
    await dismissDialog()
    expect(await exitCode).toBe(1)
    expect(errors()).toContain(message)
    expect(readFileSync(file).equals(before)).toBe(true)
  })

test('a data folder that another process owns is refused', async ({ desktop }) => {
  const owner = await App.open({ env: desktop.env, ownWithin: 0 })
  const { errors, exitCode } = desktop.spawn()
  await dismissDialog()
  await owner.close()
  expect(await exitCode).toBe(1)
  expect(errors()).toContain('Another Who Decides is using')
})

for (const how of ['quit', 'SIGTERM', 'SIGINT'] as const)
  test(`${how} waits for an action under way to be read back`, async ({ desktop }) => {
    const page = await desktop.launch()
    const { job, request } = await runJob(page)
    await desktop.electron.evaluate(() => {
      const files = process.getBuiltinModule('node:fs/promises')
      const { setTimeout: sleep } = process.getBuiltinModule('node:timers/promises')
      const { appendFile } = files
      // A slow garage.
      files.appendFile = (...args) => sleep(1500).then(() => appendFile(...args))
    })
    const response = { verb: 'approve', optionId: '1' } as const
    await askThrough(page)('requests.decide', {
      requestId: request!.id,
      digest: request!.digest,
      response,
      undoSeconds: 0,
    })
    const child = desktop.electron.process()
    // One Ctrl+C under npm arrives more than once.
    if (how !== 'quit') setTimeout(() => child.kill(how), 300)
    expect(await desktop.end(how)).toBe(0)

    const reader = await App.open({ env: desktop.env, ownWithin: null })
    const { timeline } = await reader.through('cli')('jobs.get', { jobId: job.id })
    await reader.close()
    expect(timeline.filter(({ kind }) => kind === 'receipt')).toMatchObject([{ body: { proof: 'read_back' } }])
    expect(desktop.ledger()).toHaveLength(1)
  })

test('quitting while the window loads opens no database', async ({ desktop }) => {
  expect(await desktop.spawnAfter('quit-while-loading.cjs').exitCode).toBe(0)
  expect(readdirSync(desktop.folder).filter((name) => name.includes('.db'))).toEqual([])
})

test('a request that expired while the app was closed is announced at its start', async ({ desktop }) => {
  const weekAgo = new TestClock(new Date(Date.now() - 7 * DAY).toISOString())
  const earlier = await App.open({ env: desktop.env, ownWithin: 0, clock: weekAgo })
  const ask = earlier.through('cli')
  await ask('jobs.follow', { jobId: (await ask('jobs.create', { packet: PRACTICE })).job.id })
  await earlier.close()
  await desktop.start({ args: ['--at-login'] })
  await expect.poll(notifications.count).toBe(1)
  expect(JSON.stringify(notifications.dismissAndRead())).toMatch(/expired/i)
})

test('the window has its size, and in dark mode a dark background of its own', async ({ desktop }) => {
  await desktop.launch()
  const window = await desktop.electron.evaluate(async ({ BrowserWindow, nativeTheme }) => {
    nativeTheme.themeSource = 'dark'
    await new Promise((resolve) => nativeTheme.once('updated', () => resolve(null)))
    const only = BrowserWindow.getAllWindows()[0]!
    return { size: only.getSize(), least: only.getMinimumSize(), background: only.getBackgroundColor() }
  })
  expect(window).toEqual({ size: [1120, 780], least: [720, 520], background: '#18191D' })
})

test('on waking, a request whose time passed during sleep expires', async ({ desktop }) => {
  const page = await desktop.launch()
  const { job, request } = await runJob(page)
  await desktop.electron.evaluate(({ powerMonitor }, later) => {
    Date.now = () => later
    powerMonitor.emit('resume')
  }, Date.parse(request!.expiresAt))
  await expect.poll(async () => (await askThrough(page)('jobs.get', { jobId: job.id })).job.state).toBe('expired')
})

test('a crashed page is reloaded, but not for ever', async ({ desktop }) => {
  await desktop.launch()
  const crash = () =>
    desktop.electron.evaluate(({ webContents }) => {
      const contents = webContents.getAllWebContents()[0]!
      process.kill(contents.getOSProcessId(), 'SIGKILL')
      return new Promise((resolve) => {
        contents.once('destroyed', () => resolve('closed'))
        contents.once('did-finish-load', () =>
          resolve(contents.executeJavaScript(`whoDecides.call('settings.get', {}).then(({ ok }) => ok && 'working')`)),
        )
      })
    })
  expect([await crash(), await crash(), await crash(), await crash()]).toEqual([
    'working',
    'working',
    'working',
    'closed',
  ])
  await dismissDialog()
  await desktop.spawn().exitCode
  await expect.poll(() => desktop.windows()).toEqual([{ isFocused: true }])
})

test('the window comes back where it was, and does not creep from one opening to the next', async ({ desktop }) => {
  const bounds = () => desktop.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.getBounds())
  await desktop.launch()
  await desktop.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0]!.setBounds({ x: 100, y: 120, width: 800, height: 600 }),
  )
  await new Promise((resolve) => setTimeout(resolve, 300))
  const moved = await bounds()
  await desktop.end('quit')
  await desktop.launch()
  const restored = await bounds()
  // To within the frame that the window manager draws.
  expect(restored).toEqual({ ...moved, x: expect.closeTo(moved.x, -1), y: expect.closeTo(moved.y, -2) })
  await desktop.closeWindow()
  await desktop.spawn().exitCode
  await expect.poll(() => desktop.windows()).toEqual([{ isFocused: true }])
  expect(await bounds()).toEqual(restored)
})

test('closing a window that is still loading does not take the app down', async ({ desktop }) => {
  await desktop.launch()
  await desktop.closeWindow()
  await desktop.electron.evaluate(async ({ app, BrowserWindow }) => {
    const events = process.getBuiltinModule('node:events')
    for (const delay of [0, 4, 8, 16]) {
      app.emit('activate')
      const window = BrowserWindow.getAllWindows()[0]!
      window.webContents.once('did-navigate', () => setTimeout(() => window.close(), delay))
      await events.once(window, 'closed')
    }
  })
  expect(await desktop.end('quit')).toBe(0)
})
