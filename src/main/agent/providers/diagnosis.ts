import { withoutNodesAdvice } from '../../domain/certificates.ts'

export type Trouble =
  | 'credentials'
  | 'no-access'
  | 'unknown-model'
  | 'needs-inference-profile'
  | 'throttled'
  | 'quota'
  | 'not-listening'
  | 'no-route'
  | 'unknown-host'
  | 'tls'
  | 'silent'
  | 'endless'
  | 'wrong-address'
  | 'server-error'
  | 'broken'
  | 'overflow'
  | 'no-tools'
  | 'refused'

export interface Diagnosis {
  trouble: Trouble
  /** Outside text, which may hold a secret. */
  words: string
}

/** Trouble that our own code found. The words stay out of the message, which the clients search and act on. */
export class Fault extends Error implements Diagnosis {
  readonly trouble: Trouble
  readonly words: string

  constructor(trouble: Trouble, words: string) {
    super('The model call failed.')
    this.trouble = trouble
    this.words = words
  }
}

// Statuses say too little: a spent quota is a 429 like any other, and llama-server refuses tools with a 500.
const BY_WORDS: [RegExp, Trouble][] = [
  [/insufficient_quota|current quota|ServiceQuotaExceeded|per day|credit balance|insufficient credits/i, 'quota'],
  [/Throttl(ing|ed)|rate.limit/i, 'throttled'],
  [/ContextWindowOverflow|context.(length|size|window|limit)|(input|prompt) is too long/i, 'overflow'],
  [
    /(not|n.t) support (tool|function)|support tool use|unsupported param: tools|--jinja|tools with stream/i,
    'no-tools',
  ],
  [/enable-auto-tool-choice/, 'no-tools'],
  [/on-demand throughput/i, 'needs-inference-profile'],
  [/use case details|(not|n.t) have access to (the )?model|access to the model is not allowed/i, 'no-access'],
  [/model_not_found|model identifier|(invalid|unknown|valid) model|no models loaded|end of its life/i, 'unknown-model'],
  [/\bmodel\b.{0,200}(not found|not exist)|ResourceNotFoundException/i, 'unknown-model'],
  [/(invalid|incorrect|valid).api.key|api key (is|has) (valid|expired)|ExpiredToken/i, 'credentials'],
  [/AccessDeniedException/, 'no-access'],
  [/unexpected endpoint|UnknownOperation/i, 'wrong-address'],
  [/ModelTimeout|ModelStreamError|InternalServerException|ServiceUnavailable|ModelNotReady/i, 'server-error'],
  [/ValidationException/i, 'refused'],
]

const BY_NETWORK_CODE: [RegExp, Trouble][] = [
  [/ECONNREFUSED/, 'not-listening'],
  [/ENOTFOUND/, 'unknown-host'],
  [/EAI_AGAIN|E(NET|HOST)(UNREACH|DOWN)|ETIMEDOUT|Request timed out/, 'no-route'],
  [/CERT_|_CERT|ERR_(SSL|TLS)_|UNABLE_TO_VERIFY|EPROTO\b/, 'tls'],
  [/UND_ERR_(HEADERS|BODY)_TIMEOUT/, 'silent'],
  [/ERR_INVALID_URL|ERR_HTTP2_ERROR|HPE_INVALID_CONSTANT|Expected HTTP|bad port/, 'wrong-address'],
]

function firstMatch(rules: [RegExp, Trouble][], text: string): Trouble | undefined {
  return rules.find(([pattern]) => pattern.test(text))?.[1]
}

export function networkTrouble(text: string): Trouble | undefined {
  return firstMatch(BY_NETWORK_CODE, text)
}

/** What a server meant by an answer that is not a reply. */
export function answerTrouble(status: number, text: string): Trouble {
  if (status === 401) return 'credentials'
  const named = firstMatch(BY_WORDS, text)
  if (named) return named
  if (status === 403) return 'credentials'
  if (status === 402) return 'quota'
  if (status === 429) return 'throttled'
  if (status === 413) return 'overflow'
  if (status < 400 || status === 404 || status === 405 || status === 501) return 'wrong-address'
  return status >= 500 || status === 408 ? 'server-error' : 'refused'
}

/** A gateway reports an outage with a web page. Any other page means that no model is at this address. */
export function webPageFault(status: number): Fault {
  return new Fault(status >= 502 ? 'server-error' : 'wrong-address', `A web page, with status ${status}.`)
}

interface ClientError extends Error {
  code?: unknown
  $metadata?: { httpStatusCode?: number }
}

function chainOf(error: unknown): ClientError[] {
  return error instanceof Error ? [error, ...chainOf(error.cause)] : []
}

/** Null for an error that is not recognised and came before anything was sent: that is a bug of ours. */
export function diagnose(error: unknown, sent: boolean): Diagnosis | null {
  const chain = chainOf(error)
  const fault = chain.find((link) => link instanceof Fault)
  if (fault) return fault
  const words = withoutNodesAdvice(chain.findLast((link) => link.message)?.message ?? '')
  const text = chain.map((link) => `${link.name} ${String(link.code)} ${link.message}`).join(' ')
  const status = chain.map((link) => link.$metadata?.httpStatusCode).find((code) => code !== undefined && code >= 300)
  if (status) return { trouble: answerTrouble(status, text), words }
  const trouble = networkTrouble(text) ?? (sent ? (firstMatch(BY_WORDS, text) ?? 'broken') : undefined)
  return trouble ? { trouble, words } : null
}
