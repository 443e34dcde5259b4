export { mailFrom } from './message.ts'
