import { execFile } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { type Limits, Pool } from '../../src/main/connections/background/pool.ts'
import { Refusal } from '../../src/main/domain/refusal.ts'
import { tempFolder } from '../support/folder.ts'

const WORKER = join(import.meta.dirname, 'unruly-worker.ts')

function pool(limits: Partial<Limits> = {}) {
  const self = new Pool(WORKER, { time: 25_000, megabytes: 200, idleTime: 1000, ...limits })
  return (name: string, args: unknown[] = [], signal?: AbortSignal) => self.run({ group: 'unruly', name, args }, signal)
}

function flag() {
  const cells = new Int32Array(new SharedArrayBuffer(8))
  const raise = () => void (Atomics.store(cells, 0, 1), Atomics.notify(cells, 0))
  onTestFinished(raise)
  return { cells, raise, begun: (times: number) => expect.poll(() => cells[1], { timeout: 20_000 }).toBe(times) }
}

const refused = (message: string) => ({ code: 'invalid_input', message })
const TOO_HEAVY = refused('It took more than 200 MB of memory to read.')

describe('a task', () => {
  it('returns its result, and leaves its worker for the next', async () => {
    const run = pool({ idleTime: 20_000 })
    expect(await run('echo', [{ bytes: Uint8Array.of(1, 2) }])).toEqual({ bytes: Uint8Array.of(1, 2) })
    expect(await run('thread')).toBe(await run('thread'))
  })

  it('is given large bytes whole, wherever they stand, and leaves the caller its own', async () => {
    const bytes = randomBytes(3.5 * 2 ** 20).subarray(7)
    const original = Buffer.from(bytes)
    const echoed = await pool()('echo', [[{ name: 'a.pdf', bytes }, bytes]])
    expect([echoed[0].name, original.equals(echoed[0].bytes), original.equals(echoed[1])]).toEqual([
      'a.pdf',
      true,
      true,
    ])
    expect(original.equals(bytes)).toBe(true)
  })

  it('is given long lists whole and in order, and returns them so', async () => {
    const items = (length: number) => Array.from({ length }, (_, n) => ({ n, at: new Date(n), none: undefined }))
    const value = { first: items(2500), second: items(1001), short: items(1000) }
    expect(await pool()('echo', [value])).toStrictEqual(value)
  })

  it('refuses and fails as it would on the main thread', async () => {
    const run = pool()
    await expect(run('refuse')).rejects.toEqual(new Refusal('outside_authority', 'Not this one.'))
    await expect(run('fail')).rejects.toEqual(new Error('It broke.'))
  })

  it('is stopped when it never ends', async () => {
    await expect(pool({ time: 2000 })('endless')).rejects.toMatchObject(refused('It took more than 2 seconds to read.'))
  })

  it.each([
    ['hogHeap', [], TOO_HEAVY],
    ['hogBytes', [], TOO_HEAVY],
    ['dive', [], refused('It is nested too deeply to read.')],
    ['nest', [6000], refused('It is nested too deeply to read.')],
    ['nest', [500_000], refused('It is nested too deeply to read.')],
    ['uncopiable', [], { message: expect.stringContaining('could not be cloned') }],
    ['echo', [() => {}], { message: expect.stringContaining('could not be cloned') }],
    ['exit', [], { message: 'The thread that was reading it ended.' }],
  ])('%s %j is stopped with a reason, and the next one runs', async (name, args, error) => {
    const run = pool()
    await expect(run(name, args)).rejects.toMatchObject(error)
    expect(await run('echo', [1])).toBe(1)
  })

  it('can be cancelled, running or waiting, and frees its place', async () => {
    const [run, slow] = [pool(), flag()]
    const [running, waiting] = [new AbortController(), new AbortController()]
    const busy = Promise.allSettled([1, 2].map(() => run('waitFor', [slow.cells], running.signal)))
    const third = run('waitFor', [slow.cells], waiting.signal)
    await slow.begun(2)
    waiting.abort(new Error('Never mind.'))
    await expect(third).rejects.toThrow('Never mind.')
    running.abort()
    expect(await busy).toMatchObject([{ status: 'rejected' }, { status: 'rejected' }])
    expect(await run('echo', [1])).toBe(1)
    expect(slow.cells[1]).toBe(2)
  })
})

describe('beside another task', () => {
  it('a slow one holds up none', async () => {
    const [run, slow] = [pool(), flag()]
    const result = run('waitFor', [slow.cells])
    expect(await Promise.all([1, 2, 3].map((each) => run('echo', [each])))).toEqual([1, 2, 3])
    slow.raise()
    expect(await result).toBe('Done')
  })

  it('only the one that took the memory is refused', async () => {
    const [run, slow] = [pool(), flag()]
    const innocent = run('waitFor', [slow.cells])
    await slow.begun(1)
    const hog = run('hogBytes').catch((error) => error)
    await slow.begun(2)
    slow.raise()
    expect([await innocent, await hog]).toMatchObject(['Done', TOO_HEAVY])
  })
})

describe('an idle worker', () => {
  it.each(['throw', 'exit'])('may %s without ending the app or failing the next task', async (how) => {
    const [run, file] = [pool({ idleTime: 20_000 }), join(tempFolder(), 'ended')]
    const started = once(process, 'worker')
    const first = await run('later', [how, file])
    const [worker] = await started
    await expect.poll(() => existsSync(file) && worker.threadId, { timeout: 20_000 }).toBe(-1)
    expect(await run('thread')).not.toBe(first)
  })

  it('ends, and leaves no timer', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'] })
    onTestFinished(() => void vi.useRealTimers())
    const started = once(process, 'worker')
    await pool()('echo')
    const ended = once((await started)[0], 'exit')
    expect(vi.getTimerCount()).toBe(1)
    vi.advanceTimersByTime(1000)
    await ended
    expect(vi.getTimerCount()).toBe(0)
  })

  it('does not keep a command alive, and prints nothing into its output', async () => {
    const script = `
      const { Pool } = require(${JSON.stringify(join(import.meta.dirname, '../../src/main/connections/background/pool.ts'))})
      const pool = new Pool(${JSON.stringify(WORKER)}, { time: 600_000, megabytes: 200, idleTime: 600_000 })
      const run = (name) => pool.run({ group: 'unruly', name, args: ['Read'] })
      run('print').then(() => run('echo')).then(console.log)`
    const { stdout } = await promisify(execFile)(process.execPath, ['-e', script], { timeout: 25_000 })
    expect(stdout).toBe('Read\n')
  })
})
