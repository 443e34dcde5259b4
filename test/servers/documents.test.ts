import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { corrections, desk, DONE, filesIn, GIVE_UP, saving } from '../documents/desk.ts'
import { ME, rawMail, startMailServers } from '../support/mail/servers.ts'

const pdf = (name: string, content: string) => ({ name, type: 'application/pdf', content })
const receipt = (subject: string, attachments?) => rawMail({ from: 'billing@shop.test', subject, attachments })

async function mailbox(mails: string[], scope = {}) {
  const servers = await startMailServers()
  onTestFinished(() => servers.stop())
  for (const raw of mails) await servers.deliver(ME, raw)
  const self = await desk()
  await self.t.ask('accounts.save', { connection: 'mail', values: servers.form() })
  const { objective } = (await self.t.ask('jobs.readyMade', {})).find(({ id }) => id === 'receipts')!
  const { packet } = await self.t.ask('jobs.draft', { objective, readyMade: 'receipts', byRules: true })
  packet.reads = packet.reads.map((read) =>
    read.connection === 'mail' ? { ...read, scope } : { ...read, accounts: [self.account.id] },
  )

  /** The model searches once, and proposes from the list alone. */
  function file(inputs: (mails: { id: string; subject: string }[]) => object[]) {
    self.model.script = ({ toolResults }) => {
      const listed = toolResults.filter(({ name }) => name === 'search_mail')
      if (listed.length === 0) return { tools: [1, 2].map((page) => ({ tool: 'search_mail', input: { page } })) }
      if (toolResults.length > 2) return toolResults.at(-1)!.text.includes('"news"') ? DONE : GIVE_UP
      return saving(...inputs(listed.flatMap(({ text }) => JSON.parse(text).mails)))
    }
    return self.t.start(packet)
  }
  return { ...self, servers, file }
}

const byMonth = (mails) =>
  mails.map(({ id, subject }) => ({ file: `${id}:document`, folder: '2026-12', name: subject }))

describe('receipts from a real mailbox', () => {
  it('thirty are filed with three model calls and one approval, and not again', async () => {
    const mails = Array.from({ length: 30 }, (_, n) => receipt(`Shop ${n}`, [pdf('receipt.pdf', `%PDF receipt ${n}`)]))
    const { t, model, papers, file, servers } = await mailbox(mails)
    const asked = await file(byMonth)
    expect(filesIn(papers)).toEqual([])
    const done = await t.approve(asked)
    expect([done.job.state, model.calls.length, filesIn(papers).length]).toEqual(['completed', 3, 30])
    expect(readFileSync(join(papers, '2026-12/Shop 7.pdf'), 'utf8')).toBe('%PDF receipt 7')
    expect((await servers.list(ME)).flatMap(({ flags }) => flags)).toEqual([])

    const again = await file((listed) => listed.slice(0, 3).map(({ id }) => ({ file: `${id}:document`, name: id })))
    expect(corrections(again)).toEqual([
      expect.stringMatching(/Action 1: The same file is already.*Action 3: The same/),
    ])
  })

  it('a mail with no PDF or with two is saved whole, and an attachment by its number', async () => {
    const two = receipt('Two', [pdf('terms.pdf', 'terms'), pdf('bill.pdf', 'bill')])
    const { t, papers, file, servers } = await mailbox([receipt('None'), two])
    const asked = await file((mails) => [
      ...byMonth(mails),
      { file: `${mails.find(({ subject }) => subject === 'Two')!.id}:attachment-2` },
    ])
    // The approval holds for a mail that is then put away.
    await servers.asUser(ME, (client) => client.mailboxOpen('INBOX').then(() => client.messageMove('1:*', 'Archive')))
    expect((await t.approve(asked)).job.state).toBe('completed')
    expect(filesIn(papers)).toEqual(['2026-12/None.eml', '2026-12/Two.eml', 'bill.pdf'])
    expect(readFileSync(join(papers, '2026-12/Two.eml'), 'utf8')).toContain(two)
  })

  it('refuses a program, and a mail that the job has not been shown', async () => {
    const program = { name: 'bill.pdf.exe', type: 'application/pdf', content: 'MZ' }
    const { file } = await mailbox([receipt('Bill', [program]), rawMail({ from: 'doctor@clinic.test' })], {
      senders: '@shop.test',
    })
    const view = await file(([mail]) => [
      { file: `${mail!.id}:document`, name: 'bill.pdf' },
      { file: mail!.id.replace(/1$/, '2') },
    ])
    expect(corrections(view)).toEqual([expect.stringMatching(/could be a program.*is no file that this job has read/)])
  })

  it('saves nothing if the mail is deleted before the approval', async () => {
    const { t, papers, file, servers } = await mailbox([receipt('Bill', [pdf('bill.pdf', 'bill')])])
    const asked = await file(byMonth)
    await servers.asUser(ME, (client) => client.mailboxOpen('INBOX').then(() => client.messageDelete('1')))
    expect(JSON.stringify((await t.approve(asked)).timeline)).toContain('is gone')
    expect(filesIn(papers)).toEqual([])
  })
})
