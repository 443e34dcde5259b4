import type { RefusalCode } from '../../../schemas/api.ts'

/** Something that the app will not do, with a reason that the person can act on. */
export class Refusal extends Error {
  override readonly name = 'Refusal'
  readonly code: RefusalCode

  constructor(code: RefusalCode, message: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}

export function refuse(cause: string): never {
  throw new Refusal('invalid_input', cause)
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export function restoring(): Refusal {
  return new Refusal('wrong_state', 'A backup is being restored. Try again when that has finished.')
}

export function quitting(): Refusal {
  return new Refusal('wrong_state', 'Who Decides is quitting.')
}

export function readingOnly(): Refusal {
  return new Refusal('forbidden', 'The data folder is open for reading only.')
}
