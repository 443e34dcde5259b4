import { spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, it, onTestFinished } from 'vitest'
import { errorFacts } from '../../src/main/api/log/error-facts.ts'
import { appendToLog, LARGEST_LOG_FILE, lastLogLines } from '../../src/main/api/log/log-files.ts'
import { Refusal } from '../../src/main/domain/refusal.ts'
import { approval, commandLine } from '../support/cli.ts'
import { tempFolder } from '../support/folder.ts'
import { startModelServer } from '../support/model/server.ts'
import { PRACTICE } from '../support/packets.ts'

const MAIN = join(import.meta.dirname, '../../src/main')
const PLANTED = 'Zebulon'
const PRACTISE = ['practice', '--budget', '180']

const logged = async (folder: string) => (await lastLogLines(folder, 1000)).map((line) => JSON.parse(line))

/** Runs `code` in a process that has started the log. */
function withLog(folder: string, code: string) {
  writeFileSync(join(folder, 'who-decides.db'), '')
  const start = `import { startLog } from '${pathToFileURL(join(MAIN, 'api/log/index.ts')).href}'`
  const script = `${start}; startLog(process.argv[1], 'cli'); ${code}`
  return spawnSync(process.execPath, ['--input-type=module', '-e', script, folder], { encoding: 'utf8' })
}

describe('what is kept of an error', () => {
  it('is its class, its code, its cause and where in the app it came from', async () => {
    const cause = (() => {
      try {
        appendToLog(join(tempFolder(), PLANTED), 'line')
      } catch (error) {
        return error
      }
    })()
    expect(errorFacts(new Refusal('storage_failed', PLANTED, { cause }))).toEqual({
      type: 'Refusal',
      code: 'storage_failed',
      at: [],
      cause: { type: 'Error', code: 'ENOENT', at: [expect.stringMatching(/^api\/log\/log-files\.ts:\d+:\d+$/)] },
    })
  })

  it('is nothing that a server or a file could have chosen', () => {
    const posing = `\n    at ${PLANTED} (${MAIN}/${PLANTED}.ts:1:1)\n    at ${PLANTED} (${MAIN}/api/app.ts:4111:1111)`
    const reworded = Object.assign(new Error(`\n    at x (${MAIN}/${PLANTED}.ts:1:1)`), { message: 'other' })
    const circular = new Error(PLANTED)
    circular.cause = circular
    const errors = [
      Object.assign(new Error(posing, { cause: PLANTED }), { name: PLANTED, code: PLANTED, path: PLANTED }),
      Object.assign(new Error(), { constructor: { name: PLANTED } }),
      { message: PLANTED },
      PLANTED,
      reworded,
      circular,
    ]
    expect(JSON.stringify(errors.map((error) => errorFacts(error)))).not.toMatch(/zebulon|4111/i)
  })
})

describe('the log', () => {
  it('is two files of bounded size that only their owner can read, and ends with the newest line', async () => {
    const folder = tempFolder()
    for (let line = 0; line < 1000; line++) appendToLog(folder, String(line).padEnd(1000))
    const files = readdirSync(folder).map((name) => statSync(join(folder, name)))
    expect(files.map(({ mode }) => mode & 0o777)).toEqual([0o600, 0o600])
    expect(Math.max(...files.map(({ size }) => size))).toBeLessThanOrEqual(LARGEST_LOG_FILE)
    expect((await lastLogLines(folder, 250)).map(Number)).toEqual(Array.from({ length: 250 }, (_, n) => 750 + n))
  })

  it.each(['throw new RangeError("Zebulon")', 'Promise.reject(new RangeError("Zebulon"))'])(
    'hears of `%s`, which still ends the process',
    async (code) => {
      const folder = tempFolder()
      expect(withLog(folder, code)).toMatchObject({ status: 1, stderr: expect.stringContaining(PLANTED) })
      expect(await logged(folder)).toMatchObject([{ where: 'uncaught', error: { type: 'RangeError' } }])
    },
  )

  it('hears of a child process or a worker that fails, but not its name or its words', async () => {
    const folder = tempFolder()
    const code = `
      const { spawn } = await import('node:child_process'), { Worker } = await import('node:worker_threads')
      const until = (source, event) => new Promise((resolve) => source.on(event, resolve))
      await until(spawn('sh', ['-c', 'exit 0']), 'exit')
      await until(spawn('sh', ['-c', 'echo ${PLANTED}; exit 3']), 'exit')
      await until(spawn('/${PLANTED}'), 'error')
      await until(new Worker('throw new TypeError("${PLANTED}")', { eval: true }), 'error')`
    expect(withLog(folder, code).status).toBe(0)
    expect(await logged(folder)).toMatchObject([
      { event: 'child_process_ended', exitCode: 3 },
      { where: 'child_process', error: { code: 'ENOENT' } },
      { where: 'worker', error: { type: 'TypeError' } },
    ])
    expect(JSON.stringify(await logged(folder))).not.toContain(PLANTED)
  })

  it.each([
    ['a folder is in its way', (log: string) => mkdirSync(log)],
    ['its disk is full', (log: string) => symlinkSync('/dev/full', log)],
  ])('harms nothing when %s', async (_, spoil) => {
    const cli = commandLine()
    spoil(join(cli.folder, 'who-decides.log'))
    const asked = await cli.json(...PRACTISE)
    expect(await cli.json(...approval(asked))).toMatchObject({ exit: 0, job: { state: 'completed' } })
    expect(await cli.json(...approval(asked))).toMatchObject({ exit: 1, error: { code: 'already_decided' } })
  })
})

describe('diagnostics', () => {
  it('tell what failed, and hold none of the personal text that was involved', async () => {
    const model = await startModelServer('openai-compatible', () => ({ fail: 'credentials' }))
    onTestFinished(() => model.close())
    const folder = join(tempFolder(), PLANTED)
    const cli = commandLine({ ...model.env, WD_API_KEY: `sk-${PLANTED}`, WD_DATA_DIR: folder })
    const packet = join(tempFolder(), `${PLANTED}.json`)
    writeFileSync(packet, JSON.stringify({ ...PRACTICE, objective: `Service the car of ${PLANTED}` }))

    const runs = [
      await cli.run('run', packet),
      await cli.run('show', PLANTED),
      await cli.run('restore', packet, '--yes'),
      await cli.run('backup', `/${PLANTED}/backup`),
    ]
    expect(runs.map(({ out, err }) => out + err).join('')).toContain(PLANTED)

    const { out } = await cli.run('diagnostics')
    for (const fact of ['Node 24.', '"event":"opened"', '"event":"job_stopped"', '"method":"backup.restore"'])
      expect(out).toContain(fact)
    const everything = out + readFileSync(join(folder, 'who-decides.log'), 'utf8')
    expect(everything).not.toMatch(new RegExp(`${PLANTED}|${MAIN}|${homedir()}/|127\\.0`, 'i'))
  })

  it("are there when the database can't be opened", async () => {
    const cli = commandLine()
    writeFileSync(join(cli.folder, 'who-decides.db'), PLANTED.repeat(1000))
    expect((await cli.run(...PRACTISE)).code).toBe(1)
    expect(await cli.json('diagnostics')).toEqual({
      exit: 0,
      text: expect.stringContaining('"code":"database_damaged"'),
    })
  })

  it('make no data folder where there is none', async () => {
    const parent = tempFolder()
    const { out } = await commandLine({ WD_DATA_DIR: join(parent, 'data') }).run('diagnostics')
    expect([out, readdirSync(parent)]).toEqual([expect.stringContaining('The log is empty.'), []])
  })
})
