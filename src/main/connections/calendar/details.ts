// What a VEVENT says besides its times.
import { clip, count, oneLine } from '../../domain/text.ts'
import { type Component, parameterOf, type Property, textOf, valuesOf } from '../icalendar/document.ts'
import { type Occurrence, type Person, plainAddress, type Slot } from '../icalendar/event.ts'

const MOST_GUESTS = 10_000
const MOST_TITLE = 200
const MOST_NOTES = 2000

const isSet = (event: Component, name: string, value: string): boolean => textOf(event, name).toUpperCase() === value

export const isCancelled = (event: Component): boolean => isSet(event, 'status', 'CANCELLED')
export const sequenceOf = (event: Component): number => Number(textOf(event, 'sequence')) || 0

export const blocksTime = (event: Component): boolean =>
  !isCancelled(event) && !isSet(event, 'transp', 'TRANSPARENT') && !isSet(event, 'x-microsoft-cdo-busystatus', 'FREE')

const uriOf = (person: Property): string => String(valuesOf(person)[0])

/** iCloud names people by an id, with the address in a parameter. */
function personFrom(property: Property): Person {
  const uri = uriOf(property)
  const address = plainAddress(/^mailto:/i.test(uri) ? uri : parameterOf(property, 'email') || uri)
  return {
    address: clip(oneLine(address), 320),
    toldByServer: !/^(client|none)$/i.test(parameterOf(property, 'schedule-agent')),
  }
}

export function isOneOf(person: Property, addresses: string[]): boolean {
  return addresses.includes(plainAddress(uriOf(person))) || addresses.includes(personFrom(person).address)
}

export function detailsOf(event: Component, addresses: string[]): Omit<Occurrence, keyof Slot | 'recurrence'> {
  const organiser = event.getFirstProperty('organizer')
  const attendees = event.getAllProperties('attendee')
  if (attendees.length > MOST_GUESTS) throw new Error(`it has more than ${count(MOST_GUESTS, 'guest')}.`)
  const own = attendees.find((attendee) => isOneOf(attendee, addresses))
  const role = organiser && isOneOf(organiser, addresses) ? 'organiser' : own ? 'guest' : null
  const partstat = own ? parameterOf(own, 'partstat').toUpperCase() || 'NEEDS-ACTION' : null
  return {
    uid: textOf(event, 'uid'),
    sequence: sequenceOf(event),
    title: clip(oneLine(textOf(event, 'summary')), MOST_TITLE) || '(no title)',
    location: clip(oneLine(textOf(event, 'location')), MOST_TITLE),
    notes: clip(textOf(event, 'description'), MOST_NOTES),
    busy: blocksTime(event) && partstat !== 'DECLINED',
    organiser: organiser && personFrom(organiser),
    guests: attendees.filter((attendee) => !isOneOf(attendee, addresses)).map(personFrom),
    role,
    answer: role === 'guest' ? partstat : null,
  }
}
