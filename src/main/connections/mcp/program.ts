// The SDK's own stdio transport ends only the first process, and parses whatever comes at once.
import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { delimiter, dirname, isAbsolute, join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import { deserializeMessage, type JSONRPCMessage, serializeMessage, type Transport } from '@modelcontextprotocol/client'
import { DEFAULT_INHERITED_ENV_VARS } from '@modelcontextprotocol/client/stdio'
import spawn from 'cross-spawn'
import { messageOf } from '../../domain/refusal.ts'
import { hide } from '../../domain/secret-hiding.ts'
import { oneLine } from '../../domain/text.ts'
import { SECOND } from '../../domain/time.ts'
import type { Launch, Program } from './launch.ts'
import { Meter, Misconduct } from './meter.ts'
import { endTree, endWithTheApp, HAS_GROUPS } from './process-tree.ts'

const INHERITED = [...DEFAULT_INHERITED_ENV_VARS, 'LANG', 'TMPDIR']
const LOG_KEPT = 32_000
const LOG_SHOWN = 400

/** An app opened from the Dock or a launcher does not get the terminal's PATH, which has npx, uvx and docker. */
function usualFolders({ HOME }: NodeJS.ProcessEnv): string[] {
  const own = HOME
    ? ['.local/bin', '.volta/bin', '.bun/bin', '.cargo/bin', '.docker/bin'].map((each) => join(HOME, each))
    : []
  return process.platform === 'win32' ? [] : ['/opt/homebrew/bin', '/usr/local/bin', ...own]
}

function environmentOf({ words: [program = ''], variables }: Program, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const inherited = Object.fromEntries(INHERITED.flatMap((name) => (env[name] ? [[name, env[name]]] : [])))
  // A whole path to npx is of no use unless it finds the node beside it.
  const path = [
    ...(isAbsolute(program) ? [dirname(program)] : []),
    env.PATH || '/usr/bin:/bin',
    ...usualFolders(env),
  ].join(delimiter)
  return { ...inherited, PATH: path, ...variables }
}

function whyNotStarted(error: unknown, { words: [program = ''], folder }: Program): Misconduct {
  if (!existsSync(folder)) return new Misconduct(`The folder that it starts in, ${folder}, is not there.`)
  if (Object(error).code === 'EACCES') return new Misconduct(`“${program}” is not a program that you may run.`)
  if (Object(error).code !== 'ENOENT') return new Misconduct(`It could not be started: ${messageOf(error)}`)
  return new Misconduct(
    /[/\\]/.test(program)
      ? `There is no program at “${program}”. If its path has spaces, put quotes around it.`
      : `“${program}” was not found. An app does not get your terminal’s PATH, so give the whole path: ` +
          `“${HAS_GROUPS ? 'which' : 'where'} ${program}” in a terminal prints it.`,
  )
}

export class ProgramTransport implements Transport {
  onmessage?: Transport['onmessage']
  onclose?: () => void
  /** The SDK knows a stdio transport by these two. */
  readonly stderr = null
  readonly pid = null
  /** Why it ended, unless it was closed. */
  failure: Error | null = null
  readonly #launch: Launch & Program
  readonly #env: NodeJS.ProcessEnv
  readonly #meter = new Meter()
  #child: ChildProcessWithoutNullStreams | null = null
  #log = ''
  #closing: Promise<void> | null = null

  constructor(launch: Launch & Program, env: NodeJS.ProcessEnv) {
    this.#launch = launch
    this.#env = env
  }

  async start(): Promise<void> {
    if (this.#closing) throw new Error('It was stopped.')
    const [program = '', ...args] = this.#launch.words
    const env = environmentOf(this.#launch, this.#env)
    const child = spawn(program, args, { env, cwd: this.#launch.folder, detached: HAS_GROUPS, windowsHide: true })
    this.#child = child as ChildProcessWithoutNullStreams
    child.on('error', (error) => this.#fail(whyNotStarted(error, this.#launch)))
    if (child.pid === undefined) throw (await once(child, 'error'))[0]
    endWithTheApp(child.pid)
    this.#listen(this.#child)
  }

  #listen(child: ChildProcessWithoutNullStreams): void {
    // A broken pipe means that it is ending, which is reported with its last words.
    child.stdin.on('error', () => null)
    const read = Promise.all([this.#readMessages(child), this.#readLog(child)]).catch((error: Error) =>
      this.#fail(error),
    )
    child.on('exit', (code, signal) => {
      // What it wrote last may be the answer. Something that it started may hold the pipes open.
      void Promise.race([read, pause(SECOND, null, { ref: false })]).then(() =>
        this.#fail(new Error(`It ended ${signal ? `on ${signal}` : `with code ${code}`}.${this.#lastWords()}`)),
      )
    })
  }

  async #readMessages({ stdout }: ChildProcessWithoutNullStreams): Promise<void> {
    for await (const line of this.#meter.lines(stdout, 'line')) {
      try {
        this.onmessage?.(deserializeMessage(line.toString()))
      } catch {
        // Many servers print a greeting or their log here.
        this.#note(line.toString())
      }
    }
  }

  async #readLog({ stderr }: ChildProcessWithoutNullStreams): Promise<void> {
    for await (const text of stderr.setEncoding('utf8') as AsyncIterable<string>) {
      this.#meter.count(text)
      this.#note(text)
    }
  }

  #note(text: string): void {
    this.#log = (this.#log + text).slice(-LOG_KEPT)
  }

  #lastWords(): string {
    const { secrets } = this.#launch
    // The cut may have left the end of a secret, which would not be recognised.
    const unsafe = this.#log.length === LOG_KEPT ? (secrets[0]?.length ?? 0) : 0
    const words = oneLine(
      hide(stripVTControlCharacters(this.#log), secrets)
        .slice(unsafe)
        .replaceAll(/^\s+at .*$/gm, ''),
    ).slice(-LOG_SHOWN)
    return words && ` Its last words: ${words}`
  }

  #fail(error: Error): void {
    if (!this.#closing) this.failure = error
    void this.close()
  }

  send(message: JSONRPCMessage): Promise<void> {
    if (this.#closing || !this.#child) return Promise.reject(new Error('It has ended.'))
    if ('method' in message) this.#meter.restart()
    this.#child.stdin.write(serializeMessage(message))
    return Promise.resolve()
  }

  close(): Promise<void> {
    if (this.#closing) return this.#closing
    this.#closing = this.#end()
    this.onclose?.()
    return this.#closing
  }

  async #end(): Promise<void> {
    const child = this.#child
    if (child?.pid === undefined) return
    child.stdin.destroy()
    await endTree(child.pid, child.exitCode !== null)
    child.stdout.destroy()
    child.stderr.destroy()
  }
}
