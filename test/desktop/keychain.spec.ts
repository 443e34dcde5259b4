import { expect } from '@playwright/test'
import { PLANTED } from '../secrets/planted.ts'
import { filesIn, leaks } from '../secrets/search.ts'
import { GOOD_RUN } from '../support/packets.ts'
import { startModelServer } from '../support/model/server.ts'
import { askThrough, runJob, test } from './desktop.ts'

const KEY = PLANTED['model.apiKey']
const settingsFor = (baseUrl: string) => ({ provider: 'openai-compatible', model: 'test', baseUrl }) as const

test('a key is sealed by the real keyring, and is used after a restart', async ({ desktop }) => {
  const server = await startModelServer('openai-compatible', GOOD_RUN)
  const ask = askThrough(await desktop.launch({ keyring: true }))
  const saved = await ask('model.save', { settings: settingsFor(server.env.WD_BASE_URL!), secret: { apiKey: KEY } })
  expect(saved).toMatchObject({ hasSecret: true, secretsKeptIn: 'keychain' })
  await desktop.end('SIGKILL')
  expect(leaks({ KEY }, filesIn(desktop.folder))).toEqual([])

  await runJob(await desktop.launch({ keyring: true }))
  await server.close()
  expect(server.calls[0]!.headers.authorization).toBe(`Bearer ${KEY}`)
})

test('with no keyring, a key is held in memory until exit', async ({ desktop }) => {
  const server = await startModelServer('openai-compatible', [])
  await server.close()
  const noKeyring = { keyring: true, args: ['--password-store=basic'] }
  const ask = askThrough(await desktop.launch(noKeyring))
  const saved = await ask('model.save', { settings: settingsFor(server.env.WD_BASE_URL!), secret: { apiKey: KEY } })
  expect(saved).toMatchObject({ hasSecret: true, secretsKeptIn: 'memory' })
  await desktop.end('SIGKILL')
  expect(leaks({ KEY }, filesIn(desktop.folder))).toEqual([])
  expect(await askThrough(await desktop.launch(noKeyring))('model.get', {})).toMatchObject({ hasSecret: false })
})
