// npm and the installed command, as on a machine whose own Node is 20.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, join, relative } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { onTestFinished } from 'vitest'
import { tempFolder } from '../support/folder.ts'

const ROOT = join(import.meta.dirname, '../..')
const OLD_NODE = 'node@20.20.2'

/** `npm run` puts the checkout's Node on the path, and tells every npm below it where the project is. */
const OUTSIDE_NPM = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_(registry|cache)$)|NODE_ENV|WD_)/.test(name)),
  ),
  PATH: process.env
    .PATH!.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
}

export class OldMachine {
  readonly #scratch: string
  readonly #path: string

  constructor(scratch: string) {
    this.#scratch = scratch
    this.#path = [join(scratch, 'system/node_modules/.bin'), OUTSIDE_NPM.PATH].join(delimiter)
  }

  async shell(folder: string, command: string) {
    const env = { ...OUTSIDE_NPM, PATH: this.#path, npm_config_prefer_offline: 'true' }
    return (await promisify(execFile)('sh', ['-c', command], { cwd: folder, env })).stdout
  }

  #project(name: string) {
    const folder = join(this.#scratch, name)
    mkdirSync(folder)
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ allowScripts: { node: true } }))
    return folder
  }

  async setUp() {
    await this.shell(this.#project('system'), `npm install ${OLD_NODE}`)
  }

  async pack(): Promise<{ tarball: string; files: string[] }> {
    const packed = await this.shell(
      ROOT,
      `npm pack --json --foreground-scripts=false --pack-destination ${this.#scratch}`,
    )
    const [{ filename, files }] = Object.values<{ filename: string; files: { path: string }[] }>(JSON.parse(packed))
    return { tarball: join(this.#scratch, filename), files: files.map(({ path }) => path) }
  }

  /** A repository of the files as they are now, committed or not. */
  async gitUrl() {
    const folder = join(this.#scratch, 'repository')
    const filter = (file: string) => !/^(\.git|node_modules|out|dist|test-results)$/.test(relative(ROOT, file))
    cpSync(ROOT, folder, { recursive: true, filter })
    await this.shell(
      folder,
      'git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm all',
    )
    return `git+${pathToFileURL(folder).href}`
  }

  async install(name: string, source: string, { global = false, flags = '' } = {}) {
    const folder = this.#project(name)
    await this.shell(folder, `npm install ${global ? `--global --prefix ${folder}` : ''} ${flags} ${source}`)
    return { folder, command: join(folder, global ? 'bin' : 'node_modules/.bin', 'who-decides') }
  }

  /** The command on a data folder of its own. Each run leads a process group, as a terminal's job does. */
  using(command: string, settings: Record<string, string> = {}) {
    const folder = tempFolder()
    const start = (args: string[], input = '') => {
      const env = {
        ...settings,
        PATH: this.#path,
        WD_DATA_DIR: folder,
        WD_PORT: '0',
        AWS_EC2_METADATA_DISABLED: 'true',
      }
      const child = spawn(command, args, { cwd: folder, env, detached: true })
      onTestFinished(() => void child.kill('SIGKILL'))
      child.stdin.end(input)
      const printed = { out: '', err: '' }
      child.stdout.on('data', (chunk) => (printed.out += chunk))
      child.stderr.on('data', (chunk) => (printed.err += chunk))
      return { child, printed, ended: once(child, 'close').then(([code, signal]) => ({ ...printed, code, signal })) }
    }
    const json = async (args: string[], input?: string) => {
      const { out, code } = await start([...args, '--json'], input).ended
      return { exit: code, ...JSON.parse(out) }
    }
    return { folder, start, json }
  }
}
