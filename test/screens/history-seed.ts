// A small history that is not practice, made through the real engine, and the files that go in and out of it.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import type { DecisionResponse } from '../../schemas/types.generated.ts'
import { App } from '../../src/main/api/app.ts'
import { TestClock } from '../support/clock.ts'
import { ERRANDS, errands, proposeErrands } from '../support/errands.ts'
import { startModelServer } from '../support/model/server.ts'
import { FINISH } from '../support/packets.ts'
import { test as base } from '../support/shell.ts'
import { button, field } from './screen.ts'
import { DAY, decisionOn, runJob, seed } from './seed.ts'

const APPROVE: DecisionResponse = { verb: 'approve', optionId: '1' }

export async function seedPaidErrand(folder: string, objective: string, cost: number, daysAgo = 0, response = APPROVE) {
  const model = await startModelServer('openai-compatible', [proposeErrands([{ name: 'the errand', cost }]), FINISH])
  const clock = new TestClock(new Date(Date.now() - daysAgo * DAY).toISOString())
  const env = { ...model.env, WD_DATA_DIR: folder }
  const app = await App.open({ ownWithin: 0, env, clock, connections: [errands().connection] })
  try {
    const ask = app.through('cli')
    const view = await runJob(ask, { ...ERRANDS, objective, manualMinutes: 35 })
    await ask('requests.decide', { ...decisionOn(view), response, undoSeconds: 0 })
    return await ask('jobs.follow', { jobId: view.job.id })
  } finally {
    await app.close()
    await model.close()
  }
}

/** The practice job, with its second option approved and a replay of that approval refused. */
export function seedBooking(folder: string) {
  return seed(folder, async (ask) => {
    const view = await runJob(ask)
    const response = { verb: 'approve', optionId: view.request!.options[1]!.id } as const
    const approve = () => ask('requests.decide', { ...decisionOn(view), response, undoSeconds: 0 })
    await approve()
    await ask('jobs.follow', { jobId: view.job.id })
    await approve().catch(() => {})
    return ask('jobs.get', { jobId: view.job.id })
  })
}

interface Files {
  /** Starts the app with a temporary folder as the place where it saves. */
  open(): Promise<Page>
  /** Opens a sheet that wants a file, and gives it this one. */
  choose(page: Page, path: string, steps: { opener: string; label: string; confirm: RegExp }): Promise<void>
}

export const test = base.extend<{ files: Files }>({
  async files({ shell, electronDesktop }, provide) {
    const home = mkdtempSync(join(tmpdir(), 'who-decides-home-'))
    await provide({
      async open() {
        if (!electronDesktop) return shell.open({ HOME: home, USERPROFILE: home })
        const page = await shell.open()
        await electronDesktop.electron.evaluate(({ dialog }, folder) => {
          dialog.showSaveDialog = async (...args: unknown[]) => {
            const { defaultPath } = args.at(-1) as { defaultPath: string }
            return { canceled: false, filePath: `${folder}/${defaultPath.split(/[\\/]/).at(-1)}` }
          }
        }, home)
        return page
      },
      async choose(page, path, { opener, label, confirm }) {
        await electronDesktop?.electron.evaluate(({ dialog }, chosen) => {
          dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [chosen] })
        }, path)
        await button(page, opener).click()
        if (!electronDesktop) await field(page, label).fill(path)
        // The window asks for a bundle at once. Everything else is confirmed in the sheet.
        if (!electronDesktop || opener !== 'Open a bundle') await button(page, confirm).click()
      },
    })
    rmSync(home, { recursive: true, force: true })
  },
})
