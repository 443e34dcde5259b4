// Some reads tell someone something: opening a link, or asking a server. The person permits each such call, once.
import type { DecisionRequest, Id, JsonObject } from '../../../schemas/types.generated.ts'
import type { Permit } from '../domain/connection.ts'
import { digestOf } from '../domain/digest.ts'
import type { History } from '../domain/history.ts'
import type { Parts } from './parts.ts'
import { AskThePerson, permitRequest } from './requests.ts'

const USED_BEFORE = 'You allowed this once before, and it was begun. Allowing it again does it a second time.'
const TOO_LATE = 'You allowed this before, but the app did not get to it in time.'

function answerTo(history: History, { id }: DecisionRequest): boolean | null {
  const response = history.all('decision').find(({ requestId }) => requestId === id)?.response
  return response?.verb === 'allow' ? response.allow : null
}

/** What was done after a backup was made is not on its record. */
function wasRestoredSince({ entries }: History, { id }: DecisionRequest): boolean {
  const latest = entries.findLast(
    (entry) => entry.kind === 'restore' || (entry.kind === 'decision' && entry.body.requestId === id),
  )
  return latest?.kind === 'restore'
}

/** The request whose unused permit covers this very call, or null if the person declined it. Otherwise it asks. */
export function permitFor(parts: Parts, history: History, read: string, input: JsonObject, permit: Permit): Id | null {
  const call = digestOf([read, input, permit.fields])
  const asked = history.all('request').filter((request) => request.permit?.call === call)
  const used = new Set(history.all('permit_used').map(({ requestId }) => requestId))
  const warnings = asked.some(({ id }) => used.has(id)) ? [USED_BEFORE] : []
  const latest = asked.at(-1)
  const allowed = latest && answerTo(history, latest)
  if (allowed === false) return null
  if (latest && allowed && !used.has(latest.id) && !wasRestoredSince(history, latest)) {
    if (parts.clock.now() < Date.parse(latest.expiresAt)) return latest.id
    warnings.push(TOO_LATE)
  }
  throw new AskThePerson(
    permitRequest(parts, history, { ...permit, warnings: [...warnings, ...permit.warnings] }, call),
  )
}
