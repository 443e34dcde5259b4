// What the models have been used for, what it cost, and the caps on it.
import type { Step } from '../../../schemas/entries.ts'
import type * as T from '../../../schemas/types.generated.ts'
import { wallClock } from '../../../schemas/values.ts'
import type { DailyUsage, Usage } from '../../../schemas/views.ts'
import type { History } from '../domain/history.ts'
import { count } from '../domain/text.ts'
import { addDays, systemZone } from '../domain/time.ts'
import { endOfDay, startOfDay } from '../domain/wall-time.ts'
import { type Parts, recordHead } from './parts.ts'

const DAYS_SHOWN = 14

type Calls = T.ModelCallEvent & { calls?: number }
type Cap = NonNullable<T.DecisionRequest['cap']>

export interface CapReached {
  message: string
  cap: Cap
  /** What allowing it grants, in words. */
  more: string
}

export function usageOf(all: Calls[], prices: T.Prices): Usage {
  const usage = { calls: 0, tokens: 0, unpricedCalls: 0 }
  const cost = new Map<T.Currency, number>()
  const charge = (tokens: number, { currency, minor }: T.Money): void =>
    void cost.set(currency, (cost.get(currency) ?? 0) + (tokens * minor) / 1e6)
  for (const { model, calls = 1, inputTokens, outputTokens, cachedTokens = 0 } of all) {
    usage.calls += calls
    usage.tokens += inputTokens + outputTokens
    const price = prices.find((each) => each.model === model)
    if (!price && inputTokens > 0) usage.unpricedCalls += calls
    if (!price) continue
    charge(inputTokens - cachedTokens, price.input)
    charge(cachedTokens, price.cachedInput ?? price.input)
    charge(outputTokens, price.output)
  }
  return { ...usage, cost: [...cost].map(([currency, minor]) => ({ currency, minor })) }
}

/** The practice planner's steps use no tokens, and are not calls to a model. */
function callsOn({ store }: Parts, date: T.CalendarDate, zone: T.Zone): Calls[] {
  return store.log.modelCalls(startOfDay(date, zone), endOfDay(date, zone)).filter(({ inputTokens }) => inputTokens > 0)
}

function capOn({ dailyCap, raisedCap }: T.Settings, date: T.CalendarDate): T.ModelBudget {
  if (raisedCap?.date !== date) return dailyCap
  return { calls: Math.max(dailyCap.calls, raisedCap.to.calls), tokens: Math.max(dailyCap.tokens, raisedCap.to.tokens) }
}

const todayIn = ({ clock }: Parts, zone: T.Zone): T.CalendarDate => wallClock(clock.now(), zone).date

export function dailyUsage(parts: Parts, { zone = systemZone() }: T.ApiParams['usage.days']): DailyUsage {
  const settings = parts.store.settings.get()
  const today = todayIn(parts, zone)
  const dates = Array.from({ length: DAYS_SHOWN }, (_, index) => addDays(today, index + 1 - DAYS_SHOWN))
  return {
    days: dates.map((date) => ({ date, ...usageOf(callsOn(parts, date, zone), settings.prices) })),
    cap: capOn(settings, today),
  }
}

/** Allowing it grants as much again as was allowed at first. */
function reached(
  of: Cap['of'],
  used: Pick<Usage, 'calls' | 'tokens'>,
  cap: T.ModelBudget,
  step: T.ModelBudget,
): CapReached | null {
  if (used.calls < cap.calls && used.tokens < cap.tokens) return null
  const spent = used.calls >= cap.calls ? count(cap.calls, 'model call') : count(cap.tokens, 'token')
  return {
    message: of === 'job' ? `The job has used its ${spent}.` : `Today's ${spent}, over all jobs, have been used.`,
    cap: {
      of,
      raisedTo: { calls: Math.min(used.calls + step.calls, 10_000), tokens: Math.min(used.tokens + step.tokens, 1e9) },
    },
    more: `${count(step.calls, 'more call')} and ${count(step.tokens, 'more token')}${of === 'day' ? ' today' : ''}`,
  }
}

/** `unsaved` are the job's calls that are in its history but not yet in the database. */
export function capReached(parts: Parts, history: History, unsaved: T.ModelCallEvent[]): CapReached | null {
  const { modelBudget } = history.packet
  const ofJob = reached('job', history.usage, modelBudget, history.all('packet')[0]?.modelBudget ?? modelBudget)
  return ofJob || parts.store.jobs.get(history.jobId).plannedByRules ? ofJob : dayCapReached(parts, unsaved)
}

export function dayCapReached(parts: Parts, unsaved: T.ModelCallEvent[] = []): CapReached | null {
  const settings = parts.store.settings.get()
  const zone = systemZone()
  const today = todayIn(parts, zone)
  return reached(
    'day',
    usageOf([...callsOn(parts, today, zone), ...unsaved], []),
    capOn(settings, today),
    settings.dailyCap,
  )
}

/** A job's cap is part of its authority, so raising it is a new packet. The day's is a setting, for that day alone. */
export function raiseCap(parts: Parts, history: History, { of, raisedTo }: Cap): Step[] {
  if (of === 'job')
    return [
      {
        kind: 'packet',
        body: { ...history.packet, ...recordHead(parts, 'pkt', history.jobId), modelBudget: raisedTo },
      },
    ]
  const zone = systemZone()
  const askedOn = wallClock(history.last('request')?.at ?? parts.clock.now(), zone).date
  // By the next day the count has started afresh, and there is nothing to raise.
  if (askedOn !== todayIn(parts, zone)) return []
  // Another job's request may have raised it further meanwhile.
  const now = capOn(parts.store.settings.get(), askedOn)
  const to = { calls: Math.max(now.calls, raisedTo.calls), tokens: Math.max(now.tokens, raisedTo.tokens) }
  parts.store.settings.update({ raisedCap: { date: askedOn, to } })
  return []
}
