import { Refusal } from '../../domain/refusal.ts'
import { endingOf } from './file-names.ts'

export interface Document {
  name: string
  /** The media type, if a mail gave one. */
  type?: string
  bytes: Uint8Array
}

/** Endings, then media types. */
const KINDS = {
  pdf: ['.pdf', 'application/pdf'],
  table: ['.csv', '.tsv', 'text/csv', 'text/tab-separated-values'],
  mail: ['.eml', 'message/rfc822'],
  calendar: ['.ics', 'text/calendar', 'application/ics'],
  html: ['.html', '.htm', 'text/html'],
  text: ['.txt', '.md', '.json', '.xml', '.ofx', '.qif'],
}

type Kind = keyof typeof KINDS

export const ENDINGS = Object.values(KINDS).flatMap((marks) => marks.filter((mark) => mark.startsWith('.')))

export function isPdf(bytes: Uint8Array): boolean {
  return /^\s*%PDF-/.test(String.fromCharCode(...bytes.subarray(0, 20)))
}

/** Throws a `Refusal` that says what to do, for a kind that can't be read. */
export function kindOf({ name, type = '', bytes }: Document): Kind {
  if (isPdf(bytes)) return 'pdf'
  const ending = endingOf(name)
  for (const mark of [ending, type]) {
    const kind = (Object.keys(KINDS) as Kind[]).find((each) => KINDS[each].includes(mark))
    if (kind) return kind
  }
  if (type ? /^(?:text|message)\//.test(type) : ending === '') return 'text'
  throw new Refusal(
    'invalid_input',
    /^\.(?:png|jpe?g|gif|webp|heic|tiff?)$/.test(ending)
      ? 'It is a picture, and the text in a picture can’t be read.'
      : `Files of this kind can’t be read. Save it as ${/^\.(?:xls|ods|numbers)/.test(ending) ? '“CSV UTF-8”' : 'a PDF'}.`,
  )
}
