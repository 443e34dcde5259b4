import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createServer } from 'node:tls'
import { promisify } from 'node:util'
import { describe, expect, it, onTestFinished } from 'vitest'
import { certificateFor } from './support/certificate.ts'
import { tempFolder } from './support/folder.ts'
import { listen } from './support/model/server.ts'

const SLOW = { timeout: 60_000 }
const { key, cert } = certificateFor('127.0.0.1')

const PRELUDE = `
  const load = (path) => import(new URL(path, '${new URL('../src/main/', import.meta.url).href}'))
  const [host, port, signal] = ['127.0.0.1', Number(process.argv[1]), new AbortController().signal]
  const url = 'https://' + host + ':' + port
  const mail = { username: 'me', imap: { host, port, security: 'tls' }, smtp: { host, port, security: 'tls' } }`

/** Each way out of the app, and the greeting of a server that speaks first. */
const WAYS_OUT = {
  'a model': {
    code: `const settings = { provider: 'openai-compatible', model: 'any', baseUrl: url }
      const { openProvider } = await load('agent/providers/index.ts')
      const { failure } = await (await openProvider({ settings, secret: {} })).listModels()
      return failure.message + failure.fix`,
  },
  'the Decider': {
    code: `const { systemClock } = await load('domain/time.ts')
      return (await (await load('agent/decider/http.ts')).send({ url }, systemClock, '/health')).problem`,
  },
  'incoming mail': {
    greeting: '* OK\r\n',
    code: `await (await load('connections/mail/sign-in.ts')).signIn(mail, 'password', signal)`,
  },
  'outgoing mail': {
    greeting: '220 Hello\r\n',
    code: `await (await load('connections/mail/send/smtp.ts')).checkSmtp(mail, 'password', signal)`,
  },
  'a calendar': {
    code: `await (await load('connections/calendar/http.ts')).send(new URL(url), { method: 'GET', signal })`,
  },
  'an MCP server': {
    code: `const { EndpointTransport } = await load('connections/mcp/endpoint.ts')
      await new EndpointTransport({ url, headers: {} }).send({ jsonrpc: '2.0', id: 1, method: 'ping' })`,
  },
  'a web page': {
    code: `const socket = (await load('connections/public-web.ts')).systemNetwork.connect({ host, port })
      await new Promise((done) => socket.on('secureConnect', () => socket.write('GET')).on('error', done).on('close', done))`,
  },
}

/** In a process of its own, as trust is set once for each. On Linux, `SSL_CERT_FILE` names the system's store. */
async function reach({ code, greeting }: { code: string; greeting?: string }, systemStore: Buffer | string) {
  let wasSpokenTo = false
  const server = await listen(
    createServer({ key, cert }, (socket) => {
      if (greeting) socket.write(greeting)
      socket.on('error', () => {})
      socket.once('data', () => {
        wasSpokenTo = true
        socket.destroy()
      })
    }),
  )
  onTestFinished(server.close)
  const SSL_CERT_FILE = join(tempFolder(), 'store.pem')
  writeFileSync(SSL_CERT_FILE, systemStore)
  const script = `${PRELUDE}\nconsole.log(await (async () => { ${code} })().catch((error) => error.message))`
  const args = ['--input-type=module', '--eval', script, new URL(server.origin).port]
  const { stdout } = await promisify(execFile)(process.execPath, args, { env: { SSL_CERT_FILE } })
  return { wasSpokenTo, said: stdout }
}

describe('a server with a private certificate authority', () => {
  it.each(Object.entries(WAYS_OUT))('is reached once the system trusts it: %s', SLOW, async (_name, way) => {
    expect(await reach(way, cert)).toMatchObject({ wasSpokenTo: true })
  })

  it.each(['a model', 'the Decider', 'incoming mail', 'outgoing mail', 'a calendar', 'an MCP server'] as const)(
    'is told nothing until then, and the person learns what to do: %s',
    SLOW,
    async (name) => {
      const { wasSpokenTo, said } = await reach(WAYS_OUT[name], '')
      expect(wasSpokenTo).toBe(false)
      expect(said).toContain('add that to the ones that this computer trusts')
      expect(said).not.toContain('--use-system-ca')
    },
  )
})
