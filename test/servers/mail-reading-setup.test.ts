import { inspect } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { mail } from '../../src/main/connections/mail/index.ts'
import { ME, startMailServers } from '../support/mail/servers.ts'

const check = (values: Record<string, string>) => mail().setup!.check(values, new AbortController().signal)

async function started(options?: Parameters<typeof startMailServers>[0]) {
  const servers = await startMailServers(options)
  onTestFinished(() => servers.stop())
  return servers
}

test.each(['tls', 'starttls'] as const)('signs in over %s and keeps no password', async (security) => {
  const form = (await started()).form(ME, security)
  const account = await check(form)
  expect(account).toMatchObject({ label: ME, settings: { imapSecurity: security } })
  expect(JSON.stringify(account)).not.toContain(form.password)
})

test('names the cause of each failure', async () => {
  const servers = await started()
  const form = servers.form()
  const refused: unknown = await check({ ...form, password: 'wrong-s3cret' }).catch((error) => error)
  expect(String(refused)).toContain('refused the password')
  expect(inspect(refused, { depth: 9 })).not.toContain('wrong-s3cret')
  await expect(check({ ...servers.form(ME, 'starttls'), imapSecurity: 'tls' })).rejects.toThrow('does not speak TLS')
  servers.smtp.faults.refuse = { at: 'auth', code: 535 }
  await expect(check(form)).rejects.toThrow(/password/)
  await servers.stopImap()
  await expect(check(form)).rejects.toThrow('refused the connection')
})

test.each(['tls', 'starttls'] as const)('sends no password to an untrusted certificate over %s', async (security) => {
  const servers = await started({ trusted: false })
  await expect(check(servers.form(ME, security))).rejects.toThrow(/incoming .* certificate that can't be trusted/)
})

test('sends no password where STARTTLS is not offered', async () => {
  const dovecotConfig = 'ssl = no\nservice imap-login {\ninet_listener imaps {\nport = 0\n}\n}'
  const servers = await started({ dovecotConfig })
  await expect(check(servers.form(ME, 'starttls'))).rejects.toThrow('does not offer STARTTLS')
  expect(servers.imapLog()).not.toContain('Login:')
})
