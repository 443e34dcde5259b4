// Folders, files, links and servers, as a person meets them.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { expect } from '../support/shell.ts'
import { drag, test } from './reach-world.ts'
import { propose } from './real-world.ts'
import { review } from './review.ts'
import { button, field, goTo, heading, region } from './screen.ts'

test.describe.configure({ timeout: 180_000 })

const tick = (page: Page, name: string | RegExp) => page.getByRole('checkbox', { name })

async function describeJob(page: Page, objective: string) {
  await goTo(page, '#/new')
  await field(page, 'What do you want done?').fill(objective)
  await button(page, 'Continue').click()
  await expect(heading(page, 'Check what it may do')).toBeVisible()
}

test('a folder is granted with consent, ticked for a job, and gets the receipts that were ticked', async ({ reach }) => {
  const { page, home } = reach
  const numbers = Array.from({ length: 30 }, (_, index) => index + 101)
  for (const number of numbers) reach.write(`Papers/scan-${number}.txt`, `Receipt ${number}`)
  const papers = join(home, 'Papers')
  await goTo(page, '#/settings/accounts')
  await review(page, 'settings-empty')
  await button(page, 'Add folder').click()
  await expect(page.getByRole('dialog').getByRole('radio')).toHaveCount(0)
  await expect(page.getByRole('dialog')).not.toContainText(/sign in|password/i)
  await reach.givePath(papers, { opener: 'Choose…', label: 'Folder' })
  await review(page, 'add-folder')
  const grant = () => button(page, 'Grant this folder').click()
  expect(await reach.consent('Cancel', grant)).toContain(papers)
  await expect(page.getByText('No folder yet')).toBeAttached()
  await reach.consent('Allow', grant)
  await expect(region(page, 'Documents')).toContainText(papers)

  const actions = numbers.map((number) => ({
    kind: 'documents.save',
    input: { text: `Paid ${number}`, folder: 'Papers/Filed', name: `Juniper Lane Garage ${number}` },
  }))
  reach.agent({ tool: 'list_files' }, propose([{ batch: true, actions }]))
  await describeJob(page, 'File my receipts')
  await tick(page, 'Your documents').check()
  await expect(tick(page, papers)).not.toBeChecked()
  await expect(page.getByText('Tick each folder that this job may use')).toBeVisible()
  await review(page, 'no-folder-ticked')
  await button(page, 'Start the job').click()
  await expect(page.getByRole('alert')).toContainText('has no folder')
  await tick(page, papers).check()
  await tick(page, 'Save a new file').check()
  await button(page, 'Start the job').click()

  await tick(page, 'Garage 102').uncheck()
  await review(page, 'thirty-receipts')
  await button(page, 'Do 29 of 30 items').click()
  await expect(region(page, 'Report')).toContainText(/Garage 102.*Left out by you.*29 of 30: read back/, {
    timeout: 60_000,
  })
  await review(page, 'thirty-filed')
  expect(readdirSync(join(papers, 'Filed'))).toHaveLength(29)
})

test('a file that is dropped where nothing takes it is not opened', async ({ reach }) => {
  expect(await drag(reach.page, 'main', [reach.write('note.txt', 'Hello')])).toBe(true)
})
