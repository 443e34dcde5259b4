// Every argument of a call as a field of the card. What can't be shown whole is refused.
import type { Field, JsonObject } from '../../../../schemas/types.generated.ts'
import { isObject, listOr, objectOr, textOr } from '../../domain/json.ts'
import { Refusal } from '../../domain/refusal.ts'
import { clip, oneLine } from '../../domain/text.ts'
import { partsOf } from './parts.ts'
import { visible, visibleLine } from './visible.ts'

type Step = string | number
interface Leaf {
  path: Step[]
  value: unknown
}

/** The label of each value, by the JSON of its path. */
export type Labels = Record<string, string>

const MOST_FIELDS = 190
const MOST_TEXT = 100_000
const DEEPEST = 12
/** A label holds 100 characters, with room for ", part 2". */
const LONGEST_LABEL = 90
const MOST_BRANCHES = 100

export const PLAIN_NAME = /^[a-z$@][\w$@.-]*$/i

const unshowable = (why: string): Refusal =>
  new Refusal('invalid_input', `The person could not be shown all the arguments: ${why}`)

export function leavesOf(value: unknown, path: Step[] = []): Leaf[] {
  if (path.length > DEEPEST) throw unshowable(`they are nested more than ${DEEPEST} deep.`)
  const inside: [Step, unknown][] = Array.isArray(value) ? [...value.entries()] : Object.entries(objectOr(value))
  if (inside.length === 0) return path.length === 0 ? [] : [{ path, value }]
  return inside.flatMap(([step, each]) => leavesOf(each, [...path, step]))
}

/** The schemas themselves, and all that they refer to or offer as alternatives. */
function branchesOf(schemas: unknown[], root: JsonObject): JsonObject[] {
  const found = new Set(schemas.filter(isObject))
  for (const { $ref, anyOf, oneOf, allOf } of found) {
    if (found.size > MOST_BRANCHES) break
    const [start, ...pointer] = textOr($ref).split('/')
    const target = start === '#' && pointer.reduce<unknown>((at, step) => Reflect.get(Object(at), step), root)
    for (const each of [target, ...[anyOf, oneOf, allOf].flatMap(listOr).slice(0, MOST_BRANCHES)])
      if (isObject(each)) found.add(each)
  }
  return [...found]
}

function schemaAt({ properties, prefixItems, items, additionalProperties }: JsonObject, step: Step): unknown {
  if (typeof step === 'number') return listOr(prefixItems ?? items)[step] ?? items
  return Object.hasOwn(objectOr(properties), step) ? objectOr(properties)[step] : additionalProperties
}

/** A title is the server's word, so the name that is really sent stays beside it. */
function stepLabel(step: Step, title = ''): string {
  if (typeof step === 'number') return String(step + 1)
  const name = PLAIN_NAME.test(step) ? step : visibleLine(JSON.stringify(step))
  const words = oneLine(title.replaceAll(/[^\p{L}\p{N}' -]|\p{Default_Ignorable_Code_Point}/gu, ' '))
  const bare = (text: string): string => text.toLowerCase().replaceAll(/[ _-]/g, '')
  return words && bare(words) !== bare(step) ? `${clip(words, 40)} (${name})` : name
}

function labelOf(path: Step[], root: JsonObject): { label: string; isNamed: boolean } {
  let [schemas, isNamed] = [branchesOf([root], root), true]
  const titled = path.map((step) => {
    const listsNames = schemas.some(({ properties }) => properties) || schemas[0] === root
    schemas = branchesOf(
      schemas.map((schema) => schemaAt(schema, step)),
      root,
    )
    if (typeof step === 'string' && listsNames && schemas.length === 0) isNamed = false
    return stepLabel(step, schemas.map(({ title }) => textOr(title)).find(Boolean))
  })
  const forms = [titled, path.map((step) => stepLabel(step))].map((steps) => steps.join(' › '))
  const label = forms.find(({ length }) => length <= LONGEST_LABEL)
  if (label === undefined) throw unshowable(`a name, with those around it, is longer than ${LONGEST_LABEL} characters.`)
  return { label, isNamed }
}

function written(value: unknown): string {
  if (value === null) return '⟨null⟩'
  if (typeof value === 'object') return Array.isArray(value) ? '⟨empty list⟩' : '⟨empty object⟩'
  if (typeof value !== 'string') return JSON.stringify(value)
  if (value === '') return '⟨empty text⟩'
  return /^(?:true|false|-?\d+(?:\.\d+)?)$/.test(value) ? `${value} ⟨as text⟩` : visible(value)
}

export function argumentFields(args: JsonObject, labels: Labels): Field[] {
  const fields = leavesOf(args).flatMap(({ path, value }) => {
    const text = written(value)
    const label = labels[JSON.stringify(path)] ?? path.join(' › ')
    const freeText = text.length > 120 || /[\n\t]| {2}/.test(text)
    return partsOf(text).map((part, at, { length }) => ({
      label: length > 1 ? `${label}, part ${at + 1}` : label,
      value: part,
      ...(freeText && { freeText }),
    }))
  })
  return fields.length > 0 ? fields : [{ label: 'Its arguments', value: '⟨none⟩' }]
}

/** Throws a `Refusal` unless `argumentFields` can show them all. */
export function labelled(args: JsonObject, schema: JsonObject): { labels: Labels; warnings: string[] } {
  const leaves = leavesOf(args)
  const tooMany = (): Refusal => unshowable(`they hold more than ${MOST_FIELDS} values. Split the call.`)
  if (leaves.length > MOST_FIELDS) throw tooMany()
  if (leaves.reduce((sum, { value }) => sum + textOr(value).length, 0) > MOST_TEXT)
    throw unshowable(`they hold more than ${MOST_TEXT.toLocaleString('en-US')} characters.`)
  if (leaves.some(({ value }) => typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER))
    throw unshowable('a number is too large to be kept exactly. Give it as text.')
  const named = leaves.map(({ path }) => ({ key: JSON.stringify(path), ...labelOf(path, schema) }))
  const labels = Object.fromEntries(named.map(({ key, label }) => [key, label]))
  const fields = argumentFields(args, labels)
  if (fields.length > MOST_FIELDS) throw tooMany()
  const strays = named.flatMap(({ label, isNamed }) => (isNamed ? [] : label))
  const warnings = [
    ...(strays.length > 0
      ? [`The tool does not say that it takes ${clip(strays.join(', '), 800)}. It is sent all the same.`]
      : []),
    ...(fields.some(({ value }) => /⟨U\+(?!000D|FE0F|00A0)/.test(value))
      ? ['The arguments hold characters that can’t be seen. Each is shown by its number, as ⟨U+…⟩.']
      : []),
  ]
  return { labels, warnings }
}
