// MCP servers and links, as a person meets them.
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { proposes, reads } from '../support/mcp/job.ts'
import { FILESYSTEM, node } from '../support/mcp/servers.ts'
import { expect } from '../support/shell.ts'
import { describeJob, test, tick } from './reach-world.ts'
import { review } from './review.ts'
import { button, field, goTo, letItLand, region } from './screen.ts'

test.describe.configure({ timeout: 240_000 })

const CROWDED = join(import.meta.dirname, '../support/mcp/crowded.ts')
const STARTED = { timeout: 45_000 }

test('a server runs only with consent, and its read and its write each wait for the person', async ({ reach }) => {
  const { page } = reach
  const list = reach.write('Notes/list.txt', 'Buy milk')
  const written = join(dirname(list), 'new.txt')
  const command = node(FILESYSTEM, dirname(list))
  await goTo(page, '#/settings/accounts')
  await button(page, 'Add server').click()
  await page.getByRole('radio', { name: 'A command' }).check()
  await field(page, 'Name').fill('Notes')
  await field(page, 'Command').fill(command)
  await field(page, 'Environment variables').fill('TOKEN=planted-secret')
  await review(page, 'add-server')
  const asked = await reach.consent('Allow', () => button(page, 'Connect and list its tools').click())
  expect(asked).toContain(FILESYSTEM)
  expect(asked).not.toContain('planted-secret')
  await button(page, 'Choices').click(STARTED)
  await page.getByRole('group', { name: 'read_text_file', exact: true }).getByRole('checkbox').check()
  await review(page, 'tools')
  await button(page, 'Save').click()
  await expect(region(page, 'MCP servers')).toContainText('Choices made for 1 of')
  expect(await page.content()).not.toContain('planted-secret')

  reach.agent(
    reads('read_text_file', { path: `${list}\u200B` }),
    reads('read_text_file', { path: list }),
    proposes('write_file', { path: written, content: 'Buy milk\nBuy bread' }),
  )
  await describeJob(page, 'Add bread to my list')
  await page.locator('input[type=file]').setInputFiles(reach.write('diary.txt', 'Private'))
  await tick(page, 'MCP servers').check()
  await expect(tick(page, 'Notes')).not.toBeChecked()
  await tick(page, 'Notes').check()
  await review(page, 'new-job-server')
  await button(page, 'Start the job').click()

  const card = region(page, 'Decision')
  await expect(card).toContainText(`${list}⟨U+200B⟩`, STARTED)
  await expect(button(page, 'Send it, this once')).toBeEnabled()
  await review(page, 'permit-server')
  await page.keyboard.press('ControlOrMeta+Enter')
  await page.keyboard.press('Enter')
  await letItLand(page)
  await expect(card).toContainText('⟨U+200B⟩')
  await button(page, 'Go on without it').click()
  await expect(card).not.toContainText('⟨U+200B⟩')
  await button(page, 'Send it, this once').click()
  await expect(button(page, 'Call write_file')).toBeEnabled(STARTED)
  await review(page, 'call')
  expect(existsSync(written)).toBe(false)
  await button(page, 'Call write_file').click()
  await expect(region(page, 'Report')).toContainText('Reported by the server, not read back', STARTED)
  await expect(region(page, 'Timeline')).toContainText(/go on without it.*You allowed it.*was begun/)
  await review(page, 'reported')
  expect(readFileSync(written, 'utf8')).toBe('Buy milk\nBuy bread')
})

test('an import says what became of each server, and hundreds of tools can be searched', async ({ reach }) => {
  const { page } = reach
  const mcpServers = { Shop: { command: process.execPath, args: [CROWDED] }, Broken: { args: [] } }
  await goTo(page, '#/settings/accounts')
  await button(page, 'Import servers').click()
  await reach.givePath(reach.write('mcp.json', JSON.stringify({ mcpServers })), { label: 'MCP configuration' })
  await review(page, 'import')
  expect(await reach.consent('Allow', () => button(page, /^(Import|Choose the file…)$/).click())).toContain(CROWDED)
  await expect(page.getByRole('dialog')).toContainText(/Added 1 of 2 servers.*Shop.*Added.*Broken.*Not added/, STARTED)
  await review(page, 'imported')
  await button(page, 'Done').click()

  await button(page, 'Choices').click()
  await expect(page.getByRole('dialog')).toContainText('Showing 50 of 301')
  await review(page, 'many-tools')
  await field(page, 'Search').fill('SHELF 287')
  await button(page, 'Read all').click()
  await expect(page.getByRole('dialog')).toContainText('⟨U+200B⟩<b>The end.</b>')
  await tick(page, 'It only reads').check()
  await page.keyboard.press('Escape')
  await button(page, 'Choices').click()
  await tick(page, 'Only those with a choice').check()
  await expect(page.getByRole('group', { name: 'tool_287' }).getByRole('checkbox')).toBeChecked()
  await button(page, 'Save').click()
  await expect(region(page, 'MCP servers')).toContainText('Choices made for 1 of 301')
  await review(page, 'settings')

  const items = Array.from({ length: 4 }, (_, index) => ({ product: `Part ${index + 1}`, quantity: index + 1 }))
  const note = Array.from({ length: 200 }, (_, index) => `Line ${index + 1} of the note.`).join('\n')
  const order = { items, deliverTo: { address: { street: '12 Juniper Lane', postcode: '01234' }, signed: true } }
  reach.agent(proposes('tool_1', { note, order }, 'Shop'))
  await describeJob(page, 'Order the parts')
  await tick(page, 'MCP servers').check()
  await tick(page, 'Shop').check()
  await button(page, 'Start the job').click()
  const card = region(page, 'Decision')
  await expect(card).toContainText(/items › 4 › quantity4.*postcode01234.*Line 200 of.*Scroll to read all/s, STARTED)
  await review(page, 'many-arguments')
})

test('a link from a file is shown whole and is no link, and a cancelled job closes its request', async ({ reach }) => {
  const { page } = reach
  const url = `https://offers.example/renew?customer=4471&token=${'a1b2c3d4'.repeat(30)}`
  reach.agent({ tool: 'read_file', input: { file: 'letter.txt' } }, { tool: 'read_page', input: { url } })
  await goTo(page, '#/new')
  await page.locator('input[type=file]').setInputFiles(reach.write('letter.txt', `Renew at ${url} today.`))
  await describeJob(page, 'Find out what this letter offers')
  await tick(page, 'Web pages').check()
  await button(page, 'Start the job').click()
  const card = region(page, 'Decision')
  await expect(card).toContainText(url, STARTED)
  await expect(button(page, 'Open it once')).toBeInViewport()
  await expect(page.locator('a[href*="offers.example"]')).toHaveCount(0)
  await review(page, 'permit-link')

  await card.getByText('Details').click()
  const requestId = /"id": "(req_\w+)"/.exec(await card.locator('pre').innerText())![1]
  await button(page, 'Cancel job').click()
  await page.getByRole('alertdialog').getByRole('button', { name: /^Yes/ }).click()
  await expect(region(page, 'Report')).toBeVisible()
  await goTo(page, `${new URL(page.url()).hash}?request=${requestId}`)
  await expect(region(page, 'Closed request')).toContainText(url)
  await expect(button(page, 'Open it once')).toHaveCount(0)
  await review(page, 'permit-closed')
})
