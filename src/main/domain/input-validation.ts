// Checks against the schemas of tools and actions, some of which are only made while the app runs.
import { Ajv, type ValidateFunction } from 'ajv'
import type { JsonObject } from '../../../schemas/types.generated.ts'
import { AJV_OPTIONS } from './ajv-options.ts'
import { problem } from './validation.ts'

const ajv = new Ajv(AJV_OPTIONS)
const compiled = new WeakMap<JsonObject, ValidateFunction>()

export function inputProblem(schema: JsonObject, value: unknown): string | null {
  let validate = compiled.get(schema)
  if (!validate) {
    validate = ajv.compile(schema)
    // Ajv would otherwise hold every schema that it has ever seen.
    ajv.removeSchema(schema)
    compiled.set(schema, validate)
  }
  return problem(validate, value)
}
