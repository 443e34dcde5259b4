import { PassThrough } from 'node:stream'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { serveCommandLine } from '../../src/main/api/local/socket.ts'
import { newPasscode } from '../../src/main/cli/passcode-commands.ts'
import { SecretInput } from '../../src/main/cli/secret-input.ts'
import { entriesOf, testApp } from '../support/app.ts'
import { approval, commandLine } from '../support/cli.ts'

const PASSCODE = ' pass phrasé '

async function setUp({ isRunning = false, locked = true, watchMode = false }) {
  const t = await testApp()
  const asked = await t.start()
  await t.ask('settings.update', { watchMode })
  if (locked) await t.ask('lock.setPasscode', { passcode: PASSCODE })
  if (isRunning) onTestFinished(await serveCommandLine(t.app))
  else await t.app.close()
  const cli = commandLine({ WD_DATA_DIR: t.folder })
  const given = async (input: string, ...args: string[]) =>
    JSON.parse((await cli.start([...args, '--json'], { input }).ended).out)
  return { asked, given, ledger: t.ledger }
}

describe.each([false, true])('with the app running: %s', (isRunning) => {
  it('every command needs the passcode, and a decision records it', async () => {
    const { asked, given, ledger } = await setUp({ isRunning })
    expect((await given('', 'list')).error.code).toBe('locked')
    expect((await given(`wrong\n${PASSCODE}\n`, ...approval(asked))).error.code).toBe('wrong_passcode')
    expect(ledger()).toEqual([])
    expect((await given(PASSCODE, 'list')).jobs).toHaveLength(1)
    const done = await given(`${PASSCODE}\r\n`, ...approval(asked))
    expect(entriesOf(done, 'decision')).toMatchObject([{ by: { channel: 'cli', signIn: { method: 'passcode' } } }])
  })

  it('watch mode lets it read, and no more', async () => {
    const { asked, given } = await setUp({ isRunning, watchMode: true })
    expect((await given('', 'show', asked.job.id)).job.id).toBe(asked.job.id)
    expect((await given('', ...approval(asked))).error.code).toBe('locked')
  })
})

it('sets, changes and removes the passcode', async () => {
  const { given } = await setUp({ locked: false })
  expect((await given('', 'passcode', 'remove')).error.message).toBe('No passcode is set.')
  expect((await given('short\n', 'passcode', 'set')).error.message).toContain('at least 6')
  expect(await given('the first\n', 'passcode', 'set')).toEqual({ hasPasscode: true })
  expect(await given('the first\nthe second\n', 'passcode', 'set')).toEqual({ hasPasscode: true })
  expect((await given('the first\n', 'passcode', 'remove')).error.code).toBe('wrong_passcode')
  expect(await given('the second\n', 'passcode', 'remove')).toEqual({ hasPasscode: false })
})

it('does not read input without end', async () => {
  const endless = new PassThrough()
  endless.write('x'.repeat(20_000))
  await expect(new SecretInput(endless, new PassThrough()).read('')).rejects.toThrow('too long')
})

describe('at a terminal', () => {
  /** Types an answer at each prompt. Like a real one, it shows what is typed unless it is in raw mode. */
  function terminal(...answers: string[]) {
    vi.stubEnv('TERM', 'xterm')
    const state = { shown: '', isRaw: false }
    const keys = Object.assign(new PassThrough(), { isTTY: true, setRawMode: (on: boolean) => (state.isRaw = on) })
    const screen = new PassThrough().on('data', (chunk) => {
      state.shown += chunk
      if (!state.shown.endsWith(': ')) return
      if (!state.isRaw) state.shown += answers[0]
      keys.write(answers.shift())
    })
    return { state, input: new SecretInput(keys, screen) }
  }

  it('nothing typed is shown, a slip can be erased, and the terminal is put back', async () => {
    const { state, input } = terminal('secrex\x7ft\r')
    expect(await input.read('Passcode: ')).toBe('secret')
    expect(state).toEqual({ shown: 'Passcode: \n', isRaw: false })
  })

  it('Ctrl+C gives up', async () => {
    const { state, input } = terminal('sec\x03')
    await expect(input.read('Passcode: ')).rejects.toThrow('Nothing was changed')
    expect(state.isRaw).toBe(false)
  })

  it('a new passcode is typed twice', async () => {
    expect(await newPasscode(terminal('secret\r', 'secret\r').input)).toBe('secret')
    await expect(newPasscode(terminal('secret\r', 'secert\r').input)).rejects.toThrow('did not match')
  })
})
