// An account of each kind, on a server that demands its planted secret and can be made to repeat it.
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import tls from 'node:tls'
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server'
import type { FormValues } from '../../schemas/types.generated.ts'
import { lineOf } from '../../src/main/connections/mcp/command-line.ts'
import { startCalendarServer } from '../support/calendar/server.ts'
import { vcalendar, vevent } from '../support/calendar/text.ts'
import { ME, startMailServers } from '../support/mail/servers.ts'
import { httpServerFor } from '../support/mcp/http.ts'
import { listen } from '../support/model/server.ts'
import { echoOf, PLANTED } from './planted.ts'

/** Sets a fault, and returns what undoes it. */
type Fault = () => (() => unknown) | Promise<() => unknown>

export interface PlantedAccount {
  connection: string
  values: FormValues
  /** The same secrets, as the environment gives them. */
  env: Record<string, string>
  read: { tool: string; input: object }
  /** What the model is told by that read, which the server answers only to the secret. */
  finds: string
  action?: { kind: string; input: object }
  /** Each lets the action be proposed, and makes it fail. */
  actionFaults: Fault[]
  /** Each makes the read fail, and signing in too. */
  faults: Fault[]
  /** For the app's process to trust the server. */
  trust?: Record<string, string>
  stop: () => unknown
}

export const FRIEND = 'ann@club.test'
export const DAY = new Date(Date.now() + 7 * 86_400_000).toISOString().slice(0, 10)
const THAT_DAY = { tool: 'list_events', input: { from: DAY, to: DAY } }

const setting =
  <Target extends object>(target: Target, changes: Partial<Target>): Fault =>
  () => {
    const before = Object.fromEntries(Object.keys(changes).map((name) => [name, target[name]]))
    Object.assign(target, changes)
    return () => Object.assign(target, before)
  }

export async function mailbox(): Promise<PlantedAccount> {
  const password = PLANTED['mail.password']
  const echo = echoOf(password, ME)
  const servers = await startMailServers({ users: [FRIEND] })
  await servers.changePassword(ME, password)
  await servers.deliver(ME, `From: ${FRIEND}\r\nTo: ${ME}\r\nSubject: Chess night\r\n\r\nComing?\r\n`)
  servers.smtp.faults.acceptsWith = echo
  const values = servers.form()
  const smtpRefuses = (at: string, responseCode: number) =>
    setting(servers.smtp.faults, {
      onPhase: (phase) => phase === at && Promise.reject(Object.assign(new Error(echo), { responseCode })),
    })
  // Dovecot never repeats a password, so this stands in its place.
  const imapRefuses: Fault = async () => {
    await servers.stopImap()
    const server = tls.createServer(servers.certificate, (socket) => {
      socket.write('* OK [CAPABILITY IMAP4rev1] Ready\r\n')
      createInterface(socket)
        .on('line', (line) => socket.write(`${line.split(' ')[0]} NO ${line} ${echo}\r\n`))
        .on('error', () => {})
    })
    // Dovecot's children may hold the port a moment longer.
    const listening = () => once(server.listen(Number(values.imapPort), '127.0.0.1'), 'listening')
    while (!(await listening().catch(() => null))) await sleep(50)
    return () => (server.close(), servers.startImap())
  }
  return {
    connection: 'mail',
    values,
    env: { WD_MAIL_PASSWORD: password },
    read: { tool: 'search_mail', input: {} },
    finds: 'Chess night',
    action: { kind: 'mail.send', input: { to: FRIEND, subject: 'Chess', body: 'I am coming.' } },
    actionFaults: [smtpRefuses('auth', 535), smtpRefuses('to', 550), smtpRefuses('data', 451)],
    faults: [imapRefuses],
    trust: servers.env,
    stop: () => servers.stop(),
  }
}

export async function calDav(): Promise<PlantedAccount> {
  const password = PLANTED['calendar.password']
  const server = await startCalendarServer()
  server.changePassword(password)
  await server.addEvent({ title: 'Dentist', start: `${DAY}T08:00:00Z`, end: `${DAY}T09:00:00Z` })
  const input = { title: 'Chess', start: `${DAY}T18:00`, end: `${DAY}T19:00` }
  return {
    connection: 'calendar',
    values: { ...server.values, password },
    env: { WD_CALENDAR_PASSWORD: password },
    read: THAT_DAY,
    finds: 'Dentist',
    action: { kind: 'calendar.add', input },
    actionFaults: [setting(server.proxy, { onWrite: () => 403 })],
    faults: [setting(server.proxy, { onRequest: () => 401 })],
    stop: () => server.close(),
  }
}

export async function feed(): Promise<PlantedAccount> {
  const path = `/ical/private-${PLANTED['calendar.feed']}/basic.ics`
  const answer = { status: 200, text: '' }
  const { origin, close } = await listen(
    createServer(({ url }, response) => response.writeHead(url === path ? answer.status : 404).end(answer.text)),
  )
  const address = origin + path
  // Some feeds name their own address in each event. Long lines are folded, here in the middle of the secret.
  const own = `${address.slice(0, -26)}\r\n ${address.slice(-26)}`
  const start = `DTSTART:${DAY.replaceAll('-', '')}T100000Z`
  answer.text = vcalendar(vevent('choir', 'SUMMARY:Choir', start, `LOCATION:${own}`, `DESCRIPTION:From ${own}`))
  return {
    connection: 'calendar',
    values: { preset: 'Feed address (read-only)', feed: address },
    env: { WD_CALENDAR_FEED: address },
    read: THAT_DAY,
    finds: 'Choir',
    actionFaults: [],
    faults: [
      setting(answer, { status: 500, text: `Cannot GET ${path}` }),
      setting(answer, { text: `BEGIN:VCALENDAR\r\nCannot GET ${path}\r\nEND:VCALENDAR\r\n` }),
    ],
    stop: close,
  }
}

const onServer = (server: string, read: string, write: string, note: object = {}) => ({
  connection: 'mcp',
  read: { tool: 'read_from_server', input: { server, tool: read, arguments: 'id' in note ? { id: note.id } : {} } },
  action: { kind: 'mcp.call', input: { server, tool: write, arguments: note } },
})

export async function mcpProgram(): Promise<PlantedAccount> {
  const token = PLANTED['mcp.variables']
  const folder = mkdtempSync(join(tmpdir(), 'who-decides-mcp-'))
  const plan = (changes = {}) => writeFileSync(join(folder, 'plan.json'), JSON.stringify({ look: 'echo', ...changes }))
  const planning =
    (changes: object): Fault =>
    () => (plan(changes), plan)
  plan()
  const command = lineOf([process.execPath, join(import.meta.dirname, '../support/mcp/unruly.ts'), folder])
  const variables = `API_TOKEN=${token}`
  return {
    ...onServer('Notes', 'look', 'save', { id: 'milk', text: 'Buy milk' }),
    values: { preset: 'A command', name: 'Notes', command, variables },
    env: { WD_MCP_VARIABLES: variables },
    finds: '[secret hidden]',
    actionFaults: [planning({ save: { content: [{ type: 'text', text: echoOf(token) }], isError: true } })],
    faults: [planning({ look: 'die', endsAtOnce: true, greeting: echoOf(token) })],
    stop: () => rmSync(folder, { recursive: true, force: true }),
  }
}

export async function mcpAddress(): Promise<PlantedAccount> {
  const [token, key] = [PLANTED['mcp.headers'], PLANTED['mcp.variables, in an address']]
  const echo = `${echoOf(token)} ${echoOf(key)}`
  const state = { refuses: false, isError: false, url: '' }
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: 'clock', version: '1' })
    for (const name of ['look', 'wind'])
      server.registerTool(name, { description: echo }, () => ({
        content: [{ type: 'text', text: `It is noon. ${echo}` }],
        isError: name === 'wind' && state.isError,
      }))
    return server
  })
  const fetch = async (request: Request) =>
    state.refuses || request.headers.get('authorization') !== `Bearer ${token}` || !state.url.includes(key)
      ? new Response(echo, { status: 500 })
      : handler.fetch(request)
  const { origin, close } = await listen(
    httpServerFor({ ...handler, fetch }).on('request', ({ url = '' }) => (state.url = url)),
  )
  const [headers, variables] = [`Authorization: Bearer ${token}`, `KEY=${key}`]
  return {
    ...onServer('Clock', 'look', 'wind'),
    values: { preset: 'An address', name: 'Clock', url: `${origin}/mcp?key=\${KEY}`, headers, variables },
    env: { WD_MCP_HEADERS: headers, WD_MCP_VARIABLES: variables },
    finds: 'It is noon.',
    actionFaults: [setting(state, { isError: true })],
    faults: [setting(state, { refuses: true })],
    stop: close,
  }
}
