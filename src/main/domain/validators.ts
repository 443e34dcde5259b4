// Run from source, this compiles each schema on first use. The build puts Ajv's compiled code in its place.
import { Ajv, type ValidateFunction } from 'ajv'
import apiParams from '../../../schemas/api-params.json' with { type: 'json' }
import bundle from '../../../schemas/bundle.json' with { type: 'json' }
import claim from '../../../schemas/claim.json' with { type: 'json' }
import common from '../../../schemas/common.json' with { type: 'json' }
import request from '../../../schemas/decision-request.json' with { type: 'json' }
import events from '../../../schemas/events.json' with { type: 'json' }
import evidence from '../../../schemas/evidence.json' with { type: 'json' }
import decision from '../../../schemas/human-decision.json' with { type: 'json' }
import receipt from '../../../schemas/receipt.json' with { type: 'json' }
import report from '../../../schemas/report.json' with { type: 'json' }
import routine from '../../../schemas/routine.json' with { type: 'json' }
import settings from '../../../schemas/settings.json' with { type: 'json' }
import stop from '../../../schemas/stop.json' with { type: 'json' }
import packet from '../../../schemas/task-packet.json' with { type: 'json' }
import { AJV_OPTIONS } from './ajv-options.ts'

export const SCHEMAS = [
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
]

const ajv = new Ajv({ ...AJV_OPTIONS, schemas: SCHEMAS })

/** `id` is a file in schemas/, or one of its definitions: "events.json#/definitions/WaitEvent". */
export function validatorOf(id: string): ValidateFunction | undefined {
  return ajv.getSchema(id)
}
