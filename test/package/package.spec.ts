import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { listPackage } from '@electron/asar'
import { FuseState, FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import { expect } from '@playwright/test'
import { FUSES } from '../../scripts/fuses.ts'
import { pdfOf } from '../documents/samples.ts'
import { drag } from '../screens/reach-world.ts'
import { book, button, field, goTo, region } from '../screens/screen.ts'
import { ledgerIn } from '../support/folder.ts'
import { startModelServer } from '../support/model/server.ts'
import { test } from './packaged-app.ts'

test('the package does the practice job and erases it, outside the checkout', async ({ launch, folder }) => {
  const { page, quit } = await launch()
  await button(page, 'Try the practice job').click()
  await button(page, 'Start the job').click()
  await book(page).click()
  await expect(region(page, 'Report')).toContainText('Done and read back', { timeout: 30_000 })
  expect(ledgerIn(folder)).toMatchObject([{ provider: 'Juniper Lane Garage' }])
  // Erasing loads SQLite on another thread, from inside the archive.
  const erased = await page.evaluate(`whoDecides.call('jobs.list', { group: 'done' })
    .then(({ value }) => whoDecides.call('jobs.erase', { jobId: value.jobs[0].id }))`)
  expect(erased).toMatchObject({ ok: true, value: { job: { erased: true } } })
  expect(await quit()).toBe(0)
})

test('a dropped PDF is read, by the worker inside the package', async ({ launch, folder }) => {
  const model = await startModelServer('openai-compatible', [])
  const { page } = await launch(model.env)
  const file = join(folder, 'bill.pdf')
  writeFileSync(file, pdfOf(['Water bill', 'Amount due', 'Terms']))
  await page.getByRole('navigation').waitFor()
  await goTo(page, '#/new')
  await field(page, 'What do you want done?').waitFor()
  await drag(page, 'main', [file])
  await expect(page.getByRole('list', { name: 'Files' }))
    .toContainText('bill.pdf 3 pages')
    .finally(() => model.close())
})

test("it holds the app, its icons and this system's SQLite, and nothing else", ({ built }) => {
  const files = listPackage(built.archive, { isPack: false })
  const wanted =
    /^\/(package\.json|out(\/(main|preload|renderer).*)?|resources(\/icon-small\.png|\/tray.*)?|node_modules(\/better-sqlite3.*)?)$/
  expect(files.filter((file) => !wanted.test(file) || /\.(c|h|cpp|map|ts)$|cli\.cjs/.test(file))).toEqual([])
  expect(files).toEqual(expect.arrayContaining(['/resources/icon-small.png', '/resources/tray/waiting.png']))

  const sqlite = `node_modules/better-sqlite3/prebuilds/linux-${process.arch}.node`
  expect(files.filter((file) => file.endsWith('.node'))).toEqual([`/${sqlite}`])
  const unpacked = readdirSync(`${built.archive}.unpacked`, { recursive: true, encoding: 'utf8' })
  expect(unpacked.filter((file) => file.includes('.'))).toEqual([sqlite])
})

test('it comes with the licences of what it bundles', ({ built }) => {
  const folder = join(built.resources, 'licenses')
  const text = readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .join('\n')
  for (const name of ['## @strands-agents/sdk', '## imapflow', '## react-dom', 'PDF.js', 'Joshua Wise'])
    expect(text).toContain(name)
})

test('each fuse of its binary is as stated', async ({ built }) => {
  const { version: _, ...wire } = await getCurrentFuseWire(built.binary)
  const found = Object.entries(wire).map(([position, state]) => [FuseV1Options[position], state === FuseState.ENABLE])
  expect(found.length).toBeGreaterThan(FuseV1Options.OnlyLoadAppFromAsar)
  expect(FUSES).toMatchObject(Object.fromEntries(found))
})
