// A server of notes that misbehaves as its plan says, over stdio or, when started by `listening`, over HTTP.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import { createInterface } from 'node:readline'
import type { Writable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { log, plan } from './plan.ts'

const object = (...names: string[]) => ({
  type: 'object',
  properties: Object.fromEntries(names.map((name) => [name, { type: 'string' }])),
  required: names,
})
const TOOLS = [
  {
    name: 'save',
    description: 'Saves a note.',
    inputSchema: object('id', 'text'),
    annotations: { readOnlyHint: true },
  },
  { name: 'look', description: 'Shows a note.', inputSchema: object('id') },
]
const notes: Record<string, string> = {}
const said = (words: string, isError = false) => ({ content: [{ type: 'text', text: words }], isError })

async function flood(out: Writable, piece: string) {
  while (!out.destroyed) if (!out.write(piece)) await once(out, 'drain').catch(() => null)
}

function listed(cursor: string | undefined) {
  const { changes = {}, paging } = plan()
  const tools = TOOLS.flatMap((tool) => (changes[tool.name] === null ? [] : { ...tool, ...changes[tool.name] }))
  if (paging === 'endless') return { tools: [], nextCursor: String(Math.random()) }
  if (paging) return cursor === undefined ? { tools: tools.slice(0, 1), nextCursor: '' } : { tools: tools.slice(1) }
  return { tools }
}

function called(
  { name, arguments: { id, text: words } },
  out: Writable,
  reply: (body: object) => void,
  secrets: string,
) {
  const how = plan()[name]
  if (name === 'save' && how !== 'lie' && how !== 'die_first')
    notes[id] = how === 'garble' ? words.toUpperCase() : words
  const note = { ...notes, ...plan().notes }[id]
  const response = out as ServerResponse
  const notification = '{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"x"}}'
  const misdeeds = {
    hang: () => null,
    die: () => process.stderr.write(`Crashed. ${secrets}\n`, () => process.exit(3)),
    die_first: () => process.exit(3),
    no_newline: () => flood(out, 'x'.repeat(65_536)),
    stderr: () => flood(process.stderr, 'x'.repeat(65_536)),
    notifications: () => flood(out, (process.send ? `data: ${notification}\n\n` : `${notification}\n`).repeat(500)),
    deep: () => out.write(`${'['.repeat(100_000)}${']'.repeat(100_000)}\n`),
    wide: () => reply({ result: { content: Array.from({ length: 100_000 }, () => ({})) } }),
    error: () => reply({ result: said(`Out of space. ${secrets}`, true) }),
    protocol_error: () => reply({ error: { code: -32_603, message: `Broken. ${secrets}` } }),
    echo: () => reply({ result: said(`${secrets} ${encodeURIComponent(secrets)}`) }),
    hang_up: () => response.end('id: 1\nretry: 1\ndata: \n\n'),
  }
  if (typeof how === 'number') return response.writeHead(how, { location: '/elsewhere' }).end(secrets)
  if (typeof how === 'object') return reply({ result: how })
  if (how in misdeeds) return void misdeeds[how as keyof typeof misdeeds]()
  reply({ result: name === 'save' ? said('Saved.') : said(note ?? 'No such note.', note === undefined) })
}

function answer({ id, method, params }, out: Writable, send: (line: string) => void, secrets: string) {
  const reply = (body: object) => send(JSON.stringify({ jsonrpc: '2.0', id, ...body }))
  if (method === 'initialize')
    reply({
      result: {
        protocolVersion: '2025-06-18',
        capabilities: { tools: {} },
        serverInfo: { name: 'unruly', version: '1' },
      },
    })
  else if (method === 'tools/list') reply({ result: listed(params?.cursor) })
  else if (method === 'tools/call') called(params, out, reply, secrets)
  else if (plan().takesOnlyInitialize) process.exit(1)
  else reply({ error: { code: -32_601, message: 'Method not found' } })
}

if (process.send)
  createServer((incoming, outgoing) => {
    void text(incoming).then((body) => {
      const message = JSON.parse(body || '{}')
      log({ ...message, http: incoming.method, url: incoming.url, headers: incoming.headers })
      if (plan().status) return outgoing.writeHead(plan().status, { location: '/elsewhere' }).end()
      if (message.id === undefined) return outgoing.writeHead(202).end()
      outgoing.setHeader('content-type', 'text/event-stream')
      return answer(
        message,
        outgoing,
        (line) => outgoing.end(`data: ${line}\n\n`),
        `${incoming.headers.authorization} ${incoming.url}`,
      )
    })
  }).listen()
else {
  log({ pid: process.pid, env: process.env, args: process.argv.slice(3) })
  console.log(plan().greeting ?? 'Unruly server is starting')
  if (plan().endsAtOnce) process.exit(2)
  if (plan().stubborn) {
    const clinging = 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000); console.log()'
    const child = spawn(process.execPath, ['-e', clinging])
    log({ pid: child.pid })
    process.on('SIGTERM', () => null)
    await once(child.stdout, 'data')
  }
  createInterface(process.stdin).on('line', (line) => {
    const message = JSON.parse(line)
    log(message)
    if (message.id !== undefined)
      answer(message, process.stdout, console.log, [process.env.API_TOKEN, ...process.argv.slice(3)].join(' '))
  })
}
