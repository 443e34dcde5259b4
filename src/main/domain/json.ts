// Looking into JSON of which nothing is known yet.
import type { JsonObject } from '../../../schemas/types.generated.ts'

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function objectOr(value: unknown): JsonObject {
  return isObject(value) ? value : {}
}

export function listOr(value: unknown): unknown[] {
  return Array.isArray(value) ? value : []
}

export function textOr(value: unknown): string {
  return typeof value === 'string' ? value : ''
}
