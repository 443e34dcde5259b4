import { trustSystemAuthorities } from '../../domain/certificates.ts'
import type { ModelAccess } from '../../domain/model.ts'
import type { Provider } from './watched-model.ts'

export type { Provider }

/** A local model may read a long conversation for minutes before its first word. */
const SILENCE_LIMIT_MS = 5 * 60_000

/** Sends nothing: a missing or wrong secret shows as a failure of the first call. */
export async function openProvider(access: ModelAccess, silenceMs = SILENCE_LIMIT_MS): Promise<Provider> {
  const { settings, secret } = access
  trustSystemAuthorities()
  switch (settings.provider) {
    case 'bedrock':
      return (await import('./bedrock.ts')).openBedrock(settings, secret, silenceMs)
    case 'openai-compatible':
      return (await import('./openai-compatible.ts')).openCompatible(settings, secret, silenceMs)
  }
}
