import { TRUST_ADVICE } from '../../domain/certificates.ts'
import type { Failure } from '../../domain/model.ts'
import { hide, spellingsOf } from '../../domain/secret-hiding.ts'
import { clip, oneLine } from '../../domain/text.ts'
import type { Diagnosis, Trouble } from './diagnosis.ts'

/** `transient` means that trying again within seconds could help, and `paidFor` that the model was at work. */
export type ModelFailure = Failure & { transient: boolean; paidFor: boolean; overflow: boolean }

/** What differs between providers in the telling of a failure. */
export interface Service {
  /** Starts a sentence. */
  name: string
  model: string
  /** Grows as a sign-in fetches credentials. */
  secrets: Set<string>
  fixes: { credentials: string; access: string; model: string; address: string }
}

const OTHER_MODEL = 'in Settings (or WD_MODEL)'

function describe(trouble: Trouble, { name, model, fixes }: Service): [Failure['reason'], string, string] {
  const later = `Try again in a few minutes. ${fixes.address}`
  switch (trouble) {
    case 'credentials':
      return [
        'model_credentials',
        `${name} needs credentials, and yours are missing, wrong or expired.`,
        fixes.credentials,
      ]
    case 'no-access':
      return ['model_credentials', `${name} does not let these credentials use ${model}.`, fixes.access]
    case 'unknown-model':
      return ['model_unknown', `${name} does not offer the model ${model}.`, fixes.model]
    case 'needs-inference-profile':
      return [
        'model_unknown',
        `${name} offers ${model} only through an inference profile.`,
        `Enter the profile's id as the model ${OTHER_MODEL}. It is usually the model's id after "us.", "eu." or "global.".`,
      ]
    case 'throttled':
      return [
        'model_throttled',
        `${name} is getting too many requests.`,
        `Try again in a few minutes, or choose another model ${OTHER_MODEL}.`,
      ]
    case 'quota':
      return [
        'model_throttled',
        `${name} says that your quota or credit is used up.`,
        `Raise it with the provider, wait until it renews, or choose another model ${OTHER_MODEL}.`,
      ]
    case 'not-listening':
      return ['model_unreachable', `${name} refused the connection.`, fixes.address]
    case 'unknown-host':
      return ['model_unreachable', `${name} could not be found. This computer may be offline.`, fixes.address]
    case 'no-route':
      return ['model_unreachable', `${name} could not be reached. This computer may be offline.`, fixes.address]
    case 'tls':
      return [
        'model_unreachable',
        `${name} could not be reached over a trusted, secure connection.`,
        `${fixes.address} ${TRUST_ADVICE}`,
      ]
    case 'silent':
      return ['model_unreachable', `${name} went silent.`, `Try again, or choose a faster model ${OTHER_MODEL}.`]
    case 'endless':
      return [
        'model_misbehaved',
        `${name} would not stop writing.`,
        `Try again, or choose another model ${OTHER_MODEL}.`,
      ]
    case 'wrong-address':
      return ['model_unreachable', `${name} did not answer as a model service does.`, fixes.address]
    case 'server-error':
      return ['model_unreachable', `${name} had an error of its own.`, later]
    case 'broken':
      return ['model_unreachable', `${name} broke off before its reply was complete.`, later]
    case 'overflow':
      return [
        'model_refused',
        `This job has grown too long for ${model}.`,
        `Choose a model with a larger context ${OTHER_MODEL}, or give a local model a larger one on its server.`,
      ]
    case 'no-tools':
      return [
        'model_refused',
        `${name} can't use tools with ${model}, and every job needs them.`,
        `Choose a model that supports tools ${OTHER_MODEL}, or turn tool calling on at the server.`,
      ]
    case 'refused':
      return ['model_refused', `${name} refused the request.`, `Try another model ${OTHER_MODEL}.`]
  }
}

const TRANSIENT = new Set<Trouble>(['throttled', 'no-route', 'server-error', 'broken'])
const PAID_FOR = new Set<Trouble>(['broken', 'silent', 'endless'])

export function toFailure({ trouble, words }: Diagnosis, service: Service): ModelFailure {
  const [reason, sentence, fix] = describe(trouble, { ...service, model: clip(oneLine(service.model), 200) })
  const details = clip(hide(oneLine(words), spellingsOf([...service.secrets].map(oneLine))), 300)
  return {
    reason,
    message: details ? `${sentence} Details: ${details}` : sentence,
    fix,
    transient: TRANSIENT.has(trouble),
    paidFor: PAID_FOR.has(trouble),
    overflow: trouble === 'overflow',
  }
}
