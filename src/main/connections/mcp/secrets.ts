// Telling a server's secrets from its other settings, and keeping them out of all that it says.

const SECRET_NAME =
  /(?:key|token|secret|pass(?:word|wd|phrase)?|pwd|auth(?:orization)?|credential|cookie|signature|\b(?:pat|sig|pin|pw))s?\d*\b/i
const NAMES_A_PLACE = /\b(?:file|path|dir|url|uri|host|port|mode|type|method|timeout)$|^\W*no\b/i
const KNOWN_TOKEN =
  /\b(?:(?:sk|pk|rk|ghp|gho|ghs|glpat|github_pat|xox[a-z]|ntn|sbp|hf|pat)[-_]|eyJ|AKIA|AIza)(?=[\w.-]*[A-Z\d])[\w.-]{16,}/g
const ADDRESS = /[a-z][\w+.-]{0,30}:\/\/\S+/gi
const SHORTEST = 4

export const HIDDEN = '[secret hidden]'

export function isSecretName(name: string): boolean {
  const words = name.replaceAll('_', ' ')
  return SECRET_NAME.test(words) && !NAMES_A_PLACE.test(words)
}

/** Unlike a word, a date or a version. */
function looksRandom(text: string): boolean {
  const mixed = text.split(/[^a-z\d]+/i).filter((piece) => /\d/.test(piece) && /[a-z]/i.test(piece))
  return mixed.join('').length >= 12 || /[a-z]{24}|\d{9}/i.test(text)
}

const captured = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map(([all, part]) => part ?? all)

function secretsInAddress(address: string): string[] {
  const [, user, password] = /:\/\/([^/:@]*)(?::([^/]*))?@/.exec(address) ?? []
  const afterHost = address.replace(/^.*?:\/\/[^/?#]*/, '').split(/[/?#&]/)
  return [password ?? user ?? '', ...afterHost.map((part) => part.replace(/^[\w.-]+=(?!=|$)/, '')).filter(looksRandom)]
}

/** The parts of a word that are secrets by their form, or by the option that comes before the word. */
export function secretsIn(word: string, before = ''): string[] {
  const isValue = /^-[\w-]+$/.test(before) && !/^[-/~.]/.test(word)
  const named = [...word.matchAll(/(?<![\w-])(?=([\w-]+)"?(?:=|: ?)"?(?:(?:Bearer|Basic|Token) )?([^\s&;"]+))/gi)]
  const found = [
    ...(isValue && isSecretName(before) ? [word] : []),
    ...named.flatMap(([, name = '', value = '']) => (isSecretName(name) && !/^[/~]/.test(value) ? value : [])),
    ...captured(word, /\bBearer (\S+)/g),
    ...captured(word, KNOWN_TOKEN),
    ...captured(word, ADDRESS).flatMap(secretsInAddress),
    ...(/^[\w-]{24,}={0,2}$/.test(word) && !word.startsWith('-') && looksRandom(word) ? [word] : []),
  ]
  return longestFirst(
    found.filter((secret) => secret !== '' && !secret.includes('${') && !/^(?:true|false)$/.test(secret)),
  )
}

function longestFirst(texts: string[]): string[] {
  return [...new Set(texts)].toSorted((one, other) => other.length - one.length)
}

/** Hiding every value would garble what is read: NODE_ENV=production must not hide that word in each result. */
export function secretsOf(name: string, value: string): string[] {
  const isPlace = /^(?:~?\/[\w.-]+\/|[a-z]:\\|[a-z][\w+.-]*:\/\/)/i.test(value)
  const isPlain = isPlace || value.split(/[\s/.,:@_-]+/).every((piece) => /^(?:\p{L}{0,15}|v?\d{1,5})$/u.test(piece))
  const isSecret = isSecretName(name) ? !/^(?:true|false)$/i.test(value) : !isPlain
  return [...(isSecret ? [value, value.replace(/^(?:Bearer|Basic|Token) /i, '')] : []), ...secretsIn(value)]
}

/** Each secret as it may come back: plain, line by line, in JSON, in an address or in Base64. */
export function spellingsOf(secrets: string[]): string[] {
  const spellings = secrets
    .filter((secret) => secret.length >= SHORTEST)
    .flatMap((secret) => [
      secret,
      ...secret.split('\n').filter((line) => line.length >= 16),
      JSON.stringify(secret).slice(1, -1),
      encodeURIComponent(secret.toWellFormed()),
      Buffer.from(secret).toString('base64').replace(/=+$/, ''),
    ])
  return longestFirst(spellings)
}

export function hide(text: string, spellings: string[]): string {
  if (!spellings.some((spelling) => text.includes(spelling))) return text
  const any = spellings.map((spelling) => spelling.replaceAll(/[\\^$.*+?()[\]{}|]/g, String.raw`\$&`)).join('|')
  return text.replaceAll(new RegExp(any, 'g'), HIDDEN)
}
