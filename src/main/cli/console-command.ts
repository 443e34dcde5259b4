// `who-decides console`. It is loaded only for that command, and so is the server.
import { realpathSync } from 'node:fs'
import { join } from 'node:path'
import { App } from '../api/app.ts'
import { dataFolder } from '../api/data-folder.ts'
import { reachRunningApp } from '../api/local/client.ts'
import { serveCommandLine } from '../api/local/socket.ts'
import { CONSOLE_LINK } from '../api/local/wire.ts'
import { serveConsole, type WayIn } from '../console/server.ts'
import { Refusal } from '../domain/refusal.ts'
import { SECOND } from '../domain/time.ts'
import type { Output } from './terminal.ts'

const DEFAULT_PORT = 3100
/** Long enough for a command in another terminal to finish with the data folder. */
const OWN_WITHIN = 3 * SECOND

function portFrom({ WD_PORT }: NodeJS.ProcessEnv): number {
  const text = WD_PORT?.trim() || String(DEFAULT_PORT)
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text)
  throw new Refusal('invalid_input', 'Set WD_PORT to a port number up to 65535, or to 0 for any free port.')
}

/** The installed command is a link to `out/main/cli.cjs`. */
function rendererFolder(): string {
  return join(realpathSync(process.argv[1] ?? '.'), '..', '..', 'renderer')
}

function invitation({ url, signIn }: WayIn): string {
  if (signIn === 'passcode') return `Open this address, and sign in with your passcode:\n\n  ${url}\n`
  return `Open this link to sign in. It works once, within an hour:\n\n  ${url}\n\nFor another: who-decides console --link`
}

/** The listeners stay, since npm passes on a Ctrl+C that the terminal has sent here already. */
function askedToStop(): Promise<unknown> {
  return new Promise((resolve) => ['SIGINT', 'SIGTERM', 'SIGHUP'].forEach((signal) => process.on(signal, resolve)))
}

export async function runConsole(output: Output): Promise<void> {
  const port = portFrom(process.env)
  const app = await App.open({ env: process.env, ownWithin: OWN_WITHIN })
  const stopped = askedToStop()
  const stops: (() => Promise<void>)[] = [() => app.close()]
  try {
    const server = await serveConsole(app, rendererFolder(), port)
    stops.unshift(server.close, await serveCommandLine(app, server.wayIn))
    await app.start()
    const wayIn = await server.wayIn()
    output(wayIn, () => `The Who Decides console is running. Ctrl+C stops it.\n${invitation(wayIn)}`)
    await stopped
  } finally {
    for (const stop of stops) await stop()
  }
}

export async function printFreshLink(output: Output): Promise<void> {
  const running = await reachRunningApp(dataFolder(process.env))
  if (!running) throw new Refusal('wrong_state', 'The console is not running. Start it with: who-decides console')
  const result = await running.call(CONSOLE_LINK, {}).finally(running.close)
  if (!result.ok) throw new Refusal(result.error.code, result.error.message)
  const wayIn = result.value as WayIn
  output(wayIn, () => invitation(wayIn))
}
