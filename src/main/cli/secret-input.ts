// A passcode is never an argument or a variable, which other processes can see and a shell's history keeps.
import { createInterface } from 'node:readline'
import type { Readable, Writable } from 'node:stream'
import { Refusal } from '../domain/refusal.ts'

/** Far beyond the longest passcode. Input with no line ends must not fill the memory. */
const LONGEST_LINE = 16 * 2 ** 10

type Input = Readable & { isTTY?: boolean }

/** Typed without echo at a terminal, and otherwise taken line by line. The input is left alone until it is needed. */
export class SecretInput {
  readonly #input: Input
  readonly #prompts: Writable
  #chunks: AsyncIterator<string> | undefined
  #unread = ''

  constructor(input: Input, prompts: Writable) {
    this.#input = input
    this.#prompts = prompts
  }

  get isTerminal(): boolean {
    return this.#input.isTTY === true
  }

  /** Empty if the input has ended. Ctrl+C is a refusal, or it would only skip a secret that is optional. */
  read(prompt: string): Promise<string> {
    return this.isTerminal ? this.#typed(prompt) : this.#nextLine()
  }

  /** A question at a terminal whose answer is no secret, and so is shown as it is typed. */
  async readAloud(prompt: string): Promise<string> {
    const editor = createInterface({ input: this.#input, output: this.#prompts, historySize: 0 })
    return new Promise<string>((resolve) => {
      editor.once('close', () => resolve('')).question(prompt, resolve)
    }).finally(() => editor.close())
  }

  /** With nowhere to write, readline edits the line unseen. It turns the terminal's own echo off until it closes. */
  #typed(prompt: string): Promise<string> {
    const editor = createInterface({ input: this.#input, terminal: true, historySize: 0 })
    return new Promise<string>((resolve, reject) => {
      editor.once('line', resolve).once('close', () => resolve(''))
      editor.once('SIGINT', () => reject(new Refusal('invalid_input', 'Nothing was changed.')))
      this.#prompts.write(prompt)
    }).finally(() => {
      editor.close()
      this.#prompts.write('\n')
    })
  }

  async #nextLine(): Promise<string> {
    this.#chunks ??= this.#input.setEncoding('utf8')[Symbol.asyncIterator]()
    while (!this.#unread.includes('\n')) {
      if (this.#unread.length > LONGEST_LINE)
        throw new Refusal('invalid_input', 'That line of standard input is too long to be a passcode or a password.')
      const chunk = await this.#chunks.next()
      this.#unread += chunk.done ? '\n' : chunk.value
    }
    const [line = '', ...rest] = this.#unread.split('\n')
    this.#unread = rest.join('\n')
    return line.replace(/\r$/, '')
  }

  /** Or a pipe that stays open would keep the command from ending. */
  close(): void {
    if (this.#chunks) this.#input.destroy()
  }
}
