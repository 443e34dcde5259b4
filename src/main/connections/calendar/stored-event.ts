// One event or series as the server has it now, and the changes that can be made to one occurrence of it.
import ICAL from 'ical.js'
import { sha256 } from '../../domain/digest.ts'
import { pacer } from '../../domain/pace.ts'
import { Refusal } from '../../domain/refusal.ts'
import { instant } from '../../domain/time.ts'
import { type Component, parameterOf, parseComponent, type Property, textOf } from '../icalendar/document.ts'
import type { Occurrence, Slot, Span, Viewer } from '../icalendar/event.ts'
import { Timing } from '../icalendar/timing.ts'
import { detailsOf, isOneOf, sequenceOf } from './details.ts'
import { coversFuture, exceptionsOf, type Instance, instancesOf, isException, mastersOf } from './series.ts'
import { replace, serialised, setSlot, utcValue } from './writing.ts'

const SHAPE = ['recurrence-id', 'dtstart', 'dtend', 'duration', 'rrule', 'rdate', 'exdate', 'status']
const ALL_TIME = { start: -8e15, end: 8e15 }

export interface Found {
  instance: Instance
  occurrence: Occurrence
}

export class StoredEvent {
  readonly #calendar: Component
  readonly #events: Component[]
  readonly #timing: Timing
  readonly #viewer: Viewer

  constructor(text: string, viewer: Viewer) {
    this.#calendar = parseComponent(text)
    this.#events = [...this.#calendar.getAllSubcomponents('vevent')]
    const zones = this.#calendar.getAllSubcomponents('vtimezone')
    this.#timing = new Timing({ zones, zoneName: textOf(this.#calendar, 'x-wr-timezone') }, viewer.zone)
    this.#viewer = viewer
  }

  get repeats(): boolean {
    return this.#events.some((event) => isException(event) || event.hasProperty('rrule') || event.hasProperty('rdate'))
  }

  /** The details of each VEVENT: the series, then its exceptions. */
  get parts(): ReturnType<typeof detailsOf>[] {
    return this.#events.map((event) => detailsOf(event, this.#viewer.addresses))
  }

  /** Wherever it has been moved to. `near` is where it was last seen. */
  async find(recurrence: number | null, near: Span): Promise<Found | null> {
    const exception = exceptionsOf(this.#events, this.#timing).findLast(({ key }) => key === recurrence)
    const starts = [near.start, recurrence ?? near.start, ...(exception ? [this.#startOf(exception.event)] : [])]
    for (const span of this.repeats ? starts.map((start) => ({ start, end: start + 1 })) : [ALL_TIME]) {
      const instances = await instancesOf(this.#events, this.#timing, span, pacer())
      const instance = instances.find((each) => each.recurrence === recurrence)
      if (!instance) continue
      const { event, ...when } = instance
      return { instance, occurrence: { ...when, ...detailsOf(event, this.#viewer.addresses) } }
    }
    return null
  }

  #startOf(event: Component): number {
    const { clock, wall } = this.#timing.start(event)
    return clock.toInstant(wall)
  }

  /** Changes with all that a decision could rest on, and not with an alarm or another guest's answer. */
  version({ occurrence }: Found, wholeSeries: boolean): string {
    const shapes = this.#events.map((event) =>
      SHAPE.flatMap((name) => event.getAllProperties(name).map(({ jCal }) => jCal)),
    )
    const content = wholeSeries ? [occurrence, this.parts, shapes] : occurrence
    return sha256(JSON.stringify(content))
  }

  holdsOnly({ instance: { event, recurrence } }: Found): boolean {
    return recurrence === null || (isException(event) && this.#events.length === 1)
  }

  assertSeparable({ instance: { event, recurrence } }: Found): void {
    if (
      new Set(this.parts.map(({ uid }) => uid)).size > 1 ||
      this.#events.filter((each) => !isException(each)).length > 1
    )
      throw new Refusal(
        'invalid_input',
        'The server keeps this event together with others. The person has to change it in their calendar app.',
      )
    if (coversFuture(event) && this.#exceptionsAt(recurrence).includes(event))
      throw new Refusal(
        'invalid_input',
        'Changing this occurrence would change all the later ones too. The person has to do that in their calendar app.',
      )
  }

  #exceptionsAt(recurrence: number | null): Component[] {
    return exceptionsOf(this.#events, this.#timing).flatMap(({ key, event }) => (key === recurrence ? [event] : []))
  }

  /** RECURRENCE-ID and EXDATE have to be written the way the series writes its start. */
  #naming(name: string, master: Component, recurrence: number): Property {
    const { clock, isDate, isUtc } = this.#timing.start(master)
    const wall = instant(clock.toWall(recurrence))
    if (isDate) return new ICAL.Property([name, {}, 'date', wall.slice(0, 10)])
    const start = master.getFirstProperty('dtstart')
    const tzid = start && parameterOf(start, 'tzid')
    return new ICAL.Property([name, tzid ? { tzid } : {}, 'date-time', `${wall.slice(0, 19)}${isUtc ? 'Z' : ''}`])
  }

  /** The VEVENT of this occurrence alone, which is made if the series has none for it. */
  #own({ instance }: Found): Component {
    const { event, recurrence } = instance
    const [master] = mastersOf(this.#events)
    if (recurrence === null || !master || this.#exceptionsAt(recurrence).includes(event)) return event
    const own = new ICAL.Component(structuredClone(event.jCal))
    for (const name of ['rrule', 'rdate', 'exdate', 'recurrence-id']) own.removeAllProperties(name)
    own.addProperty(this.#naming('recurrence-id', master, recurrence))
    setSlot(own, instance, this.#viewer.zone)
    return this.#calendar.addSubcomponent(own)
  }

  #stamp(event: Component, now: number): void {
    for (const name of ['dtstamp', 'last-modified']) replace(event, name, 'date-time', utcValue(now))
  }

  moved(found: Found, slot: Slot, now: number): string {
    const event = this.#own(found)
    setSlot(event, slot, this.#viewer.zone)
    replace(event, 'sequence', 'integer', sequenceOf(event) + 1)
    this.#stamp(event, now)
    return serialised(this.#calendar)
  }

  /** Null if nothing is left. */
  without({ instance: { recurrence }, occurrence }: Found, now: number): string | null {
    if (recurrence === null) return null
    const [master] = mastersOf(this.#events)
    for (const event of this.#exceptionsAt(recurrence)) this.#calendar.removeSubcomponent(event)
    if (master) {
      master.addProperty(this.#naming('exdate', master, recurrence))
      if (occurrence.role === 'organiser') replace(master, 'sequence', 'integer', sequenceOf(master) + 1)
      this.#stamp(master, now)
    }
    return this.#calendar.getFirstSubcomponent('vevent') ? serialised(this.#calendar) : null
  }

  /** SEQUENCE stays: it says which version of the invitation is answered. */
  answered(found: Found, partstat: string, wholeSeries: boolean, now: number): string {
    for (const event of wholeSeries ? this.#events : [this.#own(found)]) {
      for (const attendee of event.getAllProperties('attendee')) {
        if (!isOneOf(attendee, this.#viewer.addresses)) continue
        attendee.setParameter('partstat', partstat)
        attendee.removeParameter('rsvp')
      }
      this.#stamp(event, now)
    }
    return serialised(this.#calendar)
  }
}
