import { once } from 'node:events'
import { createServer, type IncomingMessage, request as forward } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'

/** `received`: the server has not seen it. `written`: it has, and the reply is held. `answered`: the reply is out. */
export type WritePhase = 'received' | 'written' | 'answered'
/** `drop` cuts the connection there. A number is sent as the status, in place of whatever would follow. */
export type Verdict = 'drop' | number | void
export interface Seen {
  method: string
  path: string
  headers: IncomingMessage['headers']
  body: string
}

/** Stands in front of a server on loopback, to watch and disturb what passes. */
export async function startCalendarProxy(targetPort: number) {
  const server = createServer((request, response) => {
    const ends = (verdict: Verdict) => {
      if (verdict === 'drop') response.destroy()
      // Gateways do repeat the credentials that they were sent.
      else if (verdict) response.writeHead(verdict).end(request.headers.authorization)
      return Boolean(verdict)
    }
    const pass = async () => {
      const { method = '', url: path = '', headers } = request
      const body = await buffer(request)
      const seen = { method, path, headers, body: body.toString() }
      const isWrite = method === 'PUT' || method === 'DELETE'
      const phase = async (name: WritePhase) => (isWrite ? proxy.onWrite?.(name, seen) : undefined)
      if (isWrite) proxy.writes.push(seen)
      if (ends(await proxy.onRequest?.(seen)) || ends(await phase('received'))) return
      const onward = forward({ host: '127.0.0.1', port: targetPort, method, path, headers, agent: false }).end(body)
      const [reply] = (await once(onward, 'response')) as [IncomingMessage]
      const replied = await buffer(reply)
      if (ends(await phase('written'))) return
      const dav = proxy.schedules ? { dav: `${String(reply.headers.dav)}, calendar-auto-schedule` } : {}
      response.writeHead(reply.statusCode!, { ...reply.headers, ...dav, connection: 'close' }).end(replied)
      await phase('answered')
    }
    pass().catch(() => response.destroy())
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  const proxy = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    /** Every PUT and DELETE that reached the proxy. */
    writes: [] as Seen[],
    /** Claims to mail organisers and guests, as Radicale does not. */
    schedules: false,
    onRequest: null as ((request: Seen) => Verdict | Promise<Verdict>) | null,
    /** Awaited at each phase of a PUT or DELETE. */
    onWrite: null as ((phase: WritePhase, request: Seen) => Verdict | Promise<Verdict>) | null,
    /** The next write is made, and its reply is lost. */
    dropNextReply() {
      proxy.onWrite = (phase) => {
        if (phase !== 'written') return undefined
        proxy.onWrite = null
        return 'drop'
      }
    },
    async close() {
      server.closeAllConnections()
      await new Promise((resolve) => server.close(resolve))
    },
  }
  return proxy
}
