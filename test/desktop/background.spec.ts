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
    const run = (name: string, time = 30_000) =>
      new Pool(`${folder}/worker.cjs`, { time, megabytes: 200, idleTime: 100 })
        .run({ group: 'unruly', name, args: ['Read'] })
        .catch((error: Error) => error.message)
    return [
      await run('endless', 2000),
      await run('hogHeap'),
      await run('hogBytes'),
      await run('exit'),
      await run('echo'),
    ]
  }, outDir)
  expect(endings).toEqual([
    'It took more than 2 seconds to read.',
    'It took more than 200 MB of memory to read.',
    'It took more than 200 MB of memory to read.',
    'The thread that was reading it ended.',
    'Read',
  ])
  expect((await runJob(page)).job.state).toBe('needs_decision')
})
