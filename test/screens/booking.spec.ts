// The whole booking, through the screens alone, against real mail and calendar servers.
import type { Page } from '@playwright/test'
import { GONE, HARBOUR, JUNIPER } from '../support/garages.ts'
import { ME } from '../support/mail/servers.ts'
import { expect } from '../support/shell.ts'
import { test, type World } from './real-world.ts'
import { review } from './review.ts'
import { button, field, goTo, heading, region } from './screen.ts'
import { seed } from './seed.ts'

async function save(page: Page) {
  await button(page, 'Sign in and save').click()
  await expect(page.getByRole('dialog')).toBeHidden()
}

async function addMail(page: Page, { mail }: World) {
  const form = mail.form()
  await button(page, 'Add mail account').click()
  await page.getByRole('radio', { name: 'Outlook.com' }).check()
  await expect(page.getByRole('dialog')).toContainText('Microsoft accepts no app password')
  await expect(button(page, 'Sign in and save')).toBeDisabled()
  await page.getByRole('radio', { name: 'Other provider' }).check()
  await field(page, 'Email address').fill(ME)
  await field(page, 'Incoming server (IMAP)').fill(form.imapHost!)
  await field(page, 'Incoming port').fill(form.imapPort!)
  await field(page, 'Outgoing server (SMTP)').fill(form.smtpHost!)
  await field(page, 'Outgoing port').fill(form.smtpPort!)
  await field(page, 'App password').fill(form.password!)
  await review(page, 'add-mail')
  await save(page)
}

async function addCalendar(page: Page, { calendar: { values } }: World) {
  await button(page, 'Add calendar account').click()
  await page.getByRole('radio', { name: values.preset }).check()
  await field(page, 'Server address').fill(values.url)
  await field(page, 'User name').fill(values.username)
  await field(page, 'Password').fill('not the password')
  await button(page, 'Sign in and save').click()
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('password')
  await field(page, 'Password').fill(values.password)
  await save(page)
}

async function startFromReadyMade(page: Page) {
  await goTo(page, '#/new')
  await button(page, /^Get quotes and book the best/).click()
  await review(page, 'new-job')
  // The first blank is selected, and going on too early selects the next.
  await page.keyboard.insertText(`${JUNIPER}, ${HARBOUR} and ${GONE}`)
  for (const [blank, words] of Object.entries({
    '[what you need]': 'a morning car service',
    '[your budget]': '$180',
  })) {
    await button(page, 'Continue').click()
    await expect(page.getByRole('alert')).toContainText(blank)
    await expect(field(page, 'What do you want done?')).toBeFocused()
    await page.keyboard.insertText(words)
  }
  await button(page, 'Continue').click()
  await expect(field(page, 'Spend less than')).toHaveValue('180')
  await expect(field(page, 'Addresses it may write to')).toHaveValue(`${JUNIPER}, ${HARBOUR}, ${GONE}`)
  await review(page, 'authority')
  await page.getByText('Narrow what it reads of your mail').click()
  await field(page, 'Only mail since').fill('2020-01-01')
  await review(page, 'scope')
  await button(page, 'Start the job').click()
}

test('accounts are added, three garages are asked, and the booking is confirmed after a restart', async ({
  shell,
  world,
}) => {
  test.setTimeout(180_000)
  await seed(shell.folder, (ask) => ask('settings.update', { undoSeconds: 0 }))
  const withoutPasswords = { ...world.model.env, ...world.mail.env }
  let page = await shell.open(withoutPasswords)
  await goTo(page, '#/new')
  await button(page, /^Get quotes.*Set up mail first/).click()
  await expect(page.getByRole('main')).toContainText('held only in memory')
  await addMail(page, world)
  await addCalendar(page, world)
  await button(region(page, 'Mail'), 'Test').click()
  await expect(region(page, 'Mail')).toContainText('It works')
  await review(page, 'accounts')

  await startFromReadyMade(page)
  for (const text of [ME, JUNIPER, HARBOUR, GONE, 'What would an annual service cost'])
    await expect(region(page, 'Decision')).toContainText(text)
  await expect(button(page, 'Do all 3 items')).toBeEnabled()
  await review(page, 'enquiries')
  expect(world.mail.smtp.accepted).toEqual([])
  await button(page, 'Do all 3 items').click()
  await expect(region(page, 'What it waits for')).toContainText(HARBOUR)
  await review(page, 'waiting')
  const job = new URL(page.url()).hash

  await world.juniperQuotes()
  await shell.close()
  page = await shell.open({ ...withoutPasswords, WD_CALENDAR_PASSWORD: world.env.WD_CALENDAR_PASSWORD })
  await button(page, 'Open accounts').click()
  await expect(region(page, 'Mail')).toContainText('Enter it again')
  await review(page, 'account-problem')
  await button(region(page, 'Mail'), 'Change').click()
  await expect(field(page, 'Email address')).toHaveValue(ME)
  await expect(field(page, 'App password')).toHaveValue('')
  await field(page, 'App password').fill(world.mail.form().password!)
  await save(page)
  await expect(page.getByRole('complementary', { name: 'Problems' })).toBeHidden()

  await goTo(page, job)
  await world.harbourQuotes()
  await expect(page.getByRole('button', { name: /, then 1 more/ })).toBeEnabled({ timeout: 30_000 })
  await expect(region(page, 'Decision')).toContainText(/10:30 for \$139.*Add “Car service”.*Dentist/)
  await expect(region(page, 'Timeline')).toContainText(`Came back undelivered: ${GONE}`)
  await review(page, 'booking')
  await page.getByRole('button', { name: /, then 1 more/ }).click()
  await expect(region(page, 'What it waits for')).toContainText('To confirm')

  await world.juniperConfirms()
  await expect(heading(page, 'Completed')).toBeVisible({ timeout: 30_000 })
  await expect(region(page, 'Report')).toContainText('Confirmed by the other party')
  await review(page, 'confirmed')
  await button(region(page, 'Report'), 'Read the reply').first().click()
  await expect(page.getByRole('dialog')).toContainText('Confirmed:')
  expect(world.mail.smtp.accepted.map(({ to }) => to)).toEqual([[JUNIPER], [HARBOUR], [GONE], [JUNIPER]])
  expect(world.calendar.proxy.writes).toHaveLength(1)
  expect(JSON.stringify(world.model.calls)).not.toContain(world.env.WD_MAIL_PASSWORD)

  await page.keyboard.press('Escape')
  await goTo(page, '#/settings/accounts')
  await button(region(page, 'Calendar'), 'Remove').click()
  await button(page, 'Yes, remove it').click()
  await expect(region(page, 'Calendar')).toContainText('No calendar account yet')
})
