// What a job was given, and the names by which the model knows it. It never sees or gives a path of the computer.
import { basename, extname } from 'node:path'
import type { Id, ReadGrant } from '../../../../schemas/types.generated.ts'
import type { Accounts } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import { oneLine, quote } from '../../domain/text.ts'
import { folded } from './file-names.ts'

/** Below a granted folder. */
export const DEEPEST = 12

export const FILE_INPUT = { type: 'string', minLength: 1, maxLength: 1000 }

export interface Folder {
  accountId: Id
  /** Its real path and its inode, as they were when it was granted. */
  root: string
  inode: string
}

/** Somewhere in a granted folder. */
export interface Spot extends Folder {
  steps: string[]
}

/** Two with one name are told apart by a number. */
function distinct(names: string[]): string[] {
  const taken = new Set<string>()
  return names.map((given) => {
    const name = oneLine(given).replaceAll(/[/\\:]/g, '-') || 'unnamed'
    const ending = extname(name)
    let free = name
    for (let copy = 2; taken.has(folded(free)); copy++) free = `${basename(name, ending)} (${copy})${ending}`
    taken.add(folded(free))
    return free
  })
}

export function folderOf(accounts: Accounts, accountId: Id): Folder {
  const { path = '', inode = '' } = accounts.get(accountId).settings
  return { accountId, root: path, inode }
}

export function namedFolders(grant: ReadGrant, accounts: Accounts): Map<string, Folder> {
  const folders = grant.accounts.map((accountId) => folderOf(accounts, accountId))
  const names = distinct(folders.map(({ root }) => basename(root)))
  return new Map(folders.map((folder, index) => [names[index] ?? '', folder]))
}

/** In the order of `grant.files`. */
export function handedNames({ files }: ReadGrant): string[] {
  return distinct(files.map(({ name }) => name))
}

export function grantInWords(grant: ReadGrant, accounts: Accounts): string {
  const lists = { Files: handedNames(grant), Folders: [...namedFolders(grant, accounts).keys()] }
  return Object.entries(lists)
    .flatMap(([label, names]) => (names.length > 0 ? `${label}: ${JSON.stringify(names)}.` : []))
    .join(' ')
}

/** `id` is the spelling that lists use. With one folder, a path need not start with its name. */
export function spotOf(path: string, grant: ReadGrant, accounts: Accounts): Spot & { id: string } {
  const given = `This job has only these. ${grantInWords(grant, accounts)}`
  const steps = path.split(/[/\\]/).filter((step) => step !== '' && step !== '.')
  if (/^(?:[/\\]|~(?:$|[/\\])|[a-z]:)/i.test(path) || steps.includes('..') || path.includes('\0'))
    throw new Refusal('outside_authority', `${quote(path)} is outside what this job was given. ${given}`)
  const folders = [...namedFolders(grant, accounts)]
  const named = folders.find(([name]) => folded(name) === folded(steps[0] ?? ''))
  if (named) steps.shift()
  const [name, folder] = named ?? (folders.length === 1 ? folders[0] : undefined) ?? []
  if (!folder) throw new Refusal('invalid_input', `There is no ${quote(path)}. ${given}`)
  if (steps.length > DEEPEST) throw new Refusal('invalid_input', `${quote(path)} is more than ${DEEPEST} folders deep.`)
  return { ...folder, steps, id: [name, ...steps].join('/') }
}
