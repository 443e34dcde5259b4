// From iCalendar texts to the occurrences in a span, within limits of size and time.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { pacer } from '../../domain/pace.ts'
import { hide } from '../../domain/secret-hiding.ts'
import { SECOND } from '../../domain/time.ts'
import { documentFrom, textOf, unreadEvent } from '../icalendar/document.ts'
import type { Occurrence, Span, Unread, Viewer } from '../icalendar/event.ts'
import { Timing } from '../icalendar/timing.ts'
import type { Clock } from '../icalendar/zones.ts'
import { blocksTime, detailsOf } from './details.ts'
import { instancesOf } from './series.ts'

const TIME_LIMIT = 15 * SECOND
const MOST_OCCURRENCES = 20_000

export interface Text {
  url: string | null
  /** A file or a feed comes as bytes, so that a large one is decoded off the main thread too. */
  text: string | Uint8Array
  /** What must not be shown, in each of its spellings. */
  secrets?: string[]
}

function readable({ text, secrets }: Text): string {
  const decoded = typeof text === 'string' ? text : legacyHookDecode(text)
  // A feed may name its own address, in a line that is folded anywhere.
  return secrets ? hide(decoded.replaceAll(/(?:\r\n?|\n)[ \t]/g, ''), secrets) : decoded
}

export interface Expansion {
  /** `url` is that of the text it came from. */
  occurrences: (Occurrence & { url: string | null })[]
  unread: Unread[]
  /** Counting a series once, and in any year. */
  events: number
}

/** Throws if the calendar as a whole can't be read. */
export async function expand(
  texts: Text[],
  span: Span,
  { zone, addresses }: Viewer,
  signal?: AbortSignal,
): Promise<Expansion> {
  const result: Expansion = { occurrences: [], unread: [], events: 0 }
  const clocks = new Map<string, Clock>()
  const deadline = performance.now() + TIME_LIMIT
  const pause = pacer(signal)
  const pace = (): Promise<void> => {
    if (performance.now() > deadline) throw new Error(`It takes more than ${TIME_LIMIT / SECOND} seconds to work out.`)
    if (result.occurrences.length > MOST_OCCURRENCES) throw new Error('It has too many events in those days.')
    return pause()
  }
  for (const text of texts) {
    const document = await documentFrom(readable(text), pace)
    const timing = new Timing(document, zone, clocks)
    result.unread = result.unread.concat(document.unread)
    result.events += document.series.length + document.unread.length
    for (const events of document.series) {
      try {
        for (const { event, ...instance } of await instancesOf(events, timing, span, pace)) {
          result.occurrences.push({ ...instance, ...detailsOf(event, addresses), url: text.url })
          await pause()
        }
      } catch (error) {
        result.unread.push(unreadEvent(events[0] ? textOf(events[0], 'summary') : '', error, events.some(blocksTime)))
      }
      await pace()
    }
  }
  return result
}
