// The cards and outcomes of real work that the booking does not pass through.
import { generateKeyPairSync } from 'node:crypto'
import { dkimSign } from 'mailauth/lib/dkim/sign.js'
import { formatDate } from '../../schemas/values.ts'
import { calendar } from '../../src/main/connections/calendar/index.ts'
import { mail } from '../../src/main/connections/mail/index.ts'
import { systemNetwork } from '../../src/main/connections/public-web.ts'
import { HARBOUR, JUNIPER } from '../support/garages.ts'
import { ME, rawMail } from '../support/mail/servers.ts'
import { FINISH } from '../support/packets.ts'
import { expect, type Shell } from '../support/shell.ts'
import { mailsIn, propose, seedAccounts, test, type World } from './real-world.ts'
import { review } from './review.ts'
import { button, field, heading, openJob, region } from './screen.ts'
import { runJob } from './seed.ts'

async function openAtCard(shell: Shell, world: World, packet = world.packet, options = {}) {
  const view = await seedAccounts(shell.folder, world, (ask) => runJob(ask, packet), options)
  expect(view.timeline.filter(({ kind }) => kind === 'correction' || kind === 'stop')).toEqual([])
  const page = await shell.open(world.env)
  await openJob(page, view)
  return page
}

/** Reads every mail in the inbox, and then takes the turns that `then` gives. */
function afterReading(world: World, then: (mails: ReturnType<typeof mailsIn>) => object[]) {
  world.model.script = ({ toolResults }) => {
    if (!toolResults[0]) return { tool: 'search_mail' }
    const mails = mailsIn(toolResults[0])
    const turns = [...mails.map(({ id }) => ({ tool: 'read_mail', input: { id } })), ...then(mails)]
    return (turns[toolResults.length - 1] ?? FINISH) as typeof FINISH
  }
}

test('sequences are compared side by side, and each of their actions can be edited', async ({ shell, world }) => {
  const { day } = world
  const offers = [
    [JUNIPER, '$139', '10:30', '11:30'],
    [HARBOUR, '$165', '11:00', '12:00'],
  ] as const
  for (const [from, price, start] of offers)
    await world.mail.deliver(
      ME,
      rawMail({ from, subject: 'Quote', text: `${formatDate(day)} at ${start}, for ${price}.` }),
    )
  afterReading(world, (mails) => [
    propose(
      offers.map(([to, price, start, end]) => ({
        actions: [
          {
            kind: 'mail.send',
            input: {
              to,
              subject: 'Re: Quote',
              body: 'Yes, please.',
              reply_to_id: mails.find(({ from }) => from.includes(to))!.id,
              accepts_price: price,
              accepts_time: `${day} ${start}`,
            },
          },
          { kind: 'calendar.add', input: { title: 'Car service', start: `${day}T${start}`, end: `${day}T${end}` } },
        ],
      })),
    ),
  ])
  const page = await openAtCard(shell, world)
  await expect(page.getByRole('radiogroup')).toContainText(/\$139.*Then: Car service.*\$165.*Then: Car service/)
  await review(page, 'options')
  await button(page, 'Edit').click()
  await field(page, 'Text').fill('Yes, please. It is the blue one.')
  await review(page, 'edit')
  await button(page, 'Review the change').click()
  await expect(region(page, 'Decision')).toContainText('Your edit, checked afresh')
  await button(page, 'Edit').click()
  await field(page, 'Which action').selectOption({ index: 1 })
  await page.getByRole('dialog').getByRole('textbox').first().fill('Blue car')
  await button(page, 'Review the change').click()
  await expect(region(page, 'Decision')).toContainText(/It is the blue one.*Add “Blue car”/)
  await page.getByRole('button', { name: /, then 1 more/ }).click()
  await expect(region(page, 'Report')).toContainText('Submitted, not confirmed')
  await review(page, 'submitted')
  expect((await world.mail.list(JUNIPER))[0]!.raw).toContain('It is the blue one.')
})

test('fifty unsubscribes are one tick list, with nothing to edit', async ({ shell, world }) => {
  const keys = generateKeyPairSync('rsa', { modulusLength: 2048 })
  const privateKey = keys.privateKey.export({ type: 'pkcs8', format: 'pem' })
  for (let list = 1; list <= 50; list++) {
    const key = { signingDomain: list === 49 ? 'bulk.example' : `list${list}.example`, selector: 's', privateKey }
    const headers = {
      'List-Unsubscribe': `<https://list${list}.example/leave>`,
      'List-Unsubscribe-Post': 'List-Unsubscribe=One-Click',
    }
    const raw = rawMail({ from: `news@list${list}.example`, headers })
    const headerList = 'from:list-unsubscribe:list-unsubscribe-post'
    await world.mail.deliver(ME, (await dkimSign(raw, { ...key, headerList, signatureData: [key] })).signatures + raw)
  }
  const record = `v=DKIM1; k=rsa; p=${keys.publicKey.export({ type: 'spki', format: 'der' }).toString('base64')}`
  const connections = [mail({ network: { ...systemNetwork, textRecordsOf: async () => [[record]] } }), calendar()]
  world.model.script = ({ toolResults }) => {
    const found = toolResults.flatMap(mailsIn)
    if (found.length < 50) return { tool: 'search_mail', input: { page: toolResults.length + 1 } }
    return propose([
      { batch: true, actions: found.map(({ id }) => ({ kind: 'mail.unsubscribe', input: { mail_id: id } })) },
    ])
  }
  const page = await openAtCard(
    shell,
    world,
    { ...world.packet, objective: 'Unsubscribe me from lists that I don’t read', actions: ['mail.unsubscribe'] },
    { connections },
  )
  await expect(button(page, 'Do all 50 items')).toBeEnabled()
  await expect(button(page, 'Edit')).toHaveCount(0)
  await page.getByRole('checkbox').first().uncheck()
  await expect(button(page, 'Do 49 of 50 items')).toBeVisible()
  await review(page, 'fifty')
  await button(page, 'Tick all').click()
  await button(page, 'Untick all').click()
  await expect(button(page, 'Tick at least one')).toBeDisabled()
})

test('a step that is handed off keeps its link at hand, while it waits and afterwards', async ({ shell, world }) => {
  const link = 'https://pay.juniper.test/invoice/4471?ref=annual-service'
  await world.mail.deliver(ME, rawMail({ from: JUNIPER, text: `Please pay $139 at ${link}` }))
  const input = { what: 'Pay the invoice for the service.', link, price: '$139', confirmation_from: JUNIPER }
  afterReading(world, () => [
    propose([{ actions: [{ kind: 'handoff.to_person', input }] }], true),
    { tool: 'wait', input: { wake_on: 'first_reply', until: `${world.day}T09:00` } },
  ])
  const page = await openAtCard(shell, world, {
    ...world.packet,
    objective: 'Settle the garage’s bill',
    actions: ['handoff.to_person'],
  })
  await expect(region(page, 'Decision').getByRole('link', { name: link })).toHaveAttribute('rel', 'noreferrer')
  await review(page, 'hand-off')
  await button(page, 'I will do this myself').click()
  const keptLink = region(page, 'Yours to do').getByRole('link', { name: link })
  await expect(region(page, 'What it waits for')).toContainText(JUNIPER)
  await expect(keptLink).toHaveAttribute('href', link)
  await review(page, 'hand-off-waiting')
  await world.mail.deliver(ME, rawMail({ from: JUNIPER, text: 'We are closed on Monday.' }))
  await expect(heading(page, 'Handed to you')).toBeVisible({ timeout: 30_000 })
  await expect(keptLink).toBeVisible()
  await review(page, 'handed-off')
})

async function accepted(shell: Shell, world: World) {
  const page = await openAtCard(shell, world)
  await button(page, 'Do all 3 items').click()
  await expect(region(page, 'What it waits for')).toBeVisible()
  await world.juniperQuotes()
  await world.harbourQuotes()
  await expect(region(page, 'Decision')).toContainText(`done only once ${JUNIPER} confirms $139`)
  await page.getByRole('button', { name: /, then 1 more/ }).click()
  await expect(region(page, 'What it waits for')).toContainText('To confirm')
  return page
}

test('a confirmation at another price shows the difference', async ({ shell, world }) => {
  const page = await accepted(shell, world)
  await world.juniperConfirms('$165')
  await expect(heading(page, 'Done differently')).toBeVisible()
  await expect(region(page, 'Report').getByRole('row', { name: /Price/ })).toContainText(/\$139.*\$165.*Differs/)
  await review(page, 'differently')
})

test('a reply that may or may not confirm is put to the person', async ({ shell, world }) => {
  const page = await accepted(shell, world)
  await world.answer(JUNIPER, 'That should be fine, if the part comes in.')
  await expect(heading(page, 'Does this reply confirm it?')).toBeVisible()
  await expect(region(page, 'Decision')).toContainText('if the part comes in')
  await expect(button(page, 'Yes, it confirms this')).toBeEnabled()
  await review(page, 'settle')
  await button(page, 'Yes, it confirms this').click()
  await expect(heading(page, 'Done, on your word')).toBeVisible()
})
