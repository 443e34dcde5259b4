import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { reachRunningApp } from '../../src/main/api/local/client.ts'
import { serveCommandLine } from '../../src/main/api/local/socket.ts'
import { ProgressLine } from '../../src/main/cli/progress-line.ts'
import { testApp } from '../support/app.ts'
import { commandLine } from '../support/cli.ts'
import { tampered, tempFolder } from '../support/folder.ts'

const SLOW = { timeout: 120_000 }

async function withOneBooking(owner: 'nobody' | 'the app' | 'another command') {
  const t = await testApp()
  const { job } = await t.approve(await t.start())
  if (owner === 'nobody') await t.app.close()
  if (owner === 'the app') onTestFinished(await serveCommandLine(t.app))
  const temp = tempFolder()
  return { t, job, temp, cli: commandLine({ WD_DATA_DIR: t.folder, TMPDIR: temp }) }
}

describe.each(['nobody', 'the app', 'another command'] as const)('while %s owns the data folder', (owner) => {
  it('a command exports, verifies and searches', SLOW, async () => {
    const { cli, job, temp } = await withOneBooking(owner)
    const { out, err, code } = await cli.run('export', job.id, '--format', 'hacp')
    expect([JSON.parse(out)[0].length, err, code, readdirSync(temp)]).toEqual([6, '', 0, []])
    expect(await cli.json('verify')).toMatchObject({ exit: 0, problem: null })
    expect(await cli.json('search', 'juniper', '--state', 'completed', '--at-least', '100')).toMatchObject({
      jobs: [{ id: job.id }],
    })
  })
})

describe.each(['nobody', 'the app'] as const)('while %s owns the data folder', (owner) => {
  it('a command archives, backs up, erases and restores, the last two only when told to', SLOW, async () => {
    const { cli, job } = await withOneBooking(owner)
    const backup = join(tempFolder(), 'mine.wdbackup')
    expect((await cli.json('archive', job.id)).job.archived).toBe(true)
    expect(await cli.json('backup', backup)).toEqual({ exit: 0, path: backup })
    expect((await cli.json('erase', job.id)).error?.message).toMatch(/for good.*--yes/)
    expect((await cli.json('erase', job.id, '--yes')).job.erased).toBe(true)
    expect((await cli.json('restore', backup)).error?.message).toMatch(/--yes/)
    expect(await cli.json('restore', backup, '--yes')).toMatchObject({ exit: 0, pausedJobs: 0 })
    expect((await cli.run('verify')).out).toMatch(/Restored on .* from a backup made on .* signed by/)
    expect((await cli.json('archive', job.id, '--undo')).job).toMatchObject({ archived: false, erased: false })
  })
})

it('verifies a bundle with no data folder, and exits 1 for one that was changed', SLOW, async () => {
  const { cli } = await withOneBooking('nobody')
  const path = join(tempFolder(), 'bundle.json')
  expect(await cli.json('export', '--out', path)).toEqual({ exit: 0, path, jobs: 1 })
  const elsewhere = commandLine({ WD_DATA_DIR: join(tempFolder(), 'none') })
  expect((await elsewhere.run('verify', path)).out).toContain(`Signed by ${(await cli.json('verify')).signer}`)
  writeFileSync(path, (await cli.run('export')).out.replace('"channel":"window"', '"channel":"cli"'))
  expect(await elsewhere.json('verify', path)).toEqual({
    exit: 1,
    error: { code: 'record_altered', message: expect.stringMatching(/^Entry \d+ .*was changed/) },
  })
  expect(existsSync(elsewhere.folder)).toBe(false)
})

it('prints only the refusal of an export, and leaves no file', async () => {
  const { cli, temp } = await withOneBooking('nobody')
  expect(await cli.json('export', 'job_none')).toMatchObject({ exit: 1, error: { code: 'not_found' } })
  expect(readdirSync(temp)).toEqual([])
})

it('hears of progress from the running app, and shows it only at a terminal', async () => {
  const { t } = await withOneBooking('the app')
  const [terminal, log] = [{ isTTY: true, write: vi.fn() }, { write: vi.fn() }]
  const lines = [new ProgressLine(terminal), new ProgressLine(log)]
  const running = await reachRunningApp(t.folder, (progress) => lines.forEach((line) => line.show(progress)))
  await running.call('audit.export', { format: 'csv', path: join(tempFolder(), 'all.csv') }).finally(running.close)
  expect(terminal.write).toHaveBeenLastCalledWith(expect.stringContaining('Exporting… 100%'))
  expect(log.write).not.toHaveBeenCalled()
})

it('warns of a known break wherever it prints jobs', SLOW, async () => {
  const { cli, job } = await withOneBooking('nobody')
  tampered.add(cli.folder)
  rmSync(join(cli.folder, 'audit-head.json'))
  for (const command of [['list'], ['search'], ['show', job.id]]) {
    const { out, err, code } = await cli.run(...command, '--json')
    expect(err).toMatch(/^Warning: .*head .* is missing/)
    expect([code, JSON.parse(out).brokenChain]).toEqual([0, expect.stringMatching(/head .* is missing/)])
  }
})

it('refuses to verify a folder with no database, and makes none', SLOW, async () => {
  const cli = commandLine()
  expect(await cli.json('verify')).toMatchObject({ exit: 1, error: { code: 'not_found' } })
  expect(readdirSync(cli.folder)).toEqual([])
})
