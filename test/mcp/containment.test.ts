import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { lineOf } from '../../src/main/connections/mcp/command-line.ts'
import { mcp } from '../../src/main/connections/mcp/index.ts'
import { MINUTE } from '../../src/main/domain/time.ts'
import { commandLine } from '../support/cli.ts'
import { TestClock } from '../support/clock.ts'
import { DONE, mcpApp, NOTE, NOTHING, proposes, reads, receiptOf, withUnruly } from '../support/mcp/job.ts'
import { controls, listening, node, UNRULY } from '../support/mcp/servers.ts'

vi.setConfig({ testTimeout: 120_000 })

const LOOK = reads('look', { id: 'milk' })
const SAVE = proposes('save', NOTE)
const eventually = <Value>(look: () => Value) => expect.poll(look, { timeout: 60_000 })

const MISDEEDS = {
  stdio: {
    die: /ended with code 3.*Crashed/,
    no_newline: /more than 4 MB/,
    stderr: /more than 16 MB/,
    notifications: /more than 50,000 lines/,
    deep: /nested more than 64 deep/,
    wide: /more than 50,000 values/,
  },
  http: {
    no_newline: /more than 4 MB/,
    notifications: /more than 50,000 values/,
    deep: /nested more than 64 deep/,
    hang_up: /hung up without an answer/,
    307: /another address, which is not followed/,
    401: /did not let the app in/,
    404: /HTTP 404/,
    421: /HTTP 421/,
    503: /HTTP 503/,
  },
}

describe.each(['stdio', 'http'] as const)('over %s', (over) => {
  test('whatever the server does to a write, it is sent once and is unknown, and the next one works', async () => {
    const { app, unruly, server } = await withUnruly(over)
    const save = async () => receiptOf(await app.approve(await app.run([server], [SAVE, DONE])))
    for (const [sent, [how, note]] of Object.entries(MISDEEDS[over]).entries()) {
      unruly.plan({ save: Number(how) || how })
      expect(await save()).toMatchObject({ fate: 'unknown', note: expect.stringMatching(note) })
      expect((await app.servers())[0]!.problem).toMatch(note)
      expect(unruly.calls('save')).toHaveLength(sent + 1)
      expect(unruly.running()).toEqual([])
    }
    expect(unruly.events().filter(({ http, url }) => http === 'GET' || url === '/elsewhere')).toEqual([])
    unruly.plan({})
    expect((await save()).fate).toBe('done')
    expect((await app.servers())[0]!.problem).toBeNull()
  })

  test('a write that is never answered is unknown, and the server is stopped', async () => {
    const { app, unruly, server } = await withUnruly(over, { save: 'hang' })
    const asked = await app.run([server], [SAVE, DONE])
    await app.decide(asked, { verb: 'approve', optionId: '1' })
    await eventually(() => unruly.calls('save')).toHaveLength(1)
    app.clock.advance(2 * MINUTE)
    expect(receiptOf(await app.follow(asked))).toMatchObject({
      fate: 'unknown',
      note: expect.stringContaining('no answer within'),
    })
    await eventually(unruly.running).toEqual([])
    expect(unruly.calls('save')).toHaveLength(1)
  })

  test('secrets that the server echoes show nowhere', async () => {
    const secrets = ['tok/en+of"the-test', 'Zx81kq0Pw7Lm3Vb9Tt52']
    const [unruly, app] = [controls(), await mcpApp()]
    const server = await app.add(
      over === 'stdio'
        ? { command: node(UNRULY, unruly.folder, '--api-key', secrets[1]!), variables: `API_TOKEN=${secrets[0]}` }
        : {
            url: `${await listening(UNRULY, unruly.folder)}/${secrets[1]}/mcp`,
            headers: `Authorization: Bearer ${secrets[0]}`,
          },
    )
    await app.mark(server, { read: ['look'] })
    const seen: unknown[] = [app.consents]
    for (const save of ['echo', 'error', 'protocol_error', over === 'stdio' ? 'die' : 500]) {
      unruly.plan({ look: 'echo', save })
      const after = await app.approve(await app.run([server], [LOOK, SAVE, DONE]))
      expect(JSON.stringify(receiptOf(after))).toContain('[secret hidden]')
      seen.push(after, await app.servers())
    }
    const stored = readdirSync(app.folder).filter((name) => /^who-decides\.db(?:-wal)?$/.test(name))
    const everything =
      JSON.stringify([seen, app.model.calls]) +
      stored.map((name) => readFileSync(join(app.folder, name), 'latin1')).join()
    for (const mark of ['the-test', secrets[1]!]) {
      expect(JSON.stringify(unruly.events())).toContain(mark)
      expect(everything.includes(mark)).toBe(false)
    }
  })
})

test('a list is followed past an empty cursor, and an endless one is given up', async () => {
  const { app, unruly, server } = await withUnruly('stdio', { paging: 'empty', takesOnlyInitialize: true })
  expect(server.choiceGroups.map(({ title }) => title)).toEqual(['This server', 'save', 'look'])
  unruly.plan({ paging: 'endless' })
  expect((await app.ask('accounts.test', { accountId: server.id })).problem).toMatch(/more than 100 pages/)
})

test('a pattern that never finishes holds up nothing', async () => {
  const inputSchema = { type: 'object', properties: { id: { type: 'string', pattern: '^(a+)+$' } } }
  const { app, server } = await withUnruly('stdio', { changes: { save: { inputSchema } } })
  expect((await app.run([server], [proposes('save', { id: `${'a'.repeat(60)}!` }), NOTHING])).request).toBeNull()
  expect(app.told()).toMatch(/more than 15 seconds/)
})

test('the agent gets an answer’s data when its text is only a summary, and otherwise gets it once', async () => {
  const structuredContent = {
    notes: ['Buy milk, and a dozen eggs if they have any', 'Ring the garage about the brakes'],
  }
  const { app, unruly, server } = await withUnruly()
  await app.mark(server, { read: ['look'] })
  for (const text of ['Found 2 notes', JSON.stringify(structuredContent)]) {
    unruly.plan({ look: { content: [{ type: 'text', text }], structuredContent } })
    await app.run([server], [LOOK, NOTHING])
    expect(app.told().match(/Ring the garage/g)).toHaveLength(1)
  }
})

test('a long answer is cut, and says so', async () => {
  const { app, server } = await withUnruly('stdio', { notes: { milk: 'word '.repeat(200_000) } })
  await app.mark(server, { read: ['look'] })
  await app.run([server], [LOOK, NOTHING])
  expect(app.told()).toContain('Only the first 40,000 characters of 1,000,000')
})

test('a server that wants a sign-in, or points elsewhere, is refused with what to do', async () => {
  const [unruly, app] = [controls({ status: 401 }), await mcpApp()]
  const url = await listening(UNRULY, unruly.folder)
  await expect(app.add({ url })).rejects.toThrow(/Give a valid token.*OAuth/)
  unruly.plan({ status: 308 })
  await expect(app.add({ url })).rejects.toThrow(/not followed/)
  expect(unruly.events()).toHaveLength(2)
})

describe('a server’s process', () => {
  test('is started only after consent, gets none of the app’s secrets, and no shell reads its command', async () => {
    const [unruly, app] = [controls(), await mcpApp({ env: { HOME: '/home/test', OTHER_TOKEN: 'private' } })]
    const values = {
      name: 'Notes',
      command: `${node(UNRULY, unruly.folder)} "two words" $HOME *`,
      variables: 'MODE=a=b',
    }
    await expect(app.ask('accounts.save', { connection: 'mcp', values })).rejects.toThrow('"two words" $HOME *')
    expect(unruly.pids()).toEqual([])
    await app.add(values)
    const [{ env, args }] = unruly.events()
    expect(env).toEqual({ HOME: '/home/test', PATH: expect.any(String), MODE: 'a=b' })
    expect(args).toEqual(['two words', '$HOME', '*'])
  })

  test('that is not found says what to do', async () => {
    const app = await mcpApp()
    await expect(app.add({ command: 'not-installed -y x' })).rejects.toThrow(/give the whole path.*which not-installed/)
    await expect(app.add({ command: '/Program Files/server' })).rejects.toThrow(/put quotes around it/)
  })

  test('is found where installers put it, though the app was opened with a bare PATH', async () => {
    const unruly = controls()
    mkdirSync(join(unruly.folder, '.local/bin'), { recursive: true })
    symlinkSync(process.execPath, join(unruly.folder, '.local/bin/installed'))
    const app = await mcpApp({ env: { HOME: unruly.folder, PATH: '/usr/bin:/bin' } })
    expect((await app.add({ command: lineOf(['installed', UNRULY, unruly.folder]) })).label).toBe('Notes')
  })

  test('may print a coloured log where its messages go, and is quoted from there if it ends', async () => {
    const { app, unruly, server } = await withUnruly('stdio', { greeting: '\u001B[32m='.repeat(100) })
    unruly.plan({ greeting: '\u001B[31mSet NOTES_URL first', endsAtOnce: true })
    const { problem } = await app.ask('accounts.test', { accountId: server.id })
    expect(problem).toBe('It ended with code 2. Its last words: Set NOTES_URL first')
  })

  test('is kept between calls, and stops when idle', async () => {
    const clock = new TestClock()
    const { app, unruly, server } = await withUnruly('stdio', {}, {}, { connections: [mcp({}, clock)] })
    await app.mark(server, { read: ['look'] })
    await app.run([server], [LOOK, reads('look', { id: 'eggs' }), NOTHING])
    expect([unruly.pids().length, unruly.running().length]).toEqual([2, 1])
    clock.advance(5 * MINUTE)
    await eventually(unruly.running).toEqual([])
  })

  test('ends with the app, with all that it started, though they ignore SIGTERM', async () => {
    const { app, unruly, server } = await withUnruly('stdio', { stubborn: true })
    await app.approve(await app.run([server], [SAVE, DONE]))
    expect(unruly.running()).toHaveLength(2)
    await app.app.close()
    await eventually(unruly.running).toEqual([])
  })

  test.each([
    ['SIGINT', true],
    ['SIGKILL', false],
  ] as const)('ends when the command line gets %s (stubborn: %s)', async (signal, stubborn) => {
    const { app, unruly, server } = await withUnruly('stdio', { look: 'hang' })
    await app.mark(server, { read: ['look'] })
    await app.app.close()
    unruly.plan({ look: 'hang', stubborn })
    app.model.script = [LOOK]
    const packet = join(unruly.folder, 'packet.json')
    writeFileSync(
      packet,
      JSON.stringify({
        objective: 'Look.',
        reads: [{ connection: 'mcp', accounts: [server.id] }],
        actions: [],
        limits: {},
      }),
    )
    const { child, ended } = commandLine({ ...app.model.env, WD_DATA_DIR: app.folder }).start(['run', packet])
    await eventually(() => unruly.calls('look')).toHaveLength(1)
    child.kill(signal)
    expect((await ended).signal).toBe(signal)
    await eventually(unruly.running).toEqual([])
  })
})
