import { once } from 'node:events'
import { existsSync, mkdirSync, statSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { claimAddress, readAddress } from '../../src/main/api/local/address.ts'
import { reachRunningApp } from '../../src/main/api/local/client.ts'
import { serveCommandLine } from '../../src/main/api/local/socket.ts'
import { LARGEST_MESSAGE } from '../../src/main/api/local/wire.ts'
import { entriesOf, modelServer, testApp } from '../support/app.ts'
import { approval, commandLine } from '../support/cli.ts'
import { tempFolder } from '../support/folder.ts'
import { GOOD_RUN } from '../support/packets.ts'

const PRACTICE = ['practice', '--budget', '180', '--morning']

async function running(env = {}) {
  for (const [name, value] of Object.entries({ WD_PROVIDER: '', ...env })) vi.stubEnv(name, value)
  const t = await testApp({ env })
  const stop = await serveCommandLine(t.app)
  onTestFinished(stop)
  return { ...t, stop, address: readAddress(t.folder), cli: commandLine({ WD_DATA_DIR: t.folder }) }
}

/** Everything that the app says before it hangs up. */
async function answerTo(path: string, ...writes: (string | Buffer)[]) {
  const socket = connect(path).on('error', () => {})
  onTestFinished(() => void socket.destroy())
  let heard = ''
  socket.on('data', (chunk) => (heard += chunk))
  for (const each of writes) socket.write(each)
  await vi.waitFor(() => expect(socket.destroyed).toBe(true), 5000)
  return heard
}

const line = (message: object) => `${JSON.stringify(message)}\n`

describe('while the app is running, a command', () => {
  it('goes through it, and is recorded as the command line', async () => {
    const { cli, ledger } = await running()
    const done = await cli.json(...approval(await cli.json(...PRACTICE)))
    expect(done.job.state).toBe('completed')
    expect(entriesOf(done, 'decision')).toMatchObject([{ by: { channel: 'cli', signIn: null } }])
    expect(ledger()).toHaveLength(1)
  })

  it('can be undone with Ctrl+C', async () => {
    const { cli, start, ledger } = await running()
    const { child, ended } = cli.start([...approval(await start()), '--undo', '30', '--json'])
    await once(child.stderr, 'readable')
    child.kill('SIGINT')
    expect(JSON.parse((await ended).out).job.state).toBe('needs_decision')
    expect(ledger()).toEqual([])
  })

  it('waits for an owner that is still starting', async () => {
    const t = await testApp()
    const asked = commandLine({ WD_DATA_DIR: t.folder }).json(...PRACTICE)
    await sleep(3000)
    onTestFinished(await serveCommandLine(t.app))
    expect((await asked).job.state).toBe('needs_decision')
  })

  it('says that the connection was lost, and does not ask again', async () => {
    const model = await modelServer([{ fail: 'hang' }])
    const { cli, app, stop } = await running(model.env)
    const asked = cli.json(...PRACTICE)
    await vi.waitFor(() => expect(model.calls).toHaveLength(1), 20_000)
    await stop()
    await app.close()
    expect(await asked).toMatchObject({ exit: 1, error: { message: expect.stringContaining('not sent again') } })
    expect((await cli.json('list')).jobs).toHaveLength(1)
  })

  it('is refused if it names another model, and told if the app names one', async () => {
    const [model, other] = [await modelServer(GOOD_RUN), await modelServer([])]
    const { cli, folder } = await running(model.env)
    const elsewhere = commandLine({ ...other.env, WD_DATA_DIR: folder })
    expect((await elsewhere.json(...PRACTICE)).error.message).toContain(model.env.WD_BASE_URL)
    expect((await elsewhere.json('list')).jobs).toEqual([])
    expect(await commandLine({ ...model.env, WD_DATA_DIR: folder }).run(...PRACTICE)).toMatchObject({
      code: 0,
      err: '',
    })
    expect((await cli.run('resume')).err).toContain(model.env.WD_BASE_URL)
  })

  it('is refused if it names a model and the app is in practice mode', async () => {
    const { folder } = await running()
    const cli = commandLine({ ...(await modelServer([])).env, WD_DATA_DIR: folder })
    expect((await cli.json(...PRACTICE)).error.message).toContain('practice mode')
  })
})

describe('the socket', () => {
  it.each(['short', 'é'.repeat(60)])('is for the owner only, and leaves nothing behind, under %s', async (name) => {
    const { folder, address, stop, cli } = await running({ WD_DATA_DIR: join(tempFolder(), name) })
    expect(Buffer.byteLength(address.path)).toBeLessThan(104)
    expect(statSync(dirname(address.path)).mode & 0o777).toBe(0o700)
    expect(statSync(join(folder, 'command-line/address.json')).mode & 0o777).toBe(0o600)
    expect((await cli.run('resume')).code).toBe(0)
    await stop()
    expect([readAddress(folder), existsSync(dirname(address.path))]).toEqual([null, false])
  })

  it('answers nothing without the token', async () => {
    const { address } = await running()
    const call = line({ id: 1, method: 'app.status', params: {} })
    for (const greeting of [line({ token: 'guess' }), line({}), 'null\n', 'hello\n'])
      expect(await answerTo(address.path, greeting + call)).toBe('')
  })

  it('hangs up on a message that is too large, which the command line never sends', async () => {
    const { address, folder } = await running()
    await answerTo(address.path, 'x'.repeat(2000))
    await answerTo(address.path, line({ token: address.commandToken }), Buffer.alloc(LARGEST_MESSAGE + 1, 'x'))
    const app = await reachRunningApp(folder)
    expect((await app.call('jobs.draft', 'x'.repeat(LARGEST_MESSAGE))).error.message).toContain('64 MB')
    expect((await app.call('app.status', {})).ok).toBe(true)
  })

  it('gives each connection a sign-in of its own', async () => {
    const { folder } = await running()
    const [one, other] = [await reachRunningApp(folder), await reachRunningApp(folder)]
    await one.call('lock.setPasscode', { passcode: 'correct horse' })
    expect((await one.call('app.status', {})).ok).toBe(true)
    expect((await other.call('app.status', {})).error.code).toBe('locked')
  })

  it('that a dead app left is passed over by a command, and replaced by the next app', async () => {
    const cli = commandLine()
    const { address, publish } = claimAddress(cli.folder)
    publish()
    const listenAndDie = `require('net').createServer().listen(process.argv[1], () => process.kill(process.pid, 9))`
    await cli.start([listenAndDie, address.path], { script: '-e' }).ended
    expect(statSync(address.path).isSocket()).toBe(true)
    expect((await cli.json(...PRACTICE)).job.state).toBe('needs_decision')
    await running({ WD_DATA_DIR: cli.folder })
    expect(await reachRunningApp(cli.folder)).not.toBeNull()
  })

  it('is not trusted when something else listens at an old address', async () => {
    const folder = tempFolder()
    const { address, publish } = claimAddress(folder)
    publish()
    const echo = createServer((socket) => socket.on('error', () => {}).pipe(socket))
    onTestFinished(() => void echo.close())
    await once(echo.listen(address.path), 'listening')
    expect(await reachRunningApp(folder)).toBeNull()
  })

  it("that can't be made is a problem that the app shows, not the end of it", async () => {
    const folder = join(tempFolder(), 'x'.repeat(100))
    mkdirSync(folder)
    const t = await testApp({ env: { WD_DATA_DIR: folder } })
    vi.stubEnv('TMPDIR', '/no/such/folder')
    await serveCommandLine(t.app)
    expect((await t.ask('app.status', {})).problems).toEqual([expect.stringContaining('command line')])
  })
})
