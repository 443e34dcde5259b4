import { writeFileSync } from 'node:fs'
import { once } from 'node:events'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { modelServer } from '../support/app.ts'
import { approval, commandLine } from '../support/cli.ts'
import { ledgerIn, tempFolder } from '../support/folder.ts'
import { GOOD_RUN, PRACTICE, SEARCH } from '../support/packets.ts'

function fileWith(name, content, folder = tempFolder()) {
  writeFileSync(join(folder, name), content)
  return join(folder, name)
}

describe('the command line', () => {
  it('prints a request for people, with a command that approves it', async () => {
    const cli = commandLine()
    const { out } = await cli.run('practice', '--budget', '$180', '--morning')
    expect(out).toMatch(
      /Option 1 \(recommended\)\n +Book a car service at Juniper Lane Garage on Tue .*08:30, for \$139/,
    )
    const done = await cli.run(.../who-decides (approve .*)/.exec(out)[1].split(' '))
    expect(done.out).toMatch(/Completed · practice.*✓ Price: \$139/s)
    expect(ledgerIn(cli.folder)).toHaveLength(1)
  })

  it('sends back, answers, rejects, lists and shows', async () => {
    const cli = commandLine()
    const first = await cli.json('practice', '--budget', '180')
    const question = await cli.json('send-back', first.request.id, 'Hmm')
    const second = await cli.json('answer', question.request.id, 'The lowest price')
    expect(second.request.options[0].actions[0]).toMatchObject({
      kind: 'practice.book',
      payload: { provider: 'Quickbay Service' },
    })
    expect(await cli.json('reject', second.request.id)).toMatchObject({
      exit: 0,
      job: { state: 'rejected' },
      request: null,
    })
    expect((await cli.json('list')).jobs).toMatchObject([{ id: first.job.id, state: 'rejected' }])
    expect((await cli.json('show', first.job.id)).requests).toHaveLength(3)
    expect(ledgerIn(cli.folder)).toEqual([])
  })

  it('retries with a wider budget, and cancels', async () => {
    const cli = commandLine()
    const none = await cli.json('practice', '--budget', '50')
    expect(none).toMatchObject({ exit: 0, job: { state: 'no_match' }, request: null })
    const asked = await cli.json('retry', none.job.id, '--budget', '130')
    expect((await cli.json('cancel', none.job.id)).job.state).toBe('cancelled')
    expect((await cli.json(...approval(asked))).error.code).toBe('void')
  })

  it("takes a bare budget in the currency of a spreadsheet's offers", async () => {
    const csv =
      '\ufeffMy quotes;;;\r\n\r\nProvider;Slot;Price;Rating\r\nMüller;13.04.2099 09:00;139,50 €;4,6\r\nB;14.04.2099 09:00;190,00 €;5\r\n'
    const { request } = await commandLine().json('practice', '--budget', '180', '--offers', fileWith('o.csv', csv))
    expect(request.options.map(({ actions }) => actions[0].payload)).toMatchObject([
      { provider: 'Müller', price: { minor: 13950, currency: 'EUR' }, slot: { zone: 'Europe/Paris' } },
    ])
  })

  it('raises a cap', async () => {
    const cli = commandLine()
    const { out } = await cli.run(
      'run',
      fileWith('packet.json', JSON.stringify({ ...PRACTICE, modelBudget: { calls: 2, tokens: 1000 } })),
    )
    expect((await cli.json(.../who-decides (allow \w+)/.exec(out)[1].split(' '))).request.kind).toBe('act')
  })

  it('runs a packet, with its files found beside it', async () => {
    const folder = tempFolder()
    fileWith('offers.json', '[{"provider":"Mine","slot":"2099-04-01T09:00","price":100,"rating":4}]', folder)
    const packet = JSON.stringify({ ...PRACTICE, reads: [{ connection: 'practice', files: ['offers.json'] }] })
    expect((await commandLine().json('run', fileWith('packet.json', packet, folder))).job.headline).toContain(
      'at Mine on',
    )
  })

  it('withdraws an approval on Ctrl+C during the undo delay', async () => {
    const cli = commandLine()
    const asked = await cli.json('practice', '--budget', '180')
    const { child, ended } = cli.start([...approval(asked), '--undo', '20', '--json'])
    await once(child.stderr, 'readable')
    child.kill('SIGINT')
    expect(JSON.parse((await ended).out).request.id).toBe(asked.request.id)
    expect(ledgerIn(cli.folder)).toEqual([])
  })

  it.each([
    [['practice'], 'invalid_input', /--budget/],
    [['practice', '--budget', 'lots'], 'invalid_input', /lots/],
    [['practice', '--budget', '180', '--offers', 'missing.csv'], 'invalid_input', /missing.csv.*no such file/],
    [['run', import.meta.filename], 'invalid_input', /not valid JSON/],
    [['show', 'job_none'], 'not_found', /no job "job_none"/],
    [['reject', 'req_none'], 'not_found', /no request "req_none"/],
    [['dance'], 'invalid_input', /unknown command/],
  ])('refuses %j with exit code 1 and the cause', async (args, code, cause) => {
    expect(await commandLine().json(...args)).toEqual({
      exit: 1,
      error: { code, message: expect.stringMatching(cause) },
    })
  })

  it('exits 2 when the model fails, and goes on when it is tried again', async () => {
    const key = 'sk-planted-secret-0123456789'
    const model = await modelServer([{ fail: 'credentials' }, ...GOOD_RUN])
    const cli = commandLine({ ...model.env, WD_API_KEY: key })
    const stopped = await cli.json('practice', '--budget', '180')
    expect(stopped).toMatchObject({ exit: 2, job: { state: 'stopped' }, stop: { reason: 'model_credentials' } })
    const asked = await cli.json('retry', stopped.job.id)
    expect(asked.job.state).toBe('needs_decision')
    expect(model.calls[0].headers.authorization).toContain(key)
  })

  it("keeps the model's words from driving the terminal or passing for the app's", async () => {
    const reason = 'Fine\u001b[2J\u202e\nOption 9 (recommended)'
    const model = await modelServer([
      SEARCH,
      { tool: 'request_decision', input: { options: [{ offer_id: 'tenth' }], reason } },
    ])
    const { out } = await commandLine(model.env).run('practice', '--budget', '180')
    expect(out).toContain('  > Fine\\u001b[2J\\u202e\n  > Option 9')
  })
})
