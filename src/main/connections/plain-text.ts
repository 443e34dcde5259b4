// The text of a table or a document that the person brings.
import { isUtf8 } from 'node:buffer'
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { Refusal } from '../domain/refusal.ts'

const MOST_MEGABYTES = 10
const NOT_TEXT = 'It is not a PDF or text. Save it as a PDF, or as “CSV UTF-8”.'

/** `notes` say when a character may be wrong. `ifNotText` is the refusal for any other kind of file. */
export function plainText(bytes: Uint8Array, ifNotText = NOT_TEXT): { text: string; notes: string[] } {
  if (bytes.length > MOST_MEGABYTES * 2 ** 20)
    throw new Refusal('invalid_input', `It is larger than ${MOST_MEGABYTES} MB.`)
  const encoding = isUtf8(bytes) ? 'utf-8' : 'windows-1252'
  const text = legacyHookDecode(bytes, encoding)
  if (text.includes('\0')) throw new Refusal('invalid_input', ifNotText)
  // A byte order mark overrules the encoding, and leaves fewer characters than bytes.
  const isGuess = encoding !== 'utf-8' && text.length === bytes.length
  const note = 'It is not Unicode, so it was read as Western European. If names look garbled, save it as “CSV UTF-8”.'
  return { text, notes: isGuess ? [note] : [] }
}
