import { setTimeout as sleep } from 'node:timers/promises'
import { ImapFlow } from 'imapflow'
import { expect, onTestFinished, test, vi } from 'vitest'
import { messageIdFor } from '../../src/main/connections/mail/ids.ts'
import { PACE } from '../../src/main/connections/mail/listener.ts'
import { DAY, HOUR } from '../../src/main/domain/time.ts'
import { ACCOUNT, deliveryReport, rawMail } from '../support/mail/servers.ts'
import { mailTrials } from '../support/mail/trial.ts'

const trial = mailTrials()
const ASKED = messageIdFor('act_1', 'me@home.test')
const soon = (check: () => unknown) => vi.waitFor(check, { timeout: 15_000 })

function spy(method: 'connect' | 'fetchAll' | 'search') {
  const watched = vi.spyOn(ImapFlow.prototype, method)
  onTestFinished(() => watched.mockRestore())
  return watched
}

async function listening(pace = {}) {
  const self = trial({ pace: { ...PACE, firstRetry: 50, slowestRetry: 800, ...pace } })
  const changed = vi.fn()
  const stop = self.connection.post!.listen(ACCOUNT, self.accounts, changed)
  onTestFinished(stop)
  await soon(() => expect(changed).toHaveBeenCalled())
  async function wakes(cause: () => unknown) {
    changed.mockClear()
    await cause()
    await soon(() => expect(changed).toHaveBeenCalled())
  }
  return { ...self, changed, stop, wakes }
}

test('letters are what others sent, wherever it was filed, each for what it is', async () => {
  const { put, letters, servers, me } = trial()
  const original = rawMail({ from: me, messageId: ASKED, inReplyTo: messageIdFor('act_0', me) })
  await put({ from: 'a@g.test', inReplyTo: ASKED }, { folder: 'Garages' })
  await put({ from: 'b@g.test', headers: { 'Auto-Submitted': 'auto-generated' } })
  await put({ from: 'c@g.test', inReplyTo: ASKED, headers: { 'Auto-Submitted': 'auto-replied' } })
  await servers.deliver(me, deliveryReport(original, me, 'x@g.test'), { folder: 'Junk' })
  await servers.deliver(me, deliveryReport(original, me, 'x@g.test', 'delayed'))
  for (const folder of ['Sent', 'Drafts', 'Trash']) await put({ from: 'no@g.test' }, { folder })
  await put({ from: me })
  await put({ from: 'old@g.test' }, { at: Date.now() - 2 * HOUR })
  const found = await letters(Date.now() - HOUR)
  expect(found.map(({ from, kind, answers }) => `${from} ${kind} ${answers.join()}`).toSorted()).toEqual([
    'a@g.test answer act_1',
    'b@g.test answer ',
    'c@g.test automatic_reply act_1',
    'mailer-daemon@home.test automatic_reply act_1',
    'mailer-daemon@home.test bounce act_1',
  ])
})

test('each letter is fetched once, and an earlier start or a move is still noticed', async () => {
  const { put, letters, servers, me, run } = trial()
  const since = Date.now() - HOUR
  await put({}, { at: Date.now() - 9 * DAY })
  await put({})
  expect(await letters(since)).toHaveLength(1)
  const [fetches, searches] = [spy('fetchAll'), spy('search')]
  expect(await letters(since)).toHaveLength(1)
  expect(searches).not.toHaveBeenCalled()
  await put({})
  expect(await letters(since)).toHaveLength(2)
  expect(fetches.mock.calls.map(([uids]) => uids)).toEqual([[3]])
  await servers.asUser(me, (client) => client.mailboxOpen('INBOX').then(() => client.messageMove('2', 'Archive')))
  const all = await letters(0)
  expect(all).toHaveLength(3)
  for (const { id } of all) await run('read_mail', { id })
})

test('a letter keeps its identity when it is filed, with or without a Message-ID', async () => {
  const { put, letters, servers, me } = trial()
  await put({})
  await servers.deliver(me, rawMail({ from: 'a@g.test' }).replace(/^Message-ID:.*\r?\n/im, ''))
  const identities = async () => new Set((await letters(0)).map(({ identity }) => identity))
  const before = await identities()
  await servers.asUser(me, (client) => client.mailboxOpen('INBOX').then(() => client.messageMove('1:*', 'Archive')))
  expect([before.size, await identities()]).toEqual([2, before])
})

test('mail in Inbox or Junk wakes a listener, until it is stopped', async () => {
  const { put, wakes, stop, changed } = await listening()
  await wakes(() => put({}))
  await wakes(() => put({}, { folder: 'Junk' }))
  await wakes(() => put({}))
  stop()
  changed.mockClear()
  await put({})
  await sleep(1200)
  expect(changed).not.toHaveBeenCalled()
})

test('each renewal calls back, and listening goes on after it', async () => {
  const { wakes, put } = await listening({ renewal: 4000 })
  await wakes(() => {})
  const began = Date.now()
  await wakes(() => put({}))
  expect(Date.now() - began).toBeLessThan(3500)
})

test('a dead server is a problem, is tried ever more slowly, and calls back on its return', async () => {
  const { servers, accounts, wakes, put, letters } = await listening()
  const connects = spy('connect')
  await servers.stopImap()
  await soon(() => expect(accounts.problem).toContain('refused the connection'))
  await sleep(1500)
  expect(connects.mock.calls.length).toBeLessThan(8)
  await expect(letters()).rejects.toThrow('refused the connection')
  await put({})
  await wakes(servers.startImap)
  expect(accounts.problem).toBeNull()
  expect(await letters()).toHaveLength(1)
})

test('a revoked password is shown and not tried again, until the account is changed', async () => {
  const { servers, accounts, me, wakes, connection } = await listening()
  await servers.changePassword(me, 'a-new-one')
  await soon(() => expect(accounts.problem).toContain('refused the password'))
  const connects = spy('connect')
  await sleep(2000)
  expect(connects).not.toHaveBeenCalled()
  accounts.values.password = 'a-new-one'
  await wakes(() => connection.disconnect!(ACCOUNT))
  expect(accounts.problem).toBeNull()
})
