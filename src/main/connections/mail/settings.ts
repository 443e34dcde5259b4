// What is kept of a mail account, and how a call names the account that it is for.
import type { FormValues, Id } from '../../../../schemas/types.generated.ts'
import type { Accounts, ActionCall, ReadContext } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'

export const ACCOUNT_CHANGED = 'The mail account has been changed since this was proposed.'

export interface Server {
  host: string
  port: number
  /** `starttls` is required, never merely tried. */
  security: 'tls' | 'starttls'
}

export interface MailSettings {
  /** In lower case. */
  address: string
  name: string
  username: string
  imap: Server
  smtp: Server
  /** The provider itself puts what is sent into Sent. */
  filesSentCopy: boolean
}

export interface Access {
  accountId: Id
  accounts: Accounts
  signal: AbortSignal
}

export function settingsFrom(values: FormValues): MailSettings {
  const server = (protocol: 'imap' | 'smtp'): Server => ({
    host: values[`${protocol}Host`] ?? '',
    port: Number(values[`${protocol}Port`]),
    security: values[`${protocol}Security`] === 'starttls' ? 'starttls' : 'tls',
  })
  const address = values.address ?? ''
  return {
    address: address.toLowerCase(),
    name: values.name ?? '',
    username: values.username || address,
    imap: server('imap'),
    smtp: server('smtp'),
    filesSentCopy: values.filesSentCopy === 'yes',
  }
}

export function settingsOf({ accountId, accounts }: Omit<Access, 'signal'>): MailSettings {
  return settingsFrom(accounts.get(accountId).settings)
}

/** The one account that a job was granted. */
export function accessOf({ grant, accounts, signal }: ReadContext): Access {
  const [accountId] = grant.accounts
  if (!accountId) throw new Refusal('outside_authority', 'This job was given no mail account.')
  return { accountId, accounts, signal }
}

/** The account that an action was approved for. */
export function accessFor({ payload, accounts, signal }: ActionCall<{ accountId: Id }>): Access {
  return { accountId: payload.accountId, accounts, signal }
}
