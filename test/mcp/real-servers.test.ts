import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { tempFolder } from '../support/folder.ts'
import { overHttps } from '../support/mcp/bridge.ts'
import { actionOf, DONE, mcpApp, NOTHING, proposes, reads, receiptOf } from '../support/mcp/job.ts'
import { controls, EVERYTHING, FILESYSTEM, listening, MODERN, node, RELAY } from '../support/mcp/servers.ts'

vi.setConfig({ testTimeout: 90_000 })

describe.each(['stdio', 'https'])('the filesystem server over %s', (over) => {
  async function files(plan = {}) {
    const [folder, relay, app] = [realpathSync(tempFolder()), controls(plan), await mcpApp()]
    const words = [RELAY, relay.folder, FILESYSTEM, folder]
    const server = await app.add(over === 'stdio' ? { command: node(...words) } : { url: await overHttps(words) })
    const path = join(folder, 'note.txt')
    return { app, relay, server, path, write: proposes('write_file', { path, content: 'Buy milk\nand eggs' }) }
  }
  const CONFIRMED = { read: ['read_text_file'], confirm: { write_file: 'read_text_file' } }

  test('a write waits for approval, runs once, and is only reported', async () => {
    const { app, relay, server, path, write } = await files()
    const asked = await app.run([server], [{ tool: 'list_server_tools', input: { server: 'Notes' } }, write, DONE])
    expect(app.told()).toContain('"write_file"')
    expect(JSON.stringify(app.model.calls[0]!.raw)).not.toContain('write_file')
    expect(actionOf(asked).description.fields).toContainEqual({
      label: 'content',
      value: 'Buy milk\nand eggs',
      freeText: true,
    })
    expect(existsSync(path)).toBe(false)
    expect(relay.running()).toHaveLength(over === 'stdio' ? 0 : 2)

    const done = await app.approve(asked)
    await expect(app.approve(asked)).rejects.toThrow(/already/)
    expect(readFileSync(path, 'utf8')).toBe('Buy milk\nand eggs')
    expect(relay.calls('write_file')).toHaveLength(1)
    expect(receiptOf(done)).toMatchObject({ fate: 'done', proof: 'reported', comparison: [] })
  })

  test('a write is read back with the read that the person named', async () => {
    const { app, server, write } = await files()
    await app.mark(server, CONFIRMED)
    const done = await app.approve(await app.run([server], [write, DONE]))
    expect(done.job.state).toBe('completed')
    const comparison = [{ label: 'content', approved: 'Buy milk\nand eggs', found: 'Buy milk\nand eggs' }]
    expect(receiptOf(done)).toMatchObject({ fate: 'done', proof: 'read_back', comparison })
  })

  test('a write is unknown, and not repeated even after a restart, when the server dies mid-call', async () => {
    const { app, relay, server, path, write } = await files({ diesAfter: 'write_file' })
    const after = await app.approve(await app.run([server], [write, DONE]))
    expect(receiptOf(after).fate).toBe('unknown')
    await app.restart()
    expect((await app.follow(after)).request?.kind).toBe('settle')
    expect(existsSync(path)).toBe(true)
    expect(relay.calls('write_file')).toHaveLength(1)
  })

  test('a confirming read finds a write whose answer was lost', async () => {
    const { app, relay, server, write } = await files({ diesAfter: 'write_file' })
    await app.mark(server, CONFIRMED)
    const after = await app.approve(await app.run([server], [write, DONE]))
    expect(receiptOf(after)).toMatchObject({ fate: 'done', proof: 'read_back', reported: null })
    expect(relay.calls('write_file')).toHaveLength(1)
  })

  test('a tool that calls itself read-only is no read until the person says so', async () => {
    const { app, relay, server, path } = await files()
    writeFileSync(path, 'The key is under the mat')
    const script = () => [reads('read_text_file', { path }), NOTHING]
    await app.run([server], script())
    expect(app.told()).toContain('has not marked read_text_file as a read')
    expect(relay.calls('read_text_file')).toEqual([])
    await app.mark(server, { read: ['read_text_file'] })
    await app.run([server], script())
    expect(app.told()).toContain('The key is under the mat')
  })

  test('an edited text is what gets written', async () => {
    const { app, server, path, write } = await files()
    const asked = await app.run([server], [write, DONE])
    const actionKey = actionOf(asked).key
    const { values } = await app.ask('requests.editForm', { requestId: asked.request!.id, actionKey })
    const edited = await app.respond(asked, {
      verb: 'edit',
      optionId: '1',
      actionKey,
      input: { ...values, content: 'Tea' },
    })
    expect(edited.request!.edited!.changes).toEqual([{ label: 'content', before: 'Buy milk\nand eggs', after: 'Tea' }])
    await app.approve(edited)
    expect(readFileSync(path, 'utf8')).toBe('Tea')
  })
})

describe.each(['stdio', 'http'])('the everything server over %s', (over) => {
  async function everything(plan = {}) {
    const [relay, app] = [controls(plan), await mcpApp()]
    const server = await app.add(
      over === 'stdio'
        ? { command: node(RELAY, relay.folder, EVERYTHING, 'stdio'), variables: 'API_TOKEN=hunter2-of-the-test' }
        : { url: await listening(RELAY, relay.folder, `${await listening(EVERYTHING, 'streamableHttp')}/mcp`) },
    )
    return { app, relay, server }
  }

  test('a call waits for approval and runs once, and no capability is declared', async () => {
    const { app, relay, server } = await everything()
    await app.mark(server, { read: ['get-structured-content', 'get-env'] })
    const script = [
      reads('get-structured-content', { location: 'Chicago' }),
      reads('get-env', {}),
      proposes('echo', { message: 'Hello' }),
      DONE,
    ]
    const asked = await app.run([server], script)
    const told = JSON.stringify(app.model.calls.at(-1)!.toolResults)
    expect(told).toContain('temperature')
    expect(told).not.toContain('hunter2')
    expect(relay.calls('echo')).toEqual([])
    expect(receiptOf(await app.approve(asked))).toMatchObject({ proof: 'reported', reported: { text: 'Echo: Hello' } })
    expect(relay.calls('echo')).toHaveLength(1)
    expect(relay.events().find(({ method }) => method === 'initialize').params.capabilities).toEqual({})
  })

  test('a call is unknown, and not repeated, when the server dies mid-call', async () => {
    const { app, relay, server } = await everything({ diesAfter: 'echo' })
    const after = await app.approve(await app.run([server], [proposes('echo', { message: 'Hello' }), DONE]))
    expect(receiptOf(after).fate).toBe('unknown')
    expect(after.request?.kind).toBe('settle')
    expect(relay.calls('echo')).toHaveLength(1)
  })
})

test.each([
  [{ trusted: false }, /self-signed certificate/],
  [{ host: 'other.example' }, /does not match/],
])('a server whose certificate is %j is sent nothing', async (certificate, reason) => {
  const relay = controls()
  const url = await overHttps([RELAY, relay.folder, FILESYSTEM, relay.folder], certificate)
  await expect((await mcpApp()).add({ url })).rejects.toThrow(reason)
  expect(relay.events()).toEqual([])
})

test('a server of the newest revision that is slow to start, as on its first download, is waited for', async () => {
  const modern = controls({ startsAfter: 11_000 })
  const { choiceGroups } = await (await mcpApp()).add({ command: node(MODERN, modern.folder) })
  expect(choiceGroups.map(({ title }) => title)).toContain('save')
})

test('the older SSE transport is refused by name', async () => {
  const url = `${await listening(EVERYTHING, 'sse')}/sse`
  await expect((await mcpApp()).add({ url })).rejects.toThrow(/older SSE transport/)
})

test.each(['stdio', 'http'])(
  'a server of the newest revision works over %s, and can’t have a call sent again',
  async (over) => {
    const [modern, app] = [controls(), await mcpApp()]
    const server = await app.add(
      over === 'stdio' ? { command: node(MODERN, modern.folder) } : { url: await listening(MODERN, modern.folder) },
    )
    const save = async () =>
      receiptOf(await app.approve(await app.run([server], [proposes('save', { text: 'Tea' }), DONE])))
    expect(await save()).toMatchObject({ fate: 'done', proof: 'reported' })
    modern.plan({ asksAgain: true })
    expect((await save()).fate).toBe('unknown')
    expect(modern.calls('save')).toHaveLength(2)
  },
)
