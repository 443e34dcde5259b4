// Where the running app can be reached from the command line, and the tokens by which the two know each other.
import { randomBytes } from 'node:crypto'
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { newToken } from './token.ts'

export interface Address {
  path: string
  /** A named pipe has no owner-only folder around it, so this is what keeps other accounts out. */
  commandToken: string
  /** After a crash anyone may listen at the old path. Only the app knows this, so nobody else is sent a passcode. */
  appToken: string
}

/** macOS has the least room, 104 bytes with the final zero. */
const LONGEST_PATH = 103

const fits = (path: string): boolean => Buffer.byteLength(path) <= LONGEST_PATH
const privateFolder = (folder: string): string => join(folder, 'command-line')
const addressFile = (folder: string): string => join(privateFolder(folder), 'address.json')

export function readAddress(folder: string): Address | null {
  try {
    const { path, commandToken, appToken } = JSON.parse(readFileSync(addressFile(folder), 'utf8')) as Address
    const isWhole = [path, commandToken, appToken].every((part) => typeof part === 'string')
    return isWhole ? { path, commandToken, appToken } : null
  } catch {
    return null
  }
}

/** For the owner of the data folder only: whatever is there already was left by an owner that died. */
export function claimAddress(folder: string): { address: Address; publish: () => void; release: () => void } {
  const made = [privateFolder(folder)]
  const release = (): void => made.forEach((each) => rmSync(each, { recursive: true, force: true }))
  release()
  mkdirSync(privateFolder(folder), { mode: 0o700 })

  let path = join(privateFolder(folder), 'socket')
  if (process.platform === 'win32') path = `\\\\.\\pipe\\who-decides-${randomBytes(16).toString('hex')}`
  else if (!fits(path)) {
    const parent = fits(join(tmpdir(), 'who-decides-XXXXXX', 'socket')) ? tmpdir() : '/tmp'
    const short = mkdtempSync(join(parent, 'who-decides-'))
    made.push(short)
    path = join(short, 'socket')
  }

  const address = { path, commandToken: newToken(), appToken: newToken() }
  const publish = (): void => {
    const file = addressFile(folder)
    writeFileSync(`${file}.new`, JSON.stringify(address), { mode: 0o600, flag: 'wx' })
    renameSync(`${file}.new`, file)
  }
  return { address, publish, release }
}
