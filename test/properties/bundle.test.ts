import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { verifyBundle } from '../../src/main/api/handlers/exports.ts'
import { PartCutter } from '../../src/main/engine/export/bundle-parts.ts'
import { testApp } from '../support/app.ts'
import { exported } from '../support/exporting.ts'
import { tempFolder } from '../support/folder.ts'
import { PRACTICE } from '../support/packets.ts'
import { check } from './property.ts'

async function bundle() {
  const t = await testApp()
  await t.approve(await t.start({ ...PRACTICE, objective: 'Service the “Citroën” {\\"a\\": [} 🚗' }))
  const { text } = await exported(t, 'json')
  const path = join(tempFolder(), 'bundle.json')
  const verifies = async (content: string | Buffer) => {
    writeFileSync(path, content)
    return (await verifyBundle(path, () => {})).problem === null
  }
  return { text, bytes: Buffer.from(text), parts: JSON.parse(text), verifies }
}

/** Each array or object in it, with each of its keys. */
const placesIn = (value): [holder: object, key: string][] =>
  value && typeof value === 'object' ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]) : []

const anywhere = fc.noBias(fc.nat())

describe('a bundle', () => {
  it('is cut into the same parts wherever its chunks end', async () => {
    const { bytes, parts } = await bundle()
    await check(
      fc.property(fc.integer({ min: 1, max: 5000 }), (size) => {
        const cutter = new PartCutter()
        const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
          bytes.subarray(n * size, (n + 1) * size),
        )
        expect(chunks.flatMap((chunk) => [...cutter.cut(chunk)]).map(({ value }) => value)).toEqual(parts)
      }),
      30,
    )
  })

  it('still verifies when another program has laid it out', async () => {
    const { parts, verifies } = await bundle()
    await check(
      fc.asyncProperty(
        fc.constantFrom('', ' ', '\t'),
        fc.constantFrom('\n', '\r\n'),
        fc.boolean(),
        fc.boolean(),
        (indent, newline, reverses, escapes) => {
          const reorder = (_key, value) =>
            reverses && value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value
          const text = JSON.stringify(parts, reorder, indent).replaceAll('\n', newline)
          const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
          return verifies(escapes ? text.replaceAll(/[\u0080-\uffff]/g, escaped) : text)
        },
      ),
      20,
    )
  })

  it('with one byte changed, added or taken out, or cut short, verifies only if it says what it said', async () => {
    const { bytes, parts, verifies } = await bundle()
    await check(
      fc.asyncProperty(
        anywhere,
        fc.constantFrom(0, 1, 1, Infinity),
        fc.uint8Array({ maxLength: 1 }),
        async (place, removed, added) => {
          const at = place % bytes.length
          const changed = Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)])
          if (await verifies(changed)) expect(JSON.parse(changed.toString())).toEqual(parts)
        },
      ),
    )
  })

  it('with any one value replaced or removed does not verify', async () => {
    const { text, verifies } = await bundle()
    await check(
      fc.asyncProperty(anywhere, fc.option(fc.jsonValue({ maxDepth: 1 }), { nil: undefined }), async (place, value) => {
        const parts = JSON.parse(text)
        const [before, places] = [JSON.stringify(parts), placesIn(parts)]
        const [holder, key] = places[place % places.length]
        holder[key] = value
        fc.pre(JSON.stringify(parts) !== before)
        expect(await verifies(JSON.stringify(parts)), key).toBe(false)
      }),
    )
  })
})
