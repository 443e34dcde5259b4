import { execFileSync, spawnSync } from 'node:child_process'
import { type ElectronApplication, expect, type Page } from '@playwright/test'
import type { Menu } from 'electron'
import { PRACTICE } from '../support/packets.ts'
import { askThrough, runJob, test } from './desktop.ts'

const choose = (electron: ElectronApplication, id: string) =>
  electron.evaluate(({ Menu }, item) => void Menu.getApplicationMenu()!.getMenuItemById(item)!.click({}), id)

async function commandsHeardBy(page: Page) {
  const heard = await page.evaluateHandle(() => {
    const ids: string[] = []
    whoDecides.subscribe((event) => event.type === 'command' && ids.push(event.id))
    return ids
  })
  return () => heard.jsonValue()
}

test('the menu sends its commands to the page, leaves the keys to it, and decides nothing', async ({ desktop }) => {
  const page = await desktop.launch()
  const heard = await commandsHeardBy(page)
  const keys = await page.evaluateHandle(() => {
    const pressed: string[] = []
    // A key that the page leaves unhandled is the one that would go on to the menu.
    addEventListener('keydown', (event) => (event.stopImmediatePropagation(), pressed.push(event.key)), true)
    return pressed
  })
  execFileSync('xdotool', ['key', 'ctrl+n'])
  await expect.poll(() => keys.jsonValue()).toContain('n')
  await page.waitForTimeout(300)
  expect(await heard()).toEqual([])

  const ids = await desktop.electron.evaluate(({ Menu }) =>
    Menu.getApplicationMenu()!.items.flatMap(({ submenu }) =>
      submenu!.items.flatMap(({ id, role }) => (!role && id !== 'diagnostics' && id) || []),
    ),
  )
  expect(ids).toEqual([
    'newJob',
    'practice',
    'settings',
    'lock',
    'inbox',
    'timeSaved',
    'history',
    'routines',
    'palette',
  ])
  for (const id of ids) await choose(desktop.electron, id)
  await expect.poll(heard).toEqual(ids)
})

test('with no window, a command opens one at its page, and Lock locks without one', async ({ desktop }) => {
  let page = await desktop.launch()
  await askThrough(page)('lock.setPasscode', { passcode: 'correct horse' })
  const routes = { newJob: 'new', settings: 'settings', timeSaved: 'time-saved', history: 'history' }
  for (const [id, route] of Object.entries(routes)) {
    await desktop.closeWindow()
    const opened = desktop.electron.waitForEvent('window')
    await choose(desktop.electron, id)
    await expect(await opened).toHaveURL(`who-decides://app/#/${route}`)
  }
  await desktop.closeWindow()
  await choose(desktop.electron, 'lock')
  expect(await desktop.windows()).toEqual([])
  const opened = desktop.electron.waitForEvent('window')
  await choose(desktop.electron, 'inbox')
  page = await opened
  await page.waitForLoadState()
  expect((await askThrough(page)('lock.status', {})).state).toBe('locked')
})

test('About opens', async ({ desktop }) => {
  await desktop.launch()
  await choose(desktop.electron, 'about')
  await expect
    .poll(() => spawnSync('xdotool', ['search', '--onlyvisible', '--name', '^About Who Decides']).status)
    .toBe(0)
})

test('the tray lists the open requests, opens one, and hides them when locked', async ({ desktop }) => {
  const page = await desktop.launch()
  const ask = askThrough(page)
  // Nothing here draws a tray, and Electron has no way to ask for one, so its menu is noted on the way in.
  const tray = await desktop.electron.evaluateHandle(({ Tray }) => {
    const seen: { menu?: Menu } = {}
    // oxlint-disable-next-line typescript/unbound-method -- It is called with its tray below.
    const { setContextMenu } = Tray.prototype
    Tray.prototype.setContextMenu = function (menu) {
      setContextMenu.call(this, (seen.menu = menu!))
    }
    return seen
  })
  const labels = () => tray.evaluate(({ menu }) => menu?.items.map(({ label }) => label).filter(Boolean))
  const always = ['Open Who Decides', 'New job', 'Quit Who Decides']
  const { job, request } = await runJob(page, { ...PRACTICE, objective: 'Service & wash' })
  await expect.poll(labels).toEqual(['1 job needs you', 'Practice: Service && wash', ...always])

  await ask('lock.setPasscode', { passcode: 'correct horse' })
  await desktop.closeWindow()
  const opened = desktop.electron.waitForEvent('window')
  await tray.evaluate(({ menu }) => void menu!.items[1]!.click({}))
  await expect(await opened).toHaveURL(`who-decides://app/#/jobs/${job.id}?request=${request!.id}`)

  await tray.evaluate(({ menu }) => void menu!.items.find(({ label }) => label === 'Lock')!.click({}))
  await expect.poll(labels).toEqual(['Something is waiting', ...always])
})
