// Takes a written date and time apart, without deciding what the text leaves open.
import { MINUTE, SECOND } from '../domain/time.ts'

export type DateOrder = 'day first' | 'month first'

export interface Spelling {
  /** The UTC midnight of each date that it could be. Both are the same where the order does not matter. */
  dates: Record<DateOrder, number | null>
  /** Written with dots, as only day-first countries do. */
  dotted: boolean
  /** Milliseconds since midnight. */
  time: number
  /** Milliseconds ahead of UTC, if it says. */
  offset: number | null
}

/** In English, German, French, Spanish, Italian, Dutch and Portuguese. */
export const MONTHS = [
  'january januar jänner janvier enero gennaio januari janeiro',
  'february februar février fevrier febrero febbraio februari fevereiro',
  'march märz mrz mars marzo maart mrt março',
  'april avril abril aprile',
  'may mai mayo maggio mei maio',
  'june juni juin junio giugno junho',
  'july juli juillet julio luglio julho',
  'august août aout agosto augustus',
  'september septembre septiembre settembre setembro',
  'october oktober octobre octubre ottobre outubro',
  'november novembre noviembre novembro',
  'december dezember décembre decembre diciembre dicembre dezembro',
].map((names) => names.split(' '))
const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat']
const WEEKDAY = /\b(sun|mon|tue|wed|thu|fri|sat)(?:day|s|sday|nesday|r|rs|rsday|urday)?\b\.?/

const TIME = new RegExp(
  String.raw`(?:^|[ ,@]|(?<=\d)(?<iso>t))(?<hour>\d\d?)` +
    String.raw`(?:[:.h](?<minute>\d\d)(?::(?<second>\d\d(?:[.,]\d+)?))?|(?= ?[ap]\.?m\b|h\b| uhr))` +
    String.raw`(?![\d:]|[./]\d)(?: ?(?<half>[ap])\.?m\b\.?| ?h\b| uhr)?` +
    String.raw`(?: ?(?<utc>z|utc|gmt)\b)?(?: ?(?<sign>[+-])(?<hours>\d\d?)(?::?(?<minutes>\d\d))?(?!\d))?`,
)
const UNKNOWN = 'is not a date and time that can be read. Write it like 2027-01-08 09:30.'

function midnight(year: string, month: number, day: string): number | null {
  const date = new Date(Date.UTC(Number(year) + (year.length === 2 ? 2000 : 0), month - 1, Number(day)))
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === Number(day) ? date.getTime() : null
}

/** From 1, or 0 if the name is not the start of just one month's. */
function monthNamed(name = ''): number {
  const months = MONTHS.flatMap((names, index) => (names.some((each) => each.startsWith(name)) ? index + 1 : []))
  return name.length >= 3 && months.length === 1 ? (months[0] ?? 0) : 0
}

function datesIn(text: string): [dayFirst: number | null, monthFirst: number | null] | string {
  const parts: string[] =
    text.replaceAll(/(?<=\d)(?:st|nd|rd|th)\b|\b(?:at|of|the|on|de(?= ))\b/g, '').match(/\d+|[^\d ,./()@–-]+/g) ?? []
  const [a = '', b = '', c = ''] = parts
  const name = parts.find((part) => /\D/.test(part))
  const month = monthNamed(name)
  const shape = parts.map((part) =>
    month > 0 && part === name ? 'M' : /^\d\d?$/.test(part) ? 'n' : /^[12]\d{3}$/.test(part) ? 'Y' : '?',
  )
  const one = (date: number | null): [number | null, number | null] => [date, date]
  switch (shape.join('')) {
    case 'Ynn':
      return one(midnight(a, Number(b), c))
    case 'YMn':
      return one(midnight(a, month, c))
    case 'nMY':
    case 'nMn':
      return one(midnight(c, month, a))
    case 'MnY':
    case 'Mnn':
      return one(midnight(c, month, b))
    case 'nnY':
    case 'nnn':
      return [midnight(c, Number(b), a), midnight(c, Number(a), b)]
    case 'nM':
    case 'Mn':
    case 'nn':
      return 'has no year. Write it like 2027-01-08 09:30.'
    case '':
      return 'has no date. Write it like 2027-01-08 09:30.'
    default:
      return UNKNOWN
  }
}

function readDates(text: string): Spelling['dates'] | string {
  const [named = '', weekday] = WEEKDAY.exec(text) ?? []
  const dates = datesIn(text.replace(named, ''))
  if (typeof dates === 'string') return dates
  if (dates.every((date) => date === null)) return 'is not a date on the calendar.'
  const [dayFirst = null, monthFirst = null] = dates.map((date) =>
    date === null || weekday === undefined || WEEKDAYS[new Date(date).getUTCDay()] === weekday ? date : null,
  )
  if (dayFirst === null && monthFirst === null) return 'names a weekday on which that date does not fall.'
  return { 'day first': dayFirst, 'month first': monthFirst }
}

function readTime(parts: Partial<Record<string, string>>): Pick<Spelling, 'time' | 'offset'> | string {
  const { iso, half, utc, sign } = parts
  const [hour, minute, second] = [
    Number(parts.hour),
    Number(parts.minute ?? 0),
    Number(parts.second?.replace(',', '.') ?? 0),
  ]
  if (hour > (half ? 12 : 23) || minute > 59 || second >= 60) return 'has a time that is not on the clock.'
  const clock = (half ? (hour % 12) + (half === 'p' ? 12 : 0) : hour) * 60 + minute
  const time = clock * MINUTE + Math.floor(second * SECOND + 1e-6)
  if (sign === undefined) return { time, offset: utc ? 0 : null }

  const shift = Number(parts.hours) * 60 + Number(parts.minutes ?? 0)
  // "09:00-10:00" is an hour at the garage far more often than it is a time in Hawaii.
  const range =
    sign === '-' && !iso && !utc && parts.second === undefined && (shift > clock || parts.hours?.length === 1)
  if (range) return 'looks like a range of times. Give only the start.'
  if (shift > 14 * 60 || Number(parts.minutes) > 59) return 'has an offset that no time zone has.'
  return { time, offset: (sign === '-' ? -shift : shift) * MINUTE }
}

/** It could be either of two days. */
export function isOpen({ dates }: Spelling): boolean {
  return dates['day first'] !== null && dates['month first'] !== null && dates['day first'] !== dates['month first']
}

/** Returns a reader, whose answer is the spelling or words that complete "The slot …". It remembers each date. */
export function spellingReader(needsTime = true): (slot: string) => Spelling | string {
  const known = new Map<string, Spelling['dates'] | string>()
  return (slot) => {
    if (slot.length > 100) return UNKNOWN
    const text = slot
      .toLowerCase()
      .replaceAll(/\s+/g, ' ')
      .replace('−', '-')
      .replace(/\b(?:12 )?noon\b/, '12:00')
      .replace(/^(\d{4})(\d\d)(\d\d)(?=$|[t ])/, '$1-$2-$3')
      .replace(/(?<=\dt)(\d\d)(\d\d)(\d\d)?/, (_, hour, minute, second = '00') => `${hour}:${minute}:${second}`)
      // After an offset, the zone's name adds nothing.
      .replace(/(?<=[+-]\d\d:?\d\d) ?(?:\[[\w/+-]+\]|\([a-z ]+\))$/, '')
    const match = TIME.exec(text)
    const rest = match ? `${text.slice(0, match.index)} ${text.slice(match.index + match[0].length)}` : text
    const dates = known.get(rest) ?? readDates(rest)
    known.set(rest, dates)
    if (typeof dates === 'string') return dates
    if (!match?.groups && needsTime) return 'has no time of day. Write it like 2027-01-08 09:30.'
    const time = match?.groups ? readTime(match.groups) : { time: 0, offset: null }
    return typeof time === 'string' ? time : { dates, dotted: /\d\. ?\d\d?\. ?\d/.test(rest), ...time }
  }
}
