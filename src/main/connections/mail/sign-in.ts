// Opens a verified IMAP connection, and says in plain words why that failed.
import type { ImapFlow, ImapFlowError } from 'imapflow'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { hide, spellingsOf } from '../../domain/secret-hiding.ts'
import { clip, oneLine } from '../../domain/text.ts'
import { MINUTE, SECOND } from '../../domain/time.ts'
import type { MailSettings } from './settings.ts'

/** Trying again with the same password is useless, and can get the account locked. */
export class PasswordRefused extends Refusal {}

export function withoutPassword(password: string, username: string, said: string): string {
  return clip(oneLine(hide(said, spellingsOf([password, `\0${username}\0${password}`]))), 300)
}

/** What a server or a library said. A server may echo what it was sent, so the error itself is never passed on. */
export function saidWithout(password: string, username: string, error: unknown): string {
  return withoutPassword(password, username, (error as Partial<ImapFlowError> | null)?.responseText || messageOf(error))
}

function diagnosis(error: unknown, { imap, username }: MailSettings, password: string): Refusal {
  const { code = '', authenticationFailed, serverResponseCode = '', responseStatus } = error as Partial<ImapFlowError>
  const said = saidWithout(password, username, error)
  const server = `The incoming mail server ${imap.host}`
  const down = (text: string): Refusal => new Refusal('service_down', `${server} ${text}`)
  if (authenticationFailed && responseStatus && !/UNAVAILABLE|LIMIT|INUSE|SERVERBUG/.test(serverResponseCode))
    return new PasswordRefused(
      'service_down',
      `${server} refused the password of ${username} (${said}). Make a new app password and enter it in Settings.`,
    )
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code))
    return down(`has a certificate that can't be trusted (${said}). The password was not sent.`)
  if (/ENOTFOUND|EAI_AGAIN/.test(code)) return down('was not found. Check its name, and that this computer is online.')
  if (code === 'ECONNREFUSED') return down(`refused the connection on port ${imap.port}.`)
  if (/ERR_SSL|EPROTO/.test(code))
    return down(`does not speak TLS on port ${imap.port}. Check the port, or try STARTTLS.`)
  if (/STARTTLS/i.test(said)) return down(`does not offer STARTTLS on port ${imap.port}. The password was not sent.`)
  if (/TIME/i.test(code)) return down(`did not answer on port ${imap.port}. Check the port and its security setting.`)
  return down(`could not be used: ${said}`)
}

export async function signIn(settings: MailSettings, password: string, signal: AbortSignal): Promise<ImapFlow> {
  const { ImapFlow } = await import('imapflow')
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
    throw diagnosis(error, settings, password)
  } finally {
    signal.removeEventListener('abort', abort)
  }
}
