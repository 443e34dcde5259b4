// test/servers/secrets.test.ts, for the window: with the real keyring, and with all that crosses IPC or enters a dialog.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { type ElectronApplication, expect } from '@playwright/test'
import { PLANTED } from '../secrets/planted.ts'
import { filesIn } from '../secrets/search.ts'
import { FORMATS, lookAtEverything, personAsking, startWorld, tryPasscode } from '../secrets/world.ts'
import { askThrough, test } from './desktop.ts'

/** Answers the dialogs too. It returns a function that gives all that was noted. */
async function noteAllThatIsShown(electron: ElectronApplication, saveIn: string) {
  const noted = await electron.evaluateHandle(({ BrowserWindow, dialog, ipcMain }, folder) => {
    const all = { results: [] as unknown[], events: [] as unknown[], dialogs: [] as unknown[] }
    // Electron has no public way to hear a handler's answer, and the page's own calls must be among them.
    const handlers: Map<string, Function> = ipcMain['_invokeHandlers']
    for (const [channel, handler] of handlers)
      handlers.set(channel, async (...args: unknown[]) => {
        const result = await handler(...args)
        all.results.push(result)
        return result
      })
    const { webContents } = BrowserWindow.getAllWindows()[0]!
    const send = webContents.send.bind(webContents)
    webContents.send = (...args) => (all.events.push(args), send(...args))
    Object.assign(dialog, {
      showMessageBox: async (_window: unknown, options: unknown) => (all.dialogs.push(options), { response: 1 }),
      showSaveDialog: async () => ({ filePath: `${folder}/${all.dialogs.push('save')}` }),
    })
    return all
  }, saveIn)
  return async () =>
    Object.fromEntries(Object.entries(await noted.jsonValue()).map(([name, each]) => [name, JSON.stringify(each)]))
}

for (const [signIn, kinds] of [
  ['an API key', ['mailbox', 'calDav', 'mcpProgram']],
  ['AWS keys', ['feed', 'mcpAddress']],
] as const)
  test(`keeps secret what the keyring has sealed: ${signIn}, ${kinds.join(', ')}`, async ({ desktop }) => {
    test.setTimeout(300_000)
    const world = await startWorld(signIn, [...kinds])
    try {
      Object.assign(desktop.env, world.base)
      const taken = join(desktop.folder, 'taken')
      mkdirSync(taken)
      let printed = ''
      const launch = async () => {
        const page = await desktop.launch({ keyring: true })
        const { stdout, stderr } = desktop.electron.process()
        for (const stream of [stdout!, stderr!]) stream.on('data', (chunk) => (printed += chunk))
        return { page, ask: askThrough(page), noted: await noteAllThatIsShown(desktop.electron, taken) }
      }

      const first = await launch()
      await first.ask('settings.update', { welcomed: true })
      const ids = await world.saveAll(first.ask)
      expect(await first.ask('model.get', {})).toMatchObject({ hasSecret: true, secretsKeptIn: 'keychain' })
      expect(world.leaksIn({ ...(await first.noted()), ...filesIn(desktop.folder) })).toEqual([])
      // From here on, each secret that is used has been unsealed.
      await desktop.end('quit')

      const { page, ask, noted } = await launch()
      await world.workWithAll(personAsking(ask), ids)
      await lookAtEverything(ask, world)
      for (const format of FORMATS) await ask('audit.export', { format })
      await ask('backup.create', {})
      await tryPasscode(ask)
      // One is typed, since Chromium could keep what a form held.
      await ask('lock.signOut', {})
      await page.reload()
      await page.getByLabel('Passcode').fill(PLANTED.passcode)
      await page.keyboard.press('Enter')
      await expect(page.getByRole('heading', { name: 'Needs you' })).toBeVisible()

      const profile = await desktop.electron.evaluate(({ app }) => app.getPath('userData'))
      const clipboard = await desktop.electron.evaluate((electron) => electron.clipboard.readText())
      const shown = { ...(await noted()), clipboard, page: await page.content() }
      const log = filesIn(desktop.folder)[join(desktop.folder, 'who-decides.db-wal')]!
      await desktop.end('quit')
      expect(world.leaksIn({ ...shown, log, printed, ...filesIn(desktop.folder), ...filesIn(profile) })).toEqual([])

      expect(shown).toMatchObject({
        results: expect.stringContaining('Echo: '),
        events: expect.stringContaining('jobs_changed'),
        dialogs: expect.stringContaining('Do you allow this?'),
        clipboard: expect.stringContaining('Electron'),
      })
      expect(Object.keys(filesIn(taken))).toHaveLength(FORMATS.length + 2)
      expect(Object.keys(filesIn(profile)).length).toBeGreaterThan(1)
    } finally {
      await world.stop()
    }
  })
