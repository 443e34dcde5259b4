// The running app's end of the command line's socket.
import { once } from 'node:events'
import { createServer, type Socket } from 'node:net'
import type { Result } from '../../../../schemas/api.ts'
import type { LongTask } from '../../../../schemas/history-views.ts'
import { modelFromEnvironment } from '../../domain/model-environment.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { SECOND } from '../../domain/time.ts'
import type { App } from '../app.ts'
import { type Address, claimAddress } from './address.ts'
import { isToken } from './token.ts'
import { CONSOLE_LINK, ENVIRONMENT_MODEL, type Message, receive, send } from './wire.ts'
import { refused } from '../results.ts'

const GREET_WITHIN = 10 * SECOND
const MOST_CONNECTIONS = 256

const LONG_CALLS = new Map<unknown, LongTask>([
  ['audit.verify', 'verify'],
  ['audit.export', 'export'],
  ['backup.create', 'backup'],
  ['backup.restore', 'restore'],
])

type ConsoleLink = () => Promise<unknown>

function attend(socket: Socket, app: App, address: Address, consoleLink?: ConsoleLink): void {
  const client = app.client('cli')
  const impatience = setTimeout(() => socket.destroy(), GREET_WITHIN)

  const resultOf = async ({ method, params }: Message): Promise<Result<unknown>> => {
    if (method === ENVIRONMENT_MODEL) return { ok: true, value: modelFromEnvironment(process.env)?.settings ?? null }
    if (method !== CONSOLE_LINK) return client.call(method, params)
    if (!consoleLink) throw new Refusal('wrong_state', 'The desktop app is running, not the console.')
    return { ok: true, value: await consoleLink() }
  }

  const answer = async (call: Message): Promise<void> => {
    const task = LONG_CALLS.get(call.method)
    const stopTelling =
      task &&
      client.subscribe((event) => event.type === 'progress' && event.task === task && send(socket, { progress: event }))
    const result = await resultOf(call).catch(refused)
    stopTelling?.()
    // The command may have gone while its passcode was being checked.
    if (socket.destroyed) return client.leave()
    if (send(socket, { id: call.id, result })) return
    send(socket, { id: call.id, result: refused(new Error('the answer is too large for the command line.')) })
  }

  receive(
    socket,
    ({ token }) => {
      clearTimeout(impatience)
      return isToken(token, address.commandToken) && send(socket, { token: address.appToken })
    },
    (call) => void answer(call),
  )
  socket.on('close', () => {
    clearTimeout(impatience)
    client.leave()
  })
}

/**
 * Lets commands work through this app, which must own its data folder. Returns the way to stop: call that before
 * the app is closed, while the address is still this process's to remove.
 * If it can't listen, the app says so among its problems and is otherwise unharmed.
 */
export async function serveCommandLine(app: App, consoleLink?: ConsoleLink): Promise<() => Promise<void>> {
  const server = createServer()
  const sockets = new Set<Socket>()
  let release: (() => void) | undefined
  const stop = async (): Promise<void> => {
    const closed = new Promise((resolve) => server.close(resolve))
    for (const socket of sockets) socket.destroy()
    release?.()
    release = undefined
    await closed
  }
  const report = (error: unknown): void =>
    app.setProblem('command line', `The command line can't reach Who Decides while it runs (${messageOf(error)}).`)

  try {
    const claim = claimAddress(app.folder)
    release = claim.release
    server.maxConnections = MOST_CONNECTIONS
    server.on('connection', (socket) => {
      sockets.add(socket.on('close', () => sockets.delete(socket)))
      attend(socket, app, claim.address, consoleLink)
    })
    await once(server.listen(claim.address.path), 'listening')
    server.on('error', report)
    claim.publish()
  } catch (error) {
    report(error)
    await stop()
  }
  return stop
}
