// Folders, servers and files from the command line.
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { modelServer } from '../support/app.ts'
import { commandLine } from '../support/cli.ts'
import { tempFolder } from '../support/folder.ts'
import { NOTHING } from '../support/mcp/job.ts'
import { controls, node, UNRULY } from '../support/mcp/servers.ts'

const SLOW = { timeout: 180_000 }

it('runs a command only with --yes, takes a list of secrets, and sets a choice', SLOW, async () => {
  const [cli, unruly] = [commandLine(), controls()]
  const add = ['account', 'add', 'mcp', 'a command', 'name=Notes', `command=${node(UNRULY, unruly.folder)}`]
  expect(await cli.json(...add)).toMatchObject({
    exit: 1,
    error: { code: 'needs_consent', message: expect.stringMatching(/unruly\.ts.*add --yes/s) },
  })
  expect(unruly.pids()).toEqual([])
  const { out, err } = await cli.start([...add, '--yes'], { input: 'ONE=planted-1\nTWO=planted-2\n' }).ended
  expect(err).toMatch(/unruly\.ts.*ONE.*TWO/s)
  expect(out).toMatch(/Added .*Notes\n.*WD_MCP_VARIABLES/)
  expect(out + err).not.toContain('planted')

  expect((await cli.run('account', 'choices', 'notes', 'look', 'it only=maybe')).err).toContain('yes | no')
  expect((await cli.run('account', 'choices', 'notes', 'look', '1=yes')).out).toContain('It only reads: yes')
  expect((await cli.run('account', 'choices', 'notes', 'save', 'confirmed=look')).out).toContain('Confirmed by: look')
  expect((await cli.run('account', 'choices', 'notes')).out).toMatch(
    /save.*\n {2}✓ Confirmed by: look\nlook.*\n {2}✓ It only/,
  )
})

it('imports what it can, and exits 1 for the rest', SLOW, async () => {
  const [cli, unruly] = [commandLine(), controls()]
  const file = join(unruly.folder, 'mcp.json')
  const mcpServers = { Notes: { command: process.execPath, args: [UNRULY, unruly.folder] }, Broken: {} }
  writeFileSync(file, JSON.stringify({ mcpServers }))
  expect((await cli.json('account', 'import', 'mcp', file)).error.code).toBe('needs_consent')
  expect(await cli.json('account', 'import', 'mcp', file, '--yes')).toMatchObject({
    exit: 1,
    imported: [
      { label: 'Notes', problem: null },
      { label: 'Broken', problem: expect.any(String) },
    ],
  })
})

it('runs a packet that names several files, and a folder by its name', SLOW, async () => {
  const cli = commandLine((await modelServer([{ tool: 'list_files' }, NOTHING])).env)
  const home = realpathSync(tempFolder())
  const run = (folder: string) => {
    const reads = [{ connection: 'documents', files: ['a.txt', 'b.txt'], accounts: [folder] }]
    writeFileSync(join(home, 'job.json'), JSON.stringify({ objective: 'Look', reads, actions: [], limits: {} }))
    return cli.json('run', join(home, 'job.json'))
  }
  for (const name of ['a.txt', 'b.txt']) writeFileSync(join(home, name), `This is ${name}`)
  const grant = (path: string) => {
    mkdirSync(path, { recursive: true })
    return cli.run('account', 'add', 'documents', `path=${path}`, '--yes')
  }
  expect((await grant(join(home, 'Receipts'))).out).toMatch(/^Added .*Receipts\n$/)
  expect((await run('receipts')).packet.reads).toMatchObject([
    { files: [{ name: 'a.txt' }, { name: 'b.txt' }], chosen: [join(home, 'Receipts')] },
  ])
  expect(await cli.json('routine', 'add', join(home, 'job.json'), '--schedule', 'daily')).toMatchObject({
    routine: { terms: { authority: { may: [expect.stringContaining(join(home, 'Receipts'))] } } },
  })
  await grant(join(home, 'Old', 'Receipts'))
  expect((await run('Receipts')).error.message).toContain('Several are called')
})
