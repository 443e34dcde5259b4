// No secret is to be found in anything that the app keeps, shows or sends. test/desktop has the same for the window.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { App } from '../../src/main/api/app.ts'
import { asking } from '../../src/main/api/results.ts'
import { systemClock } from '../../src/main/domain/time.ts'
import { testConsole } from '../console/browser.ts'
import { PLANTED } from '../secrets/planted.ts'
import { filesIn } from '../secrets/search.ts'
import { FORMATS, lookAtEverything, personAsking, save, startWorld, tryPasscode, type World } from '../secrets/world.ts'
import { approval, commandLine } from '../support/cli.ts'
import { tempFolder } from '../support/folder.ts'

const SLOW = { timeout: 600_000 }

async function worldFor(...what: Parameters<typeof startWorld>) {
  const world = await startWorld(...what)
  onTestFinished(world.stop)
  return world
}

/** With no keychain, their secrets are gone when this returns. Only the environment can supply them then. */
async function savedEarlier({ accounts }: World, folder: string) {
  const app = await App.open({ env: { WD_DATA_DIR: folder }, ownWithin: 0 })
  const ids: string[] = []
  for (const account of accounts) ids.push(await save(app.through('cli'), account))
  await app.through('cli')('settings.update', { undoSeconds: 0 })
  await app.close()
  return ids
}

it.each([
  ['Settings', 'an API key', ['mailbox', 'calDav', 'mcpProgram']],
  ['Settings', 'AWS keys', ['feed', 'mcpAddress']],
  ['Settings', 'a Bedrock key', []],
  ['the environment', 'an API key', ['mailbox', 'calDav', 'mcpProgram']],
  ['the environment', 'AWS keys', ['feed', 'mcpAddress']],
] as const)('the console keeps secret what it has from %s: %s, %j', SLOW, async (source, signIn, kinds) => {
  const [world, folder] = [await worldFor(signIn, [...kinds]), tempFolder()]
  const earlier = source === 'Settings' ? null : await savedEarlier(world, folder)
  const t = await testConsole({
    env: { ...(earlier ? world.env : world.base), WD_DATA_DIR: folder },
    clock: systemClock,
  })
  const signedIn = await t.signIn()
  const events = await t.listen(signedIn)
  const replies: unknown[] = []
  const ask = asking(async (method, params) => {
    const reply = await t.call(method, params as object, signedIn)
    replies.push(reply)
    return reply
  })
  await world.workWithAll(personAsking(ask), earlier ?? (await world.saveAll(ask)))
  await lookAtEverything(ask, world)
  const [taken, terminal] = [tempFolder(), t.app.through('cli')]
  await tryPasscode(terminal)
  for (const format of FORMATS) await terminal('audit.export', { format, path: join(taken, format) })
  await terminal('backup.create', { path: join(taken, 'backup') })

  const places = { ...filesIn(t.folder), ...filesIn(taken), replies: JSON.stringify(replies), events: events.text }
  expect(world.leaksIn(places)).toEqual([])
  expect(events.text).toContain('jobs_changed')
  for (const place of ['replies', join(t.folder, 'who-decides.db-wal'), join(taken, 'json'), join(taken, 'backup')])
    expect(places[place].includes('Echo: '), place).toBe(true)
})

// Each command is a process, so this takes fewer ways to fail than the console does.
it('the command line keeps secret what it has from its environment', SLOW, async () => {
  const world = await worldFor('an API key', ['mailbox', 'mcpAddress'])
  for (const account of world.accounts) account.actionFaults = []
  const [cli, taken] = [commandLine({ ...world.env, NODE_COMPILE_CACHE: tempFolder() }), tempFolder()]
  const ids = await savedEarlier(world, cli.folder)

  let output = ''
  const run = async (args: string[], input = '') => {
    const { out, err, code } = await cli.start(args, { input }).ended
    output += out + err
    return { out, err, code }
  }
  const json = async (...args: string[]) => JSON.parse((await run([...args, '--json'])).out)
  const packet = join(taken, 'packet.json')
  await world.workWithAll(
    {
      run: (draft) => (writeFileSync(packet, JSON.stringify(draft)), json('run', packet)),
      approve: (view) => json(...approval(view)),
      test: (id) => run(['account', 'test', id]),
    },
    ids,
  )
  const line = `${PLANTED.passcode}\n`
  const [{ id: last }] = (await json('list')).jobs
  const commands = [['passcode', 'set'], ['list'], ['show', last], ['account', 'list'], ['diagnostics']]
  commands.push(...FORMATS.map((format) => ['export', '--format', format]), ['backup', join(taken, 'backup')])
  for (const args of commands) expect(await run(args, line + line), args.join(' ')).not.toMatchObject({ code: 1 })

  const places = { ...filesIn(cli.folder), ...filesIn(taken), output }
  expect(world.leaksIn(places)).toEqual([])
  expect(output).toContain('Echo: ')
  expect(Object.keys(places)).toContain(join(cli.folder, 'who-decides.log'))
})
