import type { Conversation, HistoryPage, HistoryRow, HistorySummary } from '../../../schemas/history-views.ts'
import type { Actor, ApiParams, Id } from '../../../schemas/types.generated.ts'
import { transcriptOf } from '../agent/transcript.ts'
import { pacer } from '../domain/pace.ts'
import { Refusal } from '../domain/refusal.ts'
import { searchableText } from '../domain/search-text.ts'
import { type Query, queryFrom, snippetFrom } from '../domain/search-words.ts'
import { hasEnded } from '../domain/states.ts'
import { systemZone } from '../domain/time.ts'
import { endOfDay, startOfDay } from '../domain/wall-time.ts'
import type { Criteria } from '../store/search-query.ts'
import { summarise } from './browsing-summary.ts'
import type { Parts } from './parts.ts'
import { summaryOf } from './views.ts'

const PAGE = 50
const MOST = Number.MAX_SAFE_INTEGER

function criteriaFrom(params: ApiParams['history.search']): Criteria {
  const { text = '', from, to, zone = systemZone(), states = [], atLeast, atMost, archived = false } = params
  if (atLeast && atMost && atLeast.currency !== atMost.currency)
    throw new Refusal('invalid_input', 'Give both amounts in the same currency.')
  const currency = (atLeast ?? atMost)?.currency
  return {
    query: queryFrom(text),
    archived,
    started: from || to ? { from: from ? startOfDay(from, zone) : 0, before: to ? endOfDay(to, zone) : MOST } : null,
    states,
    connection: params.connection,
    actionKind: params.actionKind,
    amount: currency ? { currency, atLeast: atLeast?.minor ?? 0, atMost: atMost?.minor ?? MOST } : null,
  }
}

/** Looking back over all jobs. */
export class Browsing {
  readonly #parts: Parts

  constructor(parts: Parts) {
    this.#parts = parts
  }

  async search(params: ApiParams['history.search']): Promise<HistoryPage> {
    const { store } = this.#parts
    const criteria = criteriaFrom(params)
    await store.search.index.catchUp()
    const pace = pacer()
    const page = store.read(() => {
      const { found, next } = store.search.page(criteria, params.cursor, params.limit ?? PAGE)
      const jobs = found.map(({ jobId, facts: { connections, actionKinds, committed } }): HistoryRow => {
        return { ...summaryOf(store.jobs.get(jobId)), connections, actionKinds, committed, snippet: null }
      })
      return { jobs, next }
    })
    if (criteria.query.words.length === 0 && criteria.query.prefix === null) return page
    for (const job of page.jobs) {
      await pace()
      job.snippet = this.#snippet(job, criteria.query)
    }
    return page
  }

  /** From the records themselves, so an altered one is never quoted. */
  #snippet({ id, title }: HistoryRow, query: Query): HistoryRow['snippet'] {
    const { pieces, isWhole } = snippetFrom([title], query)
    if (isWhole) return pieces
    return snippetFrom(this.#parts.store.log.history(id).entries.flatMap(searchableText), query).pieces
  }

  async summary({ zone = systemZone() }: ApiParams['history.summary']): Promise<HistorySummary> {
    await this.#parts.store.search.index.catchUp()
    return summarise(this.#parts, zone)
  }

  conversation(jobId: Id): Conversation {
    const { store } = this.#parts
    return store.read(() => {
      if (store.jobs.get(jobId).plannedByRules) return { models: [], messages: [] }
      const models = new Map<string, Conversation['models'][number]>()
      for (const { model, sentTo = 'a place that was not recorded' } of store.log.history(jobId).all('model_call')) {
        const key = JSON.stringify([model, sentTo])
        models.set(key, { model, sentTo, calls: (models.get(key)?.calls ?? 0) + 1 })
      }
      const saved = store.jobs.savedRun(jobId)
      return { models: [...models.values()], messages: saved ? transcriptOf(saved.run) : [] }
    })
  }

  archive({ jobId, archived }: ApiParams['jobs.archive'], by: Actor): Id {
    const { store } = this.#parts
    const job = store.jobs.get(jobId)
    if (!hasEnded(job.state)) throw new Refusal('wrong_state', 'Only a job that has ended can be archived.')
    if (Boolean(job.archived) !== archived) store.transitions.archive(jobId, { archived, by })
    return jobId
  }
}
