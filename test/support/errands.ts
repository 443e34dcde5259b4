// A connection whose other side a test can make fail in each way that a real one does.
import type { Letter, PacketDraft } from '../../schemas/types.generated.ts'
import type { ActionKind, Connection } from '../../src/main/domain/connection.ts'
import { dollars } from './packets.ts'

type Errand = { name: string; cost?: number; to?: string; confirmed?: boolean }

export type Fault =
  | 'refuses'
  | 'loses-the-reply'
  | 'cannot-be-read-back'
  | 'does-something-else'
  | 'claims-success'
  | 'only-accepts'
  | 'has-moved'
  | 'is-down'
  | 'gives-nothing-to-compare'

export function errands({ landsWithin = 0 } = {}) {
  const side = {
    /** The other side's own books: one line for every call that took effect. */
    books: [] as { key: string; name: string }[],
    calls: [] as string[],
    reads: [] as string[],
    faults: {} as Record<string, Fault>,
    during: {} as Partial<Record<'read' | 'recheck' | 'execute', (name: string) => unknown>>,
    letters: [] as (Letter & { words: string })[],
    listeners: new Set<() => void>(),
    postIsDown: false,
    /** A letter arrives, in the thread of the named errand if there is one. */
    receive(from: string, at: number, { to = '', kind = 'answer', words = 'Hello', unheard = false } = {}) {
      const answers = side.books.filter(({ name }) => name === to).map(({ key }) => key)
      const id = `m${side.letters.length + 1}`
      side.letters.push({ id, from, at: new Date(at).toISOString(), answers, kind: kind as Letter['kind'], words })
      if (!unheard) for (const changed of side.listeners) changed()
    },
    done: () => side.books.map(({ name }) => name),
  }
  const input = {
    type: 'object',
    properties: {
      name: { type: 'string' },
      cost: { type: 'number' },
      to: { type: 'string' },
      confirmed: { type: 'boolean' },
    },
    required: ['name'],
    additionalProperties: false,
  }
  const kind = (name: string): ActionKind<Errand, Errand> => ({
    kind: name,
    label: 'run an errand',
    input,
    oncePerJob: false,
    landsWithin,
    whatToCheck: 'Look in the books.',
    editable: () => input,
    prepare: (payload) => ({
      payload,
      facts: [],
      warnings: [],
      ...(payload.confirmed && { expects: { from: [payload.to!], inThread: true, price: dollars(payload.cost!) } }),
    }),
    terms: ({ cost, to }) => ({ ...(cost && { cost: dollars(cost) }), ...(to && { recipients: [to] }) }),
    describe: ({ name: errand, cost = 0 }) => ({
      title: errand,
      sentence: `Do ${errand}.`,
      button: `Do ${errand}`,
      fields: [{ label: 'Cost', value: String(cost) }],
      irreversible: null,
    }),
    async recheck({ payload }) {
      await side.during.recheck?.(payload.name)
      if (side.faults[payload.name] === 'is-down') throw new Error('The server is down.')
      return side.faults[payload.name] === 'has-moved' ? `${payload.name} is no longer on offer.` : null
    },
    async execute({ key, payload }) {
      const fault = side.faults[payload.name]
      side.calls.push(payload.name)
      await side.during.execute?.(payload.name)
      if (fault === 'refuses') throw new Error('The server said no.')
      if (fault !== 'claims-success')
        side.books.push({ key, name: fault === 'does-something-else' ? 'another thing' : payload.name })
      if (fault === 'loses-the-reply' || fault === 'cannot-be-read-back') throw new Error('The connection closed.')
      return { ok: true }
    },
    async readBack({ key, payload }) {
      const fault = side.faults[payload.name]
      if (fault === 'cannot-be-read-back') throw new Error('The server is down.')
      const line = side.books.find((each) => each.key === key)
      if (!line) return { status: 'absent' }
      const comparison =
        fault === 'gives-nothing-to-compare' ? [] : [{ label: 'Errand', approved: payload.name, found: line.name }]
      return {
        status: 'found',
        proof: fault === 'only-accepts' || payload.to ? 'accepted' : 'read_back',
        record: line,
        comparison,
      }
    },
  })
  const connection: Connection = {
    name: 'errands',
    label: 'Errands',
    readsLabel: 'the list of errands',
    practice: false,
    personal: true,
    file: null,
    actions: [kind('errands.run'), kind('errands.other')],
    reads: [
      {
        name: 'look_up',
        description: 'Look something up.',
        input: { type: 'object', properties: { what: { type: 'string' } }, required: ['what'] },
        async run({ what }) {
          await side.during.read?.(String(what))
          side.reads.push(String(what))
          const passages = side.letters.flatMap(({ id, words }) => (id === what ? { id, text: words } : []))
          return { source: 'The list', summary: 'Found it.', passages, warnings: [], shown: { found: what } }
        },
      },
    ],
  }
  const withPost: Connection = {
    ...connection,
    reads: [
      {
        name: 'open_letter',
        description: 'Read a letter.',
        input: { type: 'object', properties: { id: { type: 'string' } } },
        async run({ id }) {
          const { words, ...head } = side.letters.find((letter) => letter.id === id)!
          const passages = [{ id: head.id, text: words, letter: { head, words, looksForged: false } }]
          return { source: 'The post', summary: 'Read a letter.', passages, warnings: [], shown: { words } }
        },
      },
    ],
    scope: [{ name: 'senders', label: 'Senders', type: 'list' }],
    setup: {
      noun: 'account',
      saveLabel: 'Sign in and save',
      onlyWhenChosen: false,
      importsFrom: null,
      oneAccountPerJob: true,
      presets: [
        { label: 'Post', note: '', values: {}, fields: [{ name: 'password', label: 'Password', type: 'secret' }] },
      ],
      async check(values) {
        if (values.password !== 'open sesame') throw new Error('Wrong password.')
        return { label: 'My post', settings: values }
      },
    },
    post: {
      opensWith: 'open_letter',
      async lettersSince(accountId, since, accounts) {
        await accounts.secret(accountId, 'password')
        accounts.report(accountId, side.postIsDown ? 'The server is down.' : null)
        if (side.postIsDown) throw new Error('The server is down.')
        return side.letters.filter(({ at }) => Date.parse(at) >= since).map(({ words: _words, ...head }) => head)
      },
      listen(_accountId, _accounts, changed) {
        side.listeners.add(changed)
        return () => side.listeners.delete(changed)
      },
    },
  }
  return { side, connection, withPost }
}

export const ERRANDS: PacketDraft = {
  objective: 'Run my errands',
  reads: [{ connection: 'errands' }],
  actions: ['errands.run'],
  limits: { spendUnder: dollars(100), recipients: ['friend@example.org'] },
}

export function proposeErrands(items: (string | Errand)[], { batch = false, more = false, kind = 'errands.run' } = {}) {
  const actions = items.map((item) => ({ kind, input: typeof item === 'string' ? { name: item } : item }))
  return {
    tool: 'request_decision',
    input: { options: [{ actions, batch }], reason: 'They are due.', more_to_do: more },
  }
}
