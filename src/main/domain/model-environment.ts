import { isServerAddress } from '../../../schemas/models.ts'
import type { ModelSecret, ModelSettings } from '../../../schemas/types.generated.ts'
import type { ModelAccess } from './model.ts'
import { Refusal } from './refusal.ts'

type Environment = Record<string, string | undefined>

/** The model that the environment names, or null if it leaves the choice to the saved setting. */
export function modelFromEnvironment(env: Environment): ModelAccess | null {
  const access = (settings: ModelSettings): ModelAccess => ({ settings, secret: secretFromEnvironment(env, settings) })
  switch (read(env, 'WD_PROVIDER')) {
    case undefined:
      return null
    case 'bedrock':
      return access(bedrockSettings(env))
    case 'openai-compatible':
      return access(compatibleSettings(env))
    default:
      return refuse('Set WD_PROVIDER to bedrock or openai-compatible, or unset it to use the saved setting.')
  }
}

function bedrockKey(env: Environment): string | undefined {
  return read(env, 'WD_API_KEY') ?? read(env, 'AWS_BEARER_TOKEN_BEDROCK')
}

/** The secret that the environment has for this way of signing in. It may be empty. */
export function secretFromEnvironment(env: Environment, settings: ModelSettings): ModelSecret {
  const values = {
    'api-key': { apiKey: settings.provider === 'bedrock' ? bedrockKey(env) : read(env, 'WD_API_KEY') },
    keys: {
      accessKeyId: read(env, 'AWS_ACCESS_KEY_ID'),
      secretAccessKey: read(env, 'AWS_SECRET_ACCESS_KEY'),
      sessionToken: read(env, 'AWS_SESSION_TOKEN'),
    },
    profile: {},
  }[settings.provider === 'bedrock' ? settings.signIn : 'api-key']
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined))
}

function bedrockSettings(env: Environment): ModelSettings {
  const model = read(env, 'WD_MODEL') ?? refuse('Set WD_MODEL to the id of a Bedrock model or inference profile.')
  const region = read(env, 'AWS_REGION') ?? read(env, 'AWS_DEFAULT_REGION') ?? ''
  if (!/^[a-z]{2,4}(-[a-z]+)+-\d$/.test(region)) refuse('Set AWS_REGION to an AWS region such as us-east-1.')
  const common = { provider: 'bedrock', model, region } as const

  if (bedrockKey(env)) return { ...common, signIn: 'api-key' }
  if (read(env, 'AWS_ACCESS_KEY_ID')) {
    if (!read(env, 'AWS_SECRET_ACCESS_KEY')) refuse('Set AWS_SECRET_ACCESS_KEY too, or unset AWS_ACCESS_KEY_ID.')
    return { ...common, signIn: 'keys' }
  }
  const profile = read(env, 'AWS_PROFILE')
  return { ...common, signIn: 'profile', ...(profile && { profile }) }
}

function compatibleSettings(env: Environment): ModelSettings {
  const model = read(env, 'WD_MODEL') ?? refuse('Set WD_MODEL to the name of a model on the server.')
  const baseUrl = read(env, 'WD_BASE_URL') ?? ''
  if (!isServerAddress(baseUrl))
    refuse('Set WD_BASE_URL to an http or https address with no password in it, such as http://localhost:11434/v1.')
  return { provider: 'openai-compatible', model, baseUrl }
}

function read(env: Environment, name: string): string | undefined {
  return env[name]?.trim() || undefined
}

function refuse(message: string): never {
  throw new Refusal('model_not_set_up', message)
}
