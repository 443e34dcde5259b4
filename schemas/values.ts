// How money and times are written, the same on a card, in a notification and in the terminal.
import type { Currency, Money, Zone, ZonedTime } from './types.generated.ts'

const MOST_CACHED = 4096

/** Making an Intl formatter costs a hundred times what using it does. */
function cached<Value>(make: (key: string) => Value): (key: string) => Value {
  const made = new Map<string, Value>()
  return (key) => {
    const value = made.get(key) ?? make(key)
    if (made.size === MOST_CACHED) made.clear()
    made.set(key, value)
    return value
  }
}

const moneyFormat = cached(
  (currency) => new Intl.NumberFormat('en-US', { style: 'currency', currency, trailingZeroDisplay: 'stripIfInteger' }),
)

/** 2 for dollars, 0 for yen, 3 for dinars. */
export const minorDigits: (currency: Currency) => number = cached(
  (currency) => moneyFormat(currency).resolvedOptions().maximumFractionDigits ?? 2,
)

/** "$139", "€139.50". */
export function formatMoney({ minor, currency }: Money): string {
  return moneyFormat(currency).format(minor / 10 ** minorDigits(currency))
}

const clockFormat = cached(
  (timeZone) =>
    new Intl.DateTimeFormat('en-US', {
      timeZone,
      hourCycle: 'h23',
      weekday: 'short',
      year: 'numeric',
      month: '2-digit',
      day: '2-digit',
      hour: '2-digit',
      minute: '2-digit',
    }),
)

type WallClock = Readonly<{ weekday: string; date: string; time: string }>

/** The many offers of a file share few slots. */
const clockAt = cached((key): WallClock => {
  const [time, zone = ''] = key.split(' ')
  const parts = clockFormat(zone).formatToParts(Number(time))
  const part = (type: Intl.DateTimeFormatPartTypes): string => parts.find((each) => each.type === type)?.value ?? ''
  return {
    weekday: part('weekday'),
    date: `${part('year').padStart(4, '0')}-${part('month')}-${part('day')}`,
    time: `${part('hour')}:${part('minute')}`,
  }
})

/** What a clock and a calendar on the wall show in that zone: "Tue", "2027-01-05", "08:30". */
export function wallClock(instant: string | number, zone: Zone): WallClock {
  return clockAt(`${new Date(instant).getTime()} ${zone}`)
}

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec']

/** "5 Jan 2027". */
export function formatDate(date: string): string {
  const [year, month, day] = date.split('-').map(Number)
  return `${day} ${MONTHS[Number(month) - 1]} ${year}`
}

/** "Tue 5 Jan 2027, 08:30". */
export function formatTime({ instant, zone }: ZonedTime): string {
  const { weekday, date, time } = wallClock(instant, zone)
  return `${weekday} ${formatDate(date)}, ${time}`
}
