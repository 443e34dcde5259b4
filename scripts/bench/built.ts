// The built app, as the benchmarks start it.
import { type ChildProcess, execSync } from 'node:child_process'
import { once } from 'node:events'
import { createRequire } from 'node:module'
import { join } from 'node:path'

export const ROOT = join(import.meta.dirname, '../..')
export const CLI = join(ROOT, 'bin/who-decides.cjs')

let isBuilt = false

export function build(): void {
  if (!isBuilt) execSync('npm run -s build', { cwd: ROOT, stdio: ['ignore', 2, 2] })
  isBuilt = true
}

/** Nothing of the person's own model, sign-in or autostart folder reaches the app. */
export function environment(folder: string, more: Record<string, string> = {}): Record<string, string> {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(WD|AWS|DECIDER)_/.test(name))
  return {
    ...(Object.fromEntries(inherited) as Record<string, string>),
    AWS_EC2_METADATA_DISABLED: 'true',
    WD_DATA_DIR: folder,
    WD_PORT: '0',
    XDG_CONFIG_HOME: join(folder, 'config'),
    DBUS_SYSTEM_BUS_ADDRESS: process.env.DBUS_SESSION_BUS_ADDRESS ?? '',
    ...more,
  }
}

export function electronPath(): string {
  if (process.platform !== 'linux' || !process.env.DISPLAY)
    throw new Error('It needs a Linux desktop, with DISPLAY set.')
  return createRequire(import.meta.url)('electron') as string
}

/** Ends the process when it goes out of scope, or when the run is interrupted. */
export function owning(child: ChildProcess): AsyncDisposable {
  const end = (): boolean => child.kill()
  process.once('exit', end)
  return {
    async [Symbol.asyncDispose]() {
      process.off('exit', end)
      if (end()) await once(child, 'exit')
    },
  }
}
