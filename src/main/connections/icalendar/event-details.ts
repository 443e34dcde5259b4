// What an iCalendar part says, for the model to read.
import { isMainThread } from 'node:worker_threads'
import type { Zone } from '../../../../schemas/types.generated.ts'
import { messageOf } from '../../domain/refusal.ts'
import { clip, oneLine } from '../../domain/text.ts'
import { inBackground } from '../background/index.ts'
import type { Property } from './document.ts'
import type { Moments } from './moments.ts'

const MOST_EVENTS = 10
/** Up to here, parsing takes less time than a worker does to start. */
const LONGEST_LIGHT = 100_000

const unreadable = (error: unknown): string => `The calendar could not be read: ${clip(oneLine(messageOf(error)), 200)}`

function timeOf(property: Property | null, moments: Moments, zone: Zone): string {
  if (!property) return ''
  const { when, starts } = moments.of(property, zone)
  if (starts) return `${when} (${zone})`
  return property.name === 'dtend' ? when.replace(/all day$/, 'not included') : when
}

/** One "Label: value" a line. It never throws: what can't be read is said. */
export async function eventDetails(calendar: string, zone: Zone): Promise<string> {
  if (isMainThread && calendar.length > LONGEST_LIGHT)
    return inBackground('calendar', 'eventDetails', [calendar, zone]).catch(unreadable)
  const [{ parseComponent }, { Moments }] = await Promise.all([import('./document.ts'), import('./moments.ts')])
  try {
    const root = parseComponent(calendar)
    const moments = new Moments(root)
    const events = root.getAllSubcomponents('vevent')
    const described = events.slice(0, MOST_EVENTS).map((event) => {
      const values = (name: string): string =>
        event
          .getAllProperties(name)
          .map((property) => String(property.getFirstValue()).replace(/^mailto:/i, ''))
          .join(', ')
      const time = (name: string): string => timeOf(event.getFirstProperty(name), moments, zone)
      const lines = Object.entries({
        Event: values('summary') || '(no title)',
        Method: String(root.getFirstPropertyValue('method') ?? ''),
        Status: values('status'),
        Starts: time('dtstart'),
        Ends: time('dtend'),
        Lasts: values('duration'),
        Repeats: values('rrule'),
        'Only the occurrence of': time('recurrence-id'),
        Where: values('location'),
        Organiser: values('organizer'),
        Attendees: values('attendee'),
        Notes: values('description'),
      })
      return lines.flatMap(([label, value]) => (value ? `${label}: ${clip(oneLine(value), 500)}` : [])).join('\n')
    })
    if (events.length > MOST_EVENTS) described.push(`And ${events.length - MOST_EVENTS} more events.`)
    return described.join('\n\n') || 'The calendar holds no event.'
  } catch (error) {
    return unreadable(error)
  }
}
