// Nothing is decided by a key or a click that was meant for something else, or by a request that has gone stale.
import type { Page } from '@playwright/test'
import { ledgerIn } from '../support/folder.ts'
import { startModelServer } from '../support/model/server.ts'
import { GOOD_RUN } from '../support/packets.ts'
import { expect, test } from '../support/shell.ts'
import { book, button, field, goTo, heading, letItLand, openPalette, region } from './screen.ts'
import { DAY, decisionOn, runJob, seed } from './seed.ts'

async function expectUndecided(page: Page) {
  await letItLand(page)
  await expect(page.locator('[data-kind=decision]')).toHaveCount(0)
}

test('a card takes no focus on arrival, and no stray key or click decides it', async ({ shell }) => {
  const mayAnswer = Promise.withResolvers<void>()
  const model = await startModelServer('openai-compatible', ({ index }) =>
    mayAnswer.promise.then(() => GOOD_RUN[index]!),
  )
  const page = await shell.open(model.env)
  const { keyboard } = page
  await button(page, 'Try the practice job').click()
  await expect(heading(page, 'Check what it may do')).toBeFocused()

  await test.step('the keys that started the job are still down when its card comes', async () => {
    await keyboard.down('ControlOrMeta')
    await keyboard.down('Enter')
    await expect(region(page, 'Progress')).toBeVisible()
    mayAnswer.resolve()
    await expect(book(page)).toBeEnabled()
    await expect(region(page, 'Decision').locator(':focus')).toHaveCount(0)
    await keyboard.down('Enter')
    await keyboard.up('Enter')
    await keyboard.up('ControlOrMeta')
    await expectUndecided(page)
  })

  await test.step('Enter, Space and Esc, alone or while typing', async () => {
    for (const key of ['Enter', 'Space', 'Escape', 'r', 'Enter', 'Escape']) await keyboard.press(key)
    await button(page, 'Send back').click()
    await keyboard.type('Not before ten\nreally')
    await expect(field(page, 'What should be different?')).toHaveValue('Not before ten\nreally')
    await keyboard.press('Escape')
    await expectUndecided(page)
  })

  await test.step('the commit key behind a dialog', async () => {
    await button(page, /ruled out/).click()
    await keyboard.press('ControlOrMeta+Enter')
    await keyboard.press('Escape')
    await expect(page.getByRole('dialog')).toBeHidden()
    await openPalette(page)
    await keyboard.type('commit\n')
    await keyboard.press('ControlOrMeta+Enter')
    await keyboard.press('Escape')
    await expectUndecided(page)
  })

  await test.step('the click that raises the window', async () => {
    await book(page).evaluate(async (element) => {
      element.ownerDocument.defaultView!.dispatchEvent(new Event('focus'))
      await new Promise((resolve) => setTimeout(resolve, 50))
      ;(element as HTMLElement).click()
    })
    await expectUndecided(page)
  })
  await model.close()
})

test('an old request says what became of it, and an expired one is offered afresh', async ({ shell }) => {
  const expired = await seed(shell.folder, runJob, 4 * DAY)
  const rejected = await seed(shell.folder, async (ask) => {
    const view = await runJob(ask)
    await ask('requests.decide', { ...decisionOn(view), response: { verb: 'reject' } })
    return view
  })
  const page = await shell.open()

  await goTo(page, `#/jobs/${rejected.job.id}?request=${rejected.request!.id}`)
  await expect(page.getByRole('main')).toContainText(/already been decided.*You rejected it, on the command line/)
  await expect(book(page)).toHaveCount(0)

  await goTo(page, `#/jobs/${expired.job.id}?request=${expired.request!.id}`)
  await expect(page.getByRole('main')).toContainText('This request has expired')
  await expect(book(page)).toHaveCount(0)
  await button(page, /afresh/).click()
  await expect(book(page)).toBeEnabled()
  expect(ledgerIn(shell.folder)).toEqual([])
})
