import { describe, expect, test } from 'vitest'
import { type Limits, mailTrials } from '../support/mail/trial.ts'

async function withMail(self: ReturnType<ReturnType<typeof mailTrials>>) {
  const kind = self.connection.actions.find((each) => each.kind === 'mail.move')!
  await self.put({ subject: 'Bill', messageId: '<bill@t>' })
  const id = await self.idOf('Bill')
  async function propose(folder?: string, limits?: Limits) {
    const { payload } = await kind.prepare({ id, ...(folder && { folder }) }, self.context(limits))
    return { payload, key: 'act_1', accounts: self.accounts, signal: self.context().signal }
  }
  const inFolder = async (folder: string) => (await self.servers.list(self.me, folder)).map(({ subject }) => subject)
  return { ...self, kind, propose, inFolder }
}

describe.each([
  ['MOVE', ''],
  ['only UIDPLUS', 'imap_capability = IMAP4rev1 SPECIAL-USE UIDPLUS'],
])('on a server with %s', (_name, config) => {
  const trial = mailTrials(config)

  test('archives one mail, unread, and erases no other', async () => {
    const { kind, propose, put, servers, me, inFolder } = await withMail(trial())
    await put({ subject: 'Marked' })
    await servers.asUser(me, (client) =>
      client.mailboxOpen('INBOX').then(() => client.messageFlagsAdd('2', ['\\Deleted'])),
    )
    const call = await propose()
    expect(kind.describe(call.payload).sentence).toBe('Move “Bill” from ann@garage.test to Archive.')
    expect(await kind.recheck(call)).toBeNull()
    expect(await kind.readBack(call, null)).toEqual({ status: 'absent' })
    await kind.execute(call)
    expect(await kind.readBack(call, null)).toMatchObject({ proof: 'read_back', comparison: [{ found: 'Archive' }] })
    expect(await inFolder('INBOX')).toEqual(['Marked'])
    expect(await servers.list(me, 'Archive')).toMatchObject([{ subject: 'Bill', flags: [] }])
  })

  test('refuses Trash, an unknown folder, and a mail outside the scope', async () => {
    const { propose } = await withMail(trial())
    for (const folder of ['Trash', 'Sent', 'Nope']) await expect(propose(folder)).rejects.toThrow("can't be moved to")
    await expect(propose('Inbox')).rejects.toThrow('already in')
    await expect(propose('Archive', { scope: { senders: 'x@y.test' } })).rejects.toMatchObject({
      code: 'outside_authority',
    })
  })

  test('notices that the person moved it, and takes no older copy for proof', async () => {
    const { kind, propose, put, servers, me } = await withMail(trial())
    await put({ subject: 'Bill', messageId: '<bill@t>' }, { folder: 'Archive' })
    const call = await propose()
    await servers.asUser(me, (client) => client.mailboxOpen('INBOX').then(() => client.messageMove('1', 'Trash')))
    expect(await kind.recheck(call)).toBe('The mail is no longer in INBOX.')
    await expect(kind.execute(call)).rejects.toMatchObject({ name: 'Refusal' })
    expect(await kind.readBack(call, null)).toMatchObject({ status: 'unknown' })
  })
})

describe('on a server that can only expunge a whole folder', () => {
  const trial = mailTrials('imap_capability = IMAP4rev1')

  test('no move is proposed', async () => {
    await expect((await withMail(trial())).propose()).rejects.toThrow('erasing others')
  })
})

describe('on a server with a folder of all mail', () => {
  const trial = mailTrials(
    'namespace inbox {\nmailbox Archive {\nauto = no\n}\nmailbox Everything {\nauto = create\nspecial_use = \\All\n}\n}',
  )

  test('a mail is listed once, and is archived only when it has left the inbox', async () => {
    const { kind, propose, put, search, letters } = await withMail(trial())
    await put({ subject: 'Bill', messageId: '<bill@t>' }, { folder: 'Everything', at: Date.now() - 60_000 })
    expect(await search()).toMatchObject([{ folder: 'INBOX' }])
    expect(await letters()).toHaveLength(1)
    const call = await propose()
    expect(await kind.readBack(call, null)).toEqual({ status: 'absent' })
    await kind.execute(call)
    expect(await kind.readBack(call, null)).toMatchObject({ comparison: [{ found: 'Everything' }] })
  })
})
