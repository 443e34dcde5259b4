import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { describe, expect, it } from 'vitest'
import { verifyBundle } from '../../src/main/api/handlers/exports.ts'
import { linkHash } from '../../src/main/domain/chain.ts'
import { DAY } from '../../src/main/domain/time.ts'
import { testApp } from '../support/app.ts'
import { ERRANDS, proposeErrands } from '../support/errands.ts'
import { errandJob, exported } from '../support/exporting.ts'
import { tamper, tempFolder, withDatabase } from '../support/folder.ts'
import { FINISH, PRACTICE } from '../support/packets.ts'

const FORMATS = ['json', 'html', 'csv', 'hacp'] as const
const rowsOf = ({ text }) => parse(text, { columns: true, bom: true }) as Record<string, string>[]

describe('an export', () => {
  it('takes the jobs started between two days of the zone, and tells of its progress', async () => {
    const t = await testApp()
    const ids = []
    for (let day = 0; day < 3; day++, t.clock.jump(DAY)) ids.push((await t.start()).job.id)
    const heard = []
    t.app.on('event', (event) => event.type === 'progress' && heard.push(event))
    const between = async (from, to, zone) => rowsOf(await exported(t, 'csv', { from, to, zone })).map(({ Job }) => Job)
    expect(await between('2030-03-07', '2030-03-07', 'UTC')).toEqual([ids[1]])
    expect(heard.at(-1)).toEqual({ type: 'progress', task: 'export', done: 100, total: 100 })
    expect(await between('2030-03-07', '9999-12-31', 'Pacific/Honolulu')).toEqual([ids[2]])
    await expect(between('2030-03-08', '2030-03-07', 'UTC')).rejects.toThrow('comes before')
    for (const format of FORMATS) expect((await exported(t, format, { to: '2020-01-01' })).jobs).toBe(0)
  })

  it("is its owner's alone, and holds no secret", async () => {
    const { t, model, view } = await errandJob([proposeErrands(['a']), FINISH])
    await t.approve(view)
    const key = readFileSync(join(t.folder, 'signing-key.pem'), 'utf8').split('\n')[1]
    for (const format of FORMATS) {
      const { path, text } = await exported(t, format)
      expect(statSync(path).mode & 0o777).toBe(0o600)
      for (const secret of [key, model.env.WD_API_KEY]) expect(text).not.toContain(secret)
    }
  })

  it('replaces neither a folder nor the database', async () => {
    const t = await testApp()
    await expect(exported(t, 'csv', { path: tempFolder() })).rejects.toThrow('it is a folder')
    await expect(exported(t, 'csv', { path: join(t.folder, 'who-decides.db') })).rejects.toThrow('in the data folder')
    await expect(exported(t, 'csv', { path: join(tempFolder(), 'no', 'x.csv') })).rejects.toThrow(
      'no such file or folder',
    )
  })

  it('of an erased job is its tombstone', async () => {
    const t = await testApp()
    const { job } = await t.approve(await t.start())
    await t.ask('jobs.erase', { jobId: job.id })
    for (const format of FORMATS) {
      const { text, path } = await exported(t, format)
      expect(text).not.toMatch(/Juniper|car service/)
      expect(text).toMatch(format === 'hacp' ? /^\[\s*\]/ : /Erased|erasure/)
      if (format !== 'json') continue
      expect((await verifyBundle(path, () => {})).problem).toBeNull()
      const { bundleId } = await t.app.through('cli')('bundle.open', { path })
      expect(await t.ask('bundle.job', { bundleId, jobId: job.id })).toMatchObject({
        job: { erased: true },
        packet: null,
      })
    }
  })
})

describe('an altered job', () => {
  const rewriteChain = (folder: string) => {
    const sql = 'SELECT seq, job_id AS jobId, kind, at, content_hash AS contentHash FROM audit ORDER BY seq'
    let hash = null
    for (const link of withDatabase(folder, (db) => db.prepare(sql).all()) as Parameters<typeof linkHash>[1][]) {
      if (link.kind === 'decision') link.at -= DAY
      hash = linkHash(hash, link)
      tamper(folder, 'UPDATE audit SET at = ?, hash = ? WHERE seq = ?', link.at, hash, link.seq)
    }
  }

  it.each([
    [
      'a record',
      (folder) =>
        tamper(
          folder,
          `UPDATE contents SET body = replace(body, 'Morning', 'Forged') || ' ' WHERE seq IN (SELECT seq FROM audit WHERE kind = 'receipt')`,
        ),
    ],
    ['its row', (folder) => tamper(folder, `UPDATE jobs SET headline = 'Forged' WHERE state = 'completed'`)],
    ['its row, by deleting it', (folder) => tamper(folder, `DELETE FROM jobs WHERE state = 'completed'`)],
    ['the whole chain', rewriteChain],
  ])('is marked or refused, and never signed, after a change to %s', async (_what, alter) => {
    const t = await testApp()
    const { job } = await t.approve(await t.start())
    await t.restart(() => alter(t.folder))
    const folder = tempFolder()
    const path = join(folder, 'earlier')
    writeFileSync(path, 'earlier')
    for (const format of ['json', 'hacp'] as const)
      await expect(exported(t, format, { path })).rejects.toMatchObject({ code: 'record_altered' })
    expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([['earlier'], 'earlier'])
    expect(rowsOf(await exported(t, 'csv'))).toMatchObject([{ Job: job.id, State: 'ALTERED', Action: '' }])
    const { text } = await exported(t, 'html')
    expect(text).toContain(`Altered: ${job.id}`)
    expect(text).not.toMatch(/Forged|Juniper/)
  })

  it('does not hold back a job that is sound', async () => {
    const t = await testApp()
    const [altered, sound] = [await t.approve(await t.start()), await t.start()]
    tamper(t.folder, `UPDATE jobs SET title = 'Forged' WHERE id = ?`, altered.job.id)
    expect((await exported(t, 'json', { jobId: sound.job.id })).jobs).toBe(1)
  })
})

describe('the report', () => {
  it('tells who allowed what on which evidence, with every link leading somewhere', async () => {
    const t = await testApp()
    const asked = await t.start()
    await t.approve(asked)
    await t.approve(asked).catch(() => {})
    await t.start()
    const { text } = await exported(t, 'html')
    for (const words of [
      /Who allowed it.*in the app.*passage \d/,
      /Option 2 · not taken/,
      /Ruled out/,
      /Refused.*already been decided/,
      /planned by rules/,
    ])
      expect(text).toMatch(words)
    const targets = [...text.matchAll(/href="([^"]*)"/g)].map(([, href]) => href)
    expect(targets.filter((href) => !text.includes(`id="${href.slice(1)}"`))).toEqual([])
    const hash = createHash('sha256')
      .update(/<style>(.*)<\/style>/s.exec(text)[1])
      .digest('base64')
    expect(text).toContain(`content="default-src 'none'; style-src 'sha256-${hash}'`)
  })

  it("keeps all outside text as text, and marks the agent's", async () => {
    const trap = '"><script>x()</script><img src=x>\u202e'
    const finish = { tool: 'finish', input: { result: 'done', words: trap } }
    const { t, model, view } = await errandJob([proposeErrands([trap]), finish], { ...ERRANDS, objective: trap })
    await t.approve(view)
    const { text } = await exported(t, 'html')
    expect(text).not.toMatch(/<script|<img|\u202e/)
    expect(text).toContain('The agent’s words, which prove nothing</figcaption><blockquote>&quot;&gt;&lt;script')
    expect(text).toContain(`${model.env.WD_MODEL}: 2 calls`)
  })
})

describe('the spreadsheet', () => {
  it('has a row for each action, and one for a job with none', async () => {
    const batch = proposeErrands(
      [
        { name: 'a, "é"', cost: 12.5 },
        { name: 'b', cost: 3 },
      ],
      { batch: true },
    )
    const { t, view } = await errandJob([batch, FINISH, proposeErrands(['c'])])
    await t.respond(view, { verb: 'approve', optionId: '1', ticked: [view.request.options[0].actions[0].key] })
    await t.start(ERRANDS)
    const file = await exported(t, 'csv')
    expect(file.text).toMatch(/^\ufeffJob,.*\r\n/)
    expect(rowsOf(file)).toMatchObject([
      { Action: 'Do a, "é".', Result: 'Done', Committed: '12.50', Currency: 'USD', Approved: '2030-03-06 09:00' },
      { Action: 'Do b.', Result: 'Left out by you', Price: '3.00', Committed: '', 'Approved by': '' },
      { Action: '', State: 'Needs you' },
    ])
  })

  it('starts no cell with a formula, at a comma or at a semicolon', async () => {
    const t = await testApp()
    for (const objective of ['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', 'a;=1+1'])
      await t.start({ ...PRACTICE, objective })
    const titles = rowsOf(await exported(t, 'csv')).map(({ Title }) => Title)
    expect(titles).toEqual(["'=1+1", "'+1", "'-1", "'@SUM(A1)", "'=1", "a;'=1+1"])
  })
})
