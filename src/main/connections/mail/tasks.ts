export { eventDetails } from './event-details.ts'
export { mailFrom } from './message.ts'
export { textOfHtml } from './words.ts'
