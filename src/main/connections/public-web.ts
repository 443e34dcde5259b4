// Requests to addresses that strangers wrote. They may reach the public internet and nothing nearer.
import { lookup, resolveTxt } from 'node:dns/promises'
import { once } from 'node:events'
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http'
import { request } from 'node:https'
import { isIP } from 'node:net'
import { connect, type TLSSocket } from 'node:tls'
import { trustSystemAuthorities, withoutNodesAdvice } from '../domain/certificates.ts'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { clip, oneLine } from '../domain/text.ts'
import { SECOND } from '../domain/time.ts'

/** All the ways out, so that a test can stand in for each. */
export interface Network {
  addressesOf: (host: string) => Promise<string[]>
  textRecordsOf: (name: string) => Promise<string[][]>
  /** Opens verified TLS to `host`, which is an IP address. */
  connect: (target: { host: string; port: number; servername?: string }) => TLSSocket
}

export const systemNetwork: Network = {
  addressesOf: async (host) => (await lookup(host, { all: true })).map(({ address }) => address),
  textRecordsOf: (name) => resolveTxt(name),
  connect(target) {
    trustSystemAuthorities()
    return connect({ ...target, rejectUnauthorized: true })
  },
}

export interface PublicRequest {
  method: 'GET' | 'POST'
  headers?: Record<string, string>
  body?: string
  /** The answer is cut off here. */
  maxBytes: number
  timeLimit?: number
  signal: AbortSignal
}

export interface PublicResponse {
  status: number
  headers: IncomingHttpHeaders
  body: Buffer
  /** False if the body was too large, too slow or broken off. */
  whole: boolean
}

const TIME_LIMIT = 20 * SECOND
const LOCAL_NAME = /^[^.]*\.?$|\.(?:localhost|local|internal|lan|home\.arpa)\.?$/

const hostOf = (url: URL): string => url.hostname.replaceAll(/^\[|\]$/g, '')

async function isPublic(address: string): Promise<boolean> {
  const { default: ipaddr } = await import('ipaddr.js')
  if (!isIP(address)) return false
  const parsed = ipaddr.parse(address)
  // Outside 2000::/3 lie forms such as ::127.0.0.1, which the library calls unicast.
  return parsed.range() === 'unicast' && (parsed.kind() === 'ipv4' || parsed.match(ipaddr.parseCIDR('2000::/3')))
}

function notPublic(host: string): Refusal {
  return new Refusal('forbidden', `${clip(host, 200)} is on this computer or a private network, so it is not opened.`)
}

/** What can be checked without asking anyone: even a DNS query tells the owner of a name that it was seen. */
export async function publicUrl(address: string): Promise<URL> {
  const url = URL.parse(address)
  if (url?.protocol !== 'https:' || url.username || url.password)
    throw new Refusal('forbidden', `“${clip(oneLine(address), 200)}” is not a plain https address.`)
  const host = hostOf(url)
  if (isIP(host) ? !(await isPublic(host)) : LOCAL_NAME.test(host)) throw notPublic(host)
  return url
}

export function untilAborted<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(new Error('There was no answer in time.'))
    if (signal.aborted) abort()
    signal.addEventListener('abort', abort, { once: true })
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
  })
}

/** Connects to the very address that was checked, so a second DNS answer can't lead elsewhere. */
async function open(url: URL, network: Network, signal: AbortSignal): Promise<TLSSocket> {
  const host = hostOf(url)
  const addresses = isIP(host) ? [host] : await untilAborted(network.addressesOf(host), signal)
  for (const address of addresses) if (!(await isPublic(address))) throw notPublic(host)
  const address = addresses.find((each) => isIP(each) === 4) ?? addresses[0]
  if (address === undefined) throw new Error('It has no address.')
  signal.throwIfAborted()
  const socket = network.connect({
    host: address,
    port: Number(url.port || 443),
    ...(!isIP(host) && { servername: host }),
  })
  try {
    await once(socket, 'secureConnect', { signal })
    return socket
  } catch (error) {
    socket.destroy()
    throw error
  }
}

async function bodyOf(response: IncomingMessage, maxBytes: number): Promise<Pick<PublicResponse, 'body' | 'whole'>> {
  const chunks: Buffer[] = []
  let size = 0
  try {
    for await (const chunk of response as AsyncIterable<Buffer>) {
      chunks.push(chunk)
      size += chunk.length
      if (size > maxBytes) break
    }
  } catch {
    // The status has come and still stands; `complete` says that the rest did not.
  }
  return { body: Buffer.concat(chunks, Math.min(size, maxBytes)), whole: size <= maxBytes && response.complete }
}

/**
 * One request, with no cookies. A redirect is returned, never followed: a caller that follows one calls this again.
 * A `Refusal` means that nothing was sent; any other error leaves that open.
 */
export async function fetchPublic(
  address: string,
  { method, headers, body, maxBytes, timeLimit = TIME_LIMIT, signal: given }: PublicRequest,
  network: Network = systemNetwork,
): Promise<PublicResponse> {
  const url = await publicUrl(address)
  const signal = AbortSignal.any([given, AbortSignal.timeout(timeLimit)])
  const socket = await open(url, network, signal).catch((error: unknown) => {
    if (error instanceof Refusal) throw error
    throw new Refusal('service_down', `${url.host} could not be reached: ${withoutNodesAdvice(messageOf(error))}`, {
      cause: error,
    })
  })
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(url, { method, headers, signal, defaultPort: 443, createConnection: () => socket }, resolve)
        .on('error', reject)
        .end(body)
    })
    return { status: response.statusCode ?? 0, headers: response.headers, ...(await bodyOf(response, maxBytes)) }
  } finally {
    socket.destroy()
  }
}
