// Fetches one page, with its redirects.
import type { IncomingHttpHeaders } from 'node:http'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { count } from '../../domain/text.ts'
import { SECOND } from '../../domain/time.ts'
import { fetchPublic, type Network } from '../public-web.ts'
import { addressFrom } from './address.ts'

export const MOST_BYTES = 10 * 2 ** 20
export const TOO_LARGE = `It is larger than ${MOST_BYTES / 2 ** 20} MB.`
export const TIME_LIMIT = 30 * SECOND
const MOST_REDIRECTS = 8
const REDIRECTS = new Set([301, 302, 303, 307, 308])
const HEADERS = {
  'user-agent': 'Mozilla/5.0 (compatible; WhoDecides)',
  accept: 'text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8',
  'accept-encoding': 'gzip, br',
}

export interface Download {
  /** Where the redirects ended. */
  url: URL
  /** Each address that was asked, `url` last. */
  route: URL[]
  headers: IncomingHttpHeaders
  body: Buffer
}

function statusInWords(status: number): string {
  if (status === 401) return 'It needs a sign-in, which the app does not do (401).'
  if (status === 403) return 'It needs a sign-in, or the site turns away all but browsers (403).'
  if (status === 404 || status === 410) return `There is no such page (${status}).`
  if (status === 429) return 'The site says that it has been asked too often (429).'
  return `The site answered with an error (${status}).`
}

/** Whatever goes wrong is thrown in words for the person. Nothing is retried: opening a link may do something. */
export async function download(
  first: URL,
  network: Network,
  cancel: AbortSignal,
  timeLimit: number,
  mayFollow: (redirect: URL) => Promise<boolean>,
): Promise<Download> {
  const limit = AbortSignal.timeout(timeLimit)
  const request = { method: 'GET', headers: HEADERS, maxBytes: MOST_BYTES, timeLimit } as const
  const signal = AbortSignal.any([cancel, limit])
  const tooSlow = new Error(`It did not arrive within ${count(timeLimit / SECOND, 'second')}.`)
  const route: URL[] = []
  for (let url = first; route.push(url) <= MOST_REDIRECTS + 1;) {
    const { status, headers, body, whole } = await fetchPublic(url.href, { ...request, signal }, network).catch(
      (error: unknown) => {
        if (limit.aborted) throw tooSlow
        throw error instanceof Refusal ? error : new Error(`The connection was lost: ${messageOf(error)}`)
      },
    )
    if (!REDIRECTS.has(status) || !headers.location) {
      if (status >= 300) throw new Error(statusInWords(status))
      if (whole) return { url, route, headers, body }
      throw limit.aborted ? tooSlow : new Error(body.length < MOST_BYTES ? 'It broke off before its end.' : TOO_LARGE)
    }
    // Node reads a header as Latin-1, and servers put UTF-8 in this one.
    const next = addressFrom(Buffer.from(headers.location, 'latin1').toString(), url)
    if (!next) throw new Error('It redirects to something that is not a plain web address.')
    if (route.some(({ href }) => href === next.href))
      throw new Error('It redirects in a circle. It may need cookies, or be served only without https.')
    if (!(await mayFollow(next))) throw new Error(`It redirects to ${next.href}, which the job may not open.`)
    url = next
  }
  throw new Error(`It redirects more than ${MOST_REDIRECTS} times.`)
}
