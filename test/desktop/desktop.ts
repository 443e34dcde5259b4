// The built app in real Electron, on a data folder of its own, and the desktop around it.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { _electron, test as base, type ElectronApplication, expect, type Page } from '@playwright/test'
import type { Ask, Bridge } from '../../schemas/api.ts'
import type { PacketDraft } from '../../schemas/types.generated.ts'
import { asking } from '../../src/main/api/results.ts'
import { type ModelServer, type ProviderName, type Script, startModelServer } from '../support/model/server.ts'
import { PRACTICE } from '../support/packets.ts'

declare global {
  var whoDecides: Bridge
}

export const ROOT = join(import.meta.dirname, '../..')

const electronPath = (): string => createRequire(import.meta.url)('electron')

const dunstctl = (...args: string[]) => execFileSync('dunstctl', args, { encoding: 'utf8' })

export const notifications = {
  count: () => Number(dunstctl('count', 'displayed')),
  clear: () => void dunstctl('close-all'),
  click: () => void dunstctl('action', '0'),
  /** The top one, as the service received it. Dunst tells only of those that it has closed. */
  dismissAndRead() {
    dunstctl('close')
    const { summary, body } = JSON.parse(dunstctl('history')).data[0][0]
    return { title: summary.data, body: body.data }
  },
}

export function askThrough(page: Page): Ask {
  return asking((method, params) =>
    page.evaluate(([m, p]) => whoDecides.call(m as never, p as never), [method, params]),
  )
}

/** Runs a job to its first stop, for tests that are not about the screens. */
export async function runJob(page: Page, packet: PacketDraft = PRACTICE) {
  const ask = askThrough(page)
  return ask('jobs.follow', { jobId: (await ask('jobs.create', { packet })).job.id })
}

class Desktop {
  readonly folder = mkdtempSync(join(tmpdir(), 'who-decides-desktop-'))
  /** Nothing of the person's own model or sign-in reaches the app. */
  readonly env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(WD|AWS|DECIDER)_/.test(name))),
    AWS_EC2_METADATA_DISABLED: 'true',
    WD_DATA_DIR: this.folder,
    DESKTOP_EXTRA_SHIMS: fileURLToPath(import.meta.resolve('./extra-certificates.cjs')),
    // Nor does the app reach their autostart folder, or the machine's system bus.
    XDG_CONFIG_HOME: join(this.folder, 'config'),
    DBUS_SYSTEM_BUS_ADDRESS: process.env.DBUS_SESSION_BUS_ADDRESS,
  } as Record<string, string>
  electron!: ElectronApplication
  readonly #processes: ChildProcess[] = []
  readonly #servers: ModelServer[] = []

  async useModel(script: Script, provider: ProviderName = 'openai-compatible') {
    const server = await startModelServer(provider, script)
    this.#servers.push(server)
    Object.assign(this.env, server.env)
    return server
  }

  /** Expects no window. Playwright keeps the app from the real keyring, unless it is told where Electron is. */
  async start({ args = [] as string[], keyring = false } = {}) {
    this.electron = await _electron.launch({
      args: ['--js-flags=--expose-gc', ROOT, ...args],
      env: this.env,
      ...(keyring && { executablePath: electronPath() }),
    })
    this.#processes.push(this.electron.process())
  }

  async launch(options?: Parameters<Desktop['start']>[0]) {
    await this.start(options)
    const page = await this.electron.firstWindow()
    await expect.poll(() => this.windows()).toMatchObject([{ isFocused: true }])
    return page
  }

  /** Without Playwright, for a launch that is not expected to get as far as a window. */
  spawn(...args: string[]) {
    return this.#spawn([ROOT, ...args])
  }

  /** The same, with a script of this folder run first. */
  spawnAfter(script: string) {
    return this.#spawn(['-r', join(import.meta.dirname, script), ROOT])
  }

  #spawn(args: string[]) {
    const child = spawn(electronPath(), args, { env: this.env })
    this.#processes.push(child)
    let errors = ''
    child.stderr.on('data', (chunk) => (errors += chunk))
    return { errors: () => errors, exitCode: once(child, 'exit').then(([code]) => code) }
  }

  windows() {
    return this.electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows().map((window) => ({ isFocused: window.isFocused() })),
    )
  }

  async closeWindow() {
    await this.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.close())
    await expect.poll(() => this.windows()).toEqual([])
  }

  async minimize() {
    await this.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.minimize())
    await expect.poll(() => this.windows()).toEqual([{ isFocused: false }])
  }

  /** Waits for a notification and clicks it, with no window open. Returns the page that this opens. */
  async openFromNotification() {
    await expect.poll(notifications.count).toBe(1)
    await this.electron.evaluate(() => gc!())
    const opened = this.electron.waitForEvent('window')
    notifications.click()
    return opened
  }

  /** Returns the exit code. */
  async end(how: 'quit' | NodeJS.Signals) {
    const child = this.electron.process()
    const exited = once(child, 'exit')
    if (how === 'quit') await this.electron.close()
    else child.kill(how)
    return (await exited)[0]
  }

  /** Every booking call that the practice garage has received. */
  ledger() {
    const file = join(this.folder, 'practice-ledger.jsonl')
    const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : []
    return lines.filter(Boolean).map((line) => JSON.parse(line))
  }

  async dispose() {
    for (const child of this.#processes) if (child.kill('SIGKILL')) await once(child, 'exit')
    for (const server of this.#servers) await server.close()
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 })
  }
}

export const test = base.extend<{ desktop: Desktop }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async desktop({}, provide) {
    notifications.clear()
    const desktop = new Desktop()
    await provide(desktop)
    await desktop.dispose()
  },
})
