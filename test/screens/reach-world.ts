// The app with a scripted model and a temporary home of real files, and the native dialogs' answers.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import type { Page } from '@playwright/test'
import { type ModelServer, startModelServer } from '../support/model/server.ts'
import { FINISH } from '../support/packets.ts'
import { test as base, expect } from '../support/shell.ts'
import { review } from './review.ts'
import { button, field, goTo, heading } from './screen.ts'
import { seed } from './seed.ts'

type Turn = { tool: string; input?: object }

interface Reach {
  page: Page
  home: string
  model: ModelServer
  isDesktop: boolean
  write(path: string, content: string | Uint8Array): string
  /** The agent takes these turns. The drafting of limits finds none. */
  agent(...turns: Turn[]): void
  /** Gives a path to the open sheet: through the dialog that `opener` opens, or by typing it into `label`. */
  givePath(path: string, steps: { opener?: string; label: string }): Promise<void>
  /** Does what asks for consent, answers, and returns all that was asked. */
  consent(answer: 'Allow' | 'Cancel', start: () => Promise<void>): Promise<string>
}

export const test = base.extend<{ reach: Reach }>({
  async reach({ shell, electronDesktop }, provide) {
    const home = realpathSync(mkdtempSync(join(tmpdir(), 'home-')))
    const model = await startModelServer('openai-compatible', [FINISH])
    await seed(shell.folder, (ask) => ask('settings.update', { undoSeconds: 0, welcomed: true }))
    const page = await shell.open(model.env)
    await page.getByRole('navigation').waitFor()
    const electron = electronDesktop?.electron
    await provide({
      page,
      home,
      model,
      isDesktop: Boolean(electron),
      write(name, content) {
        const path = join(home, name)
        mkdirSync(dirname(path), { recursive: true })
        writeFileSync(path, content)
        return path
      },
      agent(...turns) {
        model.script = ({ tools }) =>
          (JSON.stringify(tools).includes('set_limits')
            ? { tool: 'set_limits' }
            : (turns.shift() ?? FINISH)) as typeof FINISH
      },
      async givePath(path, { opener, label }) {
        if (!electron) return page.getByRole('dialog').getByRole('textbox', { name: label }).fill(`"${path}"`)
        await electron.evaluate(({ dialog }, chosen) => {
          dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [chosen] })
        }, path)
        if (opener) await button(page, opener).click()
      },
      async consent(answer, start) {
        if (!electron) {
          await start()
          const sheet = page.getByRole('alertdialog', { name: 'Do you allow this?' })
          const text = await sheet.innerText()
          await review(page, 'consent')
          await button(sheet, answer).click()
          return text
        }
        const asked = await electron.evaluateHandle(({ dialog }, pressed) => {
          const details: string[] = []
          dialog.showMessageBox = async (...args: unknown[]) => {
            const { detail, buttons } = args.at(-1) as { detail: string; buttons: string[] }
            details.push(detail)
            return { response: buttons.indexOf(pressed), checkboxChecked: false }
          }
          return details
        }, answer)
        await start()
        await expect.poll(() => asked.jsonValue(), { timeout: 45_000 }).toHaveLength(1)
        return (await asked.jsonValue()).join('\n\n')
      },
    })
    await shell.close()
    await model.close()
    rmSync(home, { recursive: true, force: true })
  },
})

/** Drags files over an element. Without `drop`, they are left hovering. Returns whether the page took the last event. */
export function drag(page: Page, selector: string, paths: string[], drop = true) {
  const files = paths.map((path) => ({ name: basename(path), base64: readFileSync(path, 'base64') }))
  return page.evaluate(`{
    const dataTransfer = new DataTransfer()
    for (const { name, base64 } of ${JSON.stringify(files)})
      dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name))
    const target = document.querySelector(${JSON.stringify(selector)})
    const types = ['dragenter', 'dragover', ...(${drop} ? ['drop'] : [])]
    types.map((type) => !target.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }))).at(-1)
  }`)
}

export const tick = (page: Page, name: string | RegExp) => page.getByRole('checkbox', { name })

export async function describeJob(page: Page, objective: string) {
  await goTo(page, '#/new')
  await field(page, 'What do you want done?').fill(objective)
  await button(page, 'Continue').click()
  await expect(heading(page, 'Check what it may do')).toBeVisible()
}
