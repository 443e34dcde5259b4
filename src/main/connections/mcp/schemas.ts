// A server's schemas are code in all but name: a pattern can run for ever. This runs only in the background.
import type { ErrorObject, Options, ValidateFunction } from 'ajv'
import type { JsonObject } from '../../../../schemas/types.generated.ts'
import { clip, oneLine } from '../../domain/text.ts'

const LENIENT: Options = {
  strict: false,
  validateSchema: false,
  logger: false,
  allErrors: true,
  // Or 19.99 would be no multiple of 0.01.
  multipleOfPrecision: 6,
}

/** Servers often name no draft, or the wrong one, so the first reading that makes sense of it is taken. */
async function compiled(schema: JsonObject, validateFormats: boolean): Promise<ValidateFunction | null> {
  const [{ Ajv2020 }, { Ajv }, { addFormats }] = await Promise.all([
    import('ajv/dist/2020.js'),
    import('ajv'),
    import('@modelcontextprotocol/client/validators/ajv'),
  ])
  for (const Draft of [Ajv2020, Ajv])
    for (const unicodeRegExp of [true, false]) {
      const ajv = new Draft({ ...LENIENT, unicodeRegExp, validateFormats })
      addFormats(ajv as never, { keywords: false })
      try {
        return ajv.compile({ ...schema, $async: false })
      } catch {
        // The next reading may do.
      }
    }
  return null
}

/** With what Ajv's own message leaves out, and the agent would have to guess. */
function inWords({ instancePath, message, params }: ErrorObject): string {
  const detail: unknown = params.additionalProperty ?? params.allowedValues ?? params.allowedValue
  return `${instancePath || 'it'} ${message}${detail === undefined ? '' : `: ${JSON.stringify(detail)}`}`
}

/**
 * A schema that can't be read checks nothing, since the tool could otherwise never be used. Nor does an answer's
 * `format`: many servers write a date-time with no zone, and a call that worked must not become unknown for that.
 */
export async function mismatch(schema: JsonObject, value: unknown, of: 'arguments' | 'answer'): Promise<string | null> {
  const validate = await compiled(schema, of === 'arguments')
  if (!validate || validate(value)) return null
  return clip(oneLine((validate.errors ?? []).slice(0, 10).map(inWords).join('; ')), 600)
}
