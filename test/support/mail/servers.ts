// Real mail servers on loopback, behind a certificate that is trusted and verified. It needs no test runner.
import { mkdtempSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import tls from 'node:tls'
import { ImapFlow } from 'imapflow'
import SMTPConnection from 'nodemailer/lib/smtp-connection'
import { certificateFor } from '../certificate.ts'
import { dovecotIn, type Filing } from './dovecot.ts'
import { startSmtp } from './smtp.ts'

export { ACCOUNT, mailContext, memoryAccounts } from './accounts.ts'
export { deliveryReport, rawMail } from './samples.ts'

export const ME = 'me@home.test'
const HOST = '127.0.0.1'

export type MailServers = Awaited<ReturnType<typeof startMailServers>>

function byLmtp(port: number, to: string, raw: string | Uint8Array) {
  const connection = new SMTPConnection({ host: HOST, port, lmtp: true, ignoreTLS: true, name: 'localhost' })
  return new Promise<void>((resolve, reject) => {
    connection.on('error', reject)
    connection.connect(() =>
      connection.send({ from: 'relay@home.test', to: [to] }, Buffer.from(raw), (error) =>
        error ? reject(error) : resolve(),
      ),
    )
  }).finally(() => connection.close())
}

/** `ME` is always a user. With `trusted: false` this process does not trust the certificate. */
export async function startMailServers({ users = [] as string[], trusted = true, dovecotConfig = '' } = {}) {
  const root = mkdtempSync(join(tmpdir(), 'wd-mail-'))
  const { key, cert } = certificateFor(HOST)
  writeFileSync(join(root, 'key.pem'), key)
  writeFileSync(join(root, 'cert.pem'), cert)
  if (trusted) tls.setDefaultCACertificates([...tls.getCACertificates('default'), cert.toString()])
  const passwords = new Map([ME, ...users].map((address, index) => [address, `app-password-${index}-x7q`]))
  const dovecot = await dovecotIn(root, passwords, dovecotConfig)
  await dovecot.start()

  async function deliver(address: string, raw: string | Uint8Array, filing?: Filing) {
    if (filing || !dovecot.isRunning()) dovecot.file(address, raw, filing)
    else await byLmtp(dovecot.ports.lmtp, address, raw)
  }

  /** Acts as the user's own mail program. */
  async function asUser<Value>(user: string, work: (client: ImapFlow) => Promise<Value>) {
    const auth = { user, pass: passwords.get(user) }
    const client = new ImapFlow({ host: HOST, port: dovecot.ports.tls, secure: true, auth, logger: false })
    await client.on('error', () => {}).connect()
    return work(client).finally(() => client.close())
  }

  const smtp = await startSmtp({ key, cert, passwords, deliver })
  return {
    smtp,
    deliver,
    asUser,
    /** For a child process, so that it trusts the certificate. */
    env: { NODE_EXTRA_CA_CERTS: join(root, 'cert.pem') },
    /** For another server of the same test, on 127.0.0.1. */
    certificate: { key, cert },
    imapLog: dovecot.log,
    stopImap: () => dovecot.stop(),
    startImap: () => dovecot.start(),

    /** The `values` of `accounts.save`, and of `memoryAccounts`. */
    form: (address = ME, security: 'tls' | 'starttls' = 'tls'): Record<string, string> => ({
      preset: 'Other provider',
      address,
      username: address,
      password: passwords.get(address) ?? '',
      imapHost: HOST,
      imapPort: String(dovecot.ports[security]),
      imapSecurity: security,
      smtpHost: HOST,
      smtpPort: String(smtp.ports[security]),
      smtpSecurity: security,
      filesSentCopy: 'no',
    }),

    list: (address: string, folder = 'INBOX') =>
      asUser(address, async (client) => {
        const { exists } = await client.mailboxOpen(folder, { readOnly: true })
        const all = exists ? await client.fetchAll('1:*', { envelope: true, flags: true, source: true }) : []
        return all.map(({ uid, envelope, flags, source }) => ({
          uid,
          messageId: envelope?.messageId ?? '',
          subject: envelope?.subject ?? '',
          flags: [...(flags ?? [])].filter((flag) => flag !== '\\Recent'),
          raw: String(source),
        }))
      }),

    /** Ends the open sessions too, as a provider does when a password is revoked. */
    async changePassword(address: string, password: string) {
      passwords.set(address, password)
      await dovecot.stop()
      await dovecot.start()
    },

    async stop() {
      await Promise.all([smtp.stop(), dovecot.stop()])
      await rm(root, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}
