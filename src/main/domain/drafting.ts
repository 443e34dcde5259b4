// Drafts limits from plain words, for a form that the person confirms. What is unclear becomes a note, not a limit.
import type { Limits, Zone } from '../../../schemas/types.generated.ts'
import { formatMoney, wallClock } from '../../../schemas/values.ts'
import { findAmounts, MAX_MINOR } from './money.ts'
import { addDays } from './time.ts'

type Hours = NonNullable<Limits['timeOfDay']>
type Dates = NonNullable<Limits['dates']>

/** The limit if the words are clear, and what to tell the person. */
interface Reading<Limit> {
  limit?: Limit
  note?: string
}

const NEGATION = /\b(?:no|not|never|nothing|cannot|avoid|except|but|rather than|instead of)\b|n't\b/
/** A negation that reaches the end of the text with only small words in between, and so is about what comes next. */
const NEGATES = new RegExp(
  `(?:${NEGATION.source})(?: (?:in|on|at|the|an?|any|anything|it|to|do|go|be|want|make|book|spend|pay|cost|for))* ?$`,
)
/** "No more than $180 in the morning" negates the price and nothing else. */
const PRICE_CEILING = new RegExp(`(?:${NEGATION.source})[a-z ]*? (?:over|above|more than|exceed\\w*)\\b`, 'g')
/** Words that may mean a time is the one that does not suit. */
const DOUBT = /\b(?:busy|away|work|working|unavailable|hate|dislike|unless|bad|impossible|out|off)\b/

/** What stands before and after a phrase in its own clause. */
function around(words: string, index: number, length: number): { before: string; after: string } {
  // "Any time but mornings" negates; "soon, but in the morning" only starts a clause.
  const border = /[.,;!?](?!\d)|\n|\band\b|(?<!\b(?:any ?time|any day|anything) )\bbut\b/
  return {
    before: words.slice(0, index).split(border).at(-1) ?? '',
    after: words.slice(index + length).split(border)[0] ?? '',
  }
}

const UNDER = /(?:\b(?:under|below|(?:less|cheaper|lower) than)|<) ?$/
const OVER = /\b(?:over|above|more than|exceed(?:ing)?) $/
const AT_MOST =
  /(?:\b(?:at most|up to|within|max(?:imum)?|budget|limit|cap(?:ped)?)(?: (?:is|of|at|to|price|cost))*:?|<=|≤) ?$/
const AT_MOST_AFTER = /^ (?:or (?:less|under|below)|at (?:the )?most|max(?:imum)?|budget|limit|tops)\b/

function readBudget(objective: string, words: string): Reading<Limits['spendUnder']> {
  let from = 0
  const amounts = findAmounts(objective, 'USD')
  const budgets = amounts.flatMap(({ text, money }) => {
    const index = Math.max(from, words.indexOf(text.toLowerCase(), from))
    from = index + text.length
    const { before, after } = around(words, index, text.length)
    if (/^ ?(?:each\b|per\b|\/|an? (?:hour|day|night|week|month)|[-–] ?\D?\d)/.test(after)) return []
    if (UNDER.test(before)) return NEGATES.test(before.replace(UNDER, '')) ? [] : [{ money, strict: true }]
    const atMost = OVER.test(before)
      ? NEGATES.test(before.replace(OVER, ''))
      : AT_MOST.test(before) || AT_MOST_AFTER.test(after)
    return atMost ? [{ money, strict: false }] : []
  })
  const [budget] = budgets
  if (budget === undefined || new Set(budgets.map(({ money }) => formatMoney(money))).size > 1) {
    const mentioned = amounts.length > 0 || /\p{Sc}|\b(?:budget|under|below|less than|max|up to|at most)\b/u.test(words)
    return mentioned ? { note: 'Your budget was not clear. Set it if it matters.' } : {}
  }
  if (budgets.some(({ strict }) => strict) || budget.money.minor === MAX_MINOR) return { limit: budget.money }
  const limit = { ...budget.money, minor: budget.money.minor + 1 }
  return {
    limit,
    note: `The budget is “under ${formatMoney(limit)}”, so that exactly ${formatMoney(budget.money)} is allowed.`,
  }
}

const PARTS_OF_DAY: Record<string, Hours> = {
  morning: { from: '00:00', before: '12:00' },
  afternoon: { from: '12:00', before: '17:00' },
  evening: { from: '17:00', before: '24:00' },
}
const CLOCK = String.raw`(?:noon|midday|\d\d?(?:[:.]\d\d)? ?[ap]m\b|\d\d?:\d\d)`
const HOURS = new RegExp(
  String.raw`\b(?:(?<!\bgood )(?<part>morning|afternoon|evening)s?\b` +
    String.raw`|(?:between|from) (?<start>${CLOCK}) ?(?:and|to|until|-|–) ?(?<end>${CLOCK})` +
    String.raw`|(?<side>before|by|until|earlier than|after|from|later than) (?<clock>${CLOCK})` +
    String.raw`|${CLOCK}|(?:before|after|between) \d\d?\b(?! ?(?:%|days|weeks|months|years)))`,
  'g',
)

/** Null where it could be either half of the day. */
function clockTime(text: string): string | null {
  const [, hour, minute = '00', half] = /^(\d+)(?:[:.](\d\d))? ?([ap])?/.exec(text) ?? []
  if (hour === undefined) return '12:00'
  if (Number(minute) > 59 || Number(hour) > (half ? 12 : 23) || (!half && /^[1-7]$/.test(hour))) return null
  const hours = half ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : Number(hour)
  return `${String(hours).padStart(2, '0')}:${minute}`
}

function hoursOf({ part, start, end, side, clock }: Partial<Record<string, string>>): Hours | null {
  if (part !== undefined) return PARTS_OF_DAY[part] ?? null
  const opens = /after|from|later/.test(side ?? '')
  const ends = clock === undefined ? [start, end] : opens ? [clock, '24:00'] : ['00:00', clock]
  const [from, before] = ends.map((each) => (each === '24:00' ? each : each && clockTime(each)))
  return from && before ? { from, before } : null
}

/** The rest of the day, if that is one stretch. */
function otherHours({ from, before }: Hours): Hours | null {
  if (from === '00:00') return { from: before, before: '24:00' }
  return before === '24:00' ? { from: '00:00', before: from } : null
}

function readHours(words: string): Reading<Hours> {
  const unclear = { note: 'The time of day was not clear. Set it if it matters.' }
  let limit: Hours | undefined
  for (const match of words.matchAll(HOURS)) {
    const { before, after } = around(words, match.index, match[0].length)
    const [lead, rest] = [before.replace(PRICE_CEILING, ''), after.replace(PRICE_CEILING, '')]
    const named = hoursOf(match.groups ?? {})
    const hours = named && NEGATES.test(lead) ? otherHours(named) : named
    const context = `${lead.replace(NEGATES, '')} ${rest}`
    if (hours === null || NEGATION.test(context) || DOUBT.test(context) || /\b(?:this|yesterday) $/.test(lead))
      return unclear
    limit = {
      from: limit && limit.from > hours.from ? limit.from : hours.from,
      before: limit && limit.before < hours.before ? limit.before : hours.before,
    }
    if (limit.from >= limit.before) return unclear
  }
  return { limit }
}

const DAYS = /\b(?:today|(?:day after )?tomorrow|(?:this|next) week)\b/g
const OTHER_DATES =
  /\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|week)days?|weekends?|week or|(?:this|next) month|january|february|march|april|may \d+|\d+ may|june|july|august|september|october|november|december|\d\d?(?:st|nd|rd|th)|\d{4}-\d\d-\d\d|within \w+ (?:day|week)s?)\b/

/** Weeks run from Monday to Sunday. */
function datesOf(phrase: string, today: string): Dates {
  const sunday = addDays(today, (7 - new Date(today).getUTCDay()) % 7)
  if (phrase === 'this week') return { from: today, to: sunday }
  if (phrase === 'next week') return { from: addDays(sunday, 1), to: addDays(sunday, 7) }
  const day = addDays(today, ['today', 'tomorrow', 'day after tomorrow'].indexOf(phrase))
  return { from: day, to: day }
}

function readDates(words: string, today: string): Reading<Dates> {
  const unclear = { note: 'The dates were not clear. Set them if they matter.' }
  const [match, another] = words.matchAll(DAYS)
  if (another !== undefined || OTHER_DATES.test(words)) return unclear
  if (match === undefined) return {}
  const { before, after } = around(words, match.index, match[0].length)
  const clause = `${before} ${after}`.replace(PRICE_CEILING, '')
  if (NEGATION.test(clause) || DOUBT.test(clause) || /\b(?:before|after|from|until|starting) (?:the )?$/.test(before)) {
    return unclear
  }
  const dates = datesOf(match[0], today)
  return { limit: /\bby (?:the )?(?:end of )?$/.test(before) ? { from: today, to: dates.to } : dates }
}

export function draftLimits(objective: string, now: number, zone: Zone): { limits: Limits; notes: string[] } {
  const words = objective
    .toLowerCase()
    .replaceAll('n’t', "n't")
    .replaceAll(/(\d ?[ap])\.m\./g, '$1m')
    .replaceAll(/\bmax\./g, 'max')
    .replaceAll(/ {2,}/g, ' ')
  const budget = readBudget(objective, words)
  const hours = readHours(words)
  const dates = readDates(words, wallClock(now, zone).date)
  return {
    limits: {
      ...(budget.limit && { spendUnder: budget.limit }),
      ...(hours.limit && { timeOfDay: hours.limit }),
      ...(dates.limit && { dates: dates.limit }),
    },
    notes: [budget, hours, dates].flatMap(({ note }) => note ?? []),
  }
}
