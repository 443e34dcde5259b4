// RFC 8058: the address that a list has signed for leaving it with one request.
import { Refusal } from '../../../domain/refusal.ts'
import { SECOND } from '../../../domain/time.ts'
import { type Network, publicUrl, untilAborted } from '../../public-web.ts'
import type { Mail } from '../message.ts'

export const ONE_CLICK = 'List-Unsubscribe=One-Click'
const FIELDS = ['list-unsubscribe', 'list-unsubscribe-post']
const LONGEST_ADDRESS = 4000
const DNS_LIMIT = 15 * SECOND

function refuse(cause: string): never {
  throw new Refusal('invalid_input', `This list can't be left with one click: ${cause}.`)
}

/** The domains whose valid signature covers both headers. A signature passes whatever it leaves out. */
async function signersOf({ raw, at }: Mail, network: Network, signal: AbortSignal): Promise<string[]> {
  const { dkimVerify } = await import('mailauth/lib/dkim/verify.js')
  const limit = AbortSignal.any([signal, AbortSignal.timeout(DNS_LIMIT)])
  const { results } = await dkimVerify(raw, {
    resolver: (name) => untilAborted(network.textRecordsOf(name), limit),
    rejectRsaSha1: true,
    // Many signatures expire within days. What counts is that it held when the mail came.
    curTime: new Date(at),
  })
  const signers = results.flatMap(({ status, signingDomain, signingHeaders }) => {
    const signed = signingHeaders?.headers.map((line) => line.slice(0, line.indexOf(':')).trim().toLowerCase()) ?? []
    const covers = FIELDS.every((field) => signed.includes(field))
    return status.result === 'pass' && covers && signingDomain ? signingDomain.toLowerCase() : []
  })
  if (signers.length > 0) return signers
  if (results.some(({ status }) => status.result === 'temperror')) refuse('its signing key could not be looked up')
  return refuse('no valid DKIM signature covers its unsubscribe headers')
}

export async function oneClickIn(
  mail: Mail,
  network: Network,
  signal: AbortSignal,
): Promise<{ url: string; signers: string[] }> {
  const [addresses = [], posts = []] = FIELDS.map((field) =>
    mail.headers.filter(({ key }) => key === field).map(({ value }) => value.replaceAll(/\s/g, '')),
  )
  // A signature covers the last of two such headers, and a reader takes the first.
  if (addresses.length > 1 || posts.length > 1) refuse('the mail has its unsubscribe headers twice')
  if (posts[0]?.toLowerCase() !== ONE_CLICK.toLowerCase()) refuse('the mail does not offer it')
  const address = /<(https:\/\/[^<>]+)>/i.exec(addresses[0] ?? '')?.[1]
  if (!address || address.length > LONGEST_ADDRESS) refuse('the mail gives no https address for it')
  const url = await publicUrl(address).catch((error: unknown) => {
    throw error instanceof Refusal ? new Refusal('invalid_input', error.message) : error
  })
  return { url: url.href, signers: await signersOf(mail, network, signal) }
}
