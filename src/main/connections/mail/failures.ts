// What the person is told when the incoming or the outgoing server fails.
import type { ImapFlowError } from 'imapflow'
import { TRUST_ADVICE, withoutNodesAdvice } from '../../domain/certificates.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { hide, spellingsOf } from '../../domain/secret-hiding.ts'
import { clip, oneLine } from '../../domain/text.ts'
import type { MailSettings } from './settings.ts'

export type Cause =
  'password' | 'certificate' | 'not_found' | 'port_closed' | 'no_tls' | 'no_starttls' | 'silent' | 'other'

/** Trying again with the same password is useless, and can get the account locked. */
export class PasswordRefused extends Refusal {}

export function withoutPassword(password: string, username: string, said: string): string {
  return clip(oneLine(hide(said, spellingsOf([password, `\0${username}\0${password}`]))), 300)
}

/** What a server or a library said. A server may echo what it was sent, so the error itself is never passed on. */
export function saidWithout(password: string, username: string, error: unknown): string {
  return withoutPassword(password, username, (error as Partial<ImapFlowError> | null)?.responseText || messageOf(error))
}

export function notSignedIn(protocol: 'imap' | 'smtp', settings: MailSettings, cause: Cause, said: string): Refusal {
  const { host, port } = settings[protocol]
  const words: Record<Cause, string> = {
    password: `refused the password of ${settings.username} (${said}). Make a new app password and enter it in Settings.`,
    certificate: `has a certificate that can't be trusted (${withoutNodesAdvice(said)}). The password was not sent. ${TRUST_ADVICE}`,
    not_found: 'was not found. Check its name, and that this computer is online.',
    port_closed: `refused the connection on port ${port}.`,
    no_tls: `does not speak TLS on port ${port}. Check the port, or try STARTTLS.`,
    no_starttls: `does not offer STARTTLS on port ${port}. The password was not sent.`,
    silent: `did not answer on port ${port}. Check the port and its security setting.`,
    other: `could not be used: ${said}`,
  }
  const message = `The ${protocol === 'imap' ? 'incoming' : 'outgoing'} mail server ${host} ${words[cause]}`
  return new (cause === 'password' ? PasswordRefused : Refusal)('service_down', message)
}
