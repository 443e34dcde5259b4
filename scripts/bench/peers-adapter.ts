// Puts the real api, engine, agent, validation and audit to the work of the peer benchmark. Only the model is scripted.
import { Agent, FunctionTool, type Message, Model, type ModelStreamEvent } from '@strands-agents/sdk'
import { Run } from '../../src/main/agent/run.ts'
import { App } from '../../src/main/api/app.ts'
import type { ActionKind, Connection } from '../../src/main/domain/connection.ts'
import { systemZone } from '../../src/main/domain/time.ts'

const OBJECTIVE = 'Book my annual car service under $180, in the morning.'
const ACTION = { provider: 'garage-a', slot: '2027-01-08T09:00', price: 150 }
const SLOTS = [ACTION, { provider: 'garage-b', slot: '2027-01-08T14:00', price: 140 }]
const STEPS = [
  { name: 'search', input: { query: 'car service' } },
  { name: 'request_decision', input: { options: [ACTION], reason: 'It is in the morning.' } },
]

class Scripted extends Model {
  updateConfig(): void {}

  getConfig(): { modelId: string } {
    return { modelId: 'scripted' }
  }

  async *stream(messages: Message[]): AsyncIterable<ModelStreamEvent> {
    const results = messages.filter(({ content }) => content[0]?.type === 'toolResultBlock').length
    const step = STEPS[results]
    yield { type: 'modelMessageStartEvent', role: 'assistant' }
    yield {
      type: 'modelContentBlockStartEvent',
      ...(step && { start: { type: 'toolUseStart', name: step.name, toolUseId: `call_${results}` } }),
    }
    yield {
      type: 'modelContentBlockDeltaEvent',
      delta: step
        ? { type: 'toolUseInputDelta', input: JSON.stringify(step.input) }
        : { type: 'textDelta', text: 'Booked.' },
    }
    yield { type: 'modelContentBlockStopEvent' }
    yield { type: 'modelMessageStopEvent', stopReason: step ? 'toolUse' : 'endTurn' }
  }
}

type Booking = typeof ACTION

function garage(effect: (booking: Booking) => Promise<string>): Connection {
  const input = {
    type: 'object',
    properties: { provider: { type: 'string' }, slot: { type: 'string' }, price: { type: 'number' } },
  }
  const book: ActionKind<Booking, Booking> = {
    kind: 'garage.book',
    label: 'book a slot',
    input,
    oncePerJob: true,
    landsWithin: 0,
    whatToCheck: 'Ask the garage.',
    editable: () => input,
    prepare: (payload) => ({ payload, facts: [], warnings: [] }),
    terms: ({ price }) => ({ cost: { minor: price * 100, currency: 'USD' } }),
    describe: ({ provider, slot }) => ({
      title: provider,
      sentence: `Book ${provider} at ${slot}.`,
      button: 'Book',
      fields: [],
      irreversible: null,
    }),
    recheck: async () => null,
    execute: async ({ payload }) => ({ receipt: await effect(payload), provider: payload.provider }),
    readBack: async ({ payload }, reported) =>
      reported
        ? {
            status: 'found',
            proof: 'accepted',
            record: reported,
            comparison: [{ label: 'Garage', approved: payload.provider, found: String(reported.provider) }],
          }
        : { status: 'unknown', reason: 'This garage keeps no books.' },
  }
  const search = {
    name: 'search',
    description: 'Search slots',
    input: { type: 'object', properties: { query: { type: 'string' } } },
    run: async () => ({
      source: 'Garages',
      summary: 'Found 2 slots.',
      passages: [],
      warnings: [],
      shown: { slots: SLOTS },
    }),
  }
  return {
    name: 'garage',
    label: 'Garages',
    readsLabel: 'the slots',
    practice: true,
    personal: false,
    file: null,
    reads: [search],
    actions: [book],
  }
}

/** The same three turns and one interrupt on one agent in memory, with no storage, no checks and no audit. */
export async function bareStrands(): Promise<void> {
  const tools = STEPS.map(
    ({ name }) =>
      new FunctionTool({
        name,
        description: name,
        inputSchema: { type: 'object' },
        callback: (_input, context) =>
          name === 'search' ? JSON.stringify(SLOTS) : context.interrupt<string>({ name }),
      }),
  )
  const agent = new Agent({ model: new Scripted(), tools, toolExecutor: 'sequential', printer: false })
  const [interrupt] = (await agent.invoke(OBJECTIVE)).interrupts ?? []
  const words = String(await agent.invoke([{ interruptResponse: { interruptId: interrupt!.id, response: 'Done.' } }]))
  if (words.trim() !== 'Booked.') throw new Error(`Bare Strands ended with "${words}".`)
}

interface Ticket {
  requestId: string
  digest: string
}

interface Contender {
  start: () => Promise<Ticket>
  approve: (id: string, ticket: Ticket) => Promise<string | null>
  close: () => Promise<void>
}

export async function open(dir: string, effect: (booking: Booking) => Promise<string>): Promise<Contender> {
  const app = await App.open({
    env: { WD_DATA_DIR: dir },
    ownWithin: 5000,
    connections: [garage(effect)],
    runAgent: (assignment, host) =>
      new Run(assignment, host, { model: new Scripted(), explain: () => null }).toNextStop(),
  })
  await app.start()
  const ask = app.through('cli')
  const packet = {
    objective: OBJECTIVE,
    // As the window's form sends it.
    zone: systemZone(),
    reads: [{ connection: 'garage' }],
    actions: ['garage.book'],
    limits: { spendUnder: { minor: 18_000, currency: 'USD' } },
  }
  return {
    async start() {
      const { request } = await ask('jobs.follow', { jobId: (await ask('jobs.create', { packet })).job.id })
      if (!request) throw new Error('The job did not reach its request.')
      return { requestId: request.id, digest: request.digest }
    },
    async approve(_id, ticket) {
      const { job } = await ask('requests.decide', {
        ...ticket,
        response: { verb: 'approve', optionId: '1' },
        undoSeconds: 0,
      })
      return (await ask('jobs.follow', { jobId: job.id })).closingWords
    },
    close: () => app.close(),
  }
}
