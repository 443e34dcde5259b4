import { expect, test } from '../support/shell.ts'
import { review } from './review.ts'
import { book, button, field, goTo, heading, letItLand, openJob, openPalette, region, signIn } from './screen.ts'
import { PASSCODE, runJob, seed } from './seed.ts'

test('locking shows nothing and keeps nothing, and a decision names its sign-in', async ({ shell }) => {
  const view = await seed(shell.folder, runJob)
  const page = await shell.open()
  await goTo(page, '#/settings/lock')
  await expect(page.getByRole('main')).toContainText('does not encrypt')
  await button(page, 'Set a passcode').click()
  await field(page, 'New passcode').fill(PASSCODE)
  await field(page, 'Type it again').fill('something else')
  await button(page, 'Set it').click()
  await expect(page.getByRole('alert')).toContainText('not the same')
  await field(page, 'Type it again').fill(PASSCODE)
  await button(page, 'Set it').click()
  await expect(button(page, 'Lock now')).toBeVisible()

  await button(page, 'New job').click()
  await field(page, 'What do you want done?').fill('Something private')
  await page.keyboard.press('ControlOrMeta+l')
  await expect(heading(page, 'Who Decides is locked')).toBeVisible()
  expect(await page.content()).not.toMatch(/private|car service/)
  await signIn(page, 'not the passcode')
  await expect(page.getByRole('alert')).toHaveText('That is not the passcode.')
  await signIn(page, PASSCODE)
  await expect(field(page, 'What do you want done?')).toHaveValue('')

  await openJob(page, view)
  await button(page, 'Reject').click()
  await expect(region(page, 'Timeline')).toContainText(/You rejected it.*signed in with the passcode/)

  await goTo(page, '#/settings/lock')
  await button(page, 'Change passcode').click()
  await field(page, 'Current passcode').fill(PASSCODE)
  await field(page, 'New passcode').fill('another one')
  await field(page, 'Type it again').fill('another one')
  await button(page, 'Change it').click()
  await expect(page.getByRole('dialog')).toBeHidden()
  await button(page, 'Remove passcode').click()
  await field(page, 'Current passcode').fill('another one')
  await button(page, 'Remove it').click()
  await expect(button(page, 'Set a passcode')).toBeVisible()
})

test('what happens while locked shows after unlocking, and guessing has to wait', async ({ shell }) => {
  const view = await seed(shell.folder, async (ask) => {
    await ask('lock.setPasscode', { passcode: PASSCODE })
    await ask('settings.update', { undoSeconds: 2 })
    return runJob(ask)
  })
  const page = await shell.open()
  await goTo(page, `#/jobs/${view.job.id}`)
  await page.reload()
  await signIn(page, PASSCODE)
  await book(page).click()
  await expect(button(page, 'Undo')).toBeVisible()
  await button(page, 'Lock').click()
  await page.waitForTimeout(3500)
  await signIn(page, PASSCODE)
  await expect(region(page, 'Done').getByRole('link')).toContainText('Completed')

  await button(page, 'Lock').click()
  for (let attempt = 0; attempt < 5; attempt++) {
    await signIn(page, `guess ${attempt}`)
    await expect(page.getByRole('alert')).toBeVisible()
    await expect(page.locator('.lucide-loader-circle')).toHaveCount(0)
  }
  await expect(page.getByRole('alert')).toContainText(/Too many wrong passcodes.*Try again in \d+ seconds/)
  await field(page, 'Passcode').fill(PASSCODE)
  await expect(button(page, 'Unlock')).toBeDisabled()
  await review(page, 'passcode-wait')
})

test('watch mode shows everything and offers no verb', async ({ shell }) => {
  const view = await seed(shell.folder, (ask) =>
    runJob(ask).finally(() => ask('lock.setPasscode', { passcode: PASSCODE })),
  )
  const page = await shell.open()
  await signIn(page, PASSCODE)
  await button(page, 'Settings').click()
  await button(page.getByRole('main'), 'Lock').click()
  await page.getByRole('checkbox', { name: /While locked/ }).check()
  await button(page, 'Lock now').click()

  await expect(page.getByRole('complementary', { name: 'Watch mode' })).toBeVisible()
  await expect(page.getByRole('checkbox', { name: /While locked/ })).toBeDisabled()
  await openJob(page, view)
  await expect(region(page, 'Decision')).toContainText('Juniper Lane Garage')
  await letItLand(page)
  await expect(button(page, /^(Book|Edit|Send|Snooze|Reject|Cancel|Repeat|New job|Adjust)/)).toHaveCount(0)
  await openPalette(page)
  await expect(page.getByRole('option')).toHaveText([
    /Inbox/,
    /History/,
    /Routines/,
    /Time saved/,
    /Settings/,
    /Sign in/,
    /Next/,
    /Previous/,
  ])
  await page.keyboard.press('Escape')

  await button(page, 'Sign in').click()
  await signIn(page, PASSCODE)
  await expect(book(page)).toBeEnabled()
})
