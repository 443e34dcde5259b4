// Some reads tell someone something: opening a link, or asking a server. The person permits each such call, once.
import type { Id, JsonObject } from '../../../schemas/types.generated.ts'
import type { Permit } from '../domain/connection.ts'
import { digestOf } from '../domain/digest.ts'
import type { History } from '../domain/history.ts'
import type { Parts } from './parts.ts'
import { AskThePerson, permitRequest } from './requests.ts'

const USED_BEFORE = 'You allowed this once before, and it was begun. Allowing it again does it a second time.'

/** The request whose unused permit covers this very call, or null if the person declined it. Otherwise it asks. */
export function permitFor(parts: Parts, history: History, read: string, input: JsonObject, permit: Permit): Id | null {
  const call = digestOf([read, input, permit.fields])
  const asked = history.all('request').filter((request) => request.permit?.call === call)
  const used = new Set(history.all('permit_used').map(({ requestId }) => requestId))
  const latest = asked.at(-1)
  const response = history.all('decision').find(({ requestId }) => requestId === latest?.id)?.response
  if (latest && response?.verb === 'allow' && !used.has(latest.id)) return response.allow ? latest.id : null
  const warnings = asked.some(({ id }) => used.has(id)) ? [USED_BEFORE, ...permit.warnings] : permit.warnings
  throw new AskThePerson(permitRequest(parts, history, { ...permit, warnings }, call))
}
