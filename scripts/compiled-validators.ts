// Compiles the JSON Schemas as the app is built. Otherwise each start would load Ajv, and the first approval wait for it.
// Each validator is a file of its own, read on first use: together they take longer to parse than Ajv does.
import { _, Ajv } from 'ajv'
import standalone from 'ajv/dist/standalone/index.js'
import type { Plugin } from 'vite'
import { AJV_OPTIONS } from '../src/main/domain/ajv-options.ts'
import { SCHEMAS } from '../src/main/domain/validators.ts'

const REPLACED = /src[\\/]main[\\/]domain[\\/]validators\.ts$/

/** By id, a module that makes the validator out of the formats and a `require` for Ajv's two runtime functions. */
function compiled(): [id: string, source: string][] {
  const ajv = new Ajv({ ...AJV_OPTIONS, schemas: SCHEMAS, code: { source: true, formats: _`formats` } })
  return SCHEMAS.flatMap((schema) => [
    ...('type' in schema ? [schema.$id] : []),
    ...Object.keys('definitions' in schema ? schema.definitions : {}).map(
      (name) => `${schema.$id}#/definitions/${name}`,
    ),
  ]).map((id) => [
    id,
    `'use strict'; module.exports = function (formats, require) { const exports = {}; ${standalone.default(ajv, { validate: id })}; return exports.validate }`,
  ])
}

/** It is shared by the app and the command line, and so lands in `chunks/`. */
const loader = (files: Record<string, string>): string => `
import { createRequire } from 'node:module'
import equal from 'ajv/dist/runtime/equal.js'
import ucs2length from 'ajv/dist/runtime/ucs2length.js'
import { AJV_OPTIONS } from './ajv-options.ts'

const files = ${JSON.stringify(files)}
const load = createRequire(import.meta.url)
const runtime = { 'ajv/dist/runtime/equal': equal, 'ajv/dist/runtime/ucs2length': ucs2length }
const loaded = {}

export const validatorOf = (id) => (loaded[id] ??= load(files[id])(AJV_OPTIONS.formats, (name) => runtime[name]))`

export function compiledValidators(): Plugin {
  return {
    name: 'compiled-validators',
    load: {
      filter: { id: REPLACED },
      handler() {
        const files: Record<string, string> = {}
        for (const [id, source] of compiled()) {
          const fileName = `validators/${id.replace('.json', '').replace('#/definitions/', '.')}.cjs`
          this.emitFile({ type: 'asset', fileName, source })
          files[id] = `../${fileName}`
        }
        return loader(files)
      },
    },
  }
}
