import { describe, expect, it } from 'vitest'
import { answerLines } from '../../schemas/wording.ts'
import { entriesOf, modelServer, testApp } from '../support/app.ts'
import { exported } from '../support/exporting.ts'
import { corrections, desk, DONE, uploads } from './desk.ts'
import { pdfOf, STATEMENT } from './samples.ts'

const answer = (words: string) => ({ tool: 'finish', input: { result: 'done', words } })
const RECURRING = { tool: 'find_recurring', input: { files: ['bank.csv'] } }

/** With no account and no folder. */
async function readyMade(id: string, files, script) {
  const model = await modelServer(script)
  const t = await testApp({ env: model.env })
  const job = (await t.ask('jobs.readyMade', {})).find((each) => each.id === id)!
  expect(job.missing).toEqual([])
  const { packet } = await t.ask('jobs.draft', { objective: job.objective, readyMade: id, byRules: true })
  expect(packet).toMatchObject({ reads: [{ connection: 'documents' }], actions: [] })
  const view = await t.start({ ...packet, reads: [{ connection: 'documents', files: uploads(files) }] })
  return { t, model, view }
}

const answerOf = (view) => answerLines(view.report).join('\n')

describe('a job that ends with an answer', () => {
  it('finds the subscriptions in two model calls, and reports the figures that code worked out', async () => {
    const files = { 'bank.csv': `${STATEMENT}2026-12-29,Kiosk,twelve,EUR\n` }
    const { t, view, model } = await readyMade('subscriptions', files, [
      RECURRING,
      answer('Streamly went up to €15.99.'),
    ])
    expect(JSON.stringify(model.calls[0]!.raw.tools)).toContain('bank.csv')
    expect([model.calls.length, view.report!.ending, view.closingWords]).toEqual([
      2,
      'answered',
      'Streamly went up to €15.99.',
    ])
    expect(answerLines(view.report!)).toEqual([
      '1 recurring payment from 3 Sep 2026 to 28 Dec 2026, costing €191.88 a year. Another 1 seemed to stop.',
      'bank.csv: 1 row could not be read and is in no figure: row 13.',
      '• Streamly 7001: €15.99 monthly; €191.88 a year; up from €12.99 on 4 Nov 2026; 4 times, last on 3 Dec 2026',
      '• Iron Gym: €30 monthly; seems to have stopped; only twice, last on 15 Oct 2026',
    ])
    for (const format of ['csv', 'html'] as const)
      expect((await exported(t, format)).text).toContain('Iron Gym: €30 monthly')
    expect(entriesOf(view, 'evidence')[0]!.passages[0]!.place).toBe('rows 2, 6, 9, 11')
  })

  it('says what to do with a PDF that it can’t sum, whatever the agent says', async () => {
    const call = { tool: 'find_recurring', input: { files: ['card.pdf'] } }
    const { view } = await readyMade('subscriptions', { 'card.pdf': pdfOf(['03/04 Tunes 4.50']) }, [
      call,
      answer('None.'),
    ])
    expect(answerOf(view)).toMatch(/no figure.*“card.pdf” can't be summed.*Download it from the bank as CSV/s)
  })

  it('compares quotes, and says which it could not read', async () => {
    const files = {
      'north.pdf': pdfOf(['Roof repair', 'Labour $1,200.00\nScaffold, per day $80\nDiscount -$50']),
      'south.txt': 'All in: $1,349.50',
      'scan.pdf': pdfOf(['']),
    }
    const sums = [
      {
        in: 'north.pdf',
        amounts: [{ amount: '$1,200.00' }, { amount: '$80', times: 3 }, { amount: '$50', subtract: true }],
      },
      { in: 'south.txt', amounts: [{ amount: '1349.50' }] },
    ]
    const { view } = await readyMade('compare', files, [
      { tools: Object.keys(files).map((file) => ({ tool: 'read_file', input: { file } })) },
      { tool: 'add_amounts', input: { sums } },
      answer('South is $40.50 cheaper.'),
    ])
    expect(corrections(view)).toEqual([])
    expect(answerOf(view)).toContain(
      '• south.txt: $1,349.50 (lowest)\n• north.pdf: $1,390 = $1,200 + 3 × $80 − $50 ($40.50 more)',
    )
    expect(answerOf(view)).toContain('scan.pdf: It holds no text')
  })

  it('adds a tax that a quote gives only as a rate, and no rate that it does not give', async () => {
    const files = { 'net.txt': '£999.99 plus VAT at 17.5%', 'gross.txt': '£1,100 with VAT' }
    const adding = (plus_percent: number) => ({
      tool: 'add_amounts',
      input: {
        sums: [
          { in: 'net.txt', amounts: [{ amount: '£999.99' }], plus_percent },
          { in: 'gross.txt', amounts: [{ amount: '£1,100' }] },
        ],
      },
    })
    const reading = { tools: Object.keys(files).map((file) => ({ tool: 'read_file', input: { file } })) }
    const { view, model } = await readyMade('compare', files, [reading, adding(5), adding(17.5), DONE])
    expect(model.calls[2]!.toolResults.at(-1)!.text).toContain('5% does not stand')
    expect(answerOf(view)).toContain('£1,100 (lowest)\n• net.txt: £1,174.99 = £999.99, plus 17.5% (£74.99 more)')
  })

  it('queries an amount that the agent made up, and then warns of it', async () => {
    const { view } = await readyMade('subscriptions', { 'bank.csv': STATEMENT }, [
      RECURRING,
      answer('It is €999 a year.'),
    ])
    expect(corrections(view)).toEqual([expect.stringContaining('€999: not found')])
    expect(answerOf(view)).toContain('The agent mentions €999, which is in neither')
  })

  it('must read first, and an answer with no figure is said to be the agent’s own', async () => {
    const read = { tool: 'read_file', input: { file: 'a.txt' } }
    const { view } = await readyMade('compare', { 'a.txt': 'No price yet.' }, [DONE, read, DONE])
    expect(corrections(view)).toEqual([expect.stringContaining('Read first')])
    expect([view.report!.outcome, answerOf(view)]).toEqual(['answered', expect.stringContaining('the agent’s own')])
  })

  it('does not pass for done in a job that may act', async () => {
    const { run } = await desk({ 'bank.csv': STATEMENT })
    expect(corrections(await run([RECURRING, DONE]))).toEqual([expect.stringContaining('Nothing has been done')])
  })
})

it('a draft speaks of a missing budget only if the job may propose something that costs money', async () => {
  const { t } = await desk()
  const notes = async (objective: string, readyMade?: string) =>
    (await t.ask('jobs.draft', { objective, byRules: true, ...(readyMade && { readyMade }) })).notes
  expect(await notes('Service my car')).toEqual([expect.stringContaining('no budget')])
  expect(await notes('Service my car under $180')).toEqual([])
  expect(await notes('Find what I pay for again and again', 'subscriptions')).toEqual([])
})

describe('a draft from free words', () => {
  async function drafted(t, objective: string) {
    const { packet } = await t.ask('jobs.draft', { objective })
    return [...packet.reads.map(({ connection }) => connection), ...packet.actions]
  }

  it('is practice for a person with no accounts, unless the words hold a link', async () => {
    const t = await testApp({ env: (await modelServer([{ tool: 'set_limits' }])).env })
    expect(await drafted(t, 'Write to ann@www.shop.test')).toEqual(['practice', 'practice.book'])
    expect(await drafted(t, 'Read https://shop.test/terms')).toEqual(['web', 'handoff.to_person'])
  })

  it('gets no folder unasked', async () => {
    const { t, model } = await desk()
    model.script = [{ tool: 'set_limits' }]
    expect(await drafted(t, 'Sort my papers')).toEqual(['handoff.to_person'])
  })
})
