import type { Ask } from '../../schemas/api.ts'
import { PRACTICE } from '../support/packets.ts'
import { expect } from '../support/shell.ts'
import { seedAccounts, test } from './real-world.ts'
import { review } from './review.ts'
import { book, button, field, goTo, heading, openJob, region, signIn } from './screen.ts'
import { DAY, PASSCODE, runJob, seed } from './seed.ts'

const WHEN = 'When, in your own words'
const add = (ask: Ask, words: string, packet = PRACTICE) =>
  ask('routines.create', { packet, repeat: { on: 'schedule', words } })

test('a job is made a routine from its page, which is then paused, changed, run and removed', async ({ shell }) => {
  test.slow()
  const view = await seed(shell.folder, runJob)
  const page = await shell.open()
  await button(page, 'Routines').click()
  await expect(heading(page, 'No routines yet')).toBeVisible()
  await review(page, 'routines-empty')

  await openJob(page, view)
  await review(page, 'routines-job')
  await button(page, 'Repeat…').click()
  const reading = page.getByRole('status', { name: 'How it is understood' })
  await field(page, WHEN).fill('every day except Sunday')
  await expect(reading).toContainText('“except” was not understood')
  await review(page, 'routines-not-understood')
  await field(page, WHEN).fill('on the 31st of each month')
  await expect(reading).toContainText(/Every month on the 31st at 09:00.*too short/)
  await expect(reading.getByRole('listitem')).toHaveCount(4)
  await review(page, 'routines-repeat')
  // The same keys would approve the card behind the sheet.
  await page.keyboard.press('ControlOrMeta+Enter')

  const standing = region(page, 'When it runs')
  await expect(standing).toContainText(/Scheduled.*Last runNone yet/)
  await expect(page.getByRole('navigation')).toContainText('Needs you1')
  await button(page, 'Pause').click()
  await expect(standing).toContainText('None while it is paused')
  await review(page, 'routines-paused')
  await button(page, 'Resume').click()
  await button(page, 'Change when…').click()
  await field(page, WHEN).fill('yearly on 3 March')
  await button(page, 'Save').click()
  await expect(standing).toContainText(/Next run\w+ 3 Mar/)

  await button(page, 'Run now').click()
  await expect(book(page)).toBeEnabled()
  await page.getByRole('link', { name: 'A run of a routine' }).click()
  await expect(region(page, 'Runs').getByRole('link')).toContainText('Needs you')
  await review(page, 'routines-one')
  await button(page, 'Run now').click()
  await expect(standing.getByRole('alert')).toContainText('An earlier run has not ended')

  await button(page, 'Remove…').click()
  await button(page, 'Yes, remove it').click()
  await expect(heading(page, 'No routines yet')).toBeVisible()
})

test('a missed run starts on opening, and a watcher sees the routine but can’t change it', async ({ shell }) => {
  const routine = await seed(
    shell.folder,
    async (ask) => {
      const added = await add(ask, 'every weekday at 8')
      await ask('settings.update', { watchMode: true })
      await ask('lock.setPasscode', { passcode: PASSCODE })
      return added
    },
    10 * DAY,
  )
  const page = await shell.open()
  await goTo(page, `#/routines/${routine.id}`)
  await expect(region(page, 'Runs').getByRole('link')).toHaveText([/Needs you/])
  await expect(button(page, 'Pause')).toBeHidden()
  await button(page, 'Sign in').click()
  await signIn(page, PASSCODE)
  await expect(button(page, 'Pause')).toBeVisible()
  await review(page, 'routines-with-lock')
})

test('a routine that can’t start says so on its row and above every page', async ({ shell, world }) => {
  await seedAccounts(shell.folder, world, async (ask) => {
    await add(ask, 'every 2 weeks on Monday')
    await ask('routines.pause', { routineId: (await add(ask, 'last Friday of the month 17:30')).id })
    await add(ask, 'monthly', world.packet)
  })
  const page = await shell.open()
  await expect(page.getByRole('complementary', { name: 'Problems' })).toContainText('can’t start')
  await button(page, 'Open routines').click()
  await expect(page.getByRole('list', { name: 'Routines' }).getByRole('link')).toHaveText([
    /Scheduled/,
    /Paused/,
    /Can’t start.*without a model/,
  ])
  await review(page, 'routines-list')
})

test('a routine is changed to start when a mail arrives', async ({ shell, world }) => {
  const routine = await seedAccounts(shell.folder, world, (ask) => add(ask, 'monthly', world.packet))
  const page = await shell.open(world.env)
  await goTo(page, `#/routines/${routine.id}`)
  await button(page, 'Change when…').click()
  await page.getByRole('radio', { name: 'When a mail arrives' }).check()
  await button(page, 'Save').click()
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('Say who the mail is from')
  await field(page, 'Subject contains').fill('service reminder')
  await review(page, 'routines-trigger')
  await button(page, 'Save').click()
  await expect(region(page, 'When it runs')).toContainText(/with “service reminder” in its subjectWatching/)
})
