import { expect, test } from '../support/shell.ts'
import { review } from './review.ts'
import { button, goTo } from './screen.ts'

test('Settings copies the diagnostics', async ({ shell, electronDesktop }) => {
  const page = await shell.open()
  await goTo(page, '#/settings/data')
  await button(page, 'Copy diagnostics').click()
  await expect(page.getByText('Copied. Nothing was sent anywhere.')).toBeVisible()
  await review(page, 'diagnostics')
  if (!electronDesktop) await page.context().grantPermissions(['clipboard-read'])
  const copied = await (electronDesktop
    ? electronDesktop.electron.evaluate(({ clipboard }) => clipboard.readText())
    : page.evaluate(() => navigator.clipboard.readText()))
  expect(copied).toMatch(/^Who Decides \d.*"event":"opened"/s)
})
