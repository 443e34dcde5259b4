// What a server sent, checked and without its secrets. This runs only in the background.
import type { JsonObject } from '../../../../schemas/types.generated.ts'
import { digestOf } from '../../domain/digest.ts'
import { isObject, listOr, objectOr, textOr } from '../../domain/json.ts'
import { hide } from '../../domain/secret-hiding.ts'
import { clip, oneLine } from '../../domain/text.ts'
import { mismatch } from './schemas.ts'
import type { Tool } from './tools.ts'

export interface Result {
  text: string
  /** Its `structuredContent` as JSON, if `text` is only a summary of that. */
  details?: string
  /** Its `structuredContent`, or else its text if that is a JSON object. */
  data: JsonObject | null
  isStructured: boolean
  /** Why it is no success, in the app's words. `text` may say more. */
  failure: string | null
}

const TOOL_NAME = /^[\w./:-]{1,128}$/

function withoutSecrets(value: unknown, secrets: string[]): unknown {
  const clean = (text: string): string => hide(text, secrets).toWellFormed()
  if (typeof value === 'string') return clean(value)
  if (typeof value === 'number') return secrets.includes(String(value)) ? clean(String(value)) : value
  if (Array.isArray(value)) return value.map((each) => withoutSecrets(each, secrets))
  if (!isObject(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [clean(key), withoutSecrets(each, secrets)]))
}

function whyUnusable({ name, execution }: JsonObject, names: unknown[]): string | null {
  if (!TOOL_NAME.test(textOr(name))) return 'It can’t be used: its name is not one that MCP allows.'
  if (names.indexOf(name) !== names.lastIndexOf(name)) return 'It can’t be used: the server has two tools of this name.'
  return objectOr(execution).taskSupport === 'required'
    ? 'It can’t be used: it runs only as a long-running task.'
    : null
}

export function pinned(listed: JsonObject[], secrets: string[]): Tool[] {
  // A password such as "postgres" must not break every tool that has the word in its name or schema.
  const uncommon = secrets.filter((secret) => !/^[a-z]{1,10}$/.test(secret))
  const definitions = listed.map((each) => objectOr(withoutSecrets(each, uncommon)))
  const names = definitions.map(({ name }) => name)
  return definitions.map((definition) => {
    const { name, description, inputSchema, outputSchema } = definition
    // Icons and `_meta` say nothing of what it does, and some servers make them afresh each time.
    const { _meta, icons: _icons, ...meaning } = definition
    const unusable = whyUnusable(definition, names)
    return {
      name: clip(oneLine(textOr(name)), 128),
      description: hide(textOr(description), secrets),
      inputSchema: objectOr(inputSchema),
      ...(isObject(outputSchema) && { outputSchema }),
      hash: digestOf([meaning, unusable]),
      ...(unusable && { unusable }),
    }
  })
}

function textOf({ type, text, resource, uri }: JsonObject): string {
  if (type === 'resource_link') return `[a link to ${textOr(uri)}]`
  const held = type === 'resource' ? objectOr(resource).text : text
  return typeof held === 'string' ? held : `[${textOr(type)}, which can’t be shown]`
}

function objectIn(text: string, secrets: string[]): JsonObject | null {
  try {
    const value = withoutSecrets(JSON.parse(text), secrets)
    return isObject(value) ? value : null
  } catch {
    return null
  }
}

export async function resultOf(
  answer: JsonObject,
  outputSchema: JsonObject | undefined,
  secrets: string[],
): Promise<Result> {
  const structured = withoutSecrets(answer.structuredContent, secrets)
  const parts = listOr(answer.content).map((part) => textOf(objectOr(part)))
  const text = textOr(withoutSecrets(parts.length > 0 ? parts.join('\n') : JSON.stringify(structured), secrets))
  const failed = (failure: string): Result => ({ text, data: null, isStructured: false, failure })
  if (answer.isError) return failed('The server answered with an error.')
  const problem = outputSchema && (await mismatch(outputSchema, answer.structuredContent, 'answer'))
  if (problem) return failed('The answer is not of the form that the tool promises.')
  const isStructured = isObject(structured)
  const details = isStructured ? JSON.stringify(structured) : ''
  // Most servers say the same in both, which the model need not pay for twice. Nor is a picture worth its Base64.
  const isSummary =
    details.length > 2 * text.length + 50 && listOr(answer.content).every((part) => objectOr(part).type === 'text')
  const data = isStructured ? structured : objectIn(text, secrets)
  return { text, ...(isSummary && { details }), data, isStructured, failure: null }
}
