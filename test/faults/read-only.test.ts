import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { App } from '../../src/main/api/app.ts'
import { testApp } from '../support/app.ts'

const NOBODY = 65534

/** Permissions do not bind root, so root becomes someone else meanwhile. */
async function whileReadOnly(folder: string, work: () => Promise<unknown>) {
  const isRoot = process.geteuid!() === 0
  if (isRoot) execFileSync('chown', ['-R', String(NOBODY), folder])
  execFileSync('chmod', ['-R', 'a-w', folder])
  if (isRoot) process.seteuid!(NOBODY)
  try {
    await work()
  } finally {
    if (isRoot) process.seteuid!(0)
    execFileSync('chmod', ['-R', 'u+w', folder])
  }
}

const contentsOf = (folder: string) => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))])

describe('a read-only data folder', () => {
  it.each([
    ['to work in', 0],
    ['to read', null],
  ])('opened %s is named as the cause, is left as it is, and works once it can be written', async (_use, ownWithin) => {
    const t = await testApp()
    const view = await t.start()
    await t.app.close()
    const before = contentsOf(t.folder)
    await whileReadOnly(t.folder, () =>
      expect(App.open({ env: { WD_DATA_DIR: t.folder }, ownWithin, clock: t.clock })).rejects.toMatchObject({
        code: 'storage_failed',
        message: expect.stringMatching(`${t.folder}.*writable`),
      }),
    )
    expect(contentsOf(t.folder)).toEqual(before)
    await t.restart()
    expect([(await t.approve(view)).job.state, t.ledger().length]).toEqual(['completed', 1])
  })
})
