import { expect, onTestFinished, vi } from 'vitest'
import type { Ask } from '../../schemas/api.ts'
import type { EntryBodies, EntryKind } from '../../schemas/entries.ts'
import type { DecisionResponse, PacketDraft } from '../../schemas/types.generated.ts'
import type { JobView } from '../../schemas/views.ts'
import { App, type AppOptions } from '../../src/main/api/app.ts'
import { TestClock } from './clock.ts'
import { ledgerIn, tampered, tempFolder } from './folder.ts'
import { type ProviderName, type Script, startModelServer } from './model/server.ts'
import { PRACTICE } from './packets.ts'

export function entriesOf<Kind extends EntryKind>({ timeline }: JobView, kind: Kind) {
  return timeline.flatMap((entry) => (entry.kind === kind ? [entry.body as EntryBodies[Kind]] : []))
}

export async function modelServer(script: Script, provider: ProviderName = 'openai-compatible') {
  const server = await startModelServer(provider, script)
  onTestFinished(() => server.close())
  return server
}

/** As a second process would, without owning the folder. */
export async function verified(folder: string) {
  const reader = await App.open({ env: { WD_DATA_DIR: folder }, ownWithin: null, clock: new TestClock('2000-01-01') })
  try {
    return await reader.observer.asking()('audit.verify', {})
  } finally {
    await reader.close()
  }
}

/** The real app on a temporary data folder and a clock that the test moves. */
export async function testApp({ env = {}, ...options }: Partial<AppOptions> = {}) {
  const folder = env.WD_DATA_DIR ?? tempFolder()
  const clock = new TestClock()
  const open = (environment: NodeJS.ProcessEnv) =>
    App.open({ env: { ...environment, WD_DATA_DIR: folder }, ownWithin: 0, clock, ...options })
  // The AWS client takes its endpoint from the process's own environment.
  for (const [name, value] of Object.entries(env)) if (name.startsWith('AWS_')) vi.stubEnv(name, value)

  const self = {
    folder,
    clock,
    app: await open(env),
    ask: ((method, params) => self.app.through('window')(method, params)) as Ask,
    ledger: () => ledgerIn(folder),
    get: ({ job }: JobView) => self.ask('jobs.get', { jobId: job.id }),
    follow: ({ job }: JobView) => self.ask('jobs.follow', { jobId: job.id }),
    /** Runs a job to its first stop. */
    start: async (packet: PacketDraft = PRACTICE) => self.follow(await self.ask('jobs.create', { packet })),
    /** Returns as soon as the decision is on disk. */
    decide: ({ request }: JobView, response: DecisionResponse, undoSeconds = 0) =>
      self.ask('requests.decide', { requestId: request!.id, digest: request!.digest, response, undoSeconds }),
    respond: async (view: JobView, response: DecisionResponse) => self.follow(await self.decide(view, response)),
    approve: (view: JobView, optionId = '1') => self.respond(view, { verb: 'approve', optionId }),
    /** After closing, and without starting it. */
    reopen: async (environment = env) => void (self.app = await open(environment)),
    async restart(meanwhile?: () => void, environment = env) {
      await self.app.close()
      meanwhile?.()
      await self.reopen(environment)
      await self.app.start()
    },
  }
  await self.app.start()
  onTestFinished(async () => {
    await self.app.close()
    vi.unstubAllEnvs()
    // So every test that uses the app also shows that what it did verifies.
    if (!tampered.has(folder)) expect((await verified(folder)).problem).toBeNull()
  })
  return self
}
