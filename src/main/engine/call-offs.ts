import type { Id } from '../../../schemas/types.generated.ts'
import { Refusal } from '../domain/refusal.ts'

const isOfTheDisk = (error: unknown): error is Refusal => error instanceof Refusal && error.code === 'storage_failed'

/** Undos and cancellations that could not be written. Without them, making room on the disk would set the action off. */
export class CallOffs {
  readonly #unwritten = new Map<Id, (() => void)[]>()

  make(jobId: Id, write: () => void, kept: () => void): void {
    try {
      write()
    } catch (error) {
      if (!isOfTheDisk(error)) throw error
      this.#unwritten.set(jobId, [...(this.#unwritten.get(jobId) ?? []), write])
      kept()
      const message = `${error.message} Leave the app running: it holds the job back until this can be saved.`
      throw new Refusal(error.code, message, { cause: error })
    }
  }

  /** Throws while the disk still refuses. */
  catchUp(jobId: Id): void {
    for (const write of this.#unwritten.get(jobId) ?? []) {
      try {
        write()
      } catch (error) {
        // Any other refusal says that it has been done already.
        if (isOfTheDisk(error) || !(error instanceof Refusal)) throw error
      }
    }
    this.#unwritten.delete(jobId)
  }
}
