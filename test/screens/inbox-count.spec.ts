import { expect, test } from '../support/shell.ts'
import { heading, region } from './screen.ts'
import { decisionOn, runJob, seed } from './seed.ts'

test('the inbox says how many jobs need you, though it lists only the first', async ({ shell }) => {
  test.slow()
  await seed(shell.folder, async (ask) => {
    for (let made = 0; made < 32; made++) await runJob(ask)
    const until = new Date(Date.now() + 3_600_000).toISOString()
    await ask('requests.snooze', { requestId: decisionOn(await runJob(ask)).requestId, until })
  })
  const page = await shell.open()
  await expect(region(page, 'Needs you').getByRole('link')).toHaveCount(30)
  await expect(region(page, 'Needs you').getByText('32', { exact: true })).toBeVisible()
  await expect(region(page, 'Waiting').getByText('1', { exact: true })).toBeVisible()
  await expect(heading(page, '32 jobs need you')).toBeVisible()
})
