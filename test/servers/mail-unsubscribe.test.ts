import { generateKeyPairSync } from 'node:crypto'
import { dkimSign } from 'mailauth/lib/dkim/sign.js'
import { expect, it } from 'vitest'
import { unsubscribe } from '../../src/main/connections/mail/unsubscribe/index.ts'
import { Refusal } from '../../src/main/domain/refusal.ts'
import { NOW } from '../mail-actions/contexts.ts'
import { openDesk } from '../mail-actions/desk.ts'
import { startWeb } from '../mail-actions/web.ts'
import { rawMail } from '../support/mail/servers.ts'

const desk = openDesk([])
const keys = generateKeyPairSync('rsa', { modulusLength: 2048 })
const BOTH = 'from:list-unsubscribe:list-unsubscribe-post'

async function signed({ headerList = BOTH, from = 'hello@news.example', headers = {} } = {}) {
  const raw = rawMail({
    from,
    headers: {
      'List-Unsubscribe': '<mailto:leave@news.example>,\n <https://news.example/leave?u=7>',
      'List-Unsubscribe-Post': 'List-Unsubscribe=One-Click',
      ...headers,
    },
  })
  const privateKey = keys.privateKey.export({ type: 'pkcs8', format: 'pem' })
  const key = { signingDomain: 'news.example', selector: 's', privateKey }
  return (await dkimSign(raw, { ...key, headerList, signTime: NOW, signatureData: [key] })).signatures + raw
}

async function listWith(raw: string, folder?: string) {
  const web = await startWeb()
  const publicKey = keys.publicKey.export({ type: 'spki', format: 'der' }).toString('base64')
  web.records['s._domainkey.news.example'] = `v=DKIM1; k=rsa; p=${publicKey}`
  const kind = unsubscribe(desk.mailbox, web.network)
  const id = await desk.read(raw, folder)
  return { web, kind, prepare: async () => kind.prepare({ mail_id: id }, desk.context()) }
}

it('posts once, and only when it is executed', async () => {
  const { web, kind, prepare } = await listWith(await signed())
  const { payload, warnings, facts } = await prepare()
  const call = desk.call(payload)
  expect([warnings, facts.length, await kind.recheck(call), web.asked]).toEqual([[], 1, null, []])
  expect(await kind.readBack(call, await kind.execute(call))).toMatchObject({ status: 'found', proof: 'accepted' })
  expect(web.requests).toMatchObject([{ method: 'POST', url: '/leave?u=7', body: 'List-Unsubscribe=One-Click' }])
})

it.each<[string, () => Promise<string>, string]>([
  ['a signature without the address', () => signed({ headerList: 'from:list-unsubscribe-post' }), 'DKIM'],
  ['a signature without the one-click header', () => signed({ headerList: 'from:list-unsubscribe' }), 'DKIM'],
  ['an altered address', async () => (await signed()).replace('u=7', 'u=8'), 'DKIM'],
  ['an added address', async () => `List-Unsubscribe: <https://news.example/x>\r\n${await signed()}`, 'twice'],
  ['no one-click', () => signed({ headers: { 'List-Unsubscribe-Post': 'No' } }), 'does not offer'],
  ['plain http', () => signed({ headers: { 'List-Unsubscribe': '<http://news.example/>' } }), 'no https'],
  ['a private address', () => signed({ headers: { 'List-Unsubscribe': '<https://10.0.0.1/>' } }), 'private'],
])('refuses %s', async (_, mail, cause) => {
  const { web, prepare } = await listWith(await mail())
  await expect(prepare()).rejects.toMatchObject({ code: 'invalid_input', message: expect.stringContaining(cause) })
  expect(web.asked).toEqual([])
})

it('warns of junk, and of a signer who is not the sender', async () => {
  const { prepare } = await listWith(await signed({ from: 'hello@bank.example' }), 'Junk')
  expect((await prepare()).warnings.join()).toMatch(/signed by news.example.*junk/)
})

it.each([
  [404, true],
  [302, false],
  [500, false],
])('does not count or repeat HTTP %i', async (status, isCertain) => {
  const { web, kind, prepare } = await listWith(await signed())
  web.answer = (response) => response.writeHead(status, { location: '/next' }).end()
  const call = desk.call((await prepare()).payload)
  const error = await kind.execute(call).catch((thrown) => thrown)
  expect([error instanceof Error, error instanceof Refusal, web.requests.length]).toEqual([true, isCertain, 1])
  expect(await kind.readBack(call, null)).toMatchObject({ status: 'unknown' })
})
