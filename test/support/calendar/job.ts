import { randomUUID } from 'node:crypto'
import type { Evidence, FormValues, JsonObject, Limits, TaskPacket } from '../../../schemas/types.generated.ts'
import { calendar } from '../../../src/main/connections/calendar/index.ts'
import type { Account, Accounts, PrepareContext } from '../../../src/main/domain/connection.ts'
import { frozen } from '../../../src/main/store/memory.ts'

export interface ShownEvent {
  event_id: string
  title: string
  start: string
  end: string
  busy: boolean
  [other: string]: unknown
}

interface Options {
  accounts?: FormValues[]
  files?: (string | Uint8Array)[]
  zone?: string
  scope?: FormValues
  limits?: Limits
  words?: string
}

/** The calendar connection, called as the engine calls it. */
export async function calendarJob({
  accounts: forms = [],
  files = [],
  zone = 'America/New_York',
  scope = {},
  limits = {},
  words = '',
}: Options) {
  const connection = calendar()
  const { signal } = new AbortController()
  const saved: Account[] = []
  for (const values of forms)
    saved.push({ id: String(saved.length), ...(await connection.setup!.check(values, signal)) })
  const problems: Record<string, string | null> = {}
  const accounts: Accounts = {
    get: (id) => saved[Number(id)]!,
    secret: async (id, field) => forms[Number(id)]![field]!,
    report: (id, problem) => void (problems[id] = problem),
  }
  const context: PrepareContext = {
    packet: frozen({ zone, limits }) as TaskPacket,
    grant: frozen({ connection: 'calendar', files: [], accounts: saved.map(({ id }) => id), scope }),
    accounts,
    sent: [],
    files: () => files.map((file) => ({ name: 'mine.ics', sha256: '', bytes: Buffer.from(file) })),
    now: Date.parse('2027-01-02T12:00:00Z'),
    signal,
    evidence: [],
    personsWords: [words],
    byAgent: true,
  }

  async function read(name: string, input: JsonObject) {
    const finding = await connection.reads.find((each) => each.name === name)!.run(input, context)
    context.evidence.push({
      ...frozen(structuredClone(finding)),
      id: `evi_${context.evidence.length}`,
      connection: 'calendar',
      read: name,
    } as Evidence)
    return finding
  }

  async function events(from: string, to = from, more: JsonObject = {}) {
    return (await read('list_events', { from, to, ...more })).shown.events as ShownEvent[]
  }

  async function propose(name: string, input: JsonObject, byAgent = true) {
    const kind = connection.actions.find((each) => each.kind === `calendar.${name}`)!
    const prepared = await kind.prepare(frozen(input), { ...context, byAgent })
    const payload: JsonObject = frozen(JSON.parse(JSON.stringify(prepared.payload)))
    const call = { payload, key: `act_${randomUUID()}`, accounts, signal }
    const card = kind.describe(payload)
    const action = {
      key: call.key,
      warnings: prepared.warnings,
      card,
      fields: Object.fromEntries(card.fields.map(({ label, value }) => [label, value])),
      terms: kind.terms(payload),
      recheck: () => kind.recheck(call),
      execute: () => kind.execute(call),
      /** `done`, `absent`, `unknown`, or the labels of the fields that differ. */
      async outcome() {
        const back = await kind.readBack(call, null)
        if (back.status !== 'found') return back.status
        const differing = back.comparison.filter(({ approved, found }) => approved !== found)
        return differing.map(({ label }) => label).join() || 'done'
      },
      run: async () => (await action.recheck()) ?? action.execute().then(() => action.outcome()),
    }
    return action
  }

  return { connection, saved, problems, read, events, propose }
}
