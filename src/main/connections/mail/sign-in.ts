// Opens a verified IMAP connection.
import type { ImapFlow, ImapFlowError } from 'imapflow'
import { trustSystemAuthorities } from '../../domain/certificates.ts'
import { MINUTE, SECOND } from '../../domain/time.ts'
import { type Cause, notSignedIn, saidWithout } from './failures.ts'
import type { MailSettings } from './settings.ts'

function causeOf(error: unknown, said: string): Cause {
  const { code = '', authenticationFailed, serverResponseCode = '', responseStatus } = error as Partial<ImapFlowError>
  if (authenticationFailed && responseStatus && !/UNAVAILABLE|LIMIT|INUSE|SERVERBUG/.test(serverResponseCode))
    return 'password'
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)) return 'certificate'
  if (/ENOTFOUND|EAI_AGAIN/.test(code)) return 'not_found'
  if (code === 'ECONNREFUSED') return 'port_closed'
  if (/ERR_SSL|EPROTO/.test(code)) return 'no_tls'
  if (/STARTTLS/i.test(said)) return 'no_starttls'
  return /TIME/i.test(code) ? 'silent' : 'other'
}

export async function signIn(settings: MailSettings, password: string, signal: AbortSignal): Promise<ImapFlow> {
  const { ImapFlow } = await import('imapflow')
  trustSystemAuthorities()
  signal.throwIfAborted()
  const { host, port, security } = settings.imap
  const client = new ImapFlow({
    host,
    port,
    ...(security === 'tls' ? { secure: true } : { secure: false, doSTARTTLS: true }),
    tls: { rejectUnauthorized: true },
    auth: { user: settings.username, pass: password },
    logger: false,
    disableAutoIdle: true,
    connectionTimeout: 15 * SECOND,
    greetingTimeout: 10 * SECOND,
    socketTimeout: 15 * MINUTE,
  })
  // The command that was under way fails too, and `close` follows. Unheard, the event would end the process.
  client.on('error', () => {})
  const abort = (): void => client.close()
  signal.addEventListener('abort', abort)
  try {
    await client.connect()
    return client
  } catch (error) {
    client.close()
    signal.throwIfAborted()
    const said = saidWithout(password, settings.username, error)
    throw notSignedIn('imap', settings, causeOf(error, said), said)
  } finally {
    signal.removeEventListener('abort', abort)
  }
}
