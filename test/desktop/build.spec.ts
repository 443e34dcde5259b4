import { execFile } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { createRequire, isBuiltin } from 'node:module'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect } from '@playwright/test'
import { AJV_OPTIONS } from '../../src/main/domain/ajv-options.ts'
import { problem } from '../../src/main/domain/validation.ts'
import { validatorOf } from '../../src/main/domain/validators.ts'
import { GOOD_RUN } from '../support/packets.ts'
import { ROOT, runJob, test } from './desktop.ts'

const MAIN = join(ROOT, 'out/main')

test('the build needs only Electron and better-sqlite3 beside it', () => {
  const files = readdirSync(MAIN, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.cjs'))
  const wanted = files.flatMap((name) =>
    // Ajv and PDF.js hold such calls in strings, for code that they can write out.
    [...readFileSync(join(MAIN, name), 'utf8').matchAll(/\b(?:require|import)\("(?!\.|ajv|\$\{)([^"]+)"\)/g)].map(
      ([, id]) => id!,
    ),
  )
  expect(new Set(wanted.filter((id) => !isBuiltin(id)))).toEqual(new Set(['better-sqlite3', 'electron']))
})

test("the agent's SDK is loaded by the first job, not at start-up", async ({ desktop }) => {
  const page = await desktop.launch()
  const hasSdk = async () => {
    const loaded = await desktop.electron.evaluate(() =>
      Object.keys(process.getBuiltinModule('node:module').createRequire(process.execPath).cache),
    )
    return loaded.some((file) => file.startsWith(MAIN) && readFileSync(file, 'utf8').includes('@strands-agents/sdk/'))
  }
  expect(await hasSdk()).toBe(false)
  await runJob(page)
  expect(await hasSdk()).toBe(true)
})

for (const provider of [null, 'openai-compatible', 'bedrock'] as const)
  test(`the built command line and app both run the practice job on ${provider ?? 'the planner'}`, async ({
    desktop,
  }) => {
    const server = provider && (await desktop.useModel(({ toolResults }) => GOOD_RUN[toolResults.length]!, provider))
    const command = [join(MAIN, 'cli.cjs'), 'practice', '--budget', '180', '--morning', '--json']
    const { stdout } = await promisify(execFile)(process.execPath, command, { env: desktop.env })
    expect(JSON.parse(stdout).job.state).toBe('needs_decision')
    expect(await runJob(await desktop.launch())).toMatchObject({ stop: null, job: { state: 'needs_decision' } })
    if (server) expect(server.calls).toHaveLength(6)
  })

test('each compiled validator says what Ajv says at run time', async ({ desktop }) => {
  const { timeline } = await runJob(await desktop.launch())
  const records = timeline.flatMap((entry) => ('body' in entry ? [entry.body] : []))
  const samples = [null, '', 'é'.repeat(300), -1, [], [1, 1], {}, { group: 'done' }, ...records]
  samples.push(...records.map((record) => ({ ...record, at: '2027-02-30T00:00:00.000Z' })))
  const require = createRequire(import.meta.url)
  const files = readdirSync(join(MAIN, 'validators'))
  expect(files).toContain('decision-request.cjs')
  for (const file of files) {
    const [, schema, definition] = /^([^.]+)(?:\.(.+))?\.cjs$/.exec(file)!
    const verdicts = [
      require(join(MAIN, 'validators', file))(AJV_OPTIONS.formats, require),
      validatorOf(`${schema}.json${definition ? `#/definitions/${definition}` : ''}`),
    ].map((validate) => samples.map((sample) => problem(validate, sample)))
    expect(verdicts[0], file).toEqual(verdicts[1])
  }
})
