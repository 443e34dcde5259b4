// Web addresses as people and models write them.
import { domainToUnicode } from 'node:url'

export const LONGEST_ADDRESS = 2000
const LONGEST_HOST = 253

/** As it is requested: over https, and without the fragment, which never leaves a browser. Null if it is no web address. */
export function addressFrom(written: string, base?: URL): URL | null {
  const text = written.trim()
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i.test(text)
  const url = URL.parse(hasScheme || base ? text : `https://${text}`, base?.href)
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') return null
  url.protocol = 'https:'
  url.hash = ''
  const isTooLong = url.href.length > LONGEST_ADDRESS || url.hostname.length > LONGEST_HOST
  return url.username || url.password || isTooLong ? null : url
}

/** With or without "www." it is one site. Any other subdomain may be a stranger's. */
export const siteOf = ({ host }: URL): string => host.replace(/^www\./, '')

const loosely = (url: URL): string => `${siteOf(url)}${url.pathname}${url.search}`.replace(/[/.,;:!?')\]]+$/, '')

/** The one that a model meant. It is opened as it was written, so the model's slips carry nothing out. */
export function meantAmong(known: URL[], wanted: URL): URL | undefined {
  const key = loosely(wanted)
  return known.find(({ href }) => href === wanted.href) ?? known.find((each) => loosely(each) === key)
}

/** Returns a function that finds that address in running text, whole: its first half may be another site. */
export async function finderOf(wanted: URL): Promise<(text: string) => URL | undefined> {
  const { LinkifyIt } = await import('linkify-it')
  const names = [wanted.hostname, domainToUnicode(wanted.hostname)].map((name) => name.replace(/^www\./, ''))
  // The library knows few top-level domains, and only this one matters here.
  const endings = names.flatMap((name) => /\.([\p{L}\p{M}\d-]+)$/u.exec(name)?.[1] ?? [])
  const links = new LinkifyIt({ fuzzyLink: true }).tlds(endings, true)
  return (text) => {
    const lower = text.toLowerCase()
    if (!names.some((name) => lower.includes(name))) return undefined
    // It would take a closing quotation mark, or the full stop of a Chinese sentence, for part of the path.
    const found = (links.match(text.replaceAll(/[“”„«»。，、]/g, ' ')) ?? []).flatMap(
      ({ url }) => addressFrom(url) ?? [],
    )
    return meantAmong(found, wanted)
  }
}
