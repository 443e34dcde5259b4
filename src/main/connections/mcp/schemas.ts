// A server's schemas are code in all but name: a pattern can run for ever. This runs only in the background.
import type { JsonSchemaType } from '@modelcontextprotocol/client'
import type { JsonObject } from '../../../../schemas/types.generated.ts'
import { messageOf } from '../../domain/refusal.ts'
import { clip, oneLine } from '../../domain/text.ts'

export async function mismatch(schema: JsonObject, value: unknown): Promise<string | null> {
  const { AjvJsonSchemaValidator } = await import('@modelcontextprotocol/client/validators/ajv')
  try {
    // A new one each time, since it would answer for a second schema with the same $id from the first.
    const validate = new AjvJsonSchemaValidator().getValidator({ ...schema, $async: false } as JsonSchemaType)
    const { errorMessage } = validate(value)
    return errorMessage === undefined ? null : clip(oneLine(errorMessage), 300)
  } catch (error) {
    return `the server’s schema can’t be used (${clip(oneLine(messageOf(error)), 200)})`
  }
}
