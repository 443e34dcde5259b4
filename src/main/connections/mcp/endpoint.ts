// The SDK's HTTP transport, on requests of our own: `fetch` would send a POST again after a 421.
import { type IncomingMessage, request as plainRequest } from 'node:http'
import { request as secureRequest } from 'node:https'
import { setTimeout as pause } from 'node:timers/promises'
import { StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client'
import { TRUST_ADVICE, trustSystemAuthorities, withoutNodesAdvice } from '../../domain/certificates.ts'
import { SECOND } from '../../domain/time.ts'
import type { Endpoint } from './launch.ts'
import { Meter, Misconduct } from './meter.ts'

const NO_RESUMING = {
  maxRetries: 0,
  initialReconnectionDelay: 0,
  maxReconnectionDelay: 0,
  reconnectionDelayGrowFactor: 1,
}

function unanswered({ host }: URL, error: NodeJS.ErrnoException): Error {
  const said = withoutNodesAdvice(error.message) || error.code
  return new Error(`${host} did not answer: ${said}${/certificate/i.test(error.message) ? `. ${TRUST_ADVICE}` : ''}`)
}

function sendOnce(url: URL, { method, headers, body, signal }: RequestInit): Promise<IncomingMessage> {
  const request = url.protocol === 'https:' ? secureRequest : plainRequest
  // A connection of its own: one that was kept may be closing just as a write is sent on it.
  const options = {
    method,
    headers: Object.fromEntries(new Headers(headers)),
    signal: signal ?? undefined,
    agent: false,
  }
  trustSystemAuthorities()
  return new Promise((resolve, reject) => {
    request(url, options, resolve)
      .on('error', (error) => reject(unanswered(url, error)))
      .end(body)
  })
}

function refusalIn({ statusCode: status = 0 }: IncomingMessage): Misconduct | null {
  if (status >= 300 && status < 400)
    return new Misconduct('It points to another address, which is not followed. Give the address that it has now.')
  if (status !== 401 && status !== 403) return null
  return new Misconduct(
    `It did not let the app in (HTTP ${status}). Give a valid token in a header, such as Authorization: Bearer …. ` +
      'Signing in through a browser (OAuth) is not supported.',
  )
}

export class EndpointTransport extends StreamableHTTPClientTransport {
  /** Why it ended, unless it was closed. */
  failure: Error | null = null
  #closing: Promise<void> | null = null

  constructor({ url, headers }: Endpoint) {
    super(new URL(url), {
      requestInit: { headers },
      reconnectionOptions: NO_RESUMING,
      fetch: (address, init = {}) => this.#fetch(new URL(address), init),
    })
  }

  async #fetch(url: URL, init: RequestInit): Promise<Response> {
    // A GET opens a stream for what the server says unasked, for which the app has no use.
    if (init.method === 'GET') return new Response(null, { status: 405 })
    const response = await sendOnce(url, init)
    const { statusCode: status = 500 } = response
    const refusal = refusalIn(response)
    if (refusal) {
      response.destroy()
      throw this.#fail(refusal)
    }
    const headers = Object.entries(response.headers).map(([name, value]): [string, string] => [name, String(value)])
    const lines = new Meter().lines(response, 'whole')
    const body = new ReadableStream<Uint8Array>({
      pull: async (controller) => {
        const { done, value } = await lines.next().catch((error: unknown) => {
          throw this.#fail(error instanceof Misconduct ? error : new Error('It broke off its answer.'))
        })
        if (done) controller.close()
        else controller.enqueue(value)
      },
      cancel: () => void response.destroy(),
    })
    return new Response(status === 204 || status === 205 ? null : body, { status, headers })
  }

  #fail(error: Error): Error {
    if (!this.#closing) this.failure = error
    void this.close()
    return error
  }

  /** The SDK would wait for ever on a stream that has ended without the answer. */
  override send(...[message, options]: Parameters<Transport['send']>): Promise<void> {
    if (!('method' in message && 'id' in message)) return super.send(message, options)
    let isAnswered = false
    const deliver = this.onmessage
    const watch: typeof deliver = (received) => {
      if (!('method' in received) && received.id === message.id) {
        isAnswered = true
        if (this.onmessage === watch) this.onmessage = deliver
      }
      deliver?.(received)
    }
    this.onmessage = watch
    const onRequestStreamEnd = (): void => {
      if (!isAnswered) this.#fail(new Error('It hung up without an answer.'))
    }
    return super.send(message, { ...options, onRequestStreamEnd })
  }

  override close(): Promise<void> {
    const farewell = (): Promise<unknown> =>
      Promise.race([this.terminateSession().catch(() => null), pause(SECOND, null, { ref: false })])
    return (this.#closing ??= (this.failure ? Promise.resolve() : farewell()).then(() => super.close()))
  }
}
