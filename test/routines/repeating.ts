import { expect } from 'vitest'
import type { PacketDraft } from '../../schemas/types.generated.ts'
import { modelServer, testApp } from '../support/app.ts'
import { ERRANDS, errands, proposeErrands } from '../support/errands.ts'
import type { ModelCall, Turn } from '../support/model/server.ts'
import { FINISH } from '../support/packets.ts'

export const NOTHING = { tool: 'finish', input: { result: 'nothing_to_do', words: 'Nothing is due.' } }
const LOOK = { tool: 'look_up', input: { what: 'errands' } }

export const isFirstCall = ({ lastText }: ModelCall) => lastText.startsWith('The job:')
export const findsNothing = (call: ModelCall): Turn => (isFirstCall(call) ? LOOK : NOTHING)
export const proposes = (call: ModelCall): Turn => (isFirstCall(call) ? proposeErrands(['post']) : FINISH)

/** Adds what tests of routines ask of an app. */
export function withRoutines<App extends Pick<Awaited<ReturnType<typeof testApp>>, 'ask'>>(t: App) {
  const runs = async ({ id }) => (await t.ask('routines.runs', { routineId: id, limit: 500 })).jobs.toReversed()
  const states = async (routine) => (await runs(routine)).map(({ state }) => state)
  return Object.assign(t, {
    runs,
    states,
    add: (words: string, packet: PacketDraft = ERRANDS) =>
      t.ask('routines.create', { packet: { zone: 'UTC', ...packet }, repeat: { on: 'schedule', words } }),
    row: async ({ id }) => (await t.ask('routines.list', {})).find((each) => each.id === id)!,
    problems: async () => (await t.ask('app.status', {})).problems,
    /** Looks at every routine and lets all come to rest, so that a run which has not started by then never would. */
    settled: async (routine) => t.ask('jobs.resume', {}).then(() => states(routine)),
    /** Waits for the runs, oldest first, with nothing to nudge them. Returns the latest. */
    async reach(routine, ...expected: string[]) {
      await expect.poll(() => states(routine), { timeout: 30_000 }).toEqual(expected)
      return t.ask('jobs.get', { jobId: (await runs(routine)).at(-1)!.id })
    },
  })
}

/** It is Wednesday 6 March 2030, 09:00 UTC. */
export async function repeating(script: (call: ModelCall) => Turn | Promise<Turn> = findsNothing, options = {}) {
  const { side, connection } = errands()
  const model = await modelServer(script)
  const t = withRoutines(await testApp({ env: model.env, connections: [connection], ...options }))
  return { t, model, side, briefs: () => model.calls.filter(isFirstCall).map(({ lastText }) => lastText) }
}
