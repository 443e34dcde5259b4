import type { Id } from '../../../schemas/types.generated.ts'
import type { JobState, JobSummary, JobView, RequestView } from '../../../schemas/views.ts'
import type { History } from '../domain/history.ts'
import { groupOf, hasEnded } from '../domain/states.ts'
import { instant } from '../domain/time.ts'
import type { JobRow } from '../store/jobs.ts'
import { attentionOn } from './attention.ts'
import type { Catalogue } from './catalogue.ts'
import type { Parts } from './parts.ts'
import { retryFor } from './retries.ts'
import { usageOf } from './usage.ts'

export function summaryOf(row: JobRow): JobSummary {
  const { id, title, state, headline, requestId, expiresAt, snoozedUntil } = row
  return {
    id,
    title,
    state,
    group: groupOf(state, snoozedUntil !== null),
    headline,
    practice: row.practice === 1,
    archived: row.archived === 1,
    erased: row.erased === 1,
    createdAt: instant(row.createdAt),
    updatedAt: instant(row.updatedAt),
    request:
      requestId === null || expiresAt === null
        ? null
        : {
            id: requestId,
            expiresAt: instant(expiresAt),
            snoozedUntil: snoozedUntil === null ? null : instant(snoozedUntil),
          },
  }
}

type FromRecord = Pick<JobView, 'packet' | 'authority' | 'wait' | 'report' | 'closingWords' | 'stop' | 'timeline'>

/** The part of a view that its entries and state decide, the same for a stored job and for one in a bundle. */
export function viewOfRecord(history: History, state: JobState, catalogue: Catalogue): FromRecord {
  const { entries } = history
  const packet = history.last('packet')
  // A job that was set going again keeps its earlier report and words in the timeline only.
  const thisGo = entries.slice(entries.findLastIndex(({ kind }) => kind === 'retry') + 1)
  return {
    packet,
    authority: packet ? catalogue.authorityInWords(packet) : { may: [], mayNot: [] },
    wait: state === 'waiting' ? history.last('wait') : null,
    report: hasEnded(state) ? history.last('report') : null,
    closingWords: thisGo.findLast((entry) => entry.kind === 'closing_words')?.body.text ?? null,
    stop: state === 'stopped' || state === 'no_match' ? history.last('stop') : null,
    timeline: entries,
  }
}

export function jobView({ store, catalogue, clock }: Parts, jobId: Id): JobView {
  return store.read(() => {
    const row = store.jobs.get(jobId)
    const history = store.log.history(jobId)
    const states = new Map(store.jobs.requestsOf(jobId).map((request) => [request.id, request]))
    const requests = history.all('request').flatMap((request): RequestView[] => {
      const found = states.get(request.id)
      return found ? [{ ...request, digest: found.digest, state: found.state }] : []
    })
    const pendingId = row.state === 'approved' ? store.jobs.pendingDecision(jobId)?.id : undefined
    return {
      ...viewOfRecord(history, row.state, catalogue),
      job: summaryOf(row),
      plannedByRules: row.plannedByRules === 1,
      request: requests.find(({ state }) => state === 'open') ?? null,
      requests,
      pending: history.all('decision').find(({ id }) => id === pendingId) ?? null,
      retry: retryFor(row.state, history, clock.now())?.label ?? null,
      usage: usageOf(history.all('model_call'), store.settings.get().prices),
      attention: attentionOn(store, row),
    }
  })
}
