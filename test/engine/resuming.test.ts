import { expect, it, vi } from 'vitest'
import { testApp } from '../support/app.ts'
import { errands } from '../support/errands.ts'

it('drops connections after sleep, but not for a resume, which may come while a call is under way', async () => {
  const disconnect = vi.fn()
  const t = await testApp({ connections: [{ ...errands().connection, disconnect }] })
  await t.ask('jobs.resume', {})
  await t.ask('jobs.resume', {})
  expect(disconnect).not.toHaveBeenCalled()
  t.app.wake()
  expect(disconnect).toHaveBeenCalledOnce()
})
