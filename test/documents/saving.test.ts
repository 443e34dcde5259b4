import { spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { link } from 'node:fs/promises'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { safeFileName, safeFolderName } from '../../src/main/connections/documents/file-names.ts'
import { systemClock } from '../../src/main/domain/time.ts'
import { entriesOf } from '../support/app.ts'
import { corrections, desk, DONE, filesIn, LIST, put, saving } from './desk.ts'

vi.mock('node:fs/promises', async (original) => {
  const real = await original<typeof import('node:fs/promises')>()
  return { ...real, link: vi.fn(real.link) }
})
const { link: realLink } = await vi.importActual<typeof import('node:fs/promises')>('node:fs/promises')

const NOTE = { text: 'A note.', folder: 'Papers/Notes', name: 'note' }
const fates = (view) => entriesOf(view, 'receipt').map(({ fate }) => fate)

describe('saving', () => {
  it('waits for approval, shows the full path and the whole text, and reads back the hash', async () => {
    const { t, run, papers, packet } = await desk({ 'in/scan.pdf': 'scan' })
    const inputs = [
      { ...NOTE, text: 'It came to $77.\u202E', name: 'sum.md' },
      { file: 'bill.txt', folder: '2026/12' },
      { file: 'Papers/in/scan.pdf', name: 'Tax: 2026?' },
    ]
    const asked = await run([LIST, saving(...inputs), DONE], packet({ 'bill.txt': 'bill' }))
    expect(asked.request!.options[0]!.actions[0]!.description.fields).toEqual(
      expect.arrayContaining([
        { label: 'Save as', value: join(papers, 'Notes/sum.md') },
        { label: 'Text', value: 'It came to $77.', freeText: true },
      ]),
    )
    expect(asked.request!.warnings).toEqual([expect.stringContaining('mentions $77')])
    expect(filesIn(papers)).toEqual(['in/scan.pdf'])
    const done = await t.approve(asked)
    expect(done.job.state).toBe('completed')
    expect(filesIn(papers).map((name) => `${name}: ${readFileSync(join(papers, name), 'utf8')}`)).toEqual([
      '2026/12/bill.txt: bill',
      'Notes/sum.md: It came to $77.',
      'Tax- 2026-.pdf: scan',
      'in/scan.pdf: scan',
    ])
    expect(entriesOf(done, 'receipt')[0]!.comparison.map(({ label }) => label)).toContain('SHA-256')
  })

  it('lets the person change the name, and checks it afresh', async () => {
    const { t, run, papers } = await desk({ 'Notes/taken.txt': 'theirs' })
    const asked = await run([saving(NOTE), DONE])
    const actionKey = asked.request!.options[0]!.actions[0]!.key
    const edit = (name: string) =>
      t.respond(asked, { verb: 'edit', optionId: '1', actionKey, input: { folder: 'Notes', name } })
    await expect(edit('TAKEN')).rejects.toThrow('is taken')
    await t.approve(await edit('mine'))
    expect(filesIn(papers)).toEqual(['Notes/mine.txt', 'Notes/taken.txt'])
  })

  it.each([
    ['Actions 1 and 2 both have the name', [NOTE, { ...NOTE, text: 'Other.', name: 'NOTE' }]],
    ['Actions 1 and 2 both have the same file', [NOTE, { ...NOTE, name: 'other' }]],
    ['The same file is already there, as “Old/kept.txt”', [{ ...NOTE, text: 'kept' }]],
    ['is outside', [{ ...NOTE, folder: '../outside' }]],
    ['is hidden', [{ ...NOTE, folder: '.git/hooks' }]],
    ['holds the data', [{ ...NOTE, folder: 'App' }]],
    ['is a file, not a folder', [{ ...NOTE, folder: 'Old/kept.txt' }]],
    ['is no file that this job has read of', [{ file: 'Papers/Old/kept.txt' }]],
  ])('is not proposed: %s', async (why, inputs) => {
    const { run } = await desk({ 'Old/kept.txt': 'kept' }, { dataAt: 'Papers/App' })
    expect(corrections(await run([saving(...inputs)]))).toEqual([expect.stringContaining(why)])
  })

  it('is not filed twice when a file that was looked at before has since become a copy of it', async () => {
    const { run, papers } = await desk({ 'Old/kept.txt': 'draft' })
    const proposal = saving({ ...NOTE, text: 'final' })
    expect((await run([proposal])).job.state).toBe('needs_decision')
    put(papers, { 'Old/kept.txt': 'final' })
    expect(corrections(await run([proposal]))).toEqual([expect.stringContaining('The same file is already there')])
  })

  it.each(['subfolder', 'granted folder', 'name'])(
    'writes nothing through a link put in for the %s since',
    async (what) => {
      const { t, run, papers, home } = await desk()
      mkdirSync(join(papers, 'Notes'))
      const asked = await run([saving(NOTE)])
      const path = { subfolder: join(papers, 'Notes'), 'granted folder': papers, name: join(papers, 'Notes/note.txt') }[
        what
      ]!
      if (what !== 'name') renameSync(path, join(home, 'Moved'))
      symlinkSync(join(home, what === 'name' ? 'outside/new.txt' : 'outside'), path)
      expect(entriesOf(await t.approve(asked), 'lapse')).toHaveLength(1)
      expect(filesIn(join(home, 'outside'))).toEqual(['secret.txt'])
    },
  )

  it('does not save a file that has changed since it was proposed', async () => {
    const { t, run, papers } = await desk({ 'a.txt': 'before' })
    const asked = await run([LIST, saving({ file: 'Papers/a.txt', name: 'b' })])
    put(papers, { 'a.txt': 'after!' })
    expect(entriesOf(await t.approve(asked), 'lapse')[0]!.reason).toContain('no longer as it was')
    expect(filesIn(papers)).toEqual(['a.txt'])
  })

  it.each([
    [true, true, 'not_done', 'theirs'],
    [false, true, 'not_done', 'theirs'],
    [false, false, 'done', 'A note.'],
  ])(
    'on a drive with hard links (%s), when the name is taken at the last moment (%s)',
    async (hasLinks, isRace, fate, kept) => {
      const { t, run, papers } = await desk()
      vi.mocked(link).mockImplementationOnce(async (from, to) => {
        if (isRace) writeFileSync(to, 'theirs')
        if (!hasLinks) throw Object.assign(new Error('Not permitted'), { code: 'EPERM' })
        await realLink(from, to)
      })
      expect(fates(await t.approve(await run([saving(NOTE)])))).toEqual([fate])
      expect([filesIn(papers), readFileSync(join(papers, 'Notes/note.txt'), 'utf8')]).toEqual([
        ['Notes/note.txt'],
        kept,
      ])
    },
  )

  it.each([
    ['before', null, 'not_done', []],
    ['after', null, 'done', ['Notes/note.txt']],
    ['after', 'Changed since.', 'different', ['Notes/note.txt']],
  ])('killed %s the file gets its name, and then finding %s, it is %s', async (when, changed, fate, left) => {
    const { t, run, papers, model } = await desk({}, { clock: systemClock })
    const asked = await run([saving(NOTE)])
    await t.restart(() => {
      const script = [join(import.meta.dirname, 'save-and-die.ts'), asked.request!.id, asked.request!.digest, when]
      const env = { ...model.env, WD_DATA_DIR: t.folder }
      expect(spawnSync(process.execPath, script, { env }).signal).toBe('SIGKILL')
      expect(filesIn(papers).filter((name) => !name.endsWith('.part'))).toEqual(left)
      if (!changed) return
      rmSync(join(papers, 'Notes/note.txt'))
      put(papers, { 'Notes/note.txt': changed })
    })
    expect(fates(await t.follow(asked))).toEqual([fate])
    expect(filesIn(papers)).toEqual(left)
  })
})

describe('a name from outside', () => {
  it.each([
    ['a/b\\c:d.pdf', 'a-b-c-d.pdf'],
    ['bill\u202Efdp.exe', 'billfdp.exe.pdf'],
    ['bill.txt. ', 'bill.pdf'],
    ['two\nlines\u200B', 'two lines.pdf'],
    ['Cafe\u0301 12.50', 'Café 12.50.pdf'],
  ])('%j becomes %s', (given, name) => expect(safeFileName(given, 'a.PDF')).toBe(name))

  it.each(['CON', 'nul.tar.pdf', 'com¹', '.profile', '\u200B.hidden', '..', '', 'é'.repeat(101)])(
    '%j is refused',
    (given) => expect(() => safeFileName(given, 'a.pdf')).toThrow('Give another'),
  )

  it.each(['a.exe', 'a.pdf.bat', 'a\u202Efdp.scr', 'a.desktop', 'a.docm', 'a.html', 'run'])(
    '%j is no document',
    (original) => expect(() => safeFileName('bill.pdf', original)).toThrow('could be a program'),
  )

  it('makes no folder that passes for a program', () => expect(() => safeFolderName('Bills.app')).toThrow('program'))
})
