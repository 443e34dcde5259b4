import type { HistoryFigures, HistorySummary } from '../../../schemas/history-views.ts'
import type { Outcome, Verb, Zone } from '../../../schemas/types.generated.ts'
import { wallClock } from '../../../schemas/values.ts'
import { minutesSaved } from '../domain/attention.ts'
import { pacer } from '../domain/pace.ts'
import { addDays } from '../domain/time.ts'
import { startOfDay } from '../domain/wall-time.ts'
import { EVER } from '../store/amounts.ts'
import type { Parts } from './parts.ts'

const MONTHS = 12

/** A decision counts when it was made, money when its action was attempted, and an outcome when the job ended. */
export async function summarise({ store, clock }: Parts, zone: Zone): Promise<HistorySummary> {
  const pace = pacer()
  const names = store.search.figureNames()
  const figuresFor = async (from: number, before: number): Promise<HistoryFigures> => {
    const saved = minutesSaved(store.attention.credited(from, before))
    const figures: HistoryFigures = { decisions: {}, outcomes: {}, committed: [], minutesSaved: saved }
    for (const name of names) {
      await pace()
      const [what, which] = name.split(' ')
      const total = which && store.search.total(name, from, before)
      if (!total) continue
      if (what === 'decision') figures.decisions[which as Verb] = total
      if (what === 'outcome') figures.outcomes[which as Outcome] = total
      if (what === 'committed') figures.committed.push({ minor: total, currency: which })
    }
    return figures
  }

  const startOf = (month: string): number => startOfDay(`${month}-01`, zone)
  const months: HistorySummary['months'] = []
  let month = wallClock(clock.now(), zone).date.slice(0, 7)
  let before = startOf(addDays(`${month}-01`, 31).slice(0, 7))
  while (months.length < MONTHS) {
    const from = startOf(month)
    months.unshift({ month, ...(await figuresFor(from, before)) })
    month = addDays(`${month}-01`, -1).slice(0, 7)
    before = from
  }
  return { total: await figuresFor(...EVER), months, practiceJobs: store.search.total('practice', ...EVER) }
}
