// From a click to the frame that shows its result, in the window and in the console.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { _electron, expect, type Locator, type Page } from '@playwright/test'
import { launchChromium } from '../../test/browser/chromium.ts'
import { book, button, goTo } from '../../test/screens/screen.ts'
import { startModelServer } from '../../test/support/model/server.ts'
import { FINISH } from '../../test/support/packets.ts'
import { build, CLI, electronPath, environment, owning, ROOT } from './built.ts'
import { amount, type Figure, type Row, type Setting } from './figures.ts'
import { historyFolders } from './history-folder.ts'
import { seedBatch, seedLongJob } from './large-jobs.ts'
import { offersFile, withApp } from './seeds.ts'
import { median, timed } from './timing.ts'

type Open = (env: Record<string, string>, held: AsyncDisposableStack) => Promise<Page>

const PATIENCE = 60_000

/** Looks on every frame, as Playwright's own waiting looks ever more seldom. */
async function drawn(page: Page, selector: string, words = ''): Promise<void> {
  await page.evaluate(`new Promise((resolve, reject) => {
    const [selector, words] = ${JSON.stringify([selector, words])}
    const late = performance.now() + ${PATIENCE}
    const look = () => {
      if ([...document.querySelectorAll(selector)].some((each) => each.textContent.includes(words))) setTimeout(resolve)
      else if (performance.now() > late) reject(new Error('The page never showed ' + selector + ' ' + words))
      else requestAnimationFrame(look)
    }
    requestAnimationFrame(look)
  })`)
}

async function press(target: Locator, selector: string, words: string): Promise<number> {
  await expect(target).toBeEnabled({ timeout: PATIENCE })
  const element = await target.elementHandle()
  return timed(() => element!.dispatchEvent('click').then(() => drawn(target.page(), selector, words)))
}

function visit(page: Page, hash: string, selector: string, words = ''): Promise<number> {
  return timed(() => goTo(page, hash).then(() => drawn(page, selector, words)))
}

async function screens(open: Open, setting: Setting): Promise<Figure[]> {
  build()
  const { newFolder, isQuick } = setting
  const { long } = await historyFolders(setting)
  const times = new Map<string, number[]>()
  const note = (what: string, time: number): void => void times.set(what, [...(times.get(what) ?? []), time])
  async function on(folder: string, work: (page: Page) => Promise<void>, env?: Record<string, string>): Promise<void> {
    await withApp(folder, (ask) => ask('settings.update', { undoSeconds: 0, welcomed: true }))
    await using held = new AsyncDisposableStack()
    const page = await open(environment(folder, env), held)
    await drawn(page, '.group')
    await work(page)
  }

  async function practice(page: Page, which: string, offers?: string): Promise<void> {
    await visit(page, '#/practice', 'button', 'Start the job')
    if (offers) {
      const file = { name: 'offers.csv', mimeType: 'text/csv', buffer: Buffer.from(offers) }
      const check = () =>
        page
          .locator('[type=file]')
          .setInputFiles(file)
          .then(() => drawn(page, 'main', '50,000'))
      note('Checking a file of 50,000 offers', await timed(check))
    }
    note(`Start to card, ${which}`, await press(button(page, 'Start the job'), 'button', 'Book '))
    note(`Approve to outcome, ${which}`, await press(book(page), 'main', 'Done and read back'))
  }

  for (let round = 0; round < (isQuick ? 1 : 3); round++) {
    const folder = newFolder()
    const longJob = await seedLongJob(folder, 50)
    await on(folder, async (page) => {
      await practice(page, 'the first job')
      await practice(page, 'a later job')
      await practice(page, '50,000 offers', offersFile(50_000))
      note('Opening a job of 50 rounds', await visit(page, `#/jobs/${longJob.job.id}`, 'button', 'Book '))
    })

    const batch = await seedBatch(folder, newFolder(), 100)
    const model = await startModelServer('openai-compatible', [FINISH])
    const decide = async (page: Page): Promise<void> => {
      note('Opening a batch of 100 files', await visit(page, `#/jobs/${batch.job.id}`, 'button', '100 items'))
      note('Approve to outcome, that batch', await press(button(page, /100 items/), 'main', '100 of 100: read back'))
    }
    await on(folder, decide, model.env).finally(() => model.close())

    await on(long.folder, async (page) => {
      note(`Opening the history of ${amount(long.jobs)} jobs`, await visit(page, '#/history', '.history-row'))
      const search = () =>
        page
          .getByRole('searchbox')
          .fill('invoice')
          .then(() => drawn(page, '.snippet mark'))
      note('Searching it, with the pause after typing', await timed(search))
    })
  }
  return [...times].map(([what, each]) => ({ what, value: median(each), unit: 'ms' }))
}

export async function inWindow(setting: Setting): Promise<Row[]> {
  const executablePath = electronPath()
  const open: Open = async (env, held) =>
    held.use(await _electron.launch({ executablePath, args: [ROOT], env })).firstWindow()
  return [{ title: 'The window', figures: await screens(open, setting) }]
}

export async function inConsole(setting: Setting): Promise<Row[]> {
  await using browser = await launchChromium()
  const starts: number[] = []
  const open: Open = async (env, held) => {
    const page = held.use(await browser.newPage({ viewport: { width: 1120, height: 780 } }))
    const began = performance.now()
    const server = spawn(process.execPath, [CLI, 'console', '--json'], { env, stdio: ['ignore', 'pipe', 'inherit'] })
    held.use(owning(server))
    const [line] = await once(createInterface(server.stdout), 'line', { signal: AbortSignal.timeout(PATIENCE) })
    await page.goto(JSON.parse(line).url)
    await drawn(page, '.group')
    starts.push(performance.now() - began)
    return page
  }
  const figures = await screens(open, setting)
  return [
    { title: 'The console', figures: [{ what: 'Start to the inbox', value: median(starts), unit: 'ms' }, ...figures] },
  ]
}
