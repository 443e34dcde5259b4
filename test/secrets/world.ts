// Puts the planted secrets to work in real jobs, which go well and then badly. It needs no test runner.
import assert from 'node:assert/strict'
import type { Ask } from '../../schemas/api.ts'
import type { ModelSecret, ModelSettings, PacketDraft } from '../../schemas/types.generated.ts'
import type { JobView } from '../../schemas/views.ts'
import { modelFromEnvironment } from '../../src/main/domain/model-environment.ts'
import { startDecider } from '../support/decider/server.ts'
import { startModelServer, type Turn } from '../support/model/server.ts'
import { FINISH, PRACTICE } from '../support/packets.ts'
import { calDav, DAY, feed, FRIEND, mailbox, mcpAddress, mcpProgram, type PlantedAccount } from './accounts.ts'
import { echoOf, PLANTED } from './planted.ts'
import { leaks, type Places } from './search.ts'

/** Someone at one of the interfaces. */
export interface Person {
  run: (packet: PacketDraft) => Promise<Pick<JobView, 'job' | 'request'>>
  approve: (view: Pick<JobView, 'job' | 'request'>) => Promise<Pick<JobView, 'job'>>
  /** Signs in to the account again, whatever comes of it. */
  test: (accountId: string, account: PlantedAccount) => Promise<unknown>
}

export const ACCOUNTS = { mailbox, calDav, feed, mcpProgram, mcpAddress }
export const FORMATS = ['json', 'html', 'csv', 'hacp'] as const

const KEY = { WD_API_KEY: PLANTED['model.apiKey'] }
const AWS_KEYS = {
  AWS_ACCESS_KEY_ID: PLANTED['model.accessKeyId'],
  AWS_SECRET_ACCESS_KEY: PLANTED['model.secretAccessKey'],
  AWS_SESSION_TOKEN: PLANTED['model.sessionToken'],
}
export const MODELS = {
  'an API key': ['openai-compatible', KEY],
  'AWS keys': ['bedrock', AWS_KEYS],
  'a Bedrock key': ['bedrock', KEY],
} as const

const NOTHING = { tool: 'finish', input: { result: 'nothing_to_do', words: 'Read.' } }

/** Saves it, agreeing to what is asked, and lets the agent read with a server's tool `look`. */
export async function save(ask: Ask, { connection, values }: PlantedAccount) {
  const { id, choiceGroups } = await ask('accounts.save', { connection, values }).catch((error) => {
    if (error.code !== 'needs_consent') throw error
    return ask('accounts.save', { connection, values, agreedTo: error.message })
  })
  const isRead = choiceGroups.find(({ title }) => title === 'look')?.fields[0]
  if (isRead) await ask('accounts.choose', { accountId: id, choices: { [isRead.name]: 'yes' } })
  return id
}

export function personAsking(ask: Ask): Person {
  const follow = ({ job }: JobView) => ask('jobs.follow', { jobId: job.id })
  const response = { verb: 'approve', optionId: '1' } as const
  return {
    run: (packet) => ask('jobs.create', { packet }).then(follow),
    approve: ({ request }) =>
      ask('requests.decide', { requestId: request!.id, digest: request!.digest, response, undoSeconds: 0 }).then(
        follow,
      ),
    test: (accountId, account) => Promise.allSettled([ask('accounts.test', { accountId }), save(ask, account)]),
  }
}

export async function startWorld(signIn: keyof typeof MODELS, kinds: (keyof typeof ACCOUNTS)[]) {
  const [provider, keys] = MODELS[signIn]
  const model = await startModelServer(provider, [])
  // It finds every step well grounded, so that the jobs go on.
  const decider = await startDecider(({ name }) => (/ground/.test(name) ? 1 : undefined), PLANTED['decider.token'])
  const accounts = await Promise.all(kinds.map((kind) => ACCOUNTS[kind]()))
  const modelEnv = { ...model.env, ...keys }
  const { settings, secret } = modelFromEnvironment(modelEnv) as { settings: ModelSettings; secret: ModelSecret }
  const base: Record<string, string> = Object.assign(
    Object.fromEntries(Object.entries(model.env).filter(([name]) => !/^WD_|KEY|TOKEN/.test(name))),
    ...accounts.map(({ trust }) => trust),
  )

  async function workWith(person: Person, account: PlantedAccount, id: string) {
    const { connection, read, action, finds } = account
    const run = (...turns: Turn[]) => {
      model.script = turns
      return person.run({
        objective: `Tell ${FRIEND} that I am coming to chess on ${DAY}, from 18:00 to 19:00.`,
        zone: 'UTC',
        reads: [{ connection, accounts: [id] }],
        actions: action ? [action.kind] : [],
        limits: { recipients: [FRIEND] },
      })
    }
    const propose = async () => {
      const input = { options: [{ actions: [action] }], reason: 'You asked.' }
      const view = await run(read, { tool: 'request_decision', input }, FINISH)
      assert.equal(view.request?.kind, 'act', `${view.job.headline} ${JSON.stringify(model.calls.at(-1)?.toolResults)}`)
      return view
    }
    const wasRead = () => model.calls.at(-1)!.toolResults.some(({ text }) => text.includes(finds))
    const isDone = ({ job }: Pick<JobView, 'job'>) => ['completed', 'submitted'].includes(job.state)

    for (const fault of account.actionFaults) {
      const view = await propose()
      const undo = await fault()
      assert.ok(!isDone(await person.approve(view)), `The fault did not stop ${action?.kind}.`)
      await undo()
    }
    const ended = action ? await person.approve(await propose()) : await run(read, NOTHING)
    assert.ok(wasRead() && (!action || isDone(ended)), `${connection}: ${ended.job.state}, ${ended.job.headline}`)
    for (const fault of account.faults) {
      const undo = await fault()
      await run(read, NOTHING)
      await person.test(id, account)
      await undo()
    }
  }

  return {
    accounts,
    /** Holds no secret, and keeps the AWS client on loopback. */
    base,
    /** Holds them all. */
    env: Object.assign({}, base, modelEnv, decider.env, ...accounts.map(({ env }) => env)) as Record<string, string>,
    trial: { settings, secret },

    /** As in Settings. Returns the accounts' ids. */
    async saveAll(ask: Ask) {
      await ask('model.save', { settings, secret })
      await ask('decider.save', { url: decider.url, token: PLANTED['decider.token'] })
      const ids: string[] = []
      for (const account of accounts) ids.push(await save(ask, account))
      return ids
    },

    /** It leaves the model and the Decider repeating their secrets. */
    async workWithAll(person: Person, ids: string[]) {
      for (const [index, account] of accounts.entries()) await workWith(person, account, ids[index]!)
      decider.fault = 500
      for (const value of Object.values(secret)) {
        model.script = [{ badRequest: echoOf(value) }]
        assert.equal((await person.run(PRACTICE)).job.state, 'stopped')
      }
      const sent = JSON.stringify(model.calls.at(-1)!.headers)
      for (const value of [secret.apiKey, secret.accessKeyId, secret.sessionToken])
        assert.ok(sent.includes(value ?? ''))
      assert.ok(decider.requests.length > 0)
    },

    /** In these places, and in all that was sent to the model and the Decider but their own sign-in. */
    leaksIn(places: Places) {
      const others = Object.entries(PLANTED).filter(([name]) => !name.startsWith('model.'))
      const sent = {
        'the model’s requests': JSON.stringify(model.calls.map(({ raw }) => raw)),
        'the Decider’s requests': JSON.stringify(decider.requests),
      }
      const headers = { 'the model’s headers': JSON.stringify(model.calls.map((call) => call.headers)) }
      return [...leaks(PLANTED, { ...places, ...sent }), ...leaks(Object.fromEntries(others), headers)]
    },

    stop: () => Promise.all([model.close(), decider.close(), ...accounts.map(({ stop }) => stop())]),
  }
}

export type World = Awaited<ReturnType<typeof startWorld>>

/** Asks for all that the screens can show of the jobs and the settings, and tries the failing model and Decider. */
export async function lookAtEverything(ask: Ask, { trial }: World) {
  for (const { id: jobId } of (await ask('history.search', {})).jobs) {
    await ask('jobs.get', { jobId })
    await ask('history.conversation', { jobId })
  }
  for (const method of ['model.list', 'model.test'] as const) await ask(method, trial)
  const plain = ['app.status', 'connections.list', 'settings.get', 'model.get', 'decider.get', 'decider.check'] as const
  for (const method of [...plain, 'audit.verify', 'diagnostics.copy'] as const) await ask(method, {})
}

export async function tryPasscode(ask: Ask) {
  const { passcode } = PLANTED
  await ask('lock.setPasscode', { passcode })
  await assert.rejects(ask('lock.setPasscode', { current: `${passcode}x`, passcode: null }), { code: 'wrong_passcode' })
  await assert.rejects(ask('lock.signIn', { passcode: passcode.repeat(100) }))
}
