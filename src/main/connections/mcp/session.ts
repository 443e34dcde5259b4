// One conversation with one server. This is the door to the SDK, and is loaded on first use.
import { Client, ProtocolError, SdkHttpError, type Tool as SdkTool } from '@modelcontextprotocol/client'
import type { JsonObject } from '../../../../schemas/types.generated.ts'
import { textOr } from '../../domain/json.ts'
import { messageOf } from '../../domain/refusal.ts'
import { hide } from '../../domain/secret-hiding.ts'
import { clip, oneLine } from '../../domain/text.ts'
import { MINUTE, SECOND } from '../../domain/time.ts'
import { inBackground } from '../background/index.ts'
import { EndpointTransport } from './endpoint.ts'
import type { Launch } from './launch.ts'
import { Misconduct } from './meter.ts'
import { OLD_TRANSPORT } from './presets.ts'
import { ProgramTransport } from './program.ts'
import type { Result } from './results.ts'
import type { Tool } from './tools.ts'

const MOST_PAGES = 100
const MOST_TOOLS = 400
const MOST_DEFINED = 2 ** 20
/** The engine's own limits are shorter, and end a call through its signal. */
const BACKSTOP = 3 * MINUTE

/** How to find out which revision a server speaks. */
const GREETINGS = {
  patient: { mode: 'auto', probe: { timeoutMs: BACKSTOP } },
  // An older program may say nothing at all to the question that newer ones answer.
  brisk: { mode: 'auto', probe: { timeoutMs: 10 * SECOND } },
  old: { mode: 'legacy' },
} as const

export class Session {
  readonly #launch: Launch
  readonly #env: NodeJS.ProcessEnv
  #link: { client: Client; transport: ProgramTransport | EndpointTransport } | null = null
  #isClosed = false

  constructor(launch: Launch, env: NodeJS.ProcessEnv) {
    this.#launch = launch
    this.#env = env
  }

  async #connect(greeting: keyof typeof GREETINGS, signal: AbortSignal): Promise<Client> {
    if (this.#isClosed) throw new Misconduct('It was stopped.')
    const launch = this.#launch
    const transport = 'url' in launch ? new EndpointTransport(launch) : new ProgramTransport(launch, this.#env)
    const client = new Client(
      { name: 'who-decides', version: '1' },
      {
        capabilities: {},
        versionNegotiation: GREETINGS[greeting],
        // Or the SDK would send a call again whenever a server answers that it needs more.
        inputRequired: { autoFulfill: false },
      },
    )
    this.#link = { client, transport }
    try {
      await client.connect(transport, { signal, timeout: BACKSTOP })
      return client
    } catch (error) {
      if (error instanceof SdkHttpError && 'url' in launch && [400, 404, 405].includes(error.status))
        throw new Misconduct(
          /\/sse\/?(?:\?|$)/.test(launch.url)
            ? OLD_TRANSPORT
            : `No MCP server answers at that address (HTTP ${error.status}).`,
          { cause: error },
        )
      const { failure } = transport
      if (greeting !== 'brisk' || failure instanceof Misconduct || !(failure || error instanceof ProtocolError))
        throw error
      await transport.close()
      // Some older programs end when they are first asked anything but `initialize`. A newer one that was slow to
      // start, as on its first download, has been taken for an older one, and refuses to be.
      return this.#connect(failure ? 'old' : 'patient', signal)
    }
  }

  /** Whatever goes wrong comes out as an error that names the cause and holds no secret. */
  async #ask<Value>(signal: AbortSignal, work: (client: Client) => Promise<Value>): Promise<Value> {
    try {
      signal.throwIfAborted()
      return await work(
        this.#link?.client ?? (await this.#connect('url' in this.#launch ? 'patient' : 'brisk', signal)),
      )
    } catch (thrown) {
      const error: unknown = signal.aborted ? signal.reason : (this.#link?.transport.failure ?? thrown)
      const said =
        error instanceof SdkHttpError
          ? `It answered HTTP ${error.status}. ${textOr(error.data.text)}`
          : messageOf(error)
      const message = clip(oneLine(hide(said, this.#launch.secrets).slice(0, 4000)), 700)
      throw error instanceof Misconduct ? new Misconduct(message) : new Error(message)
    }
  }

  /** As they are now: the SDK's own listing may answer from its cache. */
  async tools(signal: AbortSignal): Promise<Tool[]> {
    const listed = await this.#ask(signal, async (client) => {
      const tools: JsonObject[] = []
      let [cursor, size]: [string | undefined, number] = [undefined, 0]
      if (!client.getServerCapabilities()?.tools) return tools
      for (let page = 0; page < MOST_PAGES; page++) {
        const params: { cursor?: string } = cursor === undefined ? {} : { cursor }
        const answer = await client.request({ method: 'tools/list', params }, { signal, timeout: BACKSTOP })
        if (tools.length + answer.tools.length > MOST_TOOLS)
          throw new Misconduct(`It lists more than ${MOST_TOOLS} tools.`)
        size += JSON.stringify(answer.tools).length
        if (size > MOST_DEFINED) throw new Misconduct('Its list of tools is larger than 1 MB.')
        tools.push(...answer.tools)
        cursor = answer.nextCursor
        if (cursor === undefined) return tools
      }
      throw new Misconduct(`Its list of tools goes on for more than ${MOST_PAGES} pages.`)
    })
    return inBackground('mcp', 'pinned', [listed, this.#launch.secrets], signal)
  }

  /** Sends the call once. An error leaves open whether it was carried out. */
  async call({ name, inputSchema, outputSchema }: Tool, args: JsonObject, signal: AbortSignal): Promise<Result> {
    // Given a definition, the SDK never sends the call again. Without `outputSchema`, it runs no schema on this thread.
    const toolDefinition = { name, inputSchema } as SdkTool
    const answer = await this.#ask(signal, (client) =>
      client
        .callTool({ name, arguments: args }, { toolDefinition, signal, timeout: BACKSTOP })
        .catch((error: unknown) => {
          if (error instanceof ProtocolError) return { isError: true, content: [{ type: 'text', text: error.message }] }
          throw error
        }),
    )
    return inBackground('mcp', 'resultOf', [answer, outputSchema, this.#launch.secrets], signal).catch(
      (error: unknown) => {
        // A `Refusal` would say that nothing had happened.
        throw new Misconduct(`Its answer could not be checked. ${messageOf(error)}`)
      },
    )
  }

  async close(): Promise<void> {
    this.#isClosed = true
    await this.#link?.transport.close()
  }
}
