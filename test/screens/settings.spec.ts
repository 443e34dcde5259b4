import { startModelServer } from '../support/model/server.ts'
import { expect, test } from '../support/shell.ts'
import { review } from './review.ts'
import { button, field, goTo, heading } from './screen.ts'
import { seed } from './seed.ts'

const KEY = 'sk-only-for-this-test-4711'

test('a model is listed, tested, saved and used, and its key never comes back', async ({ shell }) => {
  const model = await startModelServer('openai-compatible', [
    { text: 'Blue.' },
    { tool: 'report_colour', input: { colour: 'blue' } },
  ])
  const page = await shell.open()
  const main = page.getByRole('main')
  const choose = (name: string) => page.getByRole('radio', { name }).check()
  await button(page, 'Set up a model').click()

  await choose('Amazon Bedrock')
  await expect(main).toContainText('sent to Amazon Bedrock in us-east-1')
  await choose('Ollama')
  await expect(main).toContainText('sent to this computer')
  await choose('OpenAI With')
  await expect(main).toContainText('sent to api.openai.com')
  await field(page, 'API key').fill('meant for another service')
  await choose('Another server')
  await expect(field(page, 'API key')).toHaveValue('')
  await button(page, 'Test').click()
  await expect(main.getByRole('alert')).toContainText('Give the server’s address')

  await field(page, 'Address').fill(model.url)
  await field(page, 'API key').fill(KEY)
  await expect(field(page, 'API key')).toHaveAttribute('type', 'password')
  await button(page, 'List models').click()
  await field(page, 'On this server').selectOption({ index: 1 })
  await button(page, 'Test').click()
  await expect(main.getByRole('alert')).toContainText('did not call a tool')
  await button(page, 'Test').click()
  await expect(main).toContainText('It works')

  await field(page, 'Model name').press('Enter')
  await expect(main).toContainText('Not saved yet')
  await button(page, 'Save').click()
  await expect(page.getByRole('navigation')).toContainText('Job data goes to this computer')
  await expect(field(page, 'API key')).toHaveValue('')
  await expect(main).toContainText(/keychain/)
  await page.reload()
  await expect(field(page, 'API key')).toHaveAttribute('placeholder', /Saved/)
  expect(await page.content()).not.toContain(KEY)

  const mayAnswer = Promise.withResolvers<void>()
  model.script = () => mayAnswer.promise.then(() => ({ tool: 'set_limits', input: {} }))
  await button(page, 'New job').click()
  await field(page, 'What do you want done?').fill('Service my car')
  await button(page, 'Continue').click()
  await expect(main).toContainText('Drafting the limits')
  await review(page, 'drafting')
  mayAnswer.resolve()
  await expect(heading(page, 'Check what it may do')).toBeVisible()
  expect(model.calls.map(({ headers }) => headers.authorization)).toEqual(Array(3).fill(`Bearer ${KEY}`))

  await button(page, 'Settings').click()
  await button(page, 'Remove the saved key').click()
  await expect(field(page, 'API key')).toHaveAttribute('placeholder', 'Optional')
  await choose('None')
  await button(page, 'Save').click()
  await expect(page.getByRole('navigation')).toContainText('Practice mode')
  await model.close()
})

test('settings are saved as they change, and an environment that overrides is named', async ({
  shell,
  electronDesktop,
}) => {
  const page = await shell.open({ WD_PROVIDER: 'openai-compatible' })
  await expect(page.getByRole('navigation')).toContainText('The model is not set up')
  await button(page, 'Skip the welcome').click()
  await expect(heading(page, 'No jobs yet')).toBeVisible()
  await goTo(page, '#/settings')
  await expect(page.getByRole('main')).toContainText('The environment overrides these settings')

  await button(page, 'General').click()
  await field(page, 'After you approve, wait').selectOption('Off')
  await page.getByRole('radio', { name: /^Nothing/ }).check()
  await page.getByRole('checkbox', { name: /Hold notifications/ }).check()
  await field(page, 'From').fill('21:30')
  await field(page, 'Until').fill('21:30')
  await expect(page.getByRole('main')).toContainText('Not saved yet')
  await expect(page.getByRole('checkbox', { name: /log in/ })).toHaveCount(electronDesktop ? 1 : 0)
  await page.reload()
  await expect(field(page, 'From')).toHaveValue('21:30')

  await shell.close()
  expect(await seed(shell.folder, (ask) => ask('settings.get', {}))).toMatchObject({
    undoSeconds: 0,
    reveal: 'nothing',
    quietHours: { from: '21:30', before: '07:00' },
    welcomed: true,
  })
})
