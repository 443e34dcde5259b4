// Looks for secrets in bytes. It shares no code with the app's own hiding, so as not to share its blind spots.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** What was seen, by where it was seen. */
export type Places = Record<string, string | Buffer>

/** What stays the same whatever stands around it, as a user name does in Basic and in SASL PLAIN. */
function base64At(offset: number, text: string) {
  const bytes = Buffer.concat([Buffer.alloc(offset), Buffer.from(text)])
  return bytes.toString('base64').slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3))
}

function spellings(text: string) {
  const inJson = (inner: string) => JSON.stringify(inner).slice(1, -1)
  return Object.entries({
    plain: text,
    JSON: inJson(text),
    'JSON in JSON': inJson(inJson(text)),
    URL: encodeURIComponent(text),
    hex: Buffer.from(text).toString('hex'),
    ...Object.fromEntries([0, 1, 2].map((offset) => [`Base64 at ${offset}`, base64At(offset, text)])),
  }).flatMap(([name, spelling]) => [
    { name, bytes: Buffer.from(spelling) },
    { name: `${name}, in UTF-16`, bytes: Buffer.from(spelling, 'utf16le') },
  ])
}

/** Either half of a secret counts, since a message may have been cut short in the middle of it. */
export function leaks(secrets: Record<string, string>, places: Places) {
  return Object.entries(secrets).flatMap(([secret, value]) => {
    const wanted = [value.slice(0, value.length / 2), value.slice(value.length / 2)].flatMap(spellings)
    return Object.entries(places).flatMap(([place, content]) => {
      const haystack = Buffer.isBuffer(content) ? content : Buffer.from(content)
      const found = wanted.find(({ bytes }) => haystack.includes(bytes))
      if (!found) return []
      const at = haystack.indexOf(found.bytes)
      return { secret, place, spelling: found.name, after: haystack.toString('latin1', Math.max(0, at - 100), at) }
    })
  })
}

/** Every file, however deep. The names are searched too. */
export function filesIn(folder: string): Places {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
  return { [folder]: paths.join('\n'), ...Object.fromEntries(paths.map((path) => [path, readFileSync(path)])) }
}
