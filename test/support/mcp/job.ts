// The real app with a scripted model, and what a person does to give it an MCP server.
import type { FormValues, PacketDraft } from '../../../schemas/types.generated.ts'
import type { AccountView, JobView } from '../../../schemas/views.ts'
import type { AppOptions } from '../../../src/main/api/app.ts'
import { entriesOf, modelServer, testApp } from '../app.ts'
import { controls, listening, node, UNRULY } from './servers.ts'
import type { Turn } from '../model/server.ts'

export const DONE = { tool: 'finish', input: { result: 'done', words: 'Finished.' } }
export const NOTHING = { tool: 'finish', input: { result: 'nothing_to_do', words: 'Nothing to do.' } }
export const NOTE = { id: 'milk', text: 'Buy milk' }

export const reads = (tool: string, args: object, server = 'Notes') => ({
  tool: 'read_from_server',
  input: { server, tool, arguments: args },
})
export const proposes = (tool: string, args: object, server = 'Notes') => ({
  tool: 'request_decision',
  input: {
    options: [{ actions: [{ kind: 'mcp.call', input: { server, tool, arguments: args } }] }],
    reason: 'You asked.',
  },
})

export const receiptOf = (view: JobView) => entriesOf(view, 'receipt').at(-1)!
export const actionOf = ({ request }: JobView) => request!.options[0]!.actions[0]!

export async function mcpApp({ env, ...options }: Partial<AppOptions> = {}) {
  const model = await modelServer([NOTHING])
  const app = await testApp({ ...options, env: { ...model.env, PATH: process.env.PATH, ...env } })
  const servers = async () => (await app.ask('connections.list', {})).find(({ name }) => name === 'mcp')!.accounts
  const consents: string[] = []

  /** Asks, is shown what it must agree to, and agrees. */
  async function agreeing<Value>(ask: (agreed: { agreedTo?: string }) => Promise<Value>) {
    return ask({}).catch((error) => {
      if (error.code !== 'needs_consent') throw error
      consents.push(error.message)
      return ask({ agreedTo: error.message })
    })
  }

  return Object.assign(app, {
    model,
    servers,
    consents,
    add: (values: FormValues, accountId?: string) =>
      agreeing((agreed) =>
        app.ask('accounts.save', {
          connection: 'mcp',
          ...(accountId && { accountId }),
          values: { preset: values.url ? 'An address' : 'A command', name: 'Notes', ...values },
          ...agreed,
        }),
      ),
    importFrom: (path: string) =>
      agreeing((agreed) => app.app.through('cli')('accounts.import', { connection: 'mcp', path, ...agreed })),
    mark({ id, choiceGroups }: AccountView, { read = [] as string[], confirm = {}, trust = false }) {
      const fields = (tool: string) => choiceGroups.find(({ title }) => title === tool)!.fields
      const choices = [
        ...[...read, ...(trust ? ['This server'] : [])].map((tool) => [fields(tool)[0]!.name, 'yes']),
        ...Object.entries(confirm).map(([tool, by]) => [
          fields(tool)[1]!.name,
          fields(tool)[1]!.choices!.find(({ label }) => label === by)!.value,
        ]),
      ]
      return app.ask('accounts.choose', { accountId: id, choices: Object.fromEntries(choices) })
    },
    run(granted: AccountView[], script: Turn[], { reads: others = [], ...changes }: Partial<PacketDraft> = {}) {
      model.script = script
      const grant = { connection: 'mcp', accounts: granted.map(({ id }) => id) }
      return app.start({
        objective: 'Keep my notes.',
        reads: [grant, ...others],
        actions: ['mcp.call'],
        limits: {},
        ...changes,
      })
    },
    /** What its tools told the model in the latest job. */
    told: () =>
      model.calls
        .at(-1)!
        .toolResults.map(({ text }) => text)
        .join('\n'),
  })
}

/** The app with the misbehaving server added. */
export async function withUnruly(
  over: 'stdio' | 'http' = 'stdio',
  plan: object = {},
  values: FormValues = {},
  options: Partial<AppOptions> = {},
) {
  const unruly = controls(plan)
  const app = await mcpApp(options)
  const target: FormValues =
    over === 'http'
      ? { url: `${await listening(UNRULY, unruly.folder)}/mcp` }
      : { command: node(UNRULY, unruly.folder) }
  return { app, unruly, server: await app.add({ ...target, ...values }) }
}
