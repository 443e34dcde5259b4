// The server lists of Claude Desktop, Claude Code, Cursor and VS Code, as what would be typed for each server.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { sep } from 'node:path'
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { type Node, type ParseError, getNodeValue, parseTree } from 'jsonc-parser'
import type { FormValues } from '../../../../schemas/types.generated.ts'
import { isObject, objectOr } from '../../domain/json.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { clip, oneLine } from '../../domain/text.ts'
import { lineOf, wordsOf } from './command-line.ts'
import { BY_ADDRESS, BY_COMMAND, LONGEST_NAME, OLD_TRANSPORT } from './presets.ts'

type Entry = Record<string, unknown>
export type Imported = { label: string } & ({ values: FormValues } | { problem: string })

const MOST_SERVERS = 100
const LONGEST_VALUE = 8000
const EDITORS_OWN: Record<string, string> = { userHome: homedir(), pathSeparator: sep, '/': sep }

const invalid = (message: string): Refusal => new Refusal('invalid_input', message)

function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = []
  // People copy the "mcpServers": {…} part alone from a server's instructions.
  const whole = /^\s*"/.test(text) ? `{${text}\n}` : text
  const tree = parseTree(whole, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const [error] = errors
  if (!error) return tree
  const line = whole.slice(0, error.offset).split('\n').length
  const hint = /[^\\]\\[^\\"]/.test(whole.slice(error.offset, error.offset + error.length))
    ? ' Each \\ of a path must be written \\\\.'
    : ''
  throw invalid(`The file is not valid JSON at line ${line}.${hint}`)
}

/** From the tree, since an object would keep only the last of two servers with one name. */
function membersOf(node: Node | undefined): [string, Node | undefined][] {
  const members = node?.type === 'object' ? (node.children ?? []) : []
  return members.map(({ children = [] }) => [String(children[0]?.value), children[1]])
}

function serversIn(node: Node | undefined): [string, unknown][] {
  return membersOf(node).flatMap(([name, value]) => {
    // Claude Code keeps each folder's servers apart.
    if (name === 'projects') return membersOf(value).flatMap(([, project]) => serversIn(project))
    if (name === 'mcp') return serversIn(value)
    if (!/^(?:mcp[._]?)?servers$/i.test(name)) return []
    return membersOf(value).map(([label, entry]): [string, unknown] => [label, entry && getNodeValue(entry)])
  })
}

function textOf(value: unknown, what: string, own: Entry): string {
  if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'boolean')
    throw invalid(`Its ${what} must be text.`)
  return String(value).replaceAll(/\$\{([^{}]{1,200})\}/g, (whole, inside: string) => {
    if (Object.hasOwn(EDITORS_OWN, inside)) return EDITORS_OWN[inside] ?? ''
    const [, name, fallback] = /^(?:env:)?(?!workspace)(\w+)(?::-(.*))?$/.exec(inside) ?? []
    if (name === undefined)
      throw invalid(`It uses ${oneLine(whole)}, which only your editor can fill in. Add it by hand, with the value.`)
    if (Object.hasOwn(own, inside)) return whole
    return fallback !== undefined && !own[`env:${name}`] ? fallback : `\${env:${name}}`
  })
}

function valuesOf(name: string, entry: unknown, isSet: Entry): FormValues {
  if (!isObject(entry)) throw invalid('It is not the description of a server.')
  if (entry.disabled === true || entry.enabled === false) throw invalid('It is switched off in the file.')
  if ((entry.type ?? entry.transport) === 'sse') throw invalid(OLD_TRANSPORT)
  if (entry.envFile) throw invalid('It takes its variables from another file. Add it by hand, and paste them in.')
  const known = { ...isSet, ...objectOr(entry.env) }
  const lines = (field: string, sign: string, own: Entry): string => {
    if (!isObject(entry[field] ?? {})) throw invalid(`Its "${field}" must be names with their values.`)
    return Object.entries(objectOr(entry[field]))
      .filter(([, value]) => value !== null)
      .map(
        ([key, value]) =>
          `${oneLine(key)}${sign}"${textOf(value, `"${field}"`, own).replaceAll(/\r?\n/g, '${newline}')}"`,
      )
      .join('\n')
  }
  const shared = { name, variables: lines('env', '=', isSet) }
  const url = entry.url ?? entry.serverUrl ?? entry.httpUrl
  if (url)
    return { preset: BY_ADDRESS, ...shared, url: textOf(url, 'address', known), headers: lines('headers', ': ', known) }

  if (!entry.command) throw invalid('It has neither a "command" nor a "url".')
  const given = entry.args ?? []
  if (!Array.isArray(given)) throw invalid('Its "args" must be a list.')
  const program = textOf(entry.command, 'command', known).trim()
  const args = given.map((each) => textOf(each, '"args"', known))
  // Cursor also takes a whole line as the command.
  const isLine = !existsSync(program) && /^(?:"|[^\s/\\]+\s)/.test(program)
  const command = lineOf([...(isLine ? wordsOf(program) : [program]), ...args])
  return { preset: BY_COMMAND, ...shared, command, ...(entry.cwd ? { folder: textOf(entry.cwd, '"cwd"', isSet) } : {}) }
}

/** `set` names the variables of the app's environment. */
export function serversInFile(bytes: Uint8Array, set: string[]): Imported[] {
  const entries = serversIn(treeOf(legacyHookDecode(bytes)))
  if (entries.length === 0) throw invalid('The file lists no servers under "mcpServers" or "servers".')
  if (entries.length > MOST_SERVERS) throw invalid(`The file lists more than ${MOST_SERVERS} servers.`)
  const isSet = Object.fromEntries(set.map((name) => [`env:${name}`, true]))
  const labels = entries.map(([name]) => clip(oneLine(name), LONGEST_NAME) || 'Unnamed')
  return labels.map((label, at) => {
    try {
      if (labels.indexOf(label) !== labels.lastIndexOf(label)) throw invalid('The file has two servers of this name.')
      const values = valuesOf(label, entries[at]?.[1], isSet)
      if (Object.values(values).some((value) => value.length > LONGEST_VALUE))
        throw invalid(`Its command, variables or headers are longer than ${LONGEST_VALUE} characters.`)
      return { label, values }
    } catch (error) {
      return { label, problem: messageOf(error) }
    }
  })
}
