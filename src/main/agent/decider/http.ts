import { TRUST_ADVICE, trustSystemAuthorities } from '../../domain/certificates.ts'
import type { DeciderAccess, OrProblem } from '../../domain/decider.ts'
import { type Clock, SECOND, Timeout, within } from '../../domain/time.ts'
import { diagnose } from '../providers/diagnosis.ts'

// A problem never quotes the server or an error: either can repeat the token, or the text that was asked about.

/** A CPU can take 45 seconds over a long text. */
const TIME_LIMIT = 60 * SECOND
const MAX_REPLY_BYTES = 256 * 1024

function refusal(status: number): string {
  if (status >= 300 && status < 400) return 'The Decider answered with a redirect, which is not followed.'
  if (status === 401 || status === 403) return `The Decider needs a valid token (${status}).`
  if (status === 404) return 'There is no Decider at that address (404).'
  if (status === 422) return 'The Decider could not take the question (422).'
  if (status === 503) return 'The Decider is not available (503).'
  return `The Decider answered with an error (${status}).`
}

async function readJson(response: Response): Promise<OrProblem<{ reply: unknown }>> {
  if (!response.ok) {
    await response.body?.cancel()
    return { problem: refusal(response.status) }
  }
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length
    if (size > MAX_REPLY_BYTES) return { problem: "The Decider's reply is too large." }
    chunks.push(chunk)
  }
  try {
    return { reply: JSON.parse(Buffer.concat(chunks).toString()) }
  } catch {
    return { problem: "The Decider's reply is not JSON." }
  }
}

/** One request: a POST if there is a body. It never throws. */
export async function send(
  { url, token }: DeciderAccess,
  clock: Clock,
  path: string,
  body?: string,
): Promise<OrProblem<{ reply: unknown }>> {
  if (token && !/^[ -~]*$/.test(token.trim()))
    return { problem: "The Decider's token has a character in it that cannot be sent." }
  try {
    trustSystemAuthorities()
    const address = new URL(url)
    address.pathname = address.pathname.replace(/\/+$/, '') + path
    const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token.trim()}` }) }
    return await within(clock, TIME_LIMIT, async (signal) =>
      readJson(await fetch(address, { ...(body && { method: 'POST', body }), headers, redirect: 'manual', signal })),
    )
  } catch (error) {
    if (error instanceof Timeout)
      return { problem: `The Decider gave no answer within ${TIME_LIMIT / SECOND} seconds.` }
    if (diagnose(error, false)?.trouble === 'tls')
      return { problem: `The Decider could not be reached over a trusted, secure connection. ${TRUST_ADVICE}` }
    return { problem: 'The Decider could not be reached.' }
  }
}
