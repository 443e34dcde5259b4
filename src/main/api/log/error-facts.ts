// What can be said of an error without quoting anything. Its message, and even its name and code, may be a server's.
import { existsSync } from 'node:fs'
import { constants } from 'node:os'
import { join, sep } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Refusal } from '../../domain/refusal.ts'

const MOST_FRAMES = 8
const MOST_CAUSES = 3
/** It holds all of the app's code, built or not. The path to it names the person, and is left out. */
const CODE_FOLDER = join(import.meta.dirname, '..', '..') + sep
const CODE_PREFIXES = [pathToFileURL(CODE_FOLDER).href, CODE_FOLDER]

export interface ErrorFacts {
  type: string
  code?: string
  at?: string[]
  cause?: ErrorFacts
}

function codeOf(error: Error): string | undefined {
  if (error instanceof Refusal) return error.code
  const code: unknown = Reflect.get(error, 'code')
  if (typeof code !== 'string') return undefined
  const isKnown = Object.hasOwn(constants.errno, code) || /^(ENOTFOUND|EAI_AGAIN|(ERR|SQLITE)_[A-Z_]{1,40})$/.test(code)
  return isKnown ? code : undefined
}

/** A function's name can be made from data, so only the place is kept, and only if the app has such a file. */
function placeIn(line: string): string[] {
  const prefix = CODE_PREFIXES.find((each) => line.includes(each))
  const found =
    prefix && /^([\w./\\-]+\.(?:cjs|ts))(:\d{1,6}:\d{1,6})\)?$/.exec(line.slice(line.indexOf(prefix) + prefix.length))
  return found && found[1] && existsSync(CODE_FOLDER + found[1]) ? [found[1] + found[2]] : []
}

export function errorFacts(error: unknown, causesLeft = MOST_CAUSES): ErrorFacts {
  if (!(error instanceof Error)) return { type: typeof error }
  const lines = (error.stack ?? '').replace(error.message, '').split('\n')
  const code = codeOf(error)
  return {
    type: (Object.getPrototypeOf(error) as Error).constructor.name,
    ...(code && { code }),
    at: lines.flatMap(placeIn).slice(0, MOST_FRAMES),
    ...(error.cause !== undefined && causesLeft > 0 && { cause: errorFacts(error.cause, causesLeft - 1) }),
  }
}
