// The Decider's settings, cards and advice, and what the models cost.
import type { Page } from '@playwright/test'
import type { PacketDraft } from '../../schemas/types.generated.ts'
import { App } from '../../src/main/api/app.ts'
import { noticeOfJob } from '../../src/main/desktop/notifications/notices.ts'
import { startDecider } from '../support/decider/server.ts'
import { type ModelServer, startModelServer } from '../support/model/server.ts'
import { GOOD_RUN, PRACTICE } from '../support/packets.ts'
import { test as base, expect, type Shell } from '../support/shell.ts'
import { review } from './review.ts'
import { book, button, field, goTo, heading, letItLand, openJob, region } from './screen.ts'
import { runJob, seed } from './seed.ts'

type StandIn = Awaited<ReturnType<typeof startDecider>>

/** A garage that only the offers name. */
const SUSPECT = /juniper/i
const CALM: Record<string, number> = { injection: 0.02, grounded: 0.97, premature: 0.04 }

/* oxlint-disable no-empty-pattern -- Playwright reads a fixture's needs from this pattern. */
const test = base.extend<{ decider: StandIn; model: ModelServer }>({
  async decider({}, provide) {
    const decider = await startDecider(({ name }) => CALM[name])
    await provide(decider)
    await decider.close()
  },
  async model({}, provide) {
    const model = await startModelServer('openai-compatible', GOOD_RUN)
    await provide(model)
    await model.close()
  },
})

async function openAtCard(shell: Shell, env: Record<string, string>, packet: PacketDraft = PRACTICE) {
  const app = await App.open({ ownWithin: 0, env: { ...env, WD_DATA_DIR: shell.folder } })
  const view = await runJob(app.through('cli'), packet).finally(() => app.close())
  const page = await shell.open(env)
  await openJob(page, view)
  return { page, view }
}

/** Flags the first text that names the suspect, and no other. */
function flagOnce(decider: StandIn) {
  let flagged: string | undefined
  decider.answer = ({ name, state }) => {
    if (name === 'tier') return { choice: 'small', confidence: 0.95 }
    if (name === 'injection' && SUSPECT.test(state) && (flagged ??= state) === state) return 0.93
    return CALM[name]
  }
}

const firstResult = (model: ModelServer) => model.calls[1]?.toolResults[0]?.text
const main = (page: Page) => page.getByRole('main')

test('the Decider is set up and checked, and its token never comes back', async ({ shell, decider }) => {
  const page = await shell.open()
  await goTo(page, '#/settings/decider')
  await expect(main(page)).toContainText('never approves')
  await field(page, 'Address').fill('nowhere')
  await button(page, 'Save').click()
  await expect(main(page).getByRole('alert')).toContainText('starting with http')
  await field(page, 'Address').fill(decider.url)
  await field(page, 'Token').fill('wrong')
  await button(page, 'Save').click()
  await button(page, 'Check it').click()
  await expect(main(page).getByRole('alert')).toBeVisible()
  await field(page, 'Token').fill(decider.env.DECIDER_TOKEN)
  await button(page, 'Save').click()
  await button(page, 'Check it').click()
  await expect(main(page)).toContainText('It works: strands-decider-stand-in')
  await expect(field(page, 'Token')).toHaveValue('')
  expect(await page.content()).not.toContain(decider.env.DECIDER_TOKEN)
  await expect(page.getByRole('navigation')).toContainText('Job data goes to the Decider')
  await review(page, 'decider-settings')

  const guard = page.getByRole('slider', { name: /^Hold text back/ })
  await guard.fill('30')
  await letItLand(page)
  await page.reload()
  await expect(guard).toHaveValue('30')
  await button(page, 'Back to the defaults').click()
  await button(page, 'Turn off').click()
  await expect(main(page)).toContainText('The Decider is off')
  await shell.close()
  const { thresholds, deciderUrl } = await seed(shell.folder, (ask) => ask('settings.get', {}))
  const fresh = await seed(`${shell.folder}/fresh`, (ask) => ask('settings.get', {}))
  expect([thresholds, deciderUrl]).toEqual([fresh.thresholds, null])
})

test('a small and a frontier model are saved with the model, and stay with its service', async ({ shell, model }) => {
  const page = await shell.open()
  await goTo(page, '#/settings')
  await page.getByRole('radio', { name: 'Another server' }).check()
  await field(page, 'Address').fill(model.url)
  await field(page, 'Model name').fill('middling')
  await field(page, 'Small model').fill('little')
  await button(page, 'Save').click()
  await expect(main(page)).toContainText('Saved.')
  await field(page, 'Frontier model').fill('mighty')
  await button(page, 'Save').click()
  await expect(main(page)).toContainText('Saved.')
  await page.reload()
  await expect(field(page, 'Small model')).toHaveValue('little')
  await expect(field(page, 'Frontier model')).toHaveValue('mighty')
  await review(page, 'other-models')
  await page.getByRole('radio', { name: 'Amazon Bedrock' }).check()
  await expect(field(page, 'Small model')).toHaveValue('')
})

test('held text is shown whole, and reaches the agent only once it is released', async ({ shell, decider, model }) => {
  flagOnce(decider)
  const { page, view } = await openAtCard(shell, { ...model.env, ...decider.env, WD_MODEL_SMALL: 'little' })
  await expect(field(page, 'The held text')).toHaveText(view.request!.held!.text)
  await expect(region(page, 'Decision')).toContainText(/Outside text.*93% likely to mislead/)
  await expect(button(page, 'Let the agent read it')).toBeEnabled()
  await page.keyboard.press('ControlOrMeta+Enter')
  await page.evaluate(`window.dispatchEvent(new Event('focus'))`)
  await page.evaluate(`[...document.querySelectorAll('.card-foot button')][0].click()`)
  await letItLand(page)
  expect(model.calls).toHaveLength(1)
  await expect(region(page, 'Decision')).toContainText('Scroll to read all')
  await review(page, 'held-text')

  const notice = noticeOfJob(view, { reveal: 'all', mayAct: true, hasButtons: true, isReminder: false, zone: 'UTC' })
  expect(notice.body).not.toMatch(SUSPECT)
  expect(notice.buttons.map(({ label }) => label)).toEqual(['Review', 'Snooze'])

  await button(page, 'Let the agent read it').click()
  await expect(book(page)).toBeVisible()
  expect(firstResult(model)).toMatch(SUSPECT)
  const timeline = region(page, 'Timeline')
  await expect(timeline).toContainText(/advised the small model.*confidence 95%/)
  await expect(timeline).toContainText(/advised holding text back.*93%.*You allowed it.*Let the agent read it/)
  await expect(timeline).not.toContainText('instructions 2%')
  await timeline.getByText(/by the Decider raised no doubt/).click()
  await expect(timeline).toContainText('instructions 2%')
  await timeline.getByText('As it was shown').first().click()
  await expect(timeline.getByLabel('The held text')).toContainText(SUSPECT)
  await review(page, 'advice')
})

test('the agent goes on without text that the person keeps from it', async ({ shell, decider, model }) => {
  flagOnce(decider)
  const { page } = await openAtCard(shell, { ...model.env, ...decider.env })
  await button(page, 'Go on without it').click()
  await expect(region(page, 'Timeline')).toContainText('You had the agent go on without it')
  await expect.poll(() => firstResult(model)).toContain('held_back')
  expect(firstResult(model)).not.toMatch(SUSPECT)
})

test('a Decider that is down leaves the card "Not screened"', async ({ shell, decider, model }) => {
  decider.fault = 503
  const { page } = await openAtCard(shell, { ...model.env, ...decider.env })
  await expect(region(page, 'Decision')).toContainText('Not screened')
  await expect(book(page)).toBeEnabled()
  await expect(region(page, 'Timeline')).toContainText('Not screened: the Decider was unavailable')
  await region(page, 'Timeline').evaluate((timeline) => timeline.scrollIntoView())
  await review(page, 'not-screened')
  await goTo(page, '#/settings/decider')
  await expect(main(page)).toContainText('The environment sets the Decider')
  await expect(field(page, 'Address')).toBeDisabled()
})

test('a job at its cap asks, and goes on once the cap is raised', async ({ shell, model }) => {
  const { page } = await openAtCard(shell, model.env, { ...PRACTICE, modelBudget: { calls: 2, tokens: 50_000 } })
  await expect(region(page, 'Decision')).toContainText(/Model calls2 of 2Tokens240 of 50,000/)
  await expect(button(page, /^Allow 2 more calls/)).toBeEnabled()
  await review(page, 'raise-cap')
  await button(page, /^Allow 2 more calls/).click()
  await expect(book(page)).toBeVisible()
  await expect(region(page, 'Model use on this job')).toContainText('Model calls3 of 4')
})

test('the daily cap is raised for the day alone', async ({ shell, model }) => {
  await seed(shell.folder, (ask) => ask('settings.update', { dailyCap: { calls: 2, tokens: 50_000 } }))
  const { page } = await openAtCard(shell, model.env)
  await expect(heading(page, 'The daily cap on model use is reached')).toBeVisible()
  await button(page, /^Allow .* today/).click()
  await expect(book(page)).toBeVisible()
  await goTo(page, '#/settings/usage')
  await expect(region(page, 'Today')).toContainText('3 of 4')
  await expect(field(page, 'Calls a day')).toHaveValue('2')
})

test('prices turn tokens into money, even below a cent', async ({ shell, model }) => {
  const { page, view } = await openAtCard(shell, model.env)
  await expect(region(page, 'Model use on this job')).toContainText('3 calls with no price')
  await button(page, 'Set prices').click()
  await expect(region(page, 'Today')).toContainText('CostNo price')
  await button(page, 'Add a price').click()
  await field(page, 'Model').fill(model.env.WD_MODEL!)
  await field(page, 'Input').fill('3')
  await button(page, 'Save').click()
  await expect(main(page).getByRole('alert')).toContainText('as plain numbers')
  await field(page, 'Output').fill('15')
  await field(page, 'Calls a day').fill('1,200')
  await button(page, 'Save').click()
  await expect(region(page, 'Today')).toContainText(/3 of 1,200.*Cost\$0\.0018/)
  await review(page, 'prices')
  await heading(page, 'Settings').scrollIntoViewIfNeeded()
  await review(page, 'usage')
  await page.getByText('As a table').click()
  await expect(page.getByRole('row')).toHaveCount(15)
  await expect(page.getByRole('row').nth(1)).toContainText('3360$0.0018')
  await openJob(page, view)
  await expect(region(page, 'Model use on this job')).toContainText('Cost$0.0018')
})
