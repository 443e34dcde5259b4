// Reads a schedule from the person's words. Each part is taken out as it is understood, and nothing may be left over.
import type { CalendarSchedule, Schedule, Zone } from '../../../../schemas/types.generated.ts'
import { wallClock } from '../../../../schemas/values.ts'
import { Refusal } from '../refusal.ts'
import { DAY_NAME, PART_OF_DAY, respelled } from './spellings.ts'
import { LAST, MINUTES_A_DAY, MONTHS, nextRun, timesEvery, WEEKDAYS, WORKING_DAYS } from './index.ts'
import { clip } from '../text.ts'
import { instant, MINUTE } from '../time.ts'

const LEAST_MINUTES = 15
const USUAL_TIME = '09:00'
const EXAMPLES =
  'Write it like “every weekday at 8”, “on the 1st of each month”, “last Friday of the month at 17:30”, ' +
  '“every 2 weeks on Monday”, “every 6 hours” or “yearly on 3 March”.'

type Unit = CalendarSchedule['unit'] | 'hour' | 'minute'
type Days = Pick<CalendarSchedule, 'month' | 'weekdays' | 'places'>

const MOST: Record<Unit, number> = { minute: 1440, hour: 168, day: 366, week: 52, month: 24, year: 5 }
const LONGEST_MONTH = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]

const listOf = (item: string): string => `${item}(?: , ${item})*`
const DAY_SPAN = `(?:weekday|weekends?|${DAY_NAME}(?:(?: to | through | ?[-–] ?)${DAY_NAME})?)`
const MONTH_NAME = `(${MONTHS.map((name) => `${name}|${name.slice(0, 3)}`.toLowerCase()).join('|')}|sept)`
const PLACE = '(?:\\d\\d?(?:st|nd|rd|th)|last)'
const PLACES = `${PLACE}(?: , (?:the )?${PLACE})*`
const TIME = '\\d\\d?(?:[:.]\\d\\d)?(?: ?[ap]m)?(?= )'
/** A time even with no "at" before it. "On 15.03" is a date. */
const CLEAR_TIME = '(?:\\d\\d?:\\d\\d(?: ?[ap]m)?|\\d\\d?(?:\\.\\d\\d)? ?[ap]m|(?<!(?:on|the) )\\d\\d?\\.\\d\\d)(?= )'

function refuse(why: string): never {
  throw new Refusal('invalid_input', `${why} ${EXAMPLES}`)
}

const sorted = (numbers: number[]): number[] => [...new Set(numbers)].toSorted((a, b) => a - b)
const placeIn = (names: string[], name: string): number =>
  names.findIndex((each) => each.toLowerCase().startsWith(name.slice(0, 3)))

class Words {
  #rest: string

  constructor(typed: string) {
    this.#rest = ` ${respelled(typed)} `
  }

  /** The groups of the first match. It leaves a mark, so that what stood on either side of it does not join up. */
  take(pattern: string): (string | undefined)[] | null {
    const found = new RegExp(`(?<= )(?:${pattern})(?= )`).exec(this.#rest)
    if (found) this.#rest = `${this.#rest.slice(0, found.index)}·${this.#rest.slice(found.index + found[0].length)}`
    return found && found.slice(1)
  }

  get leftOver(): string {
    return this.#rest
      .split(' ')
      .filter((word) => !/^(?:|·|,|every|on|the|of|in|repeats?)$/.test(word))
      .join(' ')
  }
}

function clockTime(written: string, partOfDay: string | undefined): string {
  const [, digits = '', minutes = '00', said] = /^(\d+)(?:[:.](\d+))? ?([ap]m)?$/.exec(written) ?? []
  const hour = Number(digits)
  if (hour > 23 || Number(minutes) > 59 || (said && (hour < 1 || hour > 12))) refuse(`“${written}” is no time of day.`)
  const mayBeEither = !said && hour >= 1 && hour <= 12 && !digits.startsWith('0')
  // Nobody is surprised by "at 8" in the morning. "At 5" could be either, and so could "at 2" in the night.
  const isUnclear = partOfDay === 'night' ? hour < 7 || hour === 12 : partOfDay ? false : hour < 7
  if (mayBeEither && isUnclear) throw new Refusal('invalid_input', `Is that ${written} am or ${written} pm? Say which.`)
  const half = said ?? (mayBeEither && partOfDay ? (partOfDay === 'morning' && hour < 12 ? 'am' : 'pm') : null)
  const onTheClock = half ? (hour % 12) + (half === 'pm' ? 12 : 0) : hour
  if (partOfDay && partOfDay !== 'night' && (partOfDay === 'morning') !== onTheClock < 12)
    refuse(`${written} is not in the ${partOfDay}.`)
  return `${String(onTheClock).padStart(2, '0')}:${minutes}`
}

function takeTimes(words: Words, partOfDay: string | undefined): string[] | null {
  // After a comma, a bare number is another time only if nothing makes it a day, as in "at 8, 3 March".
  const more = `(?: , (?:at )?${TIME}(?! ${MONTH_NAME} ))*`
  const [list] = words.take(`at (${TIME}${more})`) ?? words.take(`(${listOf(CLEAR_TIME)})`) ?? []
  if (list === undefined) return null
  const written = list.replaceAll('at ', '').split(' , ')
  const inOrder = written.map((time) => clockTime(time, partOfDay))
  // The 7 of "at 7 and 9pm" may be in the evening, and so may that of "at 9 and 7".
  const isUnclear = (time: string, index: number): boolean =>
    /^(?:[1-9]|1[01])(?:[:.]\d\d)?$/.test(time) &&
    (list.endsWith('pm') || (inOrder[index] ?? '') <= (inOrder[index - 1] ?? ''))
  if (written.some(isUnclear)) throw new Refusal('invalid_input', 'Say am or pm after each time.')
  const times = [...new Set(inOrder)].toSorted()
  const minutes = times.map((time) => Date.parse(`1970-01-01T${time}Z`) / MINUTE)
  assertApart(
    Math.min(...minutes.map((each, index) => (minutes[index + 1] ?? (minutes[0] ?? 0) + MINUTES_A_DAY) - each)),
  )
  return times
}

function assertApart(minutes: number): void {
  if (minutes < LEAST_MINUTES)
    throw new Refusal('invalid_input', `Runs must be at least ${LEAST_MINUTES} minutes apart.`)
}

function weekdaysIn(span: string): number[] {
  if (span === 'weekday') return WORKING_DAYS
  if (span.startsWith('weekend')) return [5, 6]
  const [from = 0, to = from] = span.split(/ to | through | ?[-–] ?/).map((name) => placeIn(WEEKDAYS, name))
  return Array.from({ length: ((to - from + 7) % 7) + 1 }, (_, index) => (from + index) % 7)
}

function placesIn(list: string, most: number): number[] {
  const places = list.match(/\d+|last/g)?.map((place) => (place === 'last' ? LAST : Number(place))) ?? []
  const stray = list.match(/\d+/g)?.find((place) => Number(place) < 1 || Number(place) > most)
  if (stray) refuse(`Not every month has that many (${stray}).`)
  return sorted(places)
}

function takePeriod(words: Words): { unit: Unit; every: number } | null {
  // "Every 2nd day of the month" is a date.
  const units = '(minute|hour|day(?! of (?:the|every) month)|week|month|year)s?'
  const [every = '1', named] = words.take(`every (?:(\\d+)(?:nd|rd|th)? ?)?${units}`) ?? []
  const unit = (named ?? 'month') === 'month' && words.take('of the month') ? 'month' : named
  return unit ? { unit: unit as Unit, every: Number(every) } : null
}

/** Such as "3 March", "March 3rd" or "the 1st and 15th of March". */
function takeDatesOfYear(words: Words): Days | null {
  const dates = `(${listOf('(?:the )?\\d\\d?(?:st|nd|rd|th)?')})`
  const [name, list] =
    words.take(`${dates}(?: of)? ${MONTH_NAME}`)?.toReversed() ?? words.take(`${MONTH_NAME} ${dates}`) ?? []
  if (!name || !list) return null
  const month = placeIn(MONTHS, name)
  const places = sorted(list.match(/\d+/g)?.map(Number) ?? [])
  const stray = places.find((day) => day < 1 || day > (LONGEST_MONTH[month] ?? 0))
  if (stray !== undefined) refuse(`There is no ${stray} ${MONTHS[month]}.`)
  return { month: month + 1, places }
}

/** Such as "the 1st and 15th", "the last Friday" or "the 2nd Sunday of May". */
function takePlaces(words: Words, unit: Unit | undefined): Days | null {
  const [inMonth] = unit === 'month' ? [] : (words.take(`(?:of|in)(?: every)? ${MONTH_NAME}`) ?? [])
  const month = inMonth ? { month: placeIn(MONTHS, inMonth) + 1 } : {}
  // With no month named, "every 2nd Monday" may be every other one, and "last Friday" and "every second" are no dates.
  const [beforeWeekday, beforeDate] =
    unit || inMonth ? ['', ''] : ['every (?![2-5]\\w\\w [a-z])', '(?:the |(?!2nd|last))']
  const [which, span] = words.take(`${beforeWeekday}(${PLACES}) (weekday|${DAY_NAME})`) ?? []
  if (which && span)
    return { ...month, weekdays: weekdaysIn(span), places: placesIn(which, span === 'weekday' ? 20 : 4) }
  const [dates] =
    words.take(`${beforeDate}(${PLACES})(?! ${DAY_SPAN})(?: days?)?`) ??
    (unit === 'month' ? words.take('(?:on|on the|day) (\\d\\d?)') : null) ??
    []
  if (dates) return { ...month, places: placesIn(dates, inMonth ? (LONGEST_MONTH[placeIn(MONTHS, inMonth)] ?? 0) : 31) }
  return inMonth ? refuse('Say which day of that month.') : null
}

function takeDays(words: Words, unit: Unit | undefined): Days & { everyWeeks?: number } {
  const mayBeDates = unit === 'month' || unit === 'year' || unit === undefined
  const dates = mayBeDates && (takeDatesOfYear(words) ?? takePlaces(words, unit))
  if (dates) return dates
  const [everyWeeks, spans] =
    words.take(`${unit ? '(\\d)?' : '(?:every (\\d+) (?!weekday))?'}(${listOf(DAY_SPAN)})`) ?? []
  if (!spans) return {}
  return { weekdays: sorted(spans.split(' , ').flatMap(weekdaysIn)), ...(everyWeeks && { everyWeeks: +everyWeeks }) }
}

/** The unit that the days imply. Any other that was named contradicts them. */
function unitOf({ month, places, weekdays }: Days): Unit | null {
  return month ? 'year' : places ? 'month' : weekdays ? 'week' : null
}

/** Throws a `Refusal` with examples unless every word is understood. The notes say what was filled in. */
export function readSchedule(typed: string, zone: Zone, now: number): { schedule: Schedule; notes: string[] } {
  const words = new Words(typed)
  const [partOfDay] = words.take(`(?:in the |at )?${PART_OF_DAY}`) ?? []
  const isTwice = words.take('twice') !== null
  const givenTimes = takeTimes(words, partOfDay)
  const period = takePeriod(words)
  const { everyWeeks, ...days } = takeDays(words, period?.unit)
  if (words.leftOver) refuse(`“${clip(words.leftOver, 60)}” was not understood.`)
  const isDaily = partOfDay && /\b(?:every|each|nightly|(?:morning|afternoon|evening|night)s)\b/i.test(typed)
  const unit = period?.unit ?? unitOf(days) ?? (isDaily ? 'day' : refuse('Say how often it repeats.'))
  const every = period?.every ?? everyWeeks ?? 1
  if (every < 1 || every > MOST[unit]) refuse(`It can repeat every 1 to ${MOST[unit]} ${unit}s.`)
  if (isTwice && (unit === 'day' ? givenTimes : (days.places ?? days.weekdays))?.length !== 2)
    refuse('Name both of the days or times.')
  // "Friday night at 1am" is on a Saturday.
  if (days.weekdays && (partOfDay === 'night' || /midnight/i.test(typed)) && givenTimes?.some((time) => time < '07:00'))
    throw new Refusal(
      'invalid_input',
      'Is that the start of that day, or of the next? Write it like “Saturday at 00:00”.',
    )

  const today = wallClock(now, zone).date
  if (unit === 'hour' || unit === 'minute') {
    const minutes = every * (unit === 'hour' ? 60 : 1)
    const fitsTheDay = MINUTES_A_DAY % minutes === 0
    assertApart(minutes)
    if (givenTimes || partOfDay) refuse('Give either an interval or times of day.')
    if (!fitsTheDay && days.weekdays) refuse('On some days only, the interval must divide the day, as 2 or 6 hours do.')
    if (!fitsTheDay) return { schedule: { minutes, from: instant(now - (now % MINUTE)) }, notes: [] }
    const times = timesEvery(minutes)
    return { schedule: { ...days, unit: days.weekdays ? 'week' : 'day', every: 1, first: today, times }, notes: [] }
  }

  const notes: string[] = []
  const implied = unitOf(days)
  const isSomeDays = unit === 'day' && every === 1 && implied === 'week'
  if (implied && implied !== unit && !isSomeDays) refuse(`Those days don’t go with “every ${unit}”.`)
  if (!implied && unit === 'year') refuse('Say on which day of the year.')
  if (!implied && unit !== 'day') {
    Object.assign(days, unit === 'week' ? { weekdays: [0] } : { places: [1] })
    notes.push(`You named no day, so it runs on ${unit === 'week' ? 'Monday' : 'the 1st'}.`)
  }
  if (!givenTimes && partOfDay && partOfDay !== 'morning') refuse(`Say at what time of the ${partOfDay}.`)
  if (!givenTimes) notes.push(`You named no time, so it runs at ${USUAL_TIME}.`)
  const isShort = (place: number): boolean => place > 28 && place < LAST && (days.month ?? 2) === 2
  if (days.places?.some(isShort)) notes.push('In a month that is too short, it runs on the last day.')

  const times = givenTimes ?? [USUAL_TIME]
  const each: CalendarSchedule = { ...days, unit: isSomeDays ? 'week' : unit, every: 1, first: today, times }
  // "Every 2 weeks on Monday" begins with the next Monday, whichever week that is in.
  return { schedule: { ...each, every, first: wallClock(nextRun(each, zone, now), zone).date }, notes }
}
