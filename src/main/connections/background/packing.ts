// A message between threads is copied in one go, which for a large mail or a long list takes tens of milliseconds.
// So large bytes are copied in slices and then transferred, and a long list crosses in slices that are read one by one.
import { deserialize, serialize } from 'node:v8'
import { eachPaced } from '../../domain/pace.ts'

const BYTES_A_SLICE = 2 ** 20
const ITEMS_A_SLICE = 1000
/** As deep as the bytes of a mail's attachment, in a reply. */
const DEEPEST = 4

export interface Parcel<Value> {
  value: Value
  /** Each `list` is an array within `value` that is still empty. A message keeps the two the same object. */
  slices: { list: unknown[]; items: Uint8Array }[]
}

/** The arguments for `postMessage`. The caller's own value is left as it is. */
export async function packed<Value>(whole: Value): Promise<[Parcel<Value>, transfer: ArrayBuffer[]]> {
  const transfer: ArrayBuffer[] = []
  const slices: Parcel<Value>['slices'] = []
  const steps: (() => void)[] = []
  function pack(value: unknown, depth: number): unknown {
    if (value instanceof Uint8Array && value.length > BYTES_A_SLICE) {
      const copy = new Uint8Array(value.length)
      transfer.push(copy.buffer)
      for (let at = 0; at < value.length; at += BYTES_A_SLICE)
        steps.push(() => copy.set(value.subarray(at, at + BYTES_A_SLICE), at))
      return copy
    }
    if (Array.isArray(value) && value.length > ITEMS_A_SLICE) {
      const list: unknown[] = []
      for (let at = 0; at < value.length; at += ITEMS_A_SLICE)
        steps.push(() => slices.push({ list, items: serialize(value.slice(at, at + ITEMS_A_SLICE)) }))
      return list
    }
    if (depth === DEEPEST) return value
    if (Array.isArray(value)) return value.map((each) => pack(each, depth + 1))
    if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value
    return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, pack(each, depth + 1)]))
  }
  const value = pack(whole, 0) as Value
  await eachPaced(steps, (step) => step())
  return [{ value, slices }, transfer]
}

export async function unpacked<Value>({ value, slices }: Parcel<Value>): Promise<Value> {
  await eachPaced(slices, ({ list, items }) => list.push(...(deserialize(items) as unknown[])))
  return value
}
