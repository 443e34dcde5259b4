// The server's side of `controls`. The folder is its first argument.
import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

const folder = process.argv[2]!

export const plan = () => JSON.parse(readFileSync(join(folder, 'plan.json'), 'utf8'))
export const log = (event: object) => appendFileSync(join(folder, 'log.jsonl'), `${JSON.stringify(event)}\n`)
