// Consent, import and choices, with a connection that notes each command that it is asked to start.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import type { Dialogs } from '../../src/main/api/files.ts'
import type { Connection } from '../../src/main/domain/connection.ts'
import { Refusal } from '../../src/main/domain/refusal.ts'
import { testApp } from '../support/app.ts'
import { errands } from '../support/errands.ts'
import { tempFolder } from '../support/folder.ts'

const connection = 'errands'

async function toolShed() {
  const side = { started: [] as string[], tools: 'saw hammer', fault: '', asked: [] as string[], sealed: 0 }
  const answers = { refused: 'no such text', path: null as string | null }
  const shed: Connection = {
    ...errands().connection,
    setup: {
      noun: 'shed',
      saveLabel: 'Open it',
      oneAccountPerJob: false,
      onlyWhenChosen: true,
      importsFrom: { label: 'A list', hint: '', extensions: ['txt'] },
      presets: [
        {
          label: 'Command',
          note: '',
          values: {},
          fields: [
            { name: 'command', label: 'Command', type: 'text' },
            { name: 'keys', label: 'Keys', type: 'secret_list', optional: true },
          ],
        },
      ],
      consent({ command }) {
        if (command === 'nonsense') throw new Refusal('invalid_input', 'That is no command.')
        return `Run ${command}?`
      },
      async check({ command = '', keys }) {
        side.started.push(command)
        if (command === 'dies' || side.fault) throw new Refusal('service_down', side.fault || 'It died.')
        return { label: command, settings: { tools: side.tools, ...(keys && { has_keys: 'yes' }) } }
      },
      choiceGroups: ({ settings }) =>
        settings.tools!.split(' ').map((tool) => ({
          title: tool,
          text: '',
          fields: [{ name: tool, label: 'Only reads', type: 'switch' }],
        })),
      readFile: async (bytes) =>
        Buffer.from(bytes)
          .toString()
          .split(' ')
          .map((label) =>
            label === '?'
              ? { label, problem: 'Unreadable.' }
              : { label, values: { command: label, keys: 'K=planted' } },
          ),
    },
  }
  const dialogs: Dialogs = {
    save: async () => null,
    open: async () => answers.path,
    folder: async () => answers.path,
    agrees: async (text) => side.asked.push(text) > 0 && !text.includes(answers.refused),
  }
  const keychain = {
    isReal: async () => true,
    seal: async (text: string) => (side.sealed++, Buffer.from(text).reverse()),
    open: async (sealed: Uint8Array) => Buffer.from(sealed).reverse().toString(),
  }
  const app = await testApp({ connections: [shed], dialogs, keychain })
  const accounts = async () => (await app.ask('connections.list', {}))[0]!.accounts
  return { side, answers, accounts, window: app.ask, cli: app.app.through('cli') }
}

function listOf(text: string) {
  const path = join(tempFolder(), 'sheds.txt')
  writeFileSync(path, text)
  return path
}

describe('consent', () => {
  it('starts nothing until the very text is agreed to', async () => {
    const { side, cli } = await toolShed()
    const save = (command: string, agreedTo?: string) =>
      cli('accounts.save', { connection, values: { command }, agreedTo })
    await expect(save('one')).rejects.toMatchObject({ code: 'needs_consent', message: 'Run one?' })
    await expect(save('two', 'Run one?')).rejects.toMatchObject({ code: 'needs_consent', message: 'Run two?' })
    expect(side.started).toEqual([])
    expect(await save('one', 'Run one?')).toMatchObject({ label: 'one' })
  })

  it('in the window comes only from the native dialog, which shows invisible characters', async () => {
    const { side, answers, window, accounts } = await toolShed()
    answers.refused = 'one'
    await expect(
      window('accounts.save', { connection, values: { command: 'one\u202E' }, agreedTo: 'Run one\u202E?' }),
    ).rejects.toMatchObject({ code: 'forbidden' })
    expect([side.asked, side.started, await accounts()]).toEqual([['Run one⟨U+202E⟩?'], [], []])
  })
})

describe('an import', () => {
  it('is agreed to as a whole, and gives each entry its own result', async () => {
    const { side, cli, accounts } = await toolShed()
    await cli('accounts.save', { connection, values: { command: 'old' }, agreedTo: 'Run old?' })
    const params = { connection, path: listOf('old dies ? nonsense new') }
    const agreedTo = 'Run dies?\n\nRun new?'
    await expect(cli('accounts.import', params)).rejects.toMatchObject({ code: 'needs_consent', message: agreedTo })
    expect(side.started).toEqual(['old'])
    expect(await cli('accounts.import', { ...params, agreedTo })).toEqual([
      { label: 'old', problem: 'It is here already.' },
      { label: 'dies', problem: 'It died.' },
      { label: '?', problem: 'Unreadable.' },
      { label: 'nonsense', problem: 'That is no command.' },
      { label: 'new', problem: null },
    ])
    expect(JSON.stringify(await accounts())).not.toContain('planted')
  })

  it('asks again if the file changed after it was shown', async () => {
    const { side, cli } = await toolShed()
    await expect(cli('accounts.import', { connection, path: listOf('two'), agreedTo: 'Run one?' })).rejects.toThrow(
      'Run two?',
    )
    expect(side.started).toEqual([])
  })

  it('in the window takes its file from a dialog, and asks about each entry', async () => {
    const { side, answers, window } = await toolShed()
    await expect(window('accounts.import', { connection, path: listOf('one') })).rejects.toThrow('in a dialog')
    expect(await window('accounts.import', { connection })).toBeNull()
    Object.assign(answers, { path: listOf('one two'), refused: 'one' })
    expect(await window('accounts.import', { connection })).toEqual([
      { label: 'one', problem: expect.stringContaining('did not agree') },
      { label: 'two', problem: null },
    ])
    expect([side.asked, side.started]).toEqual([['Run one?', 'Run two?'], ['two']])
  })
})

it('keeps a choice only while the account offers it', async () => {
  const { side, window } = await toolShed()
  const { id: accountId } = await window('accounts.save', { connection, values: { command: 'one' } })
  await expect(window('accounts.choose', { accountId, choices: { drill: 'yes' } })).rejects.toThrow('does not offer')
  await expect(window('accounts.choose', { accountId, choices: { saw: 'maybe' } })).rejects.toThrow('does not offer')
  await window('accounts.choose', { accountId, choices: { saw: 'yes', hammer: 'yes' } })
  side.tools = 'hammer'
  expect((await window('accounts.test', { accountId })).choices).toEqual({ hammer: 'yes' })
  side.tools = 'saw hammer'
  expect((await window('accounts.test', { accountId })).choices).toEqual({ hammer: 'yes' })
})

it('leaves the keychain alone for an account with no secret, and shows its latest problem', async () => {
  const { side, window } = await toolShed()
  const { id: accountId } = await window('accounts.save', { connection, values: { command: 'one', keys: '' } })
  expect(side.sealed).toBe(0)
  for (const fault of ['It is gone.', 'It is shut.']) {
    side.fault = fault
    expect((await window('accounts.test', { accountId })).problem).toBe(fault)
  }
  expect((await window('accounts.choose', { accountId, choices: { saw: 'yes' } })).problem).toBe('It is shut.')
})

it('opens the folder dialog only for the window', async () => {
  const { answers, window, cli } = await toolShed()
  expect(await window('folders.choose', {})).toBeNull()
  answers.path = tempFolder()
  expect(await window('folders.choose', {})).toEqual({ path: answers.path })
  await expect(cli('folders.choose', {})).rejects.toMatchObject({ code: 'forbidden' })
})
