// A name from a mail or a model becomes one that means the same, and nothing more, on Linux, macOS and Windows.
import { extname } from 'node:path'
import { Refusal } from '../../domain/refusal.ts'
import { oneLine, quote } from '../../domain/text.ts'

const MOST_BYTES = 200
const RESERVED = /^(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³]|conin\$|conout\$) *(?:\.|$)/i
/** A folder with one of these endings is a program to macOS, or a shortcut to Windows. */
const ACTIVE_FOLDER = /\.(?:app|bundle|workflow|plugin|pkg|kext|prefpane|scptd|\{[\da-f-]+\})$/i
/** What is allowed is listed, since the kinds of file that run when they are opened can't be. */
const DOCUMENTS = new Set(
  'pdf eml ics txt md csv tsv json xml ofx qif png jpg jpeg gif webp heic tif tiff docx xlsx pptx odt ods pkpass zip'
    .split(' ')
    .map((ending) => `.${ending}`),
)

/** Names that are equal in this form are one name on some systems. */
export function folded(name: string): string {
  return name.normalize('NFC').toLowerCase()
}

export function endingOf(name: string): string {
  return extname(name.trim()).toLowerCase()
}

function safeName(given: string): string {
  const name = oneLine(given.toWellFormed().replaceAll(/[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu, ''))
    .normalize('NFC')
    .replaceAll(/[<>:"/\\|?*]/g, '-')
    .replace(/[. ]+$/, '')
  const fault =
    (name === '' && 'is no name') ||
    (name.startsWith('.') && 'would be hidden') ||
    (RESERVED.test(name) && 'is reserved on Windows') ||
    (Buffer.byteLength(name) > MOST_BYTES && 'is too long')
  if (fault) throw new Refusal('invalid_input', `The name ${quote(given)} ${fault}. Give another.`)
  return name
}

export function safeFolderName(given: string): string {
  const name = safeName(given)
  if (ACTIVE_FOLDER.test(name))
    throw new Refusal('invalid_input', `A folder named ${quote(name)} passes for a program.`)
  return name
}

/** A file keeps the ending of its `original` name, so that no renaming changes what opens it. */
export function safeFileName(given: string, original: string): string {
  const ending = endingOf(original)
  if (!DOCUMENTS.has(ending))
    throw new Refusal(
      'invalid_input',
      `${quote(original)} is not a document or a picture, and could be a program. It can't be saved.`,
    )
  const name = safeName(given)
  return (DOCUMENTS.has(endingOf(name)) ? name.slice(0, -extname(name).length) : name) + ending
}
