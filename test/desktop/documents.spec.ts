import { expect } from '@playwright/test'
import { STATEMENT } from '../documents/samples.ts'
import { openJob, region } from '../screens/screen.ts'
import { startModelServer } from '../support/model/server.ts'
import { runJob, test } from './desktop.ts'

test('the built app sums a statement on a worker, and shows the figures', async ({ desktop }) => {
  const model = await startModelServer('openai-compatible', [
    { tool: 'find_recurring', input: { files: ['bank.csv'] } },
    { tool: 'finish', input: { result: 'done', words: 'Streamly has gone up.' } },
  ])
  try {
    Object.assign(desktop.env, model.env)
    const page = await desktop.launch()
    const files = [{ name: 'bank.csv', base64: Buffer.from(STATEMENT).toString('base64') }]
    const packet = {
      objective: 'Find subscriptions.',
      reads: [{ connection: 'documents', files }],
      actions: [],
      limits: {},
    }
    await openJob(page, await runJob(page, packet))
    await expect(region(page, 'Report')).toContainText('€15.99 monthly; €191.88 a year')
  } finally {
    await model.close()
  }
})
