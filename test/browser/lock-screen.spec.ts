import { review } from '../screens/review.ts'
import { expect, test } from '../support/shell.ts'

test('a browser that has not followed the link is told where it is', async ({ shell, newProfile }) => {
  const { origin } = new URL((await shell.open()).url())
  const page = await (await newProfile()).newPage()
  await page.goto(origin)
  await expect(page.getByRole('main')).toContainText('Open the link printed in the terminal')
  await expect(page.getByRole('main')).toContainText('who-decides console --link')
  await expect(page.getByRole('navigation')).toHaveCount(0)
  await review(page, 'link')
})
