// Folders and files, as a person meets them.
import { readdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pdfOf, STATEMENT } from '../documents/samples.ts'
import { expect } from '../support/shell.ts'
import { describeJob, drag, test, tick } from './reach-world.ts'
import { propose } from './real-world.ts'
import { review } from './review.ts'
import { button, goTo, heading, region } from './screen.ts'

test.describe.configure({ timeout: 180_000 })

test('a folder is granted with consent, ticked for a job, and gets the receipts that were ticked', async ({
  reach,
}) => {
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
  await expect(tick(page, 'Save a new file')).toBeChecked()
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

const answer = (words: string) => ({ tool: 'finish', input: { result: 'done', words } })

test('a ready-made job asks for its statement, and each figure of its answer opens its rows', async ({ reach }) => {
  const { page } = reach
  reach.agent({ tool: 'find_recurring', input: { files: ['bank.csv'] } }, answer('Streamly went up to €15.99.'))
  await goTo(page, '#/new')
  await button(page, /subscriptions/i).click()
  await button(page, 'Continue').click()
  await expect(page.getByText('or hand it a file')).toBeVisible()
  await review(page, 'needs-a-file')
  await drag(page, 'h1', [reach.write('bank.csv', STATEMENT)])
  await expect(page.getByText('or hand it a file')).toBeHidden()
  await button(page, 'Start the job').click()
  await expect(heading(page, 'Answered')).toBeVisible({ timeout: 45_000 })
  const figure = region(page, 'Report').getByRole('listitem').filter({ hasText: '€15.99 monthly' })
  await expect(figure).toBeInViewport()
  await review(page, 'answer')
  await button(figure, 'Source').click()
  await expect(page.getByRole('dialog').locator('mark')).toContainText('bank.csv, row 9: 4 Nov 2026')
  await review(page, 'rows')
})

test('files that are dropped before the job is drafted are each checked, and go with it', async ({ reach }) => {
  const { page } = reach
  const quotes = [
    reach.write('Juniper.PDF', pdfOf(['Juniper Lane Garage', 'Total $139.00'])),
    reach.write('harbour.txt', 'Harbour Motors. Total $165.00'),
  ]
  const sums = [
    { in: 'Juniper.PDF', amounts: [{ amount: '$139.00' }] },
    { in: 'harbour.txt', amounts: [{ amount: '$165.00' }] },
  ]
  reach.agent(
    ...sums.map((sum) => ({ tool: 'read_file', input: { file: sum.in } })),
    { tool: 'add_amounts', input: { sums } },
    // It is corrected once, and then the person is warned.
    ...Array.from({ length: 2 }, () => answer('Juniper is cheaper, and may go down to $99.')),
  )
  await goTo(page, '#/new')
  await button(page, 'Continue').waitFor()
  await page.locator('input[type=file]').waitFor({ state: 'attached' })
  await drag(page, 'textarea', quotes, false)
  await expect(page.getByText('Drop to hand the files')).toBeVisible()
  await review(page, 'dragging')
  await drag(page, 'textarea', [...quotes, reach.write('broken.pdf', 'Not a PDF'), reach.write('extra.txt', 'Extra')])
  const files = page.getByRole('list', { name: 'Files' })
  await expect(files).not.toContainText('Reading it', { timeout: 60_000 })
  await expect(files).toContainText(/Juniper.PDF 2 pages.*broken.pdf It can.t be used/s)
  await button(page, 'Remove extra.txt').click()
  await review(page, 'dropped')
  await describeJob(page, 'Which of these is cheaper?')
  await expect(tick(page, 'Your documents')).toBeChecked()
  await review(page, 'dropped-step-2')
  await button(page, 'Start the job').click()
  const report = region(page, 'Report')
  await expect(report).toContainText(/mentions \$99.*\$139 \(lowest\).*\$26 more/s, { timeout: 60_000 })
  await review(page, 'compared')
  await button(report, 'Source').first().click()
  await expect(page.getByRole('dialog').locator('[aria-current]')).toContainText(/page 2.*Total \$139.00/s)
  expect(JSON.stringify(reach.model.calls)).not.toMatch(/broken\.pdf|extra\.txt/)
})

test('a folder that is added on the form is ticked, and the job can be saved as a routine', async ({ reach }) => {
  const { page } = reach
  const papers = dirname(reach.write('Papers/a.txt', 'A'))
  reach.agent()
  await describeJob(page, 'Look through my papers and https://example.org/prices')
  await button(page, 'Add folder').click()
  await reach.givePath(papers, { opener: 'Choose…', label: 'Folder' })
  await reach.consent('Allow', () => button(page, 'Grant this folder').click())
  await expect(tick(page, papers)).toBeChecked()
  await page.getByRole('radio', { name: 'On a schedule' }).check()
  await page.locator('.repeat-choice').getByRole('textbox').fill('every year on 1 July at 9')
  await review(page, 'new-routine')
  await button(page, 'Save the routine').click()
  await expect(page).toHaveURL(/#\/routines\/rtn_/)
})
