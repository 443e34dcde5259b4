import type { FrozenAction, JsonObject, Routine, TaskPacket } from '../../../schemas/types.generated.ts'
import type { JobView } from '../../../schemas/views.ts'
import { limitProblem, limitsInWords } from '../domain/authority.ts'
import type { ActionKind, Connection, Post, Terms } from '../domain/connection.ts'
import { type History, mayHaveHappened } from '../domain/history.ts'
import { Refusal } from '../domain/refusal.ts'
import { countedOnce } from '../domain/spending.ts'

function named<Item>(items: Map<string, Item>, what: string, name: string): Item {
  const item = items.get(name)
  if (item) return item
  throw new Refusal('invalid_input', `There is no ${what} "${name}". There are: ${[...items.keys()].join(', ')}.`)
}

interface Contents {
  inputProblem: (schema: JsonObject, input: unknown) => string | null
  connections: Map<string, Connection>
  kinds: Map<string, ActionKind>
}

/** The connections that the app has, and what a packet allows of them. */
export class Catalogue {
  readonly #source: () => Promise<Connection[]>
  #loading: Promise<void> | undefined
  #contents: Contents | undefined

  constructor(source: () => Promise<Connection[]>) {
    this.#source = source
  }

  /** The connections are half of the app's own code, and listing jobs needs none of it. All else here throws until then. */
  load(): Promise<void> {
    return (this.#loading ??= Promise.all([this.#source(), import('../domain/input-validation.ts')]).then(
      ([connections, { inputProblem }]) => {
        this.#contents = {
          inputProblem,
          connections: new Map(connections.map((connection) => [connection.name, connection])),
          kinds: new Map(connections.flatMap(({ actions }) => actions.map((action) => [action.kind, action]))),
        }
      },
    ))
  }

  get isLoaded(): boolean {
    return this.#contents !== undefined
  }

  get #loaded(): Contents {
    if (!this.#contents) throw new Error('The connections have not been loaded.')
    return this.#contents
  }

  connection(name: string): Connection {
    return named(this.#loaded.connections, 'connection', name)
  }

  kind(name: string): ActionKind {
    return named(this.#loaded.kinds, 'kind of action', name)
  }

  /** Why this is not a valid input of a read or an action, or null. */
  inputProblem(schema: JsonObject, input: unknown): string | null {
    return this.#loaded.inputProblem(schema, input)
  }

  /** The connections that a packet may read or act through. */
  usedBy({ reads, actions }: Pick<TaskPacket, 'reads' | 'actions'>): Connection[] {
    const read = reads.map(({ connection }) => this.connection(connection))
    return [...new Set([...read, ...actions.map((kind) => this.connectionOf(kind))])]
  }

  get all(): Connection[] {
    return [...this.#loaded.connections.values()]
  }

  connectionOf(kind: string): Connection {
    const action = this.kind(kind)
    return this.all.find(({ actions }) => actions.includes(action)) ?? this.connection(kind)
  }

  /** How other people's replies reach the job, if they can. */
  postOf({ reads }: TaskPacket): Post | undefined {
    return reads.map(({ connection }) => this.connection(connection).post).find(Boolean)
  }

  terms({ kind, payload }: Pick<FrozenAction, 'kind' | 'payload'>): Terms {
    return this.kind(kind).terms(payload)
  }

  /** Why the job may not do these actions now, or null. Asked when they are proposed, approved and claimed. */
  authorityProblem(history: History, actions: FrozenAction[], now: number): string | null {
    const { packet, effects } = history
    for (const { kind } of actions) {
      if (!packet.actions.includes(kind)) return `This job may not propose "${kind}".`
      const { oncePerJob, label } = this.kind(kind)
      if (oncePerJob && [...effects, ...actions].filter((action) => action.kind === kind).length > 1)
        return `This job may ${label} only once.`
    }
    const done = history
      .standing(actions)
      .filter(mayHaveHappened)
      .map(({ action }) => this.terms(action))
    const proposed = actions.map((action) => this.terms(action))
    const counted = new Set(countedOnce([...done, ...proposed]))
    const spent = done.flatMap((each) => (counted.has(each) && each.cost) || [])
    const terms = proposed.map((each) => (counted.has(each) ? each : { ...each, cost: undefined }))
    return limitProblem(packet, terms, spent, now)
  }

  /** Each thing that the job may do has been done, and can't be done twice. */
  isExhausted({ packet, effects }: History): boolean {
    const isSpent = (kind: string): boolean =>
      this.kind(kind).oncePerJob && effects.some((action) => action.kind === kind)
    return effects.length > 0 && packet.actions.every(isSpent)
  }

  authorityInWords({ reads, actions, limits, forbidden }: Routine['authority']): JobView['authority'] {
    const reading = reads.map(({ connection: name, files, accounts, chosen = [], scope }) => {
      const connection = this.#loaded.connections.get(name)
      const sources = files.map((file) => file.name)
      if (chosen.length > 0)
        sources.unshift(...chosen.map((label) => `the ${connection?.setup?.noun ?? 'account'} ${label}`))
      else if (files.length === 0 || accounts.length > 0) sources.unshift(connection?.readsLabel ?? name)
      const bounds = (connection?.scope ?? []).flatMap((field) =>
        scope[field.name] ? `${field.label}: ${scope[field.name]?.split('\n').join(', ')}` : [],
      )
      return `read ${sources.join(' and ')}${bounds.length > 0 ? ` (${bounds.join('; ')})` : ''}`
    })
    return {
      may: [...reading, ...actions.map((kind) => `propose to ${this.#loaded.kinds.get(kind)?.label ?? kind}`)],
      mayNot: ['do anything without your approval', ...limitsInWords(limits), ...forbidden],
    }
  }
}
