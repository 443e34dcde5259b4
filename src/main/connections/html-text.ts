// The text of a mail, a document or a page that is written in HTML.
import { isMainThread } from 'node:worker_threads'
import { inBackground } from './background/index.ts'

const LONGEST_HTML = 1_000_000
/** The parser's time grows with the square of the nesting, so even a short text can be slow. */
const MOST_LIGHT_TAGS = 10_000

/** Links stay as text. Nothing is fetched. */
export async function textOfHtml(html: string, maxDepth = 200): Promise<string> {
  if (isMainThread && html.split('<', MOST_LIGHT_TAGS).length === MOST_LIGHT_TAGS)
    return inBackground('html', 'textOfHtml', [html, maxDepth])
  const { convert } = await import('html-to-text')
  const text = convert(html.slice(0, LONGEST_HTML), {
    wordwrap: false,
    limits: { maxDepth, ellipsis: '…' },
    selectors: [
      { selector: 'img', format: 'skip' },
      { selector: 'a', options: { hideLinkHrefIfSameAsText: true } },
      // Left inline, the cells "2" and "40.00" would run together into another price.
      ...['td', 'th'].map((selector) => ({
        selector,
        format: 'inlineSurround',
        options: { prefix: '', suffix: ' | ' },
      })),
      { selector: 'tr', format: 'block', options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
      ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, options: { uppercase: false } })),
    ],
  })
  const tidy = text
    .split('\n')
    .map((line) => line.trimEnd().replace(/ ?\|$/, ''))
    .join('\n')
    .replaceAll(/\n{3,}/g, '\n\n')
    .trim()
  return html.length > LONGEST_HTML ? `${tidy}\n[The rest is too long to read.]` : tidy
}
