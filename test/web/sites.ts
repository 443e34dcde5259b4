// Sites on one loopback server, and a job that reads them. Whatever is asked for, no socket goes anywhere else.
import { once } from 'node:events'
import type { IncomingHttpHeaders, ServerResponse } from 'node:http'
import { createServer } from 'node:https'
import type { AddressInfo } from 'node:net'
import { onTestFinished } from 'vitest'
import type { PacketDraft } from '../../schemas/types.generated.ts'
import { handoff } from '../../src/main/connections/handoff/index.ts'
import type { Network } from '../../src/main/connections/public-web.ts'
import { web } from '../../src/main/connections/web/index.ts'
import type { Connection } from '../../src/main/domain/connection.ts'
import { letter } from '../mail-actions/contexts.ts'
import { PUBLIC_ADDRESS } from '../mail-actions/web.ts'
import { modelServer, testApp } from '../support/app.ts'
import { certificateFor } from '../support/certificate.ts'
import type { Turn } from '../support/model/server.ts'
import { toLoopback } from './network.ts'

/** A string is a page of HTML. */
type Pages = Record<string, string | ((response: ServerResponse) => unknown)>

const { key, cert } = certificateFor('sites.example')

export const sending =
  (body: string | Uint8Array, type: string, headers = {}) =>
  (response: ServerResponse) =>
    response.writeHead(200, { 'content-type': type, ...headers }).end(body)
export const redirect = (location: string) => (response: ServerResponse) =>
  response.writeHead(302, { location, 'set-cookie': 'seen=1' }).end()

/** `pages` is by host and path, as in "juniper.example/prices". */
export async function startSites(pages: Pages) {
  const sites = {
    opened: [] as string[],
    headers: [] as IncomingHttpHeaders[],
    lookedUp: [] as string[],
    connectedTo: [] as string[],
    addresses: {} as Record<string, string[]>,
  }
  const server = createServer({ key, cert }, ({ url, headers }, response) => {
    sites.opened.push(`${headers.host}${url}`)
    sites.headers.push(headers)
    const page = pages[`${headers.host}${url}`] ?? ((missing: ServerResponse) => missing.writeHead(404).end())
    ;(typeof page === 'string' ? sending(page, 'text/html') : page)(response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const [{ port }, ca] = [server.address() as AddressInfo, String(cert)]
  const network: Network = {
    async addressesOf(host) {
      sites.lookedUp.push(host)
      return sites.addresses[host] ?? [PUBLIC_ADDRESS]
    },
    textRecordsOf: async () => [],
    connect(target) {
      sites.connectedTo.push(target.host)
      return toLoopback(port, ca)(target)
    },
  }
  return Object.assign(sites, { network, env: { SITES: JSON.stringify({ address: PUBLIC_ADDRESS, port, ca }) } })
}

export const open = (url: string, part?: number) => ({ tool: 'read_page', input: { url, part } })
export const READ_MAIL = { tool: 'read_letter' }
export const DONE = { tool: 'finish', input: { result: 'nothing_to_do', words: 'That is all.' } }

function mailbox(words: string): Connection {
  const finding = { source: 'Mail', summary: 'Read a mail.', passages: [letter('desk@juniper.example', words)] }
  const run = async () => ({ ...finding, warnings: [], shown: { words } })
  const reads = [{ name: 'read_letter', description: 'Read the mail.', input: { type: 'object' }, run }]
  return { ...web(), name: 'letters', readsLabel: 'your mail', personal: true, scope: [], reads }
}

interface Errand extends Partial<PacketDraft> {
  pages?: Pages
  sites?: string
  mail?: string
  timeLimit?: number
}

/** The real engine, with a model that makes these turns and then finishes. */
export async function webJob(turns: Turn[], { pages = {}, sites = '', mail = 'Hello', timeLimit, ...given }: Errand) {
  const net = await startSites(pages)
  const model = await modelServer([...turns, DONE])
  const t = await testApp({ env: model.env, connections: [web(net.network, timeLimit), mailbox(mail), handoff()] })
  const packet: PacketDraft = {
    objective: 'Find the price of a service.',
    reads: [{ connection: 'web', scope: { sites } }, { connection: 'letters' }],
    actions: [],
    limits: {},
    ...given,
  }
  /** What the model has been told of each call. */
  const results = () =>
    model.calls.at(-1)!.toolResults.map(({ text }) => (text.startsWith('{') ? JSON.parse(text) : text))
  const allow = (view, allow = true) => t.respond(view, { verb: 'allow', allow })
  return Object.assign(t, { net, model, packet, results, allow, run: () => t.start(packet) })
}

export const fieldsOf = ({ request }) =>
  Object.fromEntries(request.permit.fields.map(({ label, value }) => [label, value]))
