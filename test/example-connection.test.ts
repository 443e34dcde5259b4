// The example of docs/adding-a-connection.md, through the real engine.
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { expect, it, onTestFinished } from 'vitest'
import { library } from '../docs/example/library.ts'
import { entriesOf, modelServer, testApp } from './support/app.ts'
import { listen } from './support/model/server.ts'
import { FINISH } from './support/packets.ts'

const CARD = '4471-0093'
const LIST = { tool: 'list_loans' }
const renewing = (loan_id: string) => ({
  tool: 'request_decision',
  input: { options: [{ actions: [{ kind: 'library.renew', input: { loan_id } }] }], reason: 'It is due soon.' },
})

async function atTheCard(turns = [LIST, renewing('7')]) {
  const desk = {
    loan: { id: '7', title: 'Middlemarch', due: '2030-03-08' },
    renewals: new Map<string, object>(),
    calls: 0,
    fault: '',
  }
  const { origin, close } = await listen(
    createServer(async (request, response) => {
      const { url = '', method, headers } = request
      if (headers.authorization !== `Bearer ${CARD}`) return response.writeHead(401).end()
      if (url === '/loans') return response.end(JSON.stringify([desk.loan]))
      const kept = desk.renewals.get(url)
      if (method === 'GET') return response.writeHead(kept ? 200 : 404).end(JSON.stringify(kept))
      desk.calls++
      if (desk.fault === 'reserved') return response.writeHead(409).end()
      const asked = (await json(request)) as object
      desk.renewals.set(url, desk.fault === 'shorter' ? { ...asked, until: '2030-03-15' } : asked)
      return desk.fault === 'hangs up' ? response.destroy() : response.writeHead(201).end()
    }),
  )
  onTestFinished(close)
  const model = await modelServer([...turns, FINISH])
  const t = await testApp({ env: model.env, connections: [library(origin)] })
  await expect(t.ask('accounts.save', { connection: 'library', values: { card: '1' } })).rejects.toThrow('not accept')
  await t.ask('accounts.save', { connection: 'library', values: { card: CARD } })
  const packet = { objective: 'Renew my book.', reads: [{ connection: 'library' }], actions: ['library.renew'] }
  return { t, desk, model, asked: await t.start({ ...packet, limits: {} }) }
}

it('is printed on the page just as it is run here', () => {
  const read = (name: string) => readFileSync(join(import.meta.dirname, '../docs', name), 'utf8')
  expect(read('adding-a-connection.md')).toContain(`\`\`\`ts\n${read('example/library.ts')}\`\`\``)
})

it('draws the card from evidence, and acts once after approval', async () => {
  const { t, desk, model, asked } = await atTheCard([LIST, renewing('made-up'), renewing('7')])
  const [action] = asked.request!.options[0]!.actions
  expect([action!.description.sentence, desk.calls]).toEqual(['Renew “Middlemarch” until 2030-03-29.', 0])
  const done = await t.approve(asked)
  expect(done.report).toMatchObject({ outcome: 'completed', actions: [{ fate: 'done', proof: 'read_back' }] })
  expect([...desk.renewals]).toEqual([[`/renewals/${action!.key}`, { loan: '7', until: '2030-03-29' }]])
  expect(JSON.stringify([done, model.calls])).not.toContain(CARD)
})

it('does nothing if the loan has changed since the card was drawn', async () => {
  const { t, desk, asked } = await atTheCard()
  desk.loan.due = '2030-03-22'
  const view = await t.approve(asked)
  expect([entriesOf(view, 'lapse'), desk.calls]).toMatchObject([[{ reason: expect.stringContaining('03-22') }], 0])
})

it.each([
  ['hangs up', 'done'],
  ['shorter', 'different'],
  ['reserved', 'not_done'],
])('says what really happened, and never tries again (%s)', async (fault, fate) => {
  const { t, desk, asked } = await atTheCard()
  desk.fault = fault
  expect([entriesOf(await t.approve(asked), 'receipt'), desk.calls]).toMatchObject([[{ fate }], 1])
})
