import { inflateSync } from 'node:zlib'
import { extractText, extractTextItems, getDocumentProxy, type StructuredTextItem } from 'unpdf'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { clip, count, oneLine } from '../../domain/text.ts'
import { type Excerpt, EXCERPT_LENGTH, LONGEST_PART, noSuchPart, placesNamed } from './excerpt.ts'

const MOST_PAGES = 2000
const PAGES_AT_ONCE = 50
const UNPACKED_MEGABYTES = 50
const BEST_DEFLATION = 1032

function refuseUnopened(error: unknown): never {
  throw new Refusal(
    'invalid_input',
    Object(error).name === 'PasswordException'
      ? 'It is locked with a password. Open it, and save or print a copy without one.'
      : `It is damaged: ${clip(oneLine(messageOf(error)), 200)}`,
  )
}

/** The library would unpack a stream until it is stopped for its time or weight. This refuses the plain case at once. */
function checkUnpacked(file: Buffer): void {
  const maxOutputLength = UNPACKED_MEGABYTES * 2 ** 20
  for (let start = file.indexOf('stream'); start >= 0;) {
    const end = file.indexOf('endstream', start)
    if (end < 0) return
    // Pictures are large, and are never unpacked.
    const isPicture = /\/Subtype\s*\/Image/.test(file.toString('latin1', Math.max(0, start - 1000), start))
    if (!isPicture && (end - start) * BEST_DEFLATION > maxOutputLength)
      try {
        inflateSync(file.subarray(file.indexOf('\n', start) + 1, end), { maxOutputLength })
      } catch (error) {
        if (error instanceof RangeError)
          throw new Refusal('invalid_input', `A part of it unpacks to more than ${UNPACKED_MEGABYTES} MB.`)
      }
    start = file.indexOf('stream', end + 'endstream'.length)
  }
}

function refuseLong(): never {
  throw new Refusal('invalid_input', `It has more than ${count(MOST_PAGES, 'page')}.`)
}

const pagesNamed = (pages: number[]): string => placesNamed('page', pages, PAGES_AT_ONCE)

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>

async function withPdf<Result>(bytes: Uint8Array, read: (pdf: Pdf) => Promise<Result>): Promise<Result> {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  checkUnpacked(file)
  // The library takes seconds to count so many. An edited file also holds old copies of its pages.
  if ((file.toString('latin1').match(/\/Type\s*\/Page\b/g)?.length ?? 0) > 5 * MOST_PAGES) refuseLong()
  // Left to itself, it passes over what it can't read, and an amount would be missing unnoticed.
  const pdf = await getDocumentProxy(bytes, { verbosity: 0, stopAtErrors: true }).catch(refuseUnopened)
  try {
    if (pdf.numPages > MOST_PAGES) refuseLong()
    return await read(pdf)
  } finally {
    await pdf.loadingTask.destroy()
  }
}

/** For each page, its pieces of text and where they stand. */
export function pdfPieces(bytes: Uint8Array): Promise<StructuredTextItem[][]> {
  return withPdf(bytes, async (pdf) => (await extractTextItems(pdf).catch(refuseUnopened)).items)
}

export function pdfExcerpt(bytes: Uint8Array, from: number): Promise<Excerpt> {
  return withPdf(bytes, async (pdf) => {
    const { numPages } = pdf
    const size = count(numPages, 'page')
    if (from > numPages) throw noSuchPart(size)
    const parts: Excerpt['parts'] = []
    const [blank, damaged, cut]: [number[], number[], number[]] = [[], [], []]
    let page = from
    for (let length = 0; page <= numPages && page < from + PAGES_AT_ONCE && length < EXCERPT_LENGTH; page++) {
      const read = await extractText(pdf, { pages: [page] }).catch(() => null)
      const text = read?.text.join('').trim()
      if (text) parts.push({ place: `page ${page}`, text: clip(text, LONGEST_PART) })
      else (read ? blank : damaged).push(page)
      if (text && text.length > LONGEST_PART) cut.push(page)
      length += text?.length ?? 0
    }
    const notes = [
      blank.length === numPages && 'It holds no text. It may be a scan, which can’t be read.',
      blank.length % numPages > 0 && `There is no text on ${pagesNamed(blank)}: scanned, or blank.`,
      damaged.length > 0 && `It is damaged, and ${pagesNamed(damaged)} could not be read.`,
      cut.length > 0 && `Only the first ${count(LONGEST_PART, 'character')} of ${pagesNamed(cut)} were read.`,
    ].filter((note) => note !== false)
    return { size, parts, notes, next: page <= numPages ? page : null }
  })
}
