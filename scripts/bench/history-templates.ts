// A few jobs run through the real app, with blanks where a long history needs different words.
import type { DecisionResponse } from '../../schemas/types.generated.ts'
import type { JobView } from '../../schemas/views.ts'
import { App } from '../../src/main/api/app.ts'
import { TestClock } from '../../test/support/clock.ts'
import { ERRANDS, errands } from '../../test/support/errands.ts'
import { startModelServer } from '../../test/support/model/server.ts'

export const COST = 77.77

/** A clone fills each "Qq…" with a word, and "Qqplanted" with whatever is to be found later. */
const blanks = (from: number, count: number): string =>
  Array.from({ length: count }, (_, n) => `Qq${from + n}`).join(' ')

const APPROVE: DecisionResponse = { verb: 'approve', optionId: '1' }
const STORIES = {
  completed: [APPROVE],
  sentBack: [{ verb: 'send_back', note: `Rather ${blanks(70, 4)}` }, APPROVE],
  rejected: [{ verb: 'reject' }],
  not_done: [APPROVE],
  open: [],
} satisfies Record<string, DecisionResponse[]>

export type Story = keyof typeof STORIES

/** Returns the id of each story's job. They all happen at the moment at which a `TestClock` starts. */
export async function runTemplates(folder: string): Promise<Record<Story, string>> {
  const { side, connection } = errands()
  const clock = new TestClock()
  const words = `Dear customer, about your ${blanks(0, 50)}. Your reference is Qqreference. Qqplanted Kind regards.`
  side.receive('office@example.org', clock.now(), { words })
  const model = await startModelServer('openai-compatible', [])
  const app = await App.open({
    env: { ...model.env, WD_DATA_DIR: folder },
    ownWithin: 0,
    clock,
    connections: [connection],
  })
  const ask = app.through('window')
  const follow = ({ job }: JobView): Promise<JobView> => ask('jobs.follow', { jobId: job.id })
  const jobIds: Record<string, string> = {}
  try {
    for (const [story, responses] of Object.entries<DecisionResponse[]>(STORIES)) {
      const names = [blanks(50, 3), blanks(53, 3)]
      const options = names.map((name) => ({ actions: [{ kind: 'errands.run', input: { name, cost: COST } }] }))
      const propose = { tool: 'request_decision', input: { options, reason: `It is ${blanks(56, 8)}.` } }
      side.faults = story === 'not_done' ? { [blanks(50, 3)]: 'refuses' } : {}
      model.script = [
        { tool: 'look_up', input: { what: 'm1' } },
        ...Array.from({ length: Math.max(1, responses.length) }, () => propose),
        { tool: 'finish', input: { result: 'done', words: `That settles ${blanks(64, 6)}.` } },
      ]
      let view = await follow(
        await ask('jobs.create', { packet: { ...ERRANDS, objective: `Sort out the ${blanks(0, 5)}` } }),
      )
      for (const response of responses) {
        if (!view.request) throw new Error(`The job "${story}" is ${view.job.state}: ${view.job.headline}`)
        const { id: requestId, digest } = view.request
        view = await follow(await ask('requests.decide', { requestId, digest, response, undoSeconds: 0 }))
      }
      jobIds[story] = view.job.id
    }
  } finally {
    await app.close()
    await model.close()
  }
  return jobIds
}
