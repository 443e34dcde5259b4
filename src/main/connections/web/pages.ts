// A page is kept whole in the evidence of the read that opened it. That is all the memory that the connection has.
import type { Evidence, JsonObject, Passage } from '../../../../schemas/types.generated.ts'
import type { Finding } from '../../domain/connection.ts'
import { sha256 } from '../../domain/digest.ts'
import { type Source, sourcesIn } from '../../domain/offered.ts'
import { Refusal } from '../../domain/refusal.ts'
import { clip, count } from '../../domain/text.ts'

const LINKS_PER_PART = 40
/** A longer one is for tracking, and not worth its tokens. */
const LONGEST_LISTED = 300

export type Link = { label: string; url: string }
export type Reading = { title: string; text: string; links: Link[]; notes: string[] }
export type Content = Omit<Reading, 'text'> & { parts: string[] }

export type Page = Content & {
  /** Each address that was asked. The last is the page's own. */
  route: string[]
  /** It was opened by a link in a mail or a document, so it may be the person's own, with buttons that act. */
  isPersonal: boolean
}

export const urlOf = ({ route }: Page): URL => new URL(route.at(-1) ?? '')

/** The reads that went out, whatever came back. */
export function openingsIn(evidence: Evidence[]): Evidence[] {
  return evidence.filter(({ connection, input }) => connection === 'web' && (input.part ?? 1) === 1)
}

function pageOf({ passages }: Evidence): Page | null {
  const kept = passages[0]?.data as Omit<Page, 'parts'> | undefined
  return kept ? { ...kept, parts: passages.map(({ text }) => text) } : null
}

/** Newest first. */
export function pagesIn(evidence: Evidence[]): Page[] {
  return openingsIn(evidence)
    .toReversed()
    .flatMap((each) => pageOf(each) ?? [])
}

/** A page's own address and its links are not in its text. Those that a mail led to would shed that mail's warnings. */
export function addressesOnPages(evidence: Evidence[]): Source[] {
  return openingsIn(evidence).flatMap((read) => {
    const [page, [source]] = [pageOf(read), sourcesIn([read])]
    if (!page || !source || page.isPersonal) return []
    return { ...source, whole: [...page.route, ...page.links.map(({ url }) => url)].join('\n') }
  })
}

export function findingOf(page: Page, part: number): Finding {
  const { parts: texts, ...kept } = page
  const { href, host } = urlOf(page)
  const links = page.links.filter(({ url }) => url.length <= LONGEST_LISTED)
  const parts = Math.max(1, texts.length, Math.ceil(links.length / LINKS_PER_PART))
  if (part > parts) throw new Refusal('invalid_input', `It has only ${count(parts, 'part')}.`)
  const passages = (texts.length > 0 ? texts : ['(no text)']).map((text, index): Passage => ({
    id: `web_${sha256(href).slice(0, 8)}:${index + 1}`,
    place: clip(href, 170) + (texts.length > 1 ? `, part ${index + 1}` : ''),
    text,
    ...(index === 0 && { data: kept }),
  }))
  const passage = passages[part - 1]
  const listed = links.slice((part - 1) * LINKS_PER_PART, part * LINKS_PER_PART)
  const shown: JsonObject = {
    url: page.route[0] ?? href,
    ...(part === 1 && page.route.length > 1 && { redirected_to: clip(href, LONGEST_LISTED) }),
    ...(part === 1 && page.title && { title: page.title }),
    ...(passage && { passage_id: passage.id, text: passage.text }),
    ...(listed.length > 0 && { links: listed.map(({ label, url }) => `${label} ${url}`.trim()) }),
    ...(part === 1 && page.notes.length > 0 && { warnings: page.notes }),
    ...(part < parts && { next_part: part + 1, parts }),
  }
  return {
    source: clip(href, 500),
    summary: `Read ${part > 1 ? `part ${part} of ` : ''}${page.title ? `“${page.title}”` : 'a page'} at ${host}.`,
    passages: part === 1 ? passages : passages.slice(part - 1, part),
    warnings: page.notes.map((note) => `The page at ${host}: ${note}`),
    shown,
  }
}
