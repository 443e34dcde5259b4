export { eventDetails } from '../icalendar/event-details.ts'
export { expand } from './expansion.ts'
