// Where a password may go, and what a failed request says about whether it arrived.
import { TRUST_ADVICE, trustSystemAuthorities } from '../../domain/certificates.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { SECOND } from '../../domain/time.ts'
import { isLocal, isUnder } from '../links.ts'

export const MOST_BYTES = 20 * 1024 * 1024
const MOST_REDIRECTS = 5
const PATIENCE = 40 * SECOND
const REDIRECTS = new Set([301, 302, 307, 308])
/** These spread one account over several hosts. */
const PROVIDERS = ['icloud.com', 'fastmail.com']

export interface Login {
  /** The address that the person gave the password for. */
  site: URL
  username: string
  password: string
}

export interface Request {
  method: 'GET' | 'OPTIONS' | 'PROPFIND' | 'REPORT' | 'PUT' | 'DELETE'
  headers?: Record<string, string>
  body?: string
  login?: Login
  signal: AbortSignal
}

export interface Reply {
  url: URL
  status: number
  headers: Headers
  bytes: Uint8Array
}

export function isSameSite(site: URL, url: URL): boolean {
  if (url.origin === site.origin) return true
  if (url.protocol !== 'https:' || url.port !== site.port) return false
  return isUnder(url.hostname, PROVIDERS.find((domain) => isUnder(site.hostname, domain)) ?? site.hostname)
}

/** Messages name only the host: the rest of a feed's address is a secret. */
function assertAllowed(url: URL, first: URL, login: Login | undefined): void {
  if (url.protocol !== 'https:' && !(url.protocol === 'http:' && isLocal(url)))
    throw new Refusal('service_down', `The address at ${url.host} is not encrypted. Use one that starts with https.`)
  if (isLocal(url) && !isLocal(first))
    throw new Refusal('service_down', `${first.host} points to this computer, which was not followed.`)
  if (login && !isSameSite(login.site, url))
    throw new Refusal(
      'service_down',
      `${login.site.host} points to another site, ${url.host}. Your password was not sent there. If you trust it, use its address instead.`,
    )
}

/** A `Refusal` only for failures that come before anything is sent. */
function failure(error: unknown, { host }: URL): Error {
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error
  const code = cause instanceof Error && 'code' in cause ? String(cause.code) : ''
  const unsent = (message: string): Refusal => new Refusal('service_down', message)
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN')
    return unsent(`${host} could not be found. Check the address and your network.`)
  if (code === 'ECONNREFUSED')
    return unsent(`${host} refused the connection. Check the address, and that it is running.`)
  if (code === 'UND_ERR_CONNECT_TIMEOUT') return unsent(`${host} could not be reached in time.`)
  if (code === 'ERR_SSL_WRONG_VERSION_NUMBER') return unsent(`${host} does not speak https on that port.`)
  if (/CERT|^UNABLE_TO_VERIFY/.test(code))
    return unsent(`The certificate of ${host} can’t be trusted (${code}). ${TRUST_ADVICE}`)
  if (cause instanceof Error && cause.name === 'TimeoutError') return new Error(`${host} did not answer in time.`)
  return new Error(`The connection to ${host} was lost (${code || messageOf(cause)}).`)
}

async function exchange(url: URL, { method, headers, body, login, signal }: Request): Promise<Reply> {
  const basic = login && Buffer.from(`${login.username}:${login.password}`).toString('base64')
  const chunks: Uint8Array[] = []
  let size = 0
  trustSystemAuthorities()
  try {
    const response = await fetch(url, {
      method,
      body,
      headers: { ...headers, ...(basic && { authorization: `Basic ${basic}` }) },
      redirect: 'manual',
      signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE)]),
    })
    for await (const chunk of response.body ?? []) {
      chunks.push(chunk)
      size += chunk.length
      if (size > MOST_BYTES) break
    }
    if (size <= MOST_BYTES)
      return { url, status: response.status, headers: response.headers, bytes: Buffer.concat(chunks) }
  } catch (error) {
    signal.throwIfAborted()
    throw failure(error, url)
  }
  throw new Error(`${url.host} sent more than ${MOST_BYTES / 1024 / 1024} MB.`)
}

export async function send(first: URL, request: Request): Promise<Reply> {
  // Following a redirect would be a second write.
  const follows = request.method !== 'PUT' && request.method !== 'DELETE'
  let url = first
  for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
    assertAllowed(url, first, request.login)
    const reply = await exchange(url, request)
    const location = reply.headers.get('location')
    const next = location === null ? null : URL.parse(location, url.href)
    if (!follows || !next || !(REDIRECTS.has(reply.status) || reply.status === 303)) return reply
    next.username = next.password = ''
    url = next
  }
  throw new Refusal('service_down', `${first.host} redirects in a circle.`)
}

/** For a status that the caller did not want. A 5xx may come from a gateway after the write was made. */
export function unwanted({ status, url: { host } }: Reply): Error {
  if (status === 401)
    return new Refusal('service_down', `${host} did not accept the user name and password. Enter a new app password.`)
  if (status === 403) return new Refusal('service_down', `${host} does not allow this account to do that (403).`)
  if (status === 404 || status === 410)
    return new Refusal('service_down', `${host} has nothing at that address (${status}).`)
  if (status === 507) return new Refusal('service_down', `The account at ${host} is full (507).`)
  const message = `${host} answered with status ${status}.`
  return REDIRECTS.has(status) || (status >= 400 && status < 500)
    ? new Refusal('service_down', message)
    : new Error(message)
}

/** The address as a person types or pastes it. */
export function addressFrom(typed: string): URL {
  const text = typed.trim().replace(/^webcals?:/i, 'https:')
  const url = URL.parse(text.includes('://') ? text : `https://${text}`)
  if (!url?.host) throw new Refusal('invalid_input', 'That is not a web address. It should start with https://.')
  if (url.username || url.password)
    throw new Refusal('invalid_input', 'Leave the user name and password out of the address.')
  return url
}
