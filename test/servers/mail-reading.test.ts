import { hash } from 'node:crypto'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { messageIdFor } from '../../src/main/connections/mail/ids.ts'
import { Mailbox } from '../../src/main/connections/mail/mailbox.ts'
import { accessOf } from '../../src/main/connections/mail/settings.ts'
import { DAY, MINUTE } from '../../src/main/domain/time.ts'
import { deliveryReport, rawMail } from '../support/mail/servers.ts'
import { mailTrials } from '../support/mail/trial.ts'

const trial = mailTrials()
const OUTSIDE = { code: 'outside_authority' }
const ASKED = messageIdFor('act_1', 'me@home.test')

function pdfSaying(text: string) {
  const stream = `BT /F1 12 Tf 20 100 Td (${text}) Tj ET`
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Kids[3 0 R]/Count 1>>',
    '<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>',
    `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
  ]
  return `%PDF-1.4\n${objects.map((each, index) => `${index + 1} 0 obj\n${each}\nendobj\n`).join('')}trailer\n<</Root 1 0 R>>\n%%EOF`
}

describe('reading', () => {
  test('marks nothing seen, and keeps the mail as a passage with its letter', async () => {
    const { put, run, idOf, servers, me, letters } = trial()
    const attachments = [{ name: 'a.txt', type: 'text/plain', content: 'x' }]
    await put({ subject: 'Quote', text: 'It is $139.\n\n> Is it $99?', inReplyTo: ASKED, attachments })
    const id = await idOf('Quote')
    const { passages } = await run('read_mail', { id })
    await run('read_thread', { id })
    await run('read_attachment', { id, number: 1 })
    expect(passages).toMatchObject([
      { id, letter: { head: (await letters())[0], words: 'It is $139.', looksForged: false } },
    ])
    expect((await servers.list(me))[0]!.flags).toEqual([])
  })

  test('pages through several folders, newest first, with no mail twice or missing', async () => {
    const { put, search, run } = trial()
    for (let index = 0; index < 45; index++)
      await put(
        { subject: `${index}` },
        { folder: index % 3 ? 'INBOX' : 'Bills', at: Date.now() - DAY + index * MINUTE },
      )
    await put({ subject: 'binned' }, { folder: 'Trash' })
    const pages = await Promise.all([1, 2, 3].map((page) => search({ page })))
    expect(pages.map(({ length }) => length)).toEqual([20, 20, 5])
    expect(pages.flat().map(({ subject }) => Number(subject))).toEqual([...Array(45).keys()].toReversed())
    expect((await run('search_mail', { page: 3 })).shown.next_page).toBeUndefined()
  })

  test('takes search words as text', async () => {
    const { put, subjects } = trial()
    await put({ subject: 'Plain' })
    await put({ subject: 'Odd', text: 'Größe "a" OR (b\\' })
    expect(await subjects({ text: 'Größe' })).toEqual(['Odd'])
    expect(await subjects({ text: '"a" OR\r\n(b\\' })).toEqual(['Odd'])
    expect(await subjects({ subject: 'x" ALL' })).toEqual([])
    await expect(subjects({ since: '2027-02-30' })).rejects.toThrow('is not a date')
    await expect(subjects({ folder: 'Nope' })).rejects.toThrow('It has: INBOX')
  })

  test('a failed search is an error, not "none"', async () => {
    const { put, search } = trial()
    await put({})
    const { ImapFlow } = await import('imapflow')
    const failing = vi.spyOn(ImapFlow.prototype, 'search').mockResolvedValue(false)
    onTestFinished(() => failing.mockRestore())
    await expect(search()).rejects.toThrow('could not search the folder INBOX')
  })

  test('an id does not name another mail after its folder is renumbered', async () => {
    const { put, idOf, run, servers, me } = trial()
    await put({ subject: 'Old' }, { folder: 'Bills' })
    const id = await idOf('Old')
    await servers.asUser(me, (client) => client.mailboxRename('Bills', 'Paid'))
    await put({ subject: 'New' }, { folder: 'Bills' })
    await expect(run('read_mail', { id })).rejects.toThrow('no longer there')
    await expect(run('read_mail', { id: '1:*' })).rejects.toThrow('not the id of a mail')
  })

  test('a long mail comes in pages, and what was shown is kept', async () => {
    const { put, idOf, run } = trial()
    await put({ subject: 'Long', text: `${'Some words.\n'.repeat(2200)}Total $77` })
    const id = await idOf('Long')
    expect(JSON.stringify((await run('read_mail', { id })).shown).length).toBeLessThan(7000)
    expect((await run('read_mail', { id, page: 5 })).passages[1]!.text).toContain('Total $77')
    await expect(run('read_mail', { id, page: 6 })).rejects.toThrow('only 5 pages')
  })

  test('a thread follows In-Reply-To across folders, and not a shared subject', async () => {
    const { put, idOf, run, me } = trial()
    const at = Date.now() - DAY
    await put({ from: me, text: 'one', messageId: '<1@t>' }, { folder: 'Sent', at })
    await put({ text: 'two\n> one', messageId: '<2@t>', inReplyTo: '<1@t>' }, { folder: 'Junk', at: at + MINUTE })
    await put({ subject: 'Last', text: 'three', inReplyTo: '<2@t>' })
    await put({ subject: 'Hello', text: 'other', inReplyTo: '<11@t>' })
    const { shown, passages } = await run('read_thread', { id: await idOf('Last') })
    expect(shown.mails).toMatchObject([{ text: 'one' }, { text: 'two' }, { text: 'three' }])
    expect(passages.every(({ letter }) => letter)).toBe(true)
  })

  test('attachments are read as text where they can be, and otherwise named', async () => {
    const { put, idOf, run } = trial()
    const pdf = pdfSaying('Amount due: $412.50')
    const calendar =
      'BEGIN:VCALENDAR\nMETHOD:REQUEST\nBEGIN:VEVENT\nSUMMARY:Lunch\nDTSTART:20270105T120000Z\nEND:VEVENT\nEND:VCALENDAR'
    const attachments = [
      { name: 'bill.pdf', type: 'application/octet-stream', content: pdf },
      { name: 'bill.html', type: 'text/html', content: '<table><tr><td>2</td><td>40.00</td></tr></table>' },
      { name: 'a.ics', type: 'text/calendar', content: calendar },
      { name: 'a.png', type: 'image/png', content: 'png' },
      { name: 'bad.pdf', type: 'application/pdf', content: 'nonsense' },
      { name: 'big.txt', type: 'text/plain', content: Buffer.alloc(10 * 2 ** 20 + 1, 'a') },
    ]
    await put({ subject: 'Files', attachments: attachments.slice(0, 5) })
    await put({ subject: 'Big', attachments: attachments.slice(5) })
    const id = await idOf('Files')
    const read = async (number: number) => (await run('read_attachment', { id, number })).shown
    expect(await read(1)).toMatchObject({ text: 'Amount due: $412.50', sha256: hash('sha256', pdf) })
    expect((await read(2)).text).toBe('2 | 40.00')
    expect((await read(3)).text).toContain('Starts: Tue 5 Jan 2027, 12:00')
    expect(await read(4)).toMatchObject({ name: 'a.png', size: 3, text: '' })
    expect(String((await read(5)).warnings)).toContain('damaged')
    await expect(read(6)).rejects.toThrow('has 5 attachments')
    expect((await run('read_mail', { id })).shown.invitation).toContain('Event: Lunch')
    expect(String((await run('read_attachment', { id: await idOf('Big'), number: 1 })).warnings)).toContain('10 MB')
  })

  test('mailing lists are counted by sender, within the scope', async () => {
    const { put, run } = trial()
    const headers = { 'List-Unsubscribe': '<https://shop.test/u>' }
    for (const seen of [false, false, true]) await put({ from: 'news@shop.test', headers }, { seen })
    await put({ from: 'club@club.test', headers }, { seen: true })
    await put({ from: 'spam@spam.test', headers }, { folder: 'Junk' })
    await put({})
    expect((await run('list_mailing_lists')).shown.lists).toMatchObject([
      { from: 'news@shop.test', unread: 2, total: 3 },
      { from: 'club@club.test', unread: 0, total: 1 },
    ])
    expect((await run('list_mailing_lists', {}, { scope: { senders: '@club.test' } })).shown.found).toBe(1)
  })
})

describe('a job’s scope', () => {
  test('senders match whole, on every read and by id', async () => {
    const { put, subjects, idOf, run } = trial()
    await put({ subject: 'In', from: 'Ann@Garage.test', messageId: '<in@t>' })
    const others = [
      'joann@garage.test',
      'ann@garage.test.evil.test',
      '"ann@garage.test" <x@evil.test>',
      'a@mygarage.test',
    ]
    for (const from of others) await put({ subject: 'Out', from, inReplyTo: '<in@t>' })
    const limits = { scope: { senders: 'ann@garage.test' } }
    expect(await subjects({}, limits)).toEqual(['In'])
    expect(await subjects({}, { scope: { senders: 'garage.test' } })).toEqual(['In', 'Out'])
    const id = await idOf('Out')
    for (const name of ['read_mail', 'read_thread', 'read_attachment'])
      await expect(run(name, { id, number: 1 }, limits)).rejects.toMatchObject(OUTSIDE)
    expect((await run('read_thread', { id: await idOf('In') }, limits)).shown).toMatchObject({
      total: 1,
      outside_this_job: 4,
    })
  })

  test('folders, and dates in the job’s zone', async () => {
    const { put, subjects, idOf, run } = trial()
    await put({ subject: 'Before' }, { folder: 'Bills', at: Date.parse('2026-03-01T07:59:59Z') })
    await put({ subject: 'First' }, { folder: 'Bills', at: Date.parse('2026-03-01T08:00:00Z') })
    await put({ subject: 'Last' }, { folder: 'Bills', at: Date.parse('2026-03-02T07:59:59Z') })
    await put({ subject: 'After' }, { folder: 'Bills', at: Date.parse('2026-03-02T08:00:00Z') })
    await put({ subject: 'Elsewhere' }, { at: Date.parse('2026-03-01T12:00:00Z') })
    const limits = {
      zone: 'America/Los_Angeles',
      scope: { folders: 'bills', since: '2026-03-01', until: '2026-03-01' },
    }
    expect(await subjects({ since: '2020-01-01' }, limits)).toEqual(['First', 'Last'])
    for (const subject of ['Before', 'After', 'Elsewhere'])
      await expect(run('read_mail', { id: await idOf(subject) }, limits)).rejects.toMatchObject(OUTSIDE)
    await expect(subjects({ folder: 'INBOX' }, limits)).rejects.toMatchObject(OUTSIDE)
    await expect(subjects({}, { scope: { folders: 'Bils' } })).rejects.toThrow("don't exist: Bils")
  })

  test('replies to its own mail are always readable, and those to another job’s are not', async () => {
    const { put, subjects, idOf, run, servers, me } = trial()
    await put({ subject: 'Bill' }, { folder: 'Bills' })
    await put({ subject: 'Reply', from: 'bob@else.test', inReplyTo: ASKED }, { folder: 'Junk' })
    await put({ subject: 'Foreign', inReplyTo: messageIdFor('xact_1', me) })
    await servers.deliver(me, deliveryReport(rawMail({ from: me, messageId: ASKED }), me, 'x@y.test'))
    const limits = { sent: ['act_1'], scope: { folders: 'Bills', senders: 'ann@garage.test' } }
    expect(await subjects({}, limits)).toEqual(['Bill', 'Reply'])
    expect((await run('read_mail', { id: await idOf('Undelivered') }, limits)).shown.note).toContain('A bounce')
    await expect(run('read_mail', { id: await idOf('Foreign') }, limits)).rejects.toMatchObject(OUTSIDE)
  })
})

test('Sent is matched exactly, and an unused connection is closed', async () => {
  const { context, me } = trial()
  const [mailbox, access] = [new Mailbox(200), accessOf(context())]
  await mailbox.appendToSent(access, rawMail({ from: me, to: 'joann@garage.test', messageId: ASKED }))
  expect(await mailbox.hasWrittenTo(access, 'JoAnn@garage.test')).toBe(true)
  expect(await mailbox.hasWrittenTo(access, 'ann@garage.test')).toBe(false)
  expect(await mailbox.findInSent(access, ASKED)).toMatchObject([{ seen: true }])
  const client = await mailbox.use(access, async (session) => session.client)
  expect(await mailbox.use(access, async (session) => session.client === client)).toBe(true)
  await vi.waitFor(() => expect(client.usable).toBe(false))
})
