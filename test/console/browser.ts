// The console in this process, and plain HTTP calls to it with every header in the test's hands.
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { type IncomingMessage, request } from 'node:http'
import { connect } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import { serveConsole } from '../../src/main/console/server.ts'
import { testApp } from '../support/app.ts'
import { tempFolder } from '../support/folder.ts'

type Headers = Record<string, string | undefined>

export const PASSCODE = 'correct horse'

export async function testConsole(options?: Parameters<typeof testApp>[0]) {
  const t = await testApp(options)
  const pages = tempFolder()
  writeFileSync(join(pages, 'index.html'), '<title>Who Decides</title>')
  const server = await serveConsole(t.app, pages, 0)
  onTestFinished(server.close)
  const { origin } = server
  const { host, port } = new URL(origin)

  async function begin(path: string, body?: string, headers: Headers = {}) {
    const all = Object.entries({ origin, 'content-type': 'application/json', ...headers }).filter(([, value]) => value)
    const method = body === undefined ? 'GET' : 'POST'
    const sent = request(origin + path, { method, headers: Object.fromEntries(all), agent: false })
    onTestFinished(() => void sent.destroy())
    sent.on('error', () => {}).end(body)
    return (await once(sent, 'response'))[0] as IncomingMessage
  }

  async function send(path: string, body?: string, headers?: Headers) {
    const response = await begin(path, body, headers)
    const isJson = response.headers['content-type'] === 'application/json'
    const content = await text(response)
    const held = {
      cookie: response.headers['set-cookie']?.[0]!.split(';')[0],
      'who-decides-key': response.headers['who-decides-key'] as string,
    }
    return { status: response.statusCode, headers: response.headers, held, ...(isJson && JSON.parse(content)) }
  }

  const call = (method: string, params: object = {}, headers?: Headers) =>
    send('/api/call', JSON.stringify({ method, params }), headers)
  const newToken = async () => (await server.wayIn()).url.split('=')[1]!
  const spend = (token: unknown, headers?: Headers) => send('/api/link', JSON.stringify({ token }), headers)

  return Object.assign(t, {
    server,
    pages,
    host,
    port,
    send,
    call,
    newToken,
    spend,
    signIn: async (headers?: Headers) => (await spend(await newToken(), headers)).held,
    stateOf: async (headers?: Headers) => (await call('lock.status', {}, headers)).value.state,
    async listen(headers?: Headers) {
      const stream = await begin('/api/events', '{}', headers)
      const heard = { text: '', isOpen: true }
      stream.on('data', (chunk) => (heard.text += chunk)).on('error', () => {})
      stream.on('close', () => (heard.isOpen = false))
      return Object.assign(heard, { stream })
    },
    async connect() {
      const socket = connect(Number(port), '127.0.0.1').on('error', () => {})
      onTestFinished(() => void socket.destroy())
      await once(socket.resume(), 'connect')
      return socket
    },
  })
}
