// From what the person typed for a server to how it is started or reached.
import { homedir } from 'node:os'
import { isAbsolute } from 'node:path'
import type { FormValues } from '../../../../schemas/types.generated.ts'
import { Refusal } from '../../domain/refusal.ts'
import { spellingsOf } from '../../domain/secret-hiding.ts'
import { isLocal } from '../links.ts'
import { lineOf, wordsOf } from './command-line.ts'
import { secretsOf, withSecretsReplaced } from './secrets.ts'

type Pairs = Record<string, string>

export interface Program {
  words: string[]
  variables: Pairs
  folder: string
}

export interface Endpoint {
  url: string
  headers: Pairs
}

/** `secrets` holds every spelling that must not be shown. */
export type Launch = (Program | Endpoint) & { secrets: string[] }

export const SECRET_FIELDS = ['variables', 'headers'] as const

const LINES = {
  variables: { form: /^(?:export\s+)?([a-z_][\w.-]*)\s*=(.*)$/is, example: 'NAME=value' },
  headers: { form: /^([\w-]+)\s*:(.*)$/s, example: 'Name: value' },
}
export const REFERENCE = /\$\{(env:)?(\w+)\}/g
const THE_APPS_OWN = /^(?:WD|AWS|DECIDER)_/i

const invalid = (message: string): Refusal => new Refusal('invalid_input', message)

/** A line that is wrong is named by its number, since it may be a secret. */
export function pairsIn(values: FormValues, field: keyof typeof LINES): Pairs {
  const { form, example } = LINES[field]
  const pairs = (values[field] ?? '').split(/\r?\n/).flatMap((line, index) => {
    if (/^\s*(?:#|$)/.test(line)) return []
    const [, name, value] = form.exec(line.trim()) ?? []
    if (name === undefined || value === undefined)
      throw invalid(`Line ${index + 1} of the ${field} is not like ${example}.`)
    return [[name, value.trim().replace(/^(["'])(.*)\1$/s, '$2')]]
  })
  return Object.fromEntries(pairs) as Pairs
}

const variableLine = (name: string, value: string): string => `${name}="${value.replaceAll('\n', '${newline}')}"`

/** The command and the address are stored and shown in clear, so secrets in them become variables. */
export function withSecretsMoved(values: FormValues): FormValues {
  const referred = [...`${values.command} ${values.url}`.matchAll(REFERENCE)].map(([, , name]) => name)
  const taken = new Set([...Object.keys(pairsIn(values, 'variables')), ...referred])
  const added: string[] = []
  function referenceTo(secret: string): string {
    let number = 1
    while (taken.has(`SECRET_${number}`)) number++
    taken.add(`SECRET_${number}`)
    added.push(variableLine(`SECRET_${number}`, secret))
    return `\${SECRET_${number}}`
  }
  const moved = (word: string, before?: string): string => withSecretsReplaced(word, referenceTo, before)

  const words = wordsOf(values.command ?? '')
  while (/^[A-Za-z_]\w*=/.test(words[0] ?? '')) {
    const [name = '', ...value] = (words.shift() ?? '').split('=')
    added.push(variableLine(name, value.join('=')))
  }
  const command = lineOf(words.map((word, at) => (at === 0 ? word : moved(word, words[at - 1]))))
  const url = moved(values.url?.trim() ?? '')
  if (added.length === 0) return values
  const variables = [values.variables, ...added].filter(Boolean).join('\n')
  return { ...values, ...(values.command && { command }), ...(url && { url }), variables }
}

function checkedAddress(address: string): string {
  const url = URL.parse(address)
  if (!url || !/^https?:$/.test(url.protocol)) throw invalid('Give an address that starts with https://.')
  if (url.protocol === 'http:' && !isLocal(url))
    throw invalid('Plain http is taken only for this computer (localhost). Give the server’s https address.')
  if (url.username || url.password)
    throw invalid('The address holds a name or password. Give them in an Authorization header instead.')
  return url.href
}

const fromHome = (path: string): string => path.replace(/^~(?=$|[/\\])/, homedir)

/** Throws a `Refusal` that says what is wrong with the values, and quotes no secret. */
export function launchFrom(values: FormValues, env: NodeJS.ProcessEnv): Launch {
  const secrets: string[] = []
  const given = pairsIn(values, 'variables')
  function inherited(name: string): string {
    if (THE_APPS_OWN.test(name)) throw invalid(`${name} is one of the app’s own settings, which no server is given.`)
    const value = env[name]
    if (value === undefined)
      throw invalid(`It needs \${env:${name}}, which was not set when the app started. Write the value in its place.`)
    secrets.push(...secretsOf(name, value))
    return value
  }
  const filled = (text: string, known: Pairs | null): string =>
    text.replaceAll(REFERENCE, (whole, isInherited: string | undefined, name: string) => {
      if (isInherited) return inherited(name)
      if (name === 'newline') return '\n'
      if (!known) return whole
      if (Object.hasOwn(known, name)) return known[name] ?? ''
      throw invalid(`It needs ${whole}. Add a line ${name}=… to its variables.`)
    })
  const allFilled = (pairs: Pairs, known: Pairs | null): Pairs =>
    Object.fromEntries(Object.entries(pairs).map(([name, value]) => [name, filled(value, known)]))

  const variables = allFilled(given, null)
  const headers = allFilled(pairsIn(values, 'headers'), variables)
  const target = values.url?.trim() ? endpoint() : program()
  for (const [name, value] of [...Object.entries(variables), ...Object.entries(headers)])
    secrets.push(...secretsOf(name, value))
  return { ...target, secrets: spellingsOf(secrets) }

  function endpoint(): Endpoint {
    if (values.command?.trim()) throw invalid('Give a command or an address, not both.')
    const odd = Object.keys(headers).find((name) => /[^\t -~]/.test(headers[name] ?? ''))
    if (odd) throw invalid(`The header ${odd} holds a character that a header can’t.`)
    const typed = values.url?.trim() ?? ''
    const url = checkedAddress(filled(typed, variables))
    if (/^[^/]*(?:\/\/[^/?@]*)?\$\{/.test(typed))
      throw invalid('Write the host out, so that you can see where it leads.')
    return { url, headers }
  }

  function program(): Program {
    const typed = wordsOf(values.command ?? '')
    if (!typed[0]) throw invalid('Give the command that starts the server, or its address.')
    if (/\$\{(?!env:)/.test(typed[0]))
      throw invalid('Write the program’s name out, so that you can see what is started.')
    const folder = filled(fromHome(values.folder?.trim() || '~'), null)
    if (!isAbsolute(folder)) throw invalid('Give the whole path of the folder that it starts in.')
    return { words: typed.map((word) => filled(fromHome(word), variables)), variables, folder }
  }
}
