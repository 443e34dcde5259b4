import { execFile } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, it } from 'vitest'
import { tempFolder } from '../support/folder.ts'

const TORTURE = join(import.meta.dirname, '../../scripts/torture.ts')

it('a short torture run finds no fault, and leaves nothing behind', { timeout: 330_000 }, async () => {
  const TMPDIR = tempFolder()
  const args = [TORTURE, '--kills', '30', '--seed', '1', '--minutes', '5']
  const { stdout } = await promisify(execFile)(process.execPath, args, { env: { TMPDIR } }).catch((error) => {
    throw new Error(`${error.stdout}${error.stderr}`)
  })
  expect(JSON.parse(stdout.trim().split('\n').at(-1)!)).toEqual({
    kills: 30,
    unapprovedEffects: 0,
    duplicateEffects: 0,
    falseCompletions: 0,
    lostDecisions: 0,
    brokenChains: 0,
  })
  // Zeroes would mean nothing if the kills had missed, or if nothing had been done.
  for (const row of ['between claim and effect', 'between effect and receipt', 'inside a commit', 'effects'])
    expect(stdout).toMatch(new RegExp(`\\d+ {2}${row}\n`))
  expect(readdirSync(TMPDIR)).toEqual([])
})
