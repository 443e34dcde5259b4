// Opening a link can confirm, cancel or unsubscribe, and an address that a model composed can carry private text out.
// So only two kinds are opened unasked: the person's own, and those on a page of a site that they listed.
import { domainToUnicode } from 'node:url'
import type { ReadGrant, TaskPacket } from '../../../../schemas/types.generated.ts'
import type { Permit, ReadContext } from '../../domain/connection.ts'
import { sourcesIn } from '../../domain/offered.ts'
import { Refusal } from '../../domain/refusal.ts'
import { clip, oneLine } from '../../domain/text.ts'
import { phishingWarning } from '../links.ts'
import { addressFrom, finderOf, meantAmong, siteOf } from './address.ts'
import { type Page, pagesIn, urlOf } from './pages.ts'

export interface Leave {
  /** What is opened: the address as its source has it. */
  url: URL
  /** Null if none is needed. */
  permit: Permit | null
  isPersonal: boolean
}

const WHAT_OPENING_DOES =
  'Opening a link tells the site that you did, and can confirm, cancel or unsubscribe. If it redirects, the app follows. No cookie or password is sent.'

export function sitesOf({ scope }: ReadGrant): URL[] {
  return (scope.sites?.split(/[,;]?(?:\s+|$)|(?<!\/\S*)[,;]/) ?? []).filter(Boolean).map((written) => {
    const url = addressFrom(written)
    if (url && /^[\w-]+(\.[\w-]+)+$/.test(url.hostname)) return url
    throw new Refusal('invalid_input', `“${clip(oneLine(written), 200)}” is not a site. Write one like example.org.`)
  })
}

function readable({ pathname, search }: URL): string {
  const params = [...new URLSearchParams(`${pathname.replaceAll('+', '%2B')}${search}`)]
  return oneLine(params.map((pair) => pair.filter(Boolean).join('=')).join('&'))
}

function permitFor(url: URL, stood: string, warnings: string[]): Permit {
  const unicode = domainToUnicode(url.hostname)
  return {
    question: `May the agent open a page at ${url.host}?`,
    whyYours: WHAT_OPENING_DOES,
    fields: [
      { label: 'Site', value: url.host },
      { label: 'Full address', value: url.href },
      ...(url.href.includes('%') ? [{ label: 'Decoded', value: readable(url) }] : []),
      { label: 'Where it is from', value: stood },
    ],
    warnings: [
      ...warnings,
      ...(unicode === url.hostname
        ? []
        : [`The site’s name is shown elsewhere as “${unicode}”. Such letters can imitate another site.`]),
    ],
    button: 'Open it once',
  }
}

/** Whether the person named it, or its whole site, among the things that the job may not do. */
export async function forbids({ forbidden }: TaskPacket, url: URL): Promise<boolean> {
  const finders = await Promise.all([url, new URL(url.origin)].map(finderOf))
  return finders.some((findIn) => forbidden.some(findIn))
}

export async function leaveFor(wanted: URL, context: ReadContext): Promise<Leave> {
  const { packet, grant, evidence, personsWords, alsoReads } = context
  const findIn = await finderOf(wanted)
  const first = (texts: string[]): URL | undefined => texts.map(findIn).find(Boolean)
  const sites = sitesOf(grant)
  const isListed = (address: string): boolean => sites.some((each) => siteOf(each) === siteOf(new URL(address)))

  const given = meantAmong(sites, wanted) ?? first(personsWords)
  const isForbidden = await forbids(packet, wanted)
  if (given && !isForbidden) return { url: given, permit: null, isPersonal: false }

  const site = siteOf(wanted)
  const linkOn = ({ links, parts }: Page): URL | undefined =>
    meantAmong(
      links.flatMap(({ url }) => (url.includes(site) ? new URL(url) : [])),
      wanted,
    ) ?? first(parts)
  const linking = pagesIn(evidence).flatMap((page) => {
    const url = linkOn(page)
    return url ? { page, url } : []
  })
  // A page that a stranger's redirect chose, even on a listed site, may show the stranger's links.
  const vouched = linking.find(({ page }) => !page.isPersonal && page.route.every(isListed))
  if (vouched && !isForbidden) return { url: vouched.url, permit: null, isPersonal: false }

  const forbidden = isForbidden ? ['You named this address among the things that the job may not do.'] : []
  const others = evidence.filter(({ connection }) => connection !== 'web')
  for (const source of sourcesIn(others)) {
    const url = findIn(source.whole)
    if (!url) continue
    const read = others.find(({ id }) => id === source.ref?.evidenceId)
    const stood = source.letter?.from
      ? `A mail from ${source.letter.from}`
      : oneLine(`${read?.source}. ${read?.summary}`)
    return { url, permit: permitFor(url, stood, [...forbidden, ...phishingWarning(url, source)]), isPersonal: true }
  }
  const [linked] = linking
  if (linked) {
    const { url, page } = linked
    return { url, permit: permitFor(url, `The page ${urlOf(page).href}`, forbidden), isPersonal: page.isPersonal }
  }
  if (given) return { url: given, permit: permitFor(given, 'Your own words', forbidden), isPersonal: false }
  const known = new Intl.ListFormat('en').format(['your words', ...alsoReads])
  const leak = `All of this address reaches the site. Check that it gives away nothing of ${known}.`
  return { url: wanted, permit: permitFor(wanted, 'The agent composed it', [...forbidden, leak]), isPersonal: false }
}
