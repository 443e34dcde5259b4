import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv'
import apiParams from '../../../schemas/api-params.json' with { type: 'json' }
import type { Method } from '../../../schemas/api.ts'
import bundle from '../../../schemas/bundle.json' with { type: 'json' }
import claim from '../../../schemas/claim.json' with { type: 'json' }
import common from '../../../schemas/common.json' with { type: 'json' }
import request from '../../../schemas/decision-request.json' with { type: 'json' }
import type { EntryKind } from '../../../schemas/entries.ts'
import events from '../../../schemas/events.json' with { type: 'json' }
import evidence from '../../../schemas/evidence.json' with { type: 'json' }
import decision from '../../../schemas/human-decision.json' with { type: 'json' }
import { isServerAddress } from '../../../schemas/models.ts'
import receipt from '../../../schemas/receipt.json' with { type: 'json' }
import report from '../../../schemas/report.json' with { type: 'json' }
import routine from '../../../schemas/routine.json' with { type: 'json' }
import settings from '../../../schemas/settings.json' with { type: 'json' }
import stop from '../../../schemas/stop.json' with { type: 'json' }
import packet from '../../../schemas/task-packet.json' with { type: 'json' }
import type { JsonObject } from '../../../schemas/types.generated.ts'
import { clip } from './text.ts'
import { isZone } from './time.ts'

/** `Date` reads 30 February as 2 March, so a real date is one that comes back as it went in. */
function roundTrips(text: string, length: number): boolean {
  return new Date(text).toJSON()?.slice(0, length) === text
}

// Each schema is compiled on first use, and checked against the meta-schema by a test rather than at every start.
const ajv = new Ajv({
  discriminator: true,
  verbose: true,
  meta: false,
  validateSchema: false,
  code: { optimize: false },
  inlineRefs: false,
  formats: {
    instant: (text) => roundTrips(text, 24),
    date: (text) => roundTrips(text, 10),
    zone: isZone,
    'server-address': isServerAddress,
  },
  schemas: [
    common,
    packet,
    evidence,
    request,
    decision,
    claim,
    receipt,
    report,
    stop,
    events,
    settings,
    routine,
    // Ajv compiles all of a schema's properties to reach any one, and its definitions only as they are used.
    { $id: apiParams.$id, definitions: { ...apiParams.definitions, ...apiParams.properties } },
    bundle,
  ],
})

const event = (name: string): string => `events.json#/definitions/${name}Event`

const ENTRY_SCHEMAS: Record<EntryKind, string> = {
  packet: packet.$id,
  evidence: evidence.$id,
  request: request.$id,
  decision: decision.$id,
  claim: claim.$id,
  receipt: receipt.$id,
  report: report.$id,
  stop: stop.$id,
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

function problem(validate: ValidateFunction | undefined, value: unknown): string | null {
  if (!validate) throw new Error('There is no such schema.')
  if (validate(value)) return null
  const errors = validate.errors ?? []
  const [first] = errors
  return first ? explain(errors.find((error) => error.keyword === 'oneOf') ?? first) : 'The input is not valid.'
}

/** Each of these returns what is wrong, in a sentence that names the field, or null. */
export function entryProblem(kind: EntryKind, body: unknown): string | null {
  return problem(ajv.getSchema(ENTRY_SCHEMAS[kind]), body)
}

export function routineProblem(value: unknown): string | null {
  return problem(ajv.getSchema(routine.$id), value)
}

export function isEntryKind(kind: string): kind is EntryKind {
  return Object.hasOwn(ENTRY_SCHEMAS, kind)
}

export function bundlePartProblem(name: keyof typeof bundle.definitions, part: unknown): string | null {
  return problem(ajv.getSchema(`${bundle.$id}#/definitions/${name}`), part)
}

export function paramsProblem(method: Method, params: unknown): string | null {
  return problem(ajv.getSchema(`${apiParams.$id}#/definitions/${method}`), params)
}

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
