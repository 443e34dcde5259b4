import type { ErrorObject, ValidateFunction } from 'ajv'
import type { Method } from '../../../schemas/api.ts'
import type bundle from '../../../schemas/bundle.json'
import type { EntryKind } from '../../../schemas/entries.ts'
import { clip } from './text.ts'
import { validatorOf } from './validators.ts'

const event = (name: string): string => `events.json#/definitions/${name}Event`

const ENTRY_SCHEMAS: Record<EntryKind, string> = {
  packet: 'task-packet.json',
  evidence: 'evidence.json',
  request: 'decision-request.json',
  decision: 'human-decision.json',
  claim: 'claim.json',
  receipt: 'receipt.json',
  report: 'report.json',
  stop: 'stop.json',
  model_call: event('ModelCall'),
  advice: event('Advice'),
  correction: event('Correction'),
  permit_used: event('PermitUsed'),
  refusal: event('Refusal'),
  attempt: event('Attempt'),
  withdrawal: event('Withdrawal'),
  lapse: event('Lapse'),
  expiry: event('Expiry'),
  snooze: event('Snooze'),
  wait: event('Wait'),
  wake: event('Wake'),
  cancellation: event('Cancellation'),
  retry: event('Retry'),
  archive: event('Archive'),
  erasure: event('Erasure'),
  restore: event('Restore'),
  closing_words: event('ClosingWords'),
}

function explain({ instancePath, keyword, params, message, parentSchema }: ErrorObject): string {
  const place = instancePath.slice(1).replaceAll('/', '.')
  const inside = (name: unknown): string => `"${place ? `${place}.` : ''}${clip(String(name), 60)}"`
  const subject = place ? `"${place}"` : 'The input'
  if (keyword === 'required') return `${inside(params.missingProperty)} is missing.`
  if (keyword === 'additionalProperties') {
    const known = Object.keys(parentSchema?.properties ?? {}).join(', ') || 'none'
    return `${inside(params.additionalProperty)} is not a known field. Known fields: ${known}.`
  }
  if (keyword === 'enum') return `${subject} must be one of: ${(params.allowedValues as string[]).join(', ')}.`
  if (keyword === 'oneOf' || keyword === 'discriminator') return `${subject} is not one of the choices.`
  if (keyword === 'minLength' && params.limit === 1) return `${subject} is empty.`
  if (keyword === 'pattern' || keyword === 'format') return `${subject} must be ${parentSchema?.description}.`
  return `${subject} ${message}.`
}

/** What is wrong, in a sentence that names the field, or null. */
export function problem(validate: ValidateFunction | undefined, value: unknown): string | null {
  if (!validate) throw new Error('There is no such schema.')
  if (validate(value)) return null
  const errors = validate.errors ?? []
  const [first] = errors
  return first ? explain(errors.find((error) => error.keyword === 'oneOf') ?? first) : 'The input is not valid.'
}

export function entryProblem(kind: EntryKind, body: unknown): string | null {
  return problem(validatorOf(ENTRY_SCHEMAS[kind]), body)
}

export function routineProblem(value: unknown): string | null {
  return problem(validatorOf('routine.json'), value)
}

export function isEntryKind(kind: string): kind is EntryKind {
  return Object.hasOwn(ENTRY_SCHEMAS, kind)
}

export function bundlePartProblem(name: keyof typeof bundle.definitions, part: unknown): string | null {
  return problem(validatorOf(`bundle.json#/definitions/${name}`), part)
}

export function paramsProblem(method: Method, params: unknown): string | null {
  return problem(validatorOf(`api-params.json#/definitions/${method}`), params)
}
