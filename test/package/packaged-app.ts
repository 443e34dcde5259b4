// The Linux `dir` package, built into a folder outside the checkout and started from there.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { test as base, chromium, expect, type Page } from '@playwright/test'
import { ROOT } from '../desktop/desktop.ts'

/** Set where the tests have another Electron than the pinned one. */
const OTHER_ELECTRON = process.env.ELECTRON_EXEC_PATH

interface Package {
  binary: string
  resources: string
  archive: string
}

interface Running {
  page: Page
  /** Returns the exit code. */
  quit: () => Promise<number>
}

async function build(output: string): Promise<Package> {
  const dist = OTHER_ELECTRON && dirname(OTHER_ELECTRON)
  const electron = dist
    ? [`-c.electronDist=${dist}`, `-c.electronVersion=${readFileSync(join(dist, 'version'), 'utf8').trim()}`]
    : []
  const builder = join(ROOT, 'node_modules/electron-builder/cli.js')
  const args = [builder, '--linux', 'dir', `-c.directories.output=${output}`, ...electron]
  await promisify(execFile)(process.execPath, args, { cwd: ROOT })
  const folder = join(output, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`)
  const resources = join(folder, 'resources')
  return { binary: join(folder, 'who-decides-desktop'), resources, archive: join(resources, 'app.asar') }
}

async function inNewFolder(work: (folder: string) => Promise<void>) {
  const folder = mkdtempSync(join(tmpdir(), 'who-decides-package-'))
  await work(folder).finally(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }))
}

/* oxlint-disable no-empty-pattern -- Playwright reads a fixture's needs from this pattern. */
export const test = base.extend<
  { folder: string; launch: (env?: Record<string, string>) => Promise<Running> },
  { built: Package }
>({
  built: [
    ({}, provide) => inNewFolder(async (folder) => provide(await build(folder))),
    { scope: 'worker', timeout: 600_000 },
  ],

  folder: ({}, provide) => inNewFolder(provide),

  // The fuses keep Playwright out of the main process, so it gets only the page.
  async launch({ built, folder }, provide) {
    if (!process.env.DISPLAY) throw new Error('The package is tested on a Linux desktop, and DISPLAY is not set.')
    const stops: (() => Promise<unknown>)[] = []
    await provide(async (env) => {
      const inherited = Object.entries(process.env).filter(([name]) => !/^(WD|AWS|DECIDER|NODE)_/.test(name))
      const own = { WD_DATA_DIR: folder, XDG_CONFIG_HOME: join(folder, 'config'), AWS_EC2_METADATA_DISABLED: 'true' }
      const bus = { DBUS_SYSTEM_BUS_ADDRESS: process.env.DBUS_SESSION_BUS_ADDRESS }
      const args = [...(OTHER_ELECTRON ? [built.archive] : []), '--remote-debugging-port=0']
      const app = spawn(OTHER_ELECTRON ?? built.binary, args, {
        cwd: folder,
        env: { ...Object.fromEntries(inherited), ...own, ...bus, ...env },
        stdio: ['ignore', 'ignore', 'pipe'],
      })
      const exited = once(app, 'exit')
      const end = (signal: NodeJS.Signals) => (app.kill(signal), exited.then(([code]) => code))
      stops.push(() => end('SIGKILL'))
      let errors = ''
      app.stderr.on('data', (chunk) => (errors += chunk))
      await expect.poll(() => errors).toMatch(/DevTools listening on \S+\n/)
      const browser = await chromium.connectOverCDP(/ws:\S+/.exec(errors)![0], { noDefaults: true })
      const [context] = browser.contexts()
      const page = context!.pages()[0] ?? (await context!.waitForEvent('page'))
      return { page, quit: () => end('SIGTERM') }
    })
    for (const stop of stops) await stop()
  },
})
