import { execFileSync } from 'node:child_process'
import { linkSync, mkdirSync, renameSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { locate } from '../../src/main/connections/documents/tasks.ts'
import { entriesOf } from '../support/app.ts'
import { rawMail } from '../support/mail/samples.ts'
import { desk, LIST, put, uploads } from './desk.ts'
import { longStatement, pdfBomb, pdfOf, STATEMENT } from './samples.ts'

const reading = (file: string, from?: number) => ({ tool: 'read_file', input: { file, from } })

describe('reading', () => {
  it('keeps each passage with its page, row or lines', async () => {
    const { run } = await desk({
      'a.pdf': pdfOf(['One', '', 'Three']),
      'b/b.csv': 'x;y\n\n"1\n2";3,5',
      'c.txt': 'One\r\nTwo',
    })
    const evidence = entriesOf(
      await run([{ tools: ['a.pdf', 'Papers/b/b.csv', 'c.txt'].map((file) => reading(file)) }]),
      'evidence',
    )
    expect(
      evidence.flatMap(({ passages }) => passages.map(({ place, text }) => `${place}: ${text}`)).toSorted(),
    ).toEqual(['lines 1–2: One\nTwo', 'page 1: One', 'page 3: Three', 'row 1: x | y', 'row 3: 1\n2 | 3,5'])
    expect(evidence.flatMap(({ warnings }) => warnings)).toEqual([
      'a.pdf: There is no text on page 2: scanned, or blank.',
    ])
  })

  it('reads a mail and a calendar', async () => {
    const { told } = await desk({
      'a.eml': rawMail({ from: 'shop@shop.test', subject: 'Bill', text: 'It is $12.' }),
      'a.ics': 'BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Lunch\nDTSTART:20270105T120000Z\nEND:VEVENT\nEND:VCALENDAR',
    })
    expect((await told('read_file', { file: 'a.eml' })).text).toMatch(
      /From: shop@shop.test.*Subject: Bill\n\nIt is \$12\./s,
    )
    expect((await told('read_file', { file: 'a.ics' })).text).toContain('Starts: Tue 5 Jan 2027, 12:00')
  })

  it('says that it has not read what is attached to a mail', async () => {
    const parts = ['text/plain\n\nSee the quote.', 'application/pdf; name=quote.pdf\n\n%PDF-']
    const body = parts.map((part) => `--b\nContent-Type: ${part}\n`).join('')
    const { told } = await desk({ 'a.eml': `Content-Type: multipart/mixed; boundary=b\n\n${body}--b--` })
    expect((await told('read_file', { file: 'a.eml' })).warnings).toEqual([expect.stringContaining('quote.pdf')])
  })

  it('pages through long files with nothing twice or missing', async () => {
    const marks = Array.from({ length: 160 }, (_, index) => `mark${index}`)
    const events = marks.map((mark) => `BEGIN:VEVENT\r\nSUMMARY:${mark}\r\nEND:VEVENT\r\n`)
    const lines = marks.map((mark) => `${mark} ${'word '.repeat(12)}`)
    const { told } = await desk({
      'a.pdf': pdfOf(lines),
      'a.csv': lines.join('\n'),
      'a.txt': lines.join(''),
      'a.ics': `BEGIN:VCALENDAR\r\n${events.join('')}END:VCALENDAR`,
    })
    for (const file of ['a.pdf', 'a.csv', 'a.txt', 'a.ics']) {
      const texts: string[] = []
      for (let from = 1; from;) {
        const { text, next } = await told('read_file', { file, from })
        texts.push(text)
        from = next
      }
      expect([texts.length > 1, texts.join(' ').match(/mark\d+/g)]).toEqual([true, marks])
      expect(await told('read_file', { file, from: 999 })).toContain('It has only')
    }
  })

  it('says why a file gives no text', async () => {
    const lock = `/Encrypt<</Filter/Standard/V 1/R 2/O<${'ab'.repeat(32)}>/U<${'cd'.repeat(32)}>/P -4>>/ID[<01><01>]`
    const causes = {
      'scan.pdf': [pdfOf(['', '']), 'It may be a scan'],
      'locked.pdf': [pdfOf(['Text'], lock), 'locked with a password'],
      'cut.pdf': [pdfOf(['Text']).subarray(0, 40), 'It is damaged'],
      'long.pdf': [pdfOf(Array(2001).fill('')), 'more than 2,000 pages'],
      'photo.jpg': ['x', 'It is a picture'],
      'bank.xlsx': ['PK', 'CSV UTF-8'],
      'zip.txt': ['PK\0\0', 'not a PDF or text'],
      'empty.txt': ['', 'It is empty'],
    } as const
    const { told } = await desk(Object.fromEntries(Object.entries(causes).map(([name, [content]]) => [name, content])))
    for (const [file, [, cause]] of Object.entries(causes))
      expect(await told('read_file', { file })).toEqual({ text: '', warnings: [expect.stringContaining(cause)] })
  })

  it('refuses a page that inflates to gigabytes, and reads on afterwards', async () => {
    const { told } = await desk({ 'bomb.pdf': pdfBomb(4000), 'a.pdf': pdfOf(['Fine']) })
    expect((await told('read_file', { file: 'bomb.pdf' })).warnings).toEqual([
      expect.stringContaining('unpacks to more than 50 MB'),
    ])
    expect((await told('read_file', { file: 'a.pdf' })).text).toBe('Fine')
  })

  it('refuses a gigabyte by its size, and stops looking through a huge folder', async () => {
    const { told, papers } = await desk({ 'huge.txt': '', 'many/0': '' })
    truncateSync(join(papers, 'huge.txt'), 2 ** 30)
    for (let index = 1; index <= 20_000; index++) linkSync(join(papers, 'many/0'), join(papers, `many/${index}`))
    expect(await told('read_file', { file: 'huge.txt' })).toContain('larger than 30 MB')
    expect((await told('list_files', {})).warnings).toEqual([expect.stringContaining('more than 20,000 items')])
  })

  it('finds files by name, and tells two dropped files of one name apart', async () => {
    const { told, run, packet } = await desk({ '2026/Tax Bill.pdf': 'x', '2026/other.pdf': 'x' })
    expect((await told('list_files', { name: 'bill *.pdf' })).files).toMatchObject([
      { file: 'Papers/2026/Tax Bill.pdf', size: 1 },
    ])
    const draft = packet({ 'quote.txt': 'first' })
    draft.reads[0]!.files!.push(...uploads({ 'Quote.txt': 'second' }))
    expect(entriesOf(await run([reading('Quote (2).txt')], draft), 'evidence')[0]!.shown.text).toBe('second')
  })

  it('checks a file as it is dropped', async () => {
    const { t } = await desk()
    const inspect = (files) => t.ask('connections.inspectFile', { connection: 'documents', file: uploads(files)[0]! })
    expect(await inspect({ 'a.csv': STATEMENT })).toMatchObject({
      summary: '11 rows, 3 Sep 2026 to 28 Dec 2026',
      warnings: [],
    })
    expect((await inspect({ 'a.csv': longStatement(3).replaceAll('2018-01-01', '01/02/2018') })).warnings[0]).toContain(
      'could be 1 Feb 2018 or',
    )
    await expect(inspect({ 'a.pdf': 'nonsense' })).rejects.toThrow("a.pdf can't be used. It is damaged")
  })
})

describe('the grant', () => {
  it('reaches nothing outside it', async () => {
    const { told, papers, home } = await desk({ 'a.txt': 'mine', '.ssh/key': 'the secret' })
    const secret = join(home, 'outside/secret.txt')
    symlinkSync(secret, join(papers, 'link.txt'))
    symlinkSync(join(home, 'outside'), join(papers, 'way'))
    linkSync(secret, join(papers, 'hard.txt'))
    execFileSync('mkfifo', [join(papers, 'pipe.txt')])
    const refused = {
      '../outside/secret.txt': 'is outside',
      'Papers\\..\\outside\\secret.txt': 'is outside',
      [secret]: 'is outside',
      'link.txt': 'is a link',
      'way/secret.txt': 'is a link',
      'hard.txt': 'is a hard link',
      'pipe.txt': 'not a plain file',
      '.ssh/key': 'is hidden',
    }
    for (const [file, why] of Object.entries(refused)) expect(await told('read_file', { file })).toContain(why)
    expect(await told('list_files', { folder: 'way' })).toContain('is a link')
    expect((await told('list_files', {})).files.map(({ file }) => file)).toEqual(['Papers/a.txt', 'Papers/hard.txt'])
  })

  it('never holds the app’s own data', async () => {
    const { told, grant, papers, home } = await desk({ 'a.txt': 'mine' }, { dataAt: 'Papers/App' })
    put(papers, { 'App/inner/note.txt': 'the secret' })
    expect(await told('read_file', { file: 'App/inner/note.txt' })).toContain('holds the data of Who Decides')
    expect((await told('list_files', {})).files).toMatchObject([{ file: 'Papers/a.txt' }])
    symlinkSync(join(papers, 'App/inner'), join(home, 'shortcut'))
    for (const path of [join(papers, 'App'), join(home, 'shortcut')])
      await expect(grant(path)).rejects.toThrow('holds the data')
  })

  it('is given to a job only if it is chosen', async () => {
    const { run, packet, grant, home, model, t } = await desk({ 'a.txt': 'mine' })
    await grant(join(home, 'outside'))
    await run([reading('outside/secret.txt'), LIST])
    expect(JSON.stringify(model.calls)).not.toContain('the secret')
    await expect(t.start({ ...packet(), reads: [{ connection: 'documents' }] })).rejects.toThrow('no folder or file')
    await expect(
      t.start({ ...packet(), reads: [{ connection: 'documents', files: uploads({ 'a.txt': 'x' }) }] }),
    ).rejects.toThrow('needs a folder')
  })

  it('is agreed to by its real path, and does not follow a link that is turned elsewhere', async () => {
    const { t, grant, home, papers } = await desk()
    const path = join(home, 'shortcut')
    symlinkSync(papers, path)
    await expect(t.ask('accounts.save', { connection: 'documents', values: { path } })).rejects.toThrow(`\n${papers}\n`)
    const { id } = await grant(`"${path}"`)
    rmSync(path)
    symlinkSync(join(home, 'outside'), path)
    expect(await t.ask('accounts.test', { accountId: id })).toMatchObject({
      label: papers,
      problem: expect.stringContaining('now leads to'),
    })
  })

  it.each(['link', 'folder'])('ends when the folder is replaced by another %s', async (what) => {
    const { run, home, papers } = await desk()
    renameSync(papers, join(home, 'Old'))
    if (what === 'link') symlinkSync(join(home, 'outside'), papers)
    else mkdirSync(papers)
    writeFileSync(join(papers, 'secret.txt'), 'the secret')
    expect((await run([reading('secret.txt')])).stop!.message).toContain('no longer the folder that you granted')
  })
})

describe('an amount that the model points to', () => {
  const at = (text: string, ...amounts: string[]) =>
    locate(
      amounts.map((amount) => ({ amount })),
      [{ id: 'a', text }],
      'a.pdf',
    ).map(({ minor, currency }) => `${minor} ${currency}`)

  it.each([
    ['Labour 1.200,00\nTotal 1 428,00 €', '1.200,00', '120000 EUR'],
    ['Total 1 428,00 €', '€1428', '142800 EUR'],
    ['Prices in CAD. Total $90', '$90', '9000 CAD'],
    ['Total 90.50', '90.50', '9050 XXX'],
    ['Pose 1 200,00\nTotal 1 440,00 €', '1 200,00', '120000 EUR'],
    ['Tiles 2 150,00\nTotal 300,00 €', '150,00', '15000 EUR'],
    ['Labour (about $50)', '$50', '5000 USD'],
    ['Total CHF 139.-', 'CHF 139', '13900 CHF'],
  ])('is found in %j', (text, amount, found) => expect(at(text, amount)).toEqual([found]))

  it.each([
    ['Total $1,139.50', ['139.50']],
    ['Total €139', ['$139']],
    ['On 2027-01-15 at 10:30, with 20% tax', ['20']],
    ['On 2027-01-15', ['15']],
    ['Total $139', ['$139', '$139']],
    ['Discount -$50', ['$50']],
    ['Discount $-50', ['$50']],
    ['Rabatt 50,00- €', ['50,00']],
    ['Rabatt –50,00 €', ['50,00']],
  ])('is not found in %j', (text, amounts) => expect(() => at(text, ...amounts)).toThrow('a.pdf'))

  it('is never added to or ranked against another currency, or taken from what was not read', async () => {
    const { run, model } = await desk({ 'a.txt': 'It is $10, or €9.', 'b.txt': 'It is £1.' })
    const adding = (...sums: [string, ...string[]][]) => ({
      tool: 'add_amounts',
      input: {
        sums: sums.map(([source, ...amounts]) => ({ in: source, amounts: amounts.map((amount) => ({ amount })) })),
      },
    })
    await run([
      reading('a.txt'),
      adding(['a.txt', '$10', '€9']),
      adding(['a.txt', '$10'], ['a.txt', '€9']),
      adding(['b.txt', '£1']),
    ])
    expect(
      model.calls
        .at(-1)!
        .toolResults.slice(1)
        .map(({ text }) => text),
    ).toEqual([
      expect.stringContaining("USD and EUR can't be added"),
      expect.stringMatching(/"a.txt: \$10","a.txt: €9".*are not compared/),
      expect.stringContaining('has not been read'),
    ])
  })
})
