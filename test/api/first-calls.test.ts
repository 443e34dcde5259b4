import { expect, it, vi } from 'vitest'
import { NEEDS_NO_CONNECTIONS } from '../../src/main/api/handlers/index.ts'
import { Catalogue } from '../../src/main/engine/catalogue.ts'
import { repeating } from '../routines/repeating.ts'
import { testApp } from '../support/app.ts'

it('answers what lists jobs without loading the connections, and loads them for a card', async () => {
  const t = await testApp()
  await t.approve(await t.start())
  const asked = await t.start()
  await t.app.close()
  const load = vi.spyOn(Catalogue.prototype, 'load')
  await t.reopen()
  const client = t.app.client('window')
  for (const method of NEEDS_NO_CONNECTIONS)
    expect(await client.call(method, method === 'jobs.list' ? { group: 'done' } : {})).toMatchObject({ ok: true })
  expect(load).not.toHaveBeenCalled()
  expect((await t.get(asked)).authority).toEqual(asked.authority)
  load.mockRestore()
})

it('carries out an approval that comes before the app has been started', async () => {
  const t = await testApp()
  const asked = await t.start()
  await t.app.close()
  await t.reopen()
  expect((await t.approve(asked)).job.state).toBe('completed')
  await t.app.start()
  await t.follow(asked)
  expect(t.ledger()).toHaveLength(1)
})

it('can say what is wrong with a routine before it has been started', async () => {
  const { t } = await repeating()
  await t.add('every day at 10')
  await t.app.close()
  await t.reopen({})
  expect(await t.problems()).toEqual([expect.stringContaining('without a model')])
})

it('starts nothing once it has been closed', async () => {
  const t = await testApp()
  await t.app.close()
  await expect(t.app.start()).resolves.toBeUndefined()
})
