// Where the person is sent. It has to be copied from a source: an address that the model composed could carry text out.
import { Refusal } from '../../domain/refusal.ts'
import { clip, oneLine } from '../../domain/text.ts'

const LINKS = /(?<![^\s<>"'([:])https:\/\/[^\s<>"]+/gi
const PHONE = /^\+?[\d(][\d ()./-]{1,28}\d$/

export function checkedLink(link: string): URL {
  const url = /[\s\p{C}\\]/u.test(link) ? null : URL.parse(link)
  if (url?.protocol === 'https:' && !url.username && !url.password) return url
  throw new Refusal('invalid_input', `“${clip(oneLine(link), 200)}” is not a plain https address.`)
}

export function checkedPhone(phone: string): string {
  if (PHONE.test(phone)) return phone
  throw new Refusal('invalid_input', `“${oneLine(phone)}” is not a phone number.`)
}

/** The whole link, give or take the punctuation of the sentence: its first half may be another site. */
export function holdsLink(text: string, link: string): boolean {
  return (text.match(LINKS) ?? []).some(
    (found) => found.startsWith(link) && /^[.,;:!?')\]]*$/.test(found.slice(link.length)),
  )
}

export function holdsPhone(text: string, phone: string): boolean {
  const pieces = text.split(phone)
  return pieces.slice(1).some((after, index) => !/^[.-]?\d/.test(after) && !/\d[.-]?$/.test(pieces[index] ?? ''))
}
