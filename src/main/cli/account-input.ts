// From the words of `account add` to the form that a connection describes.
import { basename, resolve } from 'node:path'
import { isSecret } from '../../../schemas/form-fields.ts'
import type { FormValues } from '../../../schemas/types.generated.ts'
import type { AccountPreset, AccountView, ConnectionView, FormField, SetupView } from '../../../schemas/views.ts'
import { Refusal, refuse } from '../domain/refusal.ts'
import { clip, oneLine } from '../domain/text.ts'
import type { SecretInput } from './secret-input.ts'

const MOST_LINES = 200

function usageOf({ label, fields, values }: AccountPreset): string {
  const typed = fields
    .filter((field) => !isSecret(field))
    .map(({ name, optional, choices }) => {
      const field = `${name}=${choices?.map(({ value }) => value).join('|') ?? '…'}`
      return optional || name in values ? `[${field}]` : field
    })
  return `  "${label}" ${typed.join(' ')}`
}

export function setupNamed(connections: ConnectionView[], name: string): SetupView {
  const withAccounts = connections.filter(({ setup }) => setup)
  return (
    withAccounts.find((connection) => connection.name === name)?.setup ??
    refuse(`Name one of these connections: ${withAccounts.map((connection) => connection.name).join(', ')}.`)
  )
}

/** By its id, or by its label in any case. Of a label that is a path, the last part is enough. */
export function accountNamed<Account extends AccountView>(accounts: Account[], name: string): Account {
  const is = (label: string): boolean => label.toLowerCase() === name.toLowerCase()
  const exact = accounts.filter(({ id, label }) => id === name || is(label))
  const found = exact.length > 0 ? exact : accounts.filter(({ label }) => is(basename(label)))
  const listed = (some: Account[]): string => some.map(({ id, label }) => `\n  ${id}  ${oneLine(label)}`).join('')
  if (found.length > 1) refuse(`Several are called "${clip(name, 100)}". Name one by its id:${listed(found)}`)
  if (found[0]) return found[0]
  const others = accounts.length > 0 ? `There are:${listed(accounts)}` : 'Add it with: who-decides account add'
  throw new Refusal('not_found', `There is no account "${clip(name, 100)}". ${others}`)
}

/** A preset may be named by the start of its label, in any case. An only one need not be named. */
export function presetOf({ presets }: SetupView, wanted = ''): AccountPreset {
  const [preset, another] = presets.filter(({ label }) => label.toLowerCase().startsWith(wanted.toLowerCase()))
  if (!preset || another)
    refuse(['Name one of these presets:', ...presets.filter(({ fields }) => fields.length > 0).map(usageOf)].join('\n'))
  return preset.fields.length > 0 ? preset : refuse(preset.note)
}

/** No refusal repeats a value, which may be a password typed in the wrong place. */
export function typedValues(preset: AccountPreset, pairs: string[]): FormValues {
  const usage = `It takes:\n${usageOf(preset)}`
  const values: FormValues = {}
  for (const pair of pairs) {
    const field =
      preset.fields.find(({ name }) => pair.startsWith(`${name}=`)) ??
      refuse(`Give each field as NAME=VALUE, with a name that the preset has. ${usage}`)
    const { name, type } = field
    if (isSecret(field))
      refuse(
        `"${name}" is a secret, and other programs can see an argument. Type it at the prompt, or give it as a line of standard input.`,
      )
    const typed = pair.slice(name.length + 1)
    // The app that answers may have another working folder.
    const value = type === 'folder' && typed && !typed.startsWith('~') ? resolve(typed) : typed
    values[name] = type === 'list' && name in values ? `${values[name]}\n${value}` : value
  }
  const filled = { ...preset.values, ...values }
  const missing = preset.fields.find((field) => !isSecret(field) && !field.optional && !filled[field.name])
  if (missing) refuse(`"${missing.name}" is missing. ${usage}`)
  return { ...values, preset: preset.label }
}

async function secretOf({ label, type, optional }: FormField, input: SecretInput): Promise<string> {
  if (type === 'secret') return input.read(`${label}${optional ? ' (optional)' : ''}: `)
  const lines: string[] = []
  for (let line; (line = await input.read(`${label} (one at a time, and an empty line to end): `));)
    if (lines.push(line) > MOST_LINES) refuse(`"${label}" takes at most ${MOST_LINES} lines.`)
  return lines.join('\n')
}

/** In the order of their fields. One that is optional and left empty is not among them. */
export async function secretValues({ fields, note }: AccountPreset, input: SecretInput): Promise<FormValues> {
  if (input.isTerminal && note) process.stderr.write(`${note}\n`)
  const values: FormValues = {}
  for (const field of fields.filter(isSecret)) {
    const value = await secretOf(field, input)
    if (value) values[field.name] = value
    else if (!field.optional)
      refuse(`"${field.name}" is needed. Type it at the prompt, or give it as a line of standard input.`)
  }
  return values
}
