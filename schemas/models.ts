import type { ModelSettings, Thresholds } from './types.generated.ts'

/** `sendsTo` is where a job's content goes, in words that follow "sent to". */
export function describeModel(settings: ModelSettings): { label: string; sendsTo: string } {
  if (settings.provider === 'bedrock') return { label: settings.model, sendsTo: `Amazon Bedrock in ${settings.region}` }
  const { hostname, host, protocol } = new URL(settings.baseUrl)
  const local = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(hostname)
  return {
    label: settings.model,
    sendsTo: local ? 'this computer' : protocol === 'http:' ? `${host}, unencrypted` : host,
  }
}

export const USUAL_THRESHOLDS: Thresholds = { injection: 0.8, routing: 0.9, grounded: 0.5, premature: 0.5 }

export function isServerAddress(text: string): boolean {
  const url = URL.parse(text)
  return url !== null && /^https?:$/.test(url.protocol) && !url.username && !url.password
}
