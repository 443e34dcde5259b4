// Posting a message copies its bytes in one go, which for a large mail or PDF holds up the thread for tens of milliseconds.
import { eachPaced } from '../../domain/pace.ts'
import type { Order } from './serve.ts'

const SLICE = 2 ** 20
/** As deep as a file in a list of files. */
const DEEPEST = 3

export interface Parcel {
  order: Order
  /** To be transferred. */
  buffers: ArrayBuffer[]
}

/** Large byte arrays are copied a slice at a time. The caller keeps its own. */
export async function packed(order: Order): Promise<Parcel> {
  const buffers: ArrayBuffer[] = []
  const slices: (() => void)[] = []
  function pack(value: unknown, depth: number): unknown {
    if (value instanceof Uint8Array && value.length > SLICE) {
      const copy = new Uint8Array(value.length)
      buffers.push(copy.buffer)
      for (let at = 0; at < value.length; at += SLICE) slices.push(() => copy.set(value.subarray(at, at + SLICE), at))
      return copy
    }
    if (depth === DEEPEST) return value
    if (Array.isArray(value)) return value.map((each) => pack(each, depth + 1))
    if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value
    return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, pack(each, depth + 1)]))
  }
  const args = pack(order.args, 0) as unknown[]
  await eachPaced(slices, (copySlice) => copySlice())
  return { order: { ...order, args }, buffers }
}
