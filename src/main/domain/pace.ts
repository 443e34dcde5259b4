import { setImmediate } from 'node:timers/promises'

const SLICE = 10

/** How a long task is called off, and tells how far it is. */
export interface Watch {
  signal: AbortSignal
  progress: (done: number, total: number) => void
}

/** Await the result between small pieces of work: it lets the window and other jobs have their turn. */
export function pacer(signal?: AbortSignal): () => Promise<void> {
  let since = performance.now()
  return async () => {
    if (performance.now() - since < SLICE) return
    await setImmediate()
    signal?.throwIfAborted()
    since = performance.now()
  }
}

/** For visits so short that awaiting a pacer after each would cost more than they do. */
export async function eachPaced<Item>(
  items: Iterable<Item>,
  visit: (item: Item, index: number) => void,
): Promise<void> {
  let index = 0
  let since = -Infinity
  for (const item of items) {
    if (performance.now() - since > SLICE) {
      await setImmediate()
      since = performance.now()
    }
    visit(item, index++)
  }
}
