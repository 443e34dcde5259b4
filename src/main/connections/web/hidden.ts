// What a page keeps from its readers' eyes, as far as its own markup tells. Its style sheets are not fetched.
import type { Element } from './html.ts'

const NEVER_SHOWN = new Set('title script style noscript template svg iframe object canvas datalist rp'.split(' '))
const ZERO = String.raw`(?:0+\.?0*|\.0+)[a-z%]*`
const declaring = (pattern: string): RegExp => new RegExp(`(?:^|;)(?:${pattern})(?:!important)?(?:;|$)`)
const UNSEEN = declaring(
  `display:none|(?:content-)?visibility:(?:hidden|collapse)|opacity:${ZERO}|(?:left|top|text-indent):-\\d{4,}[a-z]*`,
)
const FLAT = declaring(`(?:max-)?(?:height|width):${ZERO}`)
const CLIPPED = declaring('overflow:hidden')
const UNREADABLE = declaring(`font-size:(?:${ZERO}|1px)|color:transparent`)

const squeezed = (css: string): string => css.toLowerCase().replaceAll(/\s/g, '')
const isUnseen = (css: string): boolean => UNSEEN.test(css) || (FLAT.test(css) && CLIPPED.test(css))

/** The plain ".class" and "#id" selectors that hide an element, and those that may show it again on some screen. */
function selectorsIn(sheet: string): { hiding: Set<string>; showing: Set<string> } {
  const [hiding, showing] = [new Set<string>(), new Set<string>()]
  let depth = 0
  for (const block of sheet.replaceAll(/\/\*[^]*?(?:\*\/|$)/g, '').split('}')) {
    const pieces = block.split('{')
    const [selectors, css] = [pieces.at(-2)?.split(';').at(-1) ?? '', squeezed(pieces.at(-1) ?? '')]
    depth = Math.max(0, depth + pieces.length - 2)
    const names = selectors.split(',').map((each) => each.trim().replaceAll('\\', ''))
    if (!isUnseen(css) && /(?:^|;)(?:display|visibility):/.test(css)) for (const name of names) showing.add(name)
    else if (isUnseen(css) && depth === 0) for (const name of names) hiding.add(name)
  }
  return { hiding, showing }
}

/** `sheet` is the text of the page's own style elements. */
export function hiddenBy(sheet: string): (element: Element) => boolean {
  const { hiding, showing } = selectorsIn(sheet)
  return ({ name, attribs, children }) => {
    if (NEVER_SHOWN.has(name) || (name === 'dialog' && !('open' in attribs))) return true
    if ('hidden' in attribs && attribs.hidden !== 'until-found') return true
    const css = squeezed(attribs.style ?? '')
    // Layouts set a font size of 0 on a row, and a real one on each thing in it.
    const isRestyled = children.some((child) => 'attribs' in child && (child.attribs.style || child.attribs.class))
    if (isUnseen(css) || (UNREADABLE.test(css) && !isRestyled)) return true
    const names = [`#${attribs.id}`, ...(attribs.class?.split(/\s+/) ?? []).map((each) => `.${each}`)]
    const hidden = names.some((each) => hiding.has(each))
    return hidden && !names.some((each) => showing.has(each))
  }
}
