// From the bytes that a site sent to the text that is kept.
import { isUtf8 } from 'node:buffer'
import { MIMEType } from 'node:util'
import { brotliDecompressSync, unzipSync } from 'node:zlib'
import { legacyHookDecode } from '@exodus/bytes/encoding.js'
import sniffEncoding from 'html-encoding-sniffer'
import { Refusal } from '../../domain/refusal.ts'
import { clip, oneLine } from '../../domain/text.ts'
import type { Excerpt } from '../documents/excerpt.ts'
import { MOST_BYTES, TOO_LARGE } from './download.ts'
import { readHtml } from './html.ts'
import type { Content, Link, Reading } from './pages.ts'

const PART_LENGTH = 6000
const MOST_PARTS = 25
const MOST_LINKS = 400
const MOST_NOTES = 5
/** Zero-width and tag characters, in which a page can write to the model alone. Joiners are part of spelling. */
const INVISIBLE = /(?![\p{Join_Control}\n\t])[\p{Cf}\p{Cc}\p{Variation_Selector}]/gu

interface Sent {
  url: string
  type: string | undefined
  compression: string | undefined
  body: Uint8Array
}

function unpacked({ compression = 'identity', body }: Sent): Uint8Array {
  if (/^(identity)?$/i.test(compression)) return body
  try {
    return (/^br$/i.test(compression) ? brotliDecompressSync : unzipSync)(body, { maxOutputLength: MOST_BYTES })
  } catch (error) {
    const isTooLarge = Object(error).code === 'ERR_BUFFER_TOO_LARGE'
    throw new Refusal('invalid_input', isTooLarge ? TOO_LARGE : 'It is compressed in a way that can’t be unpacked.')
  }
}

function typeOf({ type = '' }: Sent): MIMEType {
  try {
    return new MIMEType(type)
  } catch {
    return new MIMEType('text/html')
  }
}

async function readPdf(bytes: Uint8Array): Promise<Reading> {
  const { pdfExcerpt } = await import('../documents/pdf.ts')
  const reading: Reading = { title: '', text: '', links: [], notes: [] }
  for (let from: number | null = 1; from !== null && reading.text.length <= MOST_PARTS * PART_LENGTH;) {
    // A copy, because the library empties what it is given.
    const { parts, notes, next }: Excerpt = await pdfExcerpt(new Uint8Array(bytes), from)
    for (const { place, text } of parts) reading.text += `[${place}]\n${text}\n\n`
    reading.notes = [...reading.notes, ...notes].slice(0, MOST_NOTES)
    from = next
  }
  return reading
}

async function read(sent: Sent): Promise<Reading> {
  const [bytes, { essence, params }] = [unpacked(sent), typeOf(sent)]
  // Sites often send a PDF under another type.
  if (essence === 'application/pdf' || String.fromCharCode(...bytes.subarray(0, 5)) === '%PDF-') return readPdf(bytes)
  const isHtml = essence === 'text/html' || essence === 'application/xhtml+xml'
  if (!isHtml && !/^text\/|[/+](json|xml)$/.test(essence))
    throw new Refusal('invalid_input', `It is of the type ${clip(essence, 100)}, which can’t be read as text.`)
  const encoding = sniffEncoding(bytes, {
    transportLayerEncodingLabel: params.get('charset') ?? undefined,
    defaultEncoding: isUtf8(bytes) ? 'UTF-8' : 'windows-1252',
  })
  const text = legacyHookDecode(bytes, encoding)
  return isHtml ? readHtml(text, new URL(sent.url)) : { title: '', text, links: [], notes: [] }
}

/** Each ends at a line or a word if it can, so that no price is cut in two. */
function partsOf(text: string): string[] {
  const parts: string[] = []
  for (let rest = text; rest && parts.length <= MOST_PARTS;) {
    const most = rest.slice(0, PART_LENGTH).replace(/\p{Surrogate}$/u, '')
    const gap = ['\n', ' ', ','].map((mark) => most.lastIndexOf(mark)).find((at) => at > PART_LENGTH / 2)
    const end = rest.length > PART_LENGTH && gap ? gap + 1 : most.length
    parts.push(rest.slice(0, end).trimEnd())
    rest = rest.slice(end).trimStart()
  }
  return parts
}

/** Each once, by its first label, and the site's own first. */
function listed(links: Link[], page: URL): Link[] {
  const labels = new Map<string, string>()
  for (const { url, label } of links) if (url !== page.href && !labels.get(url)) labels.set(url, visible(label))
  const isForeign = ({ url }: Link): number => Number(!url.startsWith(`${page.origin}/`))
  return [...labels]
    .map(([url, label]) => ({ label, url }))
    .sort((one, other) => isForeign(one) - isForeign(other))
    .slice(0, MOST_LINKS)
}

const visible = (text: string): string => text.toWellFormed().replaceAll(INVISIBLE, '').trim()

export async function contentOf(sent: Sent): Promise<Content> {
  const { title, text, links, notes } = await read(sent)
  const parts = partsOf(visible(text))
  const cut = `It is too long to read whole: only about its first ${(MOST_PARTS * PART_LENGTH).toLocaleString('en-US')} characters were kept.`
  return {
    title: clip(oneLine(visible(title)), 150),
    parts: parts.slice(0, MOST_PARTS),
    links: listed(links, new URL(sent.url)),
    notes:
      parts.length > MOST_PARTS ? [...notes, cut] : parts.length + notes.length > 0 ? notes : ['It holds no text.'],
  }
}
