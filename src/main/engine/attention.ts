import type { ApiParams } from '../../../schemas/types.generated.ts'
import { wallClock } from '../../../schemas/values.ts'
import type * as V from '../../../schemas/views.ts'
import { attentionOf, minutesSaved } from '../domain/attention.ts'
import { addDays, mondayOf, systemZone } from '../domain/time.ts'
import { startOfDay } from '../domain/wall-time.ts'
import type { JobRow } from '../store/jobs.ts'
import type { Store } from '../store/store.ts'
import type { Parts } from './parts.ts'

const WEEKS = 12

export function attentionOn(store: Store, { id, state }: JobRow): V.Attention {
  return attentionOf(state, store.attention.get(id))
}

/** What the jobs have cost the person in time, and saved them. */
export class Attention {
  readonly #parts: Parts

  constructor(parts: Parts) {
    this.#parts = parts
  }

  add({ jobId, activeMs }: ApiParams['attention.add']): V.Attention {
    const { store } = this.#parts
    store.attention.add(jobId, activeMs)
    return attentionOn(store, store.jobs.get(jobId))
  }

  estimate({ jobId, manualMinutes }: ApiParams['attention.estimate']): V.Attention {
    const { store, emit } = this.#parts
    const job = store.jobs.get(jobId)
    store.attention.estimate(jobId, manualMinutes)
    emit({ type: 'changed', jobId })
    return attentionOn(store, job)
  }

  summary({ zone = systemZone() }: ApiParams['attention.summary']): V.AttentionSummary {
    const { store, clock } = this.#parts
    const total = (from?: number, before?: number): { minutesSaved: number; jobs: number } => {
      const credited = store.attention.credited(from, before)
      return { minutesSaved: minutesSaved(credited), jobs: credited.jobs }
    }
    const startOf = (date: string): number => startOfDay(date, zone)
    const thisWeek = mondayOf(wallClock(clock.now(), zone).date)
    const weeks = Array.from({ length: WEEKS }, (_, index) => {
      const monday = addDays(thisWeek, 7 * (index + 1 - WEEKS))
      return { monday, ...total(startOf(monday), startOf(addDays(monday, 7))) }
    })
    return { ...total(), weeks }
  }
}
