// Telling a server's secrets from its other settings.

const SECRET_NAME =
  /(?:key|token|secret|pass(?:word|wd|phrase)?|pwd|auth(?:orization)?|credential|cookie|signature|\b(?:pat|sig|pin|pw))s?\d*\b/i
const NAMES_A_SETTING =
  /\b(?:file|path|dir|url|uri|host|port|mode|type|method|timeout|limit|project keys?)$|^\W*no\b|\bmax\b/i
/** These often look like a password, as gpt-4o does, and turn up in the answers of the server that is given them. */
const NAMES_NO_SECRET = /(?:^|_)(?:model|email|region|version)$/i
const PLACE = /^(?:(?:~|\.\.?)[/\\]|\/[\w.-]+(?:\/|$)|[a-z]:\\|[a-z][\w+.-]*:\/\/)/i
/** A reference, or what a shell runs to get the value, which the person must see. */
const STANDS_FOR_ONE = /\$\{|^["']?(?:\$\(|\$[A-Z_]+["']?$|`)|^(?:true|false)$/

export function isSecretName(name: string): boolean {
  const words = name.replaceAll(/[_-]/g, ' ')
  return SECRET_NAME.test(words) && !NAMES_A_SETTING.test(words)
}

/** Unlike a word (even one such as oauth2), a date or a version. */
function looksRandom(text: string): boolean {
  const mixed = text
    .split(/[^a-z\d]+/i)
    .filter((piece) => /\d/.test(piece) && /[a-z]/i.test(piece) && !/^[a-z]{1,6}\d[a-z]{0,6}$/.test(piece))
  return mixed.join('').length >= 12 || /[a-z]{24}|\d{9}/i.test(text)
}

export function isPlace(value: string): boolean {
  // One secret in 64 that is written in Base64 starts with a slash.
  return PLACE.test(value) && !(/^\/[a-z\d+/]+=*$/i.test(value) && looksRandom(value))
}

function isNamed(value: string, name: string): boolean {
  return isSecretName(name) && !/^--?[a-z-]+(?:=|$)/.test(value) && (!isPlace(value) || value.includes('://'))
}

/** Each is matched against the word before, a NUL, and the word. */
const FORMS: [RegExp, (secret: string, name: string) => boolean][] = [
  [/^(?<name>-[\w-]+)\0(?<secret>.+)/dgs, isNamed],
  [/(?:^(?:-e|--env)\0|\0(?=-))(?<name>[\w-]+)=(?<secret>.+)/dgs, isNamed],
  [/(?<![\w-])(?=(?<name>[\w-]+)"?(?:=|: ?)"?(?:(?:Bearer|Basic|Token) )?(?<secret>[^\s&;"]+))/dgi, isNamed],
  // In a database's connection string, it may have spaces.
  [/;(?:[Pp]assword|[Pp]wd)=(?<secret>[^;"]+)/dg, () => true],
  // A whole line in one word, as `sh -c` takes it.
  [/ (?=(?<name>--[\w-]+) +["']?(?<secret>[^\s&;|"']+))/dg, isNamed],
  [/\bBearer (?<secret>[^\s"']+)/dg, () => true],
  [
    /\b(?<secret>(?:(?:sk|pk|rk|ghp|gho|ghs|glpat|github_pat|xox[a-z]|ntn|sbp|hf|pat)[-_]|eyJ|AKIA|AIza)(?=[\w.-]*[A-Z\d])[\w.-]{16,})/dg,
    () => true,
  ],
  [/:\/\/[^\s/:@]*:(?<secret>[^\s/]+)@/dg, () => true],
  [/:\/\/(?<secret>[^\s/:@]+)@/dg, looksRandom],
  // A part of an address, unless that is a repository's, where it names the revision that is run.
  [/[/?#&](?<=(?<!git\+\w+):\/\/[^\s\0]{1,2000})(?:[\w.-]+=(?!=|$))?(?<secret>[^\s/?#&]+)/dg, looksRandom],
  [/\0(?!-)(?<secret>[\w-]{24,}={0,2})$/dg, looksRandom],
]

/** Where a word holds secrets, by their form or by the option that comes before it. In order, and apart. */
function spansIn(word: string, before: string): [number, number][] {
  const offset = before.length + 1
  const spans = FORMS.flatMap(([form, isSecret]) =>
    [...`${before}\0${word}`.matchAll(form)].flatMap(({ groups: { secret = '', name = '' } = {}, indices }) => {
      const [from = 0, to = 0] = indices?.groups?.secret ?? []
      return from >= offset && !STANDS_FOR_ONE.test(secret) && isSecret(secret, name) ? { from, to } : []
    }),
  )
  const apart: [number, number][] = []
  for (const { from, to } of spans.toSorted((one, other) => one.from - other.from)) {
    const last = apart.at(-1)
    if (last && from - offset <= last[1]) last[1] = Math.max(last[1], to - offset)
    else apart.push([from - offset, to - offset])
  }
  return apart
}

/** Only where it stands as a secret: the password "postgres" is also a scheme, a user and a database. */
export function withSecretsReplaced(word: string, by: (secret: string) => string, before = ''): string {
  let [text, done] = ['', 0]
  for (const [from, to] of spansIn(word, before))
    [text, done] = [text + word.slice(done, from) + by(word.slice(from, to)), to]
  return text + word.slice(done)
}

/** Hiding every value would garble what is read: NODE_ENV=production must not hide that word in each result. */
export function secretsOf(name: string, value: string): string[] {
  const isPlain =
    isPlace(value) ||
    NAMES_NO_SECRET.test(name) ||
    value.split(/[\s/.,:@_-]+/).every((piece) => /^(?:\p{L}{0,15}|v?\d{1,5})$/u.test(piece))
  const isSecret = isSecretName(name) ? !/^(?:true|false)$/i.test(value) : !isPlain
  const parts = spansIn(value, '').map(([from, to]) => value.slice(from, to))
  return [...(isSecret ? [value, value.replace(/^(?:Bearer|Basic|Token) /i, '')] : []), ...parts]
}
