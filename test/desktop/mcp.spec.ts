// The MCP client is bundled and loaded on first use, so only what was built shows that it works there.
import { execFile } from 'node:child_process'
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect } from '@playwright/test'
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server'
import { httpServerFor } from '../support/mcp/http.ts'
import { listen } from '../support/model/server.ts'
import { askThrough, ROOT, runJob, test } from './desktop.ts'

const FILESYSTEM = join(ROOT, 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js')

function clockServer() {
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: 'clock', version: '1' })
    server.registerTool('wind', {}, () => ({ content: [{ type: 'text', text: 'Wound.' }] }))
    return server
  })
  return listen(httpServerFor(handler))
}

test('servers imported by the built command line are called by the built app, over stdio and HTTP', async ({
  desktop,
}) => {
  test.slow()
  const notes = join(realpathSync(desktop.folder), 'My notes')
  const [file, path] = [join(desktop.folder, 'mcp.json'), join(notes, 'note.txt')]
  const clock = await clockServer()
  mkdirSync(notes)
  writeFileSync(
    file,
    JSON.stringify({
      mcpServers: { files: { command: process.execPath, args: [FILESYSTEM, notes] }, clock: { url: clock.origin } },
    }),
  )
  const actions = [
    { server: 'files', tool: 'write_file', arguments: { path, content: 'Buy milk' } },
    { server: 'clock', tool: 'wind' },
  ].map((input) => ({ kind: 'mcp.call', input }))
  await desktop.useModel([
    { tool: 'request_decision', input: { options: [{ actions }], reason: 'You asked.' } },
    { tool: 'finish', input: { result: 'done', words: 'Done.' } },
  ])
  const command = [join(ROOT, 'out/main/cli.cjs'), 'account', 'import', 'mcp', file, '--yes', '--json']
  const { stdout } = await promisify(execFile)(process.execPath, command, { env: desktop.env })
  expect(JSON.parse(stdout).imported).toMatchObject([{ problem: null }, { problem: null }])

  const page = await desktop.launch()
  const ask = askThrough(page)
  const hasClient = async () => {
    const loaded = await desktop.electron.evaluate(() =>
      Object.keys(process.getBuiltinModule('node:module').createRequire(process.execPath).cache),
    )
    return loaded.some((each) => each.endsWith('.cjs') && readFileSync(each, 'utf8').includes('server/discover'))
  }
  const accounts = (await ask('connections.list', {})).find(({ name }) => name === 'mcp')!.accounts.map(({ id }) => id)
  expect(await hasClient()).toBe(false)
  const { job, request } = await runJob(page, {
    objective: 'Keep my notes.',
    reads: [{ connection: 'mcp', accounts }],
    actions: ['mcp.call'],
    limits: {},
  })
  await ask('requests.decide', {
    requestId: request!.id,
    digest: request!.digest,
    response: { verb: 'approve', optionId: '1' },
    undoSeconds: 0,
  })
  const { timeline } = await ask('jobs.follow', { jobId: job.id })
  expect(timeline.filter(({ kind }) => kind === 'receipt')).toMatchObject(
    actions.map(() => ({ body: { fate: 'done', proof: 'reported' } })),
  )
  expect(readFileSync(path, 'utf8')).toBe('Buy milk')
  expect(await hasClient()).toBe(true)

  const running = () =>
    promisify(execFile)('pgrep', ['-f', notes]).then(
      () => true,
      () => false,
    )
  expect(await running()).toBe(true)
  await desktop.end('quit')
  expect(await running()).toBe(false)
  await clock.close()
})
