import type { Ask } from '../../../schemas/api.ts'
import { App } from '../api/app.ts'
import { dataFolder } from '../api/data-folder.ts'
import { reachRunningApp, type RunningApp } from '../api/local/client.ts'
import { asking } from '../api/results.ts'
import { Refusal } from '../domain/refusal.ts'
import { SECOND } from '../domain/time.ts'
import { ProgressLine } from './progress-line.ts'
import { assertSameModel } from './same-model.ts'
import { SecretInput } from './secret-input.ts'
import { printable } from './terminal.ts'

/** Long enough for another command to finish, so that commands run side by side take turns. */
const PATIENCE = 15 * SECOND
const LOOK_AGAIN_AFTER = 100

/** `export` only reads the data folder, but watch mode does not allow it. `run` is a write that may set an agent going. */
export type Purpose = 'read' | 'export' | 'write' | 'run'

interface Session {
  ask: Ask
  running?: RunningApp
  close: () => void | Promise<void>
}

export interface SignedIn {
  /** Undefined if none was needed. */
  passcode: string | undefined
  input: SecretInput
  /** The work is done by an app or a console that outlasts this command. */
  isRunning: boolean
}

/** An owner that does not answer is another command, or an app that is starting or quitting: so both ways are tried. */
async function open(purpose: Purpose, progress: ProgressLine): Promise<Session> {
  const giveUpAt = performance.now() + PATIENCE
  const ownWithin = purpose === 'read' || purpose === 'export' ? null : LOOK_AGAIN_AFTER
  for (;;) {
    const running = await reachRunningApp(dataFolder(process.env), progress.show)
    if (running) return { ask: asking(running.call), running, close: running.close }
    try {
      const app = await App.open({ env: process.env, ownWithin })
      app.on('event', (event) => event.type === 'progress' && progress.show(event))
      return { ask: app.through('cli'), close: () => app.close() }
    } catch (error) {
      const isBusy = error instanceof Refusal && error.code === 'data_folder_busy'
      if (!isBusy || performance.now() >= giveUpAt) throw error
    }
  }
}

async function signIn(ask: Ask, purpose: Purpose, input: SecretInput): Promise<string | undefined> {
  const { state } = await ask('lock.status', {})
  if (state === 'open' || (state === 'watching' && purpose === 'read')) return undefined
  const passcode = await input.read('Passcode: ')
  if (!passcode)
    throw new Refusal(
      'locked',
      'Who Decides is locked. Type the passcode at the prompt, or give it as the first line of standard input.',
    )
  await ask('lock.signIn', { passcode })
  return passcode
}

/** Runs `work` through the app or the console if one is running, and otherwise on the data folder itself. */
export async function inSession<Value>(
  purpose: Purpose,
  work: (ask: Ask, signedIn: SignedIn) => Promise<Value>,
): Promise<Value> {
  const progress = new ProgressLine(process.stderr)
  const { ask, running, close } = await open(purpose, progress)
  const input = new SecretInput(process.stdin, process.stderr)
  try {
    const passcode = await signIn(ask, purpose, input)
    if (running && purpose === 'run') await assertSameModel(running, process.env)
    return await work(ask, { passcode, input, isRunning: running !== undefined })
  } finally {
    progress.clear()
    input.close()
    await close()
  }
}

/** Reads jobs and warns of a known break, as the window's banner does: what was read may not be what happened. */
export async function readJobs<Value extends object>(
  read: (ask: Ask) => Promise<Value>,
): Promise<Value & { brokenChain: string | null }> {
  return inSession('read', async (ask) => {
    const { brokenChain } = await ask('app.status', {})
    if (brokenChain !== null)
      process.stderr.write(`Warning: the record was changed outside the app. ${printable(brokenChain)}\n`)
    return { ...(await read(ask)), brokenChain }
  })
}
