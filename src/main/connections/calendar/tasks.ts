export { expand } from './expansion.ts'
