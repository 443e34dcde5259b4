// Electron has a V8 and an allocator of its own, so the limits are tried in it too.
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { build } from 'vite'
import { ROOT, runJob, test } from './desktop.ts'

test('a task that never ends or hogs memory is stopped, and the app goes on', async ({ desktop }) => {
  const outDir = join(desktop.folder, 'built')
  const input = {
    pool: join(ROOT, 'src/main/connections/background/pool.ts'),
    worker: join(ROOT, 'test/background/unruly-worker.ts'),
  }
  await build({
    configFile: false,
    logLevel: 'warn',
    ssr: { noExternal: true },
    build: {
      ssr: true,
      outDir,
      emptyOutDir: true,
      target: 'node18',
      rollupOptions: { input, output: { format: 'cjs' } },
    },
  })
  const page = await desktop.launch()
  const endings = await desktop.electron.evaluate(async (_, folder) => {
    const { Pool } = process.getBuiltinModule('node:module').createRequire(process.execPath)(`${folder}/pool.cjs`)
    const run = (name: string, time = 30_000, given: unknown = 'Read') =>
      new Pool(`${folder}/worker.cjs`, { time, megabytes: 200, idleTime: 100 })
        .run({ group: 'unruly', name, args: [given] })
        .catch((error: Error) => error.message)
    const large = await run('echo', undefined, { list: [...Array(2500).keys()], bytes: Buffer.alloc(3 * 2 ** 20, 7) })
    return [
      [large.list.length, large.list.at(-1), large.bytes.length, large.bytes.at(-1)],
      await run('endless', 2000),
      await run('hogHeap'),
      await run('hogBytes'),
      await run('exit'),
      await run('echo'),
    ]
  }, outDir)
  expect(endings).toEqual([
    [2500, 2499, 3 * 2 ** 20, 7],
    'It took more than 2 seconds to read.',
    'It took more than 200 MB of memory to read.',
    'It took more than 200 MB of memory to read.',
    'The thread that was reading it ended.',
    'Read',
  ])
  expect((await runJob(page)).job.state).toBe('needs_decision')
})

test('the built app checks a link, and its worker reads a page, a mail and a calendar', async ({ desktop }) => {
  const model = await desktop.useModel([])
  model.script = [
    { tool: 'read_page', input: { url: model.url } },
    { tool: 'ask_person', input: { question: 'Now?' } },
  ]
  const packet = { objective: `Read ${model.url}.`, reads: [{ connection: 'web' }], actions: [], limits: {} }
  await runJob(await desktop.launch(), packet)
  expect(model.calls[1]!.toolResults[0]!.text).toContain('is on this computer')

  const replies = await desktop.electron.evaluate(
    async (_, file) => {
      const worker = new (process.getBuiltinModule('node:worker_threads').Worker)(file)
      const run = (group: string, name: string, ...args: unknown[]) =>
        new Promise((resolve) =>
          worker
            .once('message', ({ value }) => resolve(value))
            .postMessage({ value: { group, name, args }, slices: [] }),
        )
      const body = process.getBuiltinModule('node:zlib').brotliCompressSync(Buffer.from('3c703e93fa967b', 'hex'))
      const text =
        'BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:19700101T120000Z\nRRULE:FREQ=DAILY\nEND:VEVENT\nEND:VCALENDAR'
      return [
        await run('web', 'contentOf', {
          url: 'https://a.example/',
          type: 'text/html;charset=sjis',
          compression: 'br',
          body,
        }),
        await run('mail', 'mailFrom', {}, Buffer.from('Content-Type: text/html\n\n<p>Hello'), false),
        await run('calendar', 'expand', [{ text }], { start: 0, end: 2 * 86_400_000 }, { zone: 'UTC', addresses: [] }),
      ]
    },
    join(ROOT, 'out/main/chunks/worker.cjs'),
  )
  expect(replies).toMatchObject([
    { value: { parts: ['日本'] } },
    { value: { text: 'Hello' } },
    { value: { occurrences: [{}, {}] } },
  ])
})
