import { readdirSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { verifyBundle } from '../../src/main/api/handlers/exports.ts'
import { contentHashOf, linkHash } from '../../src/main/domain/chain.ts'
import { canonical } from '../../src/main/domain/digest.ts'
import { SignedText } from '../../src/main/engine/export/bundle-format.ts'
import { createSigner } from '../../src/main/store/signing.ts'
import { testApp } from '../support/app.ts'
import { exported } from '../support/exporting.ts'
import { tempFolder } from '../support/folder.ts'
import { PRACTICE } from '../support/packets.ts'

function fileWith(content: string | Buffer) {
  const path = join(tempFolder(), 'bundle.json')
  writeFileSync(path, content)
  return path
}

const verdictOn = (content: string | Buffer) => verifyBundle(fileWith(content), () => {})
const problemIn = async (parts: unknown[]) => (await verdictOn(JSON.stringify(parts))).problem

async function twoJobs() {
  const t = await testApp()
  const first = await t.start({ ...PRACTICE, objective: 'Service the “Citroën” {\\"a\\": [} 🚗' })
  const open = await t.start({ ...PRACTICE, objective: 'The other one' })
  const done = await t.approve(first)
  const bundle = await exported(t, 'json')
  return { t, done, open, ...bundle, parts: () => JSON.parse(bundle.text) }
}

/** As someone with a key of their own could. */
function signedAfresh(parts) {
  const signer = createSigner(tempFolder())
  const signed = new SignedText()
  parts[0].publicKey = signer.publicKey
  for (const part of parts.slice(0, -1)) signed.add(part)
  parts.at(-1).signature = signer.sign(signed.finish())
  return parts
}

describe('a bundle', () => {
  it('verifies, and names the key of its data folder', async () => {
    const { t, text } = await twoJobs()
    const { signer } = await t.ask('audit.verify', {})
    expect(await verdictOn(text)).toMatchObject({ problem: null, jobs: 2, signer })
  })

  it('of one job holds nothing of another', async () => {
    const { t, done, open } = await twoJobs()
    const { text } = await exported(t, 'json', { jobId: done.job.id })
    expect(await verdictOn(text)).toMatchObject({ problem: null, jobs: 1 })
    expect(text).not.toMatch(new RegExp(`The other one|${open.job.id}`))
  })

  it('still verifies when it is only written out differently', async () => {
    const { text, parts } = await twoJobs()
    const escaped = text.replaceAll(
      /[\u0080-\uffff]/g,
      (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
    )
    const forms = [
      JSON.stringify(parts()),
      JSON.stringify(parts(), null, '\t'),
      `\ufeff${text.replaceAll('\n', '\r\n')}`,
      escaped,
    ]
    for (const form of forms) expect((await verdictOn(form)).problem).toBeNull()
  })

  it('fails if any field of any part is changed or added', async () => {
    const { t, done } = await twoJobs()
    const parts = JSON.parse((await exported(t, 'json', { jobId: done.job.id })).text)
    const changed = (value) =>
      typeof value === 'string'
        ? value.replace(/^./, (first) => (first === '1' ? '2' : '1'))
        : typeof value === 'number'
          ? value + 1
          : !value
    for (const index of [0, 1, 2, parts.length - 2, parts.length - 1])
      for (const name of [...Object.keys(parts[index]), 'added']) {
        const edited = parts.with(index, { ...parts[index], [name]: changed(parts[index][name]) })
        expect(await problemIn(edited), `${index} ${name}`).not.toBeNull()
      }
  })

  it('fails if any part is removed, repeated or moved', async () => {
    const parts = (await twoJobs()).parts()
    for (const [index, part] of parts.entries()) {
      expect(await problemIn(parts.toSpliced(index, 1))).not.toBeNull()
      expect(await problemIn(parts.toSpliced(index, 0, part))).not.toBeNull()
      if (index > 0) expect(await problemIn(parts.toSpliced(index - 1, 2, part, parts[index - 1]))).not.toBeNull()
    }
  })

  it('names the first bad entry', async () => {
    const { done, parts } = await twoJobs()
    const index = parts().findIndex(({ kind }) => kind === 'decision')
    const { seq } = parts()[index]
    const named = { seq, jobId: done.job.id, message: expect.stringContaining(`Entry ${seq} `) }
    const edits = [
      (all) => (all[index].body.by.who = 'someone else'),
      (all) => (all[index].at = '2020-01-01T00:00:00.000Z'),
      (all) => all.splice(index, 1),
      (all) => Object.assign(all[index], { salt: null, body: null }),
    ]
    for (const edit of edits) {
      const all = parts()
      edit(all)
      expect(await problemIn(all)).toMatchObject(named)
    }
  })

  it('fails if it is cut short, added to, or says a thing twice', async () => {
    const { text } = await twoJobs()
    for (const end of [text.length / 2, text.indexOf('{"type":"seal"'), text.lastIndexOf(']')])
      expect((await verdictOn(text.slice(0, end))).problem?.message).toMatch(/cut short/)
    expect((await verdictOn(`${text}[]`)).problem).not.toBeNull()
    expect((await verdictOn(text.replace('"who":', '"who":"Eve","who":'))).problem?.message).toMatch(/same name twice/)
  })

  it('is refused at once if it is something else, too deep or too large', async () => {
    const { text } = await twoJobs()
    const start = text.slice(0, text.indexOf('{"type":"job"'))
    const refusals: [string | Buffer, RegExp][] = [
      ['', /not a Who Decides bundle/],
      ['[[{"recordKind":"x"}]]', /not a Who Decides bundle/],
      [Buffer.from(`\ufeff${text}`, 'utf16le'), /UTF-16/],
      [text.replace('"version":1', '"version":2'), /newer/],
      [`${start}{"a":${'['.repeat(100_000)}`, /nested more than/],
      [`${start}{"a":"${'x'.repeat(33 * 2 ** 20)}`, /larger than 32 MB/],
    ]
    for (const [content, cause] of refusals) expect((await verdictOn(content)).problem?.message).toMatch(cause)
    const huge = fileWith('')
    truncateSync(huge, 17 * 2 ** 30)
    await expect(verifyBundle(huge, () => {})).rejects.toThrow('larger than 16 GB')
    await expect(verifyBundle(tempFolder(), () => {})).rejects.toThrow('it is a folder')
  })
})

describe('an opened bundle', () => {
  async function opened(path: string) {
    const other = await testApp()
    const ask = other.app.through('cli')
    return { other, ask, ...(await ask('bundle.open', { path })) }
  }

  it('shows its jobs as they were, with nothing to answer, and imports nothing', async () => {
    const { t, path, done, open } = await twoJobs()
    const { other, ask, bundleId, ...verdict } = await opened(path)
    expect(verdict).toMatchObject({ problem: null, jobs: 2, signedHere: false, name: 'export.json' })
    expect((await ask('bundle.list', { bundleId })).jobs.map(({ id }) => id)).toEqual([open.job.id, done.job.id])
    expect(await ask('bundle.job', { bundleId, jobId: done.job.id })).toEqual(await t.get(done))
    expect(await ask('bundle.job', { bundleId, jobId: open.job.id })).toMatchObject({
      job: { state: 'needs_decision', request: null },
      request: null,
      requests: [{ state: 'void' }],
    })
    expect((await other.ask('history.search', {})).jobs).toEqual([])
    expect(readdirSync(other.folder)).not.toContain('export.json')
    expect((await t.app.through('cli')('bundle.open', { path })).signedHere).toBe(true)
  })

  it('shows nothing that was changed after the check', async () => {
    const { path, text, done } = await twoJobs()
    const { ask, bundleId } = await opened(path)
    writeFileSync(path, text.replaceAll('Juniper', 'Jupiter'))
    await expect(ask('bundle.job', { bundleId, jobId: done.job.id })).rejects.toThrow('has changed since')
    await expect(ask('bundle.list', { bundleId })).rejects.toThrow('has changed since')
  })

  it('shows no record that breaks its schema, however well it is signed', async () => {
    const { done, parts } = await twoJobs()
    const all = parts()
    expect(await problemIn(signedAfresh(all))).toBeNull()
    const entry = all.find(({ kind }) => kind === 'request')
    entry.body.options = 'none'
    entry.contentHash = contentHashOf(entry.salt, canonical(entry.body))
    entry.hash = linkHash(entry.previous, { ...entry, jobId: done.job.id, at: Date.parse(entry.at) })
    const { ask, bundleId, problem } = await opened(fileWith(JSON.stringify(signedAfresh(all))))
    expect(problem?.message).toMatch(/not a valid record/)
    await expect(ask('bundle.job', { bundleId, jobId: done.job.id })).rejects.toThrow('failed its check')
  })

  it('is opened in watch mode only through the dialog of the window, where nothing is exported', async () => {
    const { path } = await twoJobs()
    const save = async () => join(tempFolder(), 'out.json')
    const t = await testApp({ dialogs: { open: async () => path, save } })
    await t.ask('settings.update', { watchMode: true })
    await t.ask('lock.setPasscode', { passcode: 'open sesame' })
    expect(await t.ask('bundle.open', {})).toMatchObject({ problem: null })
    for (const channel of ['window', 'console', 'cli'] as const)
      await expect(t.app.through(channel)('bundle.open', { path })).rejects.toMatchObject({ code: 'locked' })
    await expect(t.ask('audit.export', { format: 'json' })).rejects.toMatchObject({ code: 'locked' })
  })
})
