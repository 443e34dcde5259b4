import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import Database from 'better-sqlite3'
import { expect } from '../support/shell.ts'
import { seedBooking, seedPaidErrand, test } from './history-seed.ts'
import { review } from './review.ts'
import { book, button, field, goTo, heading, openJob, region, runFromPalette } from './screen.ts'
import { PASSCODE, runJob, seed } from './seed.ts'

const BUNDLE = { opener: 'Open a bundle', label: 'Full path of the bundle', confirm: /^Open it/ }
const BACKUP = { opener: 'Restore…', label: 'Full path of the backup', confirm: /^(Restore it|Choose a backup)/ }
const WRITES = /^(Export|Archive|Unarchive|Erase|Adjust|Back up|Restore|Book |Reject|Cancel)/

const rows = (page: Page) => region(page, 'Jobs').getByRole('link')
const search = (page: Page) => field(page, 'Search the history')
const step = (page: Page, kind: string) => region(page, 'Timeline').locator(`[data-kind=${kind}]`)
const savedPath = (page: Page) => page.getByRole('status').filter({ hasText: 'Saved as' }).locator('code').innerText()

/** What was done, who allowed it, on what evidence, and whether the record stands. */
async function followStory(page: Page) {
  await search(page).fill('junip')
  await expect(rows(page)).toHaveCount(1)
  await expect(rows(page).locator('mark').first()).toHaveText(/junip/i)
  await rows(page).click()
  await expect(region(page, 'Report')).toContainText('Completed')
  await expect(region(page, 'In short')).toContainText(/Allowed by.*on the command line.*evidence.*1 refused decision/)
  await button(step(page, 'receipt'), /^Under the approval/).click()
  await expect(step(page, 'claim')).toBeFocused()
  await button(step(page, 'claim'), 'Authorised by your decision').click()
  await expect(step(page, 'decision')).toBeFocused()
  await expect(step(page, 'decision')).toContainText(/Not taken.*Juniper.*with no sign-in/)
  await button(step(page, 'decision'), 'Answers the request').click()
  await expect(step(page, 'request')).toBeFocused()
  await page.getByText('As it was shown').click()
  await expect(step(page, 'request')).toContainText(/Not taken · Recommended.*Taken/)
  await button(page, 'Verify the record').click()
  await expect(page.getByRole('dialog')).toContainText(
    /The record is intact.*Entries checked\d+Signer’s fingerprint.{16}/,
  )
}

test('a reviewer finds a job, follows its story and comes back to the search', async ({ shell }) => {
  await seedPaidErrand(shell.folder, 'Renew the parking permit', 85, 40)
  await seedPaidErrand(shell.folder, 'Order flowers', 30, 0, { verb: 'reject' })
  await seedBooking(shell.folder)
  const page = await shell.open()
  await runFromPalette(page, 'history')
  await expect(rows(page)).toHaveCount(3)
  await followStory(page)
  await review(page, 'verified')
  await button(page, 'Done').click()
  await review(page, 'story')
  await button(page, 'Back to the history').click()
  await expect(search(page)).toHaveValue('junip')
  await expect(rows(page)).toBeFocused()
  await button(page, 'Filters').click()
  await review(page, 'history')

  await search(page).fill('"zebra* AND (')
  await button(page, 'Clear the search').click()
  await field(page, 'Outcome').selectOption('Rejected')
  await expect(rows(page)).toHaveText([/Order flowers/])
  await button(page, 'Clear filters').click()
  await field(page, 'Amount at least').fill('80')
  await field(page, 'Amount at most').fill('90')
  await expect(rows(page)).toHaveText([/parking permit\$85/])
  await rows(page).click()
  await page.getByText('What was sent to the model').click()
  await expect(page.getByRole('list', { name: 'Messages' })).toContainText(/The app sent.*Renew the parking permit/s)
  await review(page, 'conversation')
  await button(page, 'Back to the history').click()
  await button(page, 'Clear filters').click()
  await field(page, 'Connection').selectOption('practice')
  await field(page, 'Action').selectOption('practice.book')
  await expect(rows(page)).toHaveText([/car service/])
  await field(page, 'Started until').fill('2020-01-01')
  await expect(heading(page, 'No job matches')).toBeVisible()

  await button(page, 'Summary').click()
  await expect(page.getByRole('main')).toContainText(/Decisions made2Money committed\$85Saved, an estimate35 min/)
  await expect(region(page, 'Outcomes')).toContainText('Rejected1')
  await expect(page.getByRole('img', { name: /Money committed.*at most \$85/ })).toBeVisible()
  await review(page, 'summary')
})

test('a watcher can do the same, is offered no write, and is refused each one', async ({ shell, files }) => {
  const { job } = await seedBooking(shell.folder)
  await seed(shell.folder, async (ask) => {
    await ask('lock.setPasscode', { passcode: PASSCODE })
    await ask('settings.update', { watchMode: true })
  })
  const page = await files.open()
  await expect(page.getByRole('complementary', { name: 'Watch mode' })).toBeVisible()
  await page.keyboard.press('ControlOrMeta+2')
  await expect(rows(page)).toHaveCount(1)
  await expect(button(page, WRITES)).toHaveCount(0)
  await followStory(page)
  await button(page, 'Done').click()
  await expect(button(page, WRITES)).toHaveCount(0)
  await goTo(page, '#/settings/data')
  await expect(page.getByRole('main')).toContainText('Replaces what is here')
  await expect(button(page, WRITES)).toHaveCount(0)

  const writes = {
    'jobs.archive': { jobId: job.id, archived: true },
    'jobs.erase': { jobId: job.id },
    'audit.export': { format: 'json' },
    'backup.create': {},
    'backup.restore': {},
  }
  for (const [method, params] of Object.entries(writes)) {
    const result = await page.evaluate(`(async (method, params) => {
      if (window.whoDecides) return whoDecides.call(method, params)
      const headers = { 'Content-Type': 'application/json' }
      const body = JSON.stringify({ method, params })
      return (await fetch('/api/call', { method: 'POST', headers, body, referrerPolicy: 'same-origin' })).json()
    })(${JSON.stringify(method)}, ${JSON.stringify(params)})`)
    expect(result, method).toMatchObject({ ok: false, error: { code: 'locked' } })
  }
})

test('an altered record is named, leads to its job, and is flagged on every screen', async ({ shell }) => {
  const { timeline } = await seedBooking(shell.folder)
  const { seq } = timeline.find(({ kind }) => kind === 'evidence')!
  const database = new Database(join(shell.folder, 'who-decides.db'))
  database.exec('DROP TRIGGER contents_are_never_changed')
  database.prepare(`UPDATE contents SET body = json_set(body, '$.summary', 'Forged') WHERE seq = ?`).run(seq)
  database.close()

  const page = await shell.open()
  await button(page, 'History').click()
  await button(page, 'Verify').click()
  await expect(page.getByRole('dialog')).toContainText(
    new RegExp(`failed its check.*First bad entryNumber ${seq}Signer`),
  )
  await review(page, 'failed check')
  await button(page, 'Open its job').click()
  await expect(step(page, 'altered')).toBeVisible()
  const banner = page.getByRole('complementary', { name: 'Altered record' })
  await expect(banner).toBeVisible()
  await button(page, 'Settings').click()
  await expect(banner).toBeVisible()
  await review(page, 'broken chain')
})

test('an erased job leaves a tombstone, and its earlier export still opens, read-only', async ({ shell, files }) => {
  const view = await seedBooking(shell.folder)
  const page = await files.open()
  await openJob(page, view)
  await button(page, 'Export').click()
  await review(page, 'export')
  await button(page, /^Save/).click()
  const path = await savedPath(page)
  await button(page, 'Done').click()

  await button(page, 'Archive').click()
  await expect(step(page, 'archive')).toContainText('You archived it')
  await button(page, 'History').click()
  await button(page, 'Look in the archive').click()
  await rows(page).click()
  await button(page, 'Erase').click()
  await expect(page.getByRole('alertdialog')).toContainText('Exports and backups are not touched')
  await expect(button(page, 'Erase for good')).toBeDisabled()
  await page.getByRole('checkbox', { name: /I understand/ }).check()
  await review(page, 'erase')
  await button(page, 'Erase for good').click()
  await expect(region(page, 'Erased job')).toBeVisible()
  expect(await page.content()).not.toMatch(/Juniper|car service/)
  await review(page, 'tombstone')
  await button(page, 'History').click()
  await button(page, 'Verify').click()
  await expect(heading(page, 'The record is intact')).toBeVisible()
  await button(page, 'Done').click()

  await files.choose(page, path, BUNDLE)
  await expect(region(page, 'Verification')).toContainText(/This bundle is intact.*This app’s own key/)
  await review(page, 'bundle')
  await rows(page).click()
  await expect(step(page, 'decision')).toContainText('Juniper')
  await expect(page.getByRole('complementary', { name: 'Bundle' })).toContainText('read-only')
  await expect(button(page, WRITES)).toHaveCount(0)
  await expect(region(page, 'Time on this job')).toHaveCount(0)
  await review(page, 'job in a bundle')

  await button(page, 'Close the bundle').click()
  writeFileSync(path, readFileSync(path, 'utf8').replaceAll('Juniper', 'Jupiter'))
  await files.choose(page, path, BUNDLE)
  await expect(heading(page, 'This bundle failed its check')).toBeVisible()
})

test('a restore brings back the backup, and voids the request that was open in it', async ({ shell, files }) => {
  const view = await seed(shell.folder, runJob)
  const page = await files.open()
  await button(page, 'Settings').click()
  await button(page, 'Your data').click()
  await button(page, /^Back up/).click()
  const path = await savedPath(page)
  await review(page, 'your data')
  await openJob(page, view)
  await button(page, 'Reject').click()
  await expect(region(page, 'Report')).toContainText('Rejected')

  await goTo(page, '#/settings/data')
  await button(page, 'Restore…').click()
  await expect(page.getByRole('alertdialog')).toContainText(/become void.*are paused/)
  await review(page, 'restore')
  await button(page, 'Keep what is here').click()
  await files.choose(page, path, BACKUP)
  await expect(page.getByRole('alertdialog')).toContainText(/1 unfinished job paused.*is kept as/)
  await button(page, 'Done').click()
  await openJob(page, view)
  await expect(step(page, 'restore')).toContainText('You restored a backup')
  await expect(step(page, 'decision')).toHaveCount(0)
  await expect(book(page)).toHaveCount(0)
  await review(page, 'restored job')
  await button(page, 'History').click()
  await button(page, 'Verify').click()
  await expect(page.getByRole('dialog')).toContainText(/The record is intact.*Restored.*signed by the same key/)
  await review(page, 'restored record')
})
