// Jobs that are far larger than most, and the model's side of them.
import type { Ask } from '../../schemas/api.ts'
import type { PacketDraft } from '../../schemas/types.generated.ts'
import type { JobView } from '../../schemas/views.ts'
import { Refusal } from '../../src/main/domain/refusal.ts'
import { longStatement } from '../../test/documents/samples.ts'
import type { Turn } from '../../test/support/model/server.ts'
import { FINISH, PRACTICE } from '../../test/support/packets.ts'
import { runTo, withApp } from './seeds.ts'

export const FIND_SUBSCRIPTIONS: Turn[] = [{ tool: 'find_recurring', input: { files: ['bank.csv'] } }, FINISH]

export function statementJob(rows: number): PacketDraft {
  const files = [{ name: 'bank.csv', base64: Buffer.from(longStatement(rows)).toString('base64') }]
  return { objective: 'Find my subscriptions.', reads: [{ connection: 'documents', files }], actions: [], limits: {} }
}

async function grant(ask: Ask, path: string): Promise<string> {
  const params = { connection: 'documents', values: { path } }
  const account = await ask('accounts.save', params).catch((error: unknown) => {
    if (!(error instanceof Refusal) || error.code !== 'needs_consent') throw error
    return ask('accounts.save', { ...params, agreedTo: error.message })
  })
  return account.id
}

/** An open request to save that many files in `papers`. */
export function seedBatch(folder: string, papers: string, items: number): Promise<JobView> {
  const actions = Array.from({ length: items }, (_, n) => ({
    kind: 'documents.save',
    input: { text: `Receipt ${n}`, folder: `${papers.split('/').at(-1)}/Filed`, name: `Receipt ${n}` },
  }))
  const propose = { tool: 'request_decision', input: { options: [{ batch: true, actions }], reason: 'They are due.' } }
  const run = async (ask: Ask): Promise<JobView> =>
    runTo('needs_decision', ask, {
      objective: 'File my receipts.',
      reads: [{ connection: 'documents', accounts: [await grant(ask, papers)] }],
      actions: ['documents.save'],
      limits: {},
    })
  return withApp(folder, run, [propose])
}

/** A practice job whose request has been sent back that many times. */
export function seedLongJob(folder: string, rounds: number): Promise<JobView> {
  return withApp(folder, async (ask) => {
    let view = await runTo('needs_decision', ask, { ...PRACTICE, modelBudget: { calls: 1000, tokens: 100_000_000 } })
    for (let round = 0; round < rounds; round++) {
      const { id: requestId, digest } = view.request!
      const response = { verb: 'send_back', note: round % 2 ? 'The best rated' : 'The cheapest' } as const
      await ask('requests.decide', { requestId, digest, response })
      view = await ask('jobs.follow', { jobId: view.job.id })
    }
    return view
  })
}
