import { expect } from '@playwright/test'
import { lastLogLines } from '../../src/main/api/log/log-files.ts'
import { PRACTICE } from '../support/packets.ts'
import { runJob, test } from './desktop.ts'

test('Help copies diagnostics that tell of a crashed page and an uncaught error, and quote neither', async ({
  desktop,
}) => {
  const page = await desktop.launch()
  await runJob(page, { ...PRACTICE, objective: 'Service the car of Zebulon' })
  await desktop.electron.evaluate(({ webContents }) => {
    void Promise.reject(new RangeError('Zebulon'))
    process.kill(webContents.getAllWebContents()[0]!.getOSProcessId(), 'SIGKILL')
  })
  await expect.poll(async () => (await lastLogLines(desktop.folder, 10)).join()).toContain('page_gone')

  await desktop.electron.evaluate(
    ({ Menu }) => void Menu.getApplicationMenu()!.getMenuItemById('diagnostics')!.click({}),
  )
  const copied = () => desktop.electron.evaluate(({ clipboard }) => clipboard.readText())
  await expect.poll(copied).toContain('"event":"page_gone","reason":"killed"')
  expect(await copied()).toMatch(/^Who Decides .*\nElectron \d.*"where":"uncaught","error":\{"type":"RangeError"/s)
  expect(await copied()).not.toMatch(new RegExp(`Zebulon|${desktop.folder}`))
})
