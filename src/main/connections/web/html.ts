// A page as its reader sees it: the text, and where the links lead.
import { DomHandler, DomUtils, Parser } from 'htmlparser2'
import { Refusal } from '../../domain/refusal.ts'
import { clip, oneLine } from '../../domain/text.ts'
import { textOfHtml } from '../html-text.ts'
import { addressFrom } from './address.ts'
import { hiddenBy } from './hidden.ts'
import type { Link, Reading } from './pages.ts'

export type Element = ReturnType<typeof DomUtils.findAll>[number]
type Parent = Element | DomHandler['root']

/** As deep as Chromium nests. */
const DEEPEST = 512
/** A page with less text than these is only the frame around a script, or around a sign-in form. */
const BARE_FRAME = 200
const BARE_FORM = 1500
/** The converter would run these into their neighbours, and so two numbers into one. */
const BLOCKS = new Set('address button caption dd dt figcaption label legend li option summary textarea'.split(' '))
const STRUCK = new Set(['del', 's', 'strike'])

/** It refuses while parsing, since each further level costs the parser more. */
class ShallowTree extends DomHandler {
  override onopentag(name: string, attribs: Record<string, string>): void {
    if (this.tagStack.length > DEEPEST) throw new Refusal('invalid_input', `It is nested more than ${DEEPEST} deep.`)
    super.onopentag(name, attribs)
  }
}

function prune(parent: Parent, isHidden: (element: Element) => boolean): void {
  parent.children = parent.children.filter((child) =>
    DomUtils.isTag(child) ? !isHidden(child) : DomUtils.isText(child),
  )
  for (const child of parent.children) if (DomUtils.isTag(child)) prune(child, isHidden)
}

/** Without attributes, so that what is left is small and holds no address. */
function bareHtml({ children }: Parent): string {
  const pieces = children.map((child) => {
    if (!DomUtils.isTag(child)) return DomUtils.getOuterHTML(child, { encodeEntities: 'utf8' })
    const [{ name, attribs }, inner] = [child, bareHtml(child)]
    if (name === 'br' || name === 'hr') return '<br>'
    if (STRUCK.has(name) || /line-through/.test(attribs.style ?? '')) return ` (struck out: ${inner}) `
    // Raised cents or the mark of a footnote would become more digits of a price.
    if (name === 'sup' && /^\d/.test(inner)) return `^${inner}`
    if (name === 'a') return ` ${inner} `
    return BLOCKS.has(name) ? `<div>${inner}</div>` : `<${name}>${inner}</${name}>`
  })
  return pieces.join('')
}

function linkOf(anchor: Element, base: URL): Link[] {
  const url = anchor.attribs.href === undefined ? null : addressFrom(anchor.attribs.href, base)
  const [image] = DomUtils.getElementsByTagName('img', anchor, true, 1)
  const label =
    oneLine(DomUtils.textContent(anchor)) || oneLine(image?.attribs.alt ?? anchor.attribs['aria-label'] ?? '')
  return url ? [{ label: clip(label, 60), url: url.href }] : []
}

export async function readHtml(html: string, url: URL): Promise<Reading> {
  const tree = new ShallowTree()
  new Parser(tree).end(html)
  const all = (name: string): Element[] => DomUtils.getElementsByTagName(name, tree.root)
  const title = all('title').find(({ parent }) => !parent || !DomUtils.isTag(parent) || parent.name !== 'svg')
  const base = addressFrom(all('base')[0]?.attribs.href ?? '', url) ?? url
  const hasScript = all('script').length > 0
  const refresh = all('meta').find(({ attribs }) => attribs['http-equiv']?.toLowerCase() === 'refresh')
  const [, target] = /url ?= ?['"]?([^'"]+)/i.exec(refresh?.attribs.content ?? '') ?? []
  const onward = target ? addressFrom(target, base) : null

  prune(tree.root, hiddenBy(DomUtils.textContent(all('style'))))
  const text = await textOfHtml(bareHtml(tree.root), DEEPEST)
  const hasPassword = all('input').some(({ attribs }) => attribs.type?.toLowerCase() === 'password')
  return {
    title: title ? DomUtils.textContent(title) : '',
    text,
    links: [
      ...(onward ? [{ label: 'It sends browsers on to', url: onward.href }] : []),
      ...all('a').flatMap((each) => linkOf(each, base)),
    ],
    notes: [
      ...(hasPassword && text.length < BARE_FORM ? ['It asks for a sign-in, which the app does not do.'] : []),
      ...(hasScript && !hasPassword && text.length < BARE_FRAME
        ? ['It shows next to nothing without JavaScript, which the app does not run.']
        : []),
    ],
  }
}
