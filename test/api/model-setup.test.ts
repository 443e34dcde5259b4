import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { modelServer, testApp } from '../support/app.ts'
import { dollars, GOOD_RUN } from '../support/packets.ts'

const apiKey = 'sk-planted-secret-0123456789'
const settingsFor = ({ url }) => ({ provider: 'openai-compatible', model: 'some-model', baseUrl: url })
const onDisk = (folder) =>
  readdirSync(folder)
    .filter((name) => name.includes('.db'))
    .map((name) => readFileSync(join(folder, name), 'latin1'))
    .join()

function keychain(isReal) {
  const [key, iv] = [randomBytes(32), randomBytes(16)]
  return {
    isReal: async () => isReal,
    seal: async (text) => createCipheriv('aes-256-ctr', key, iv).update(text),
    open: async (sealed) => String(createDecipheriv('aes-256-ctr', key, iv).update(sealed)),
  }
}

describe('a saved model', () => {
  it.each([
    [true, 'keychain', `Bearer ${apiKey}`],
    [false, 'memory', undefined],
  ])(
    'with a real keychain: %s, keeps its key in %s and never gives it back',
    async (isReal, secretsKeptIn, afterRestart) => {
      const model = await modelServer([{ tool: 'ask_person', input: { question: 'Which car?' } }])
      const t = await testApp({ keychain: keychain(isReal) })
      const saved = await t.ask('model.save', { settings: settingsFor(model), secret: { apiKey } })
      expect(saved).toMatchObject({ hasSecret: true, secretsKeptIn, overridden: false })
      const view = await t.start()
      expect(JSON.stringify([saved, view, await t.ask('settings.get', {}), onDisk(t.folder)])).not.toContain(apiKey)
      expect((await t.ask('app.status', {})).model).toEqual({ label: 'some-model', sendsTo: 'this computer' })

      await t.restart()
      await t.start()
      expect(model.calls.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${apiKey}`, afterRestart])
    },
  )

  it('never sends its key to another address', async () => {
    const [first, second] = [await modelServer(GOOD_RUN), await modelServer(GOOD_RUN)]
    const t = await testApp({ keychain: keychain(true) })
    await t.ask('model.save', { settings: settingsFor(first), secret: { apiKey } })
    await t.ask('model.test', { settings: settingsFor(second) })
    expect((await t.ask('model.save', { settings: settingsFor(second) })).hasSecret).toBe(false)
    await t.start()
    expect(new Set(second.calls.map(({ headers }) => headers.authorization))).toEqual(new Set([undefined]))
    expect((await t.ask('model.save', { settings: settingsFor(first) })).hasSecret).toBe(false)
  })

  it('takes its key from the environment where there is no keychain', async () => {
    const model = await modelServer(GOOD_RUN)
    const t = await testApp({ env: { WD_API_KEY: apiKey } })
    await t.ask('model.save', { settings: settingsFor(model) })
    await t.start()
    expect(model.calls[0].headers.authorization).toBe(`Bearer ${apiKey}`)
  })
})

describe('trying a model', () => {
  it.each([
    [{ tool: 'report_colour', input: { colour: 'blue' } }, null],
    [{ text: 'Blue!' }, /did not call a tool/],
    [{ tool: 'report_colour', input: '{"colour' }, /did not call a tool/],
    [{ fail: 'credentials' }, /credentials/],
  ])('that answers %j', async (turn, message) => {
    const t = await testApp()
    const { problem } = await t.ask('model.test', {
      settings: settingsFor(await modelServer([turn])),
      secret: { apiKey },
    })
    expect(problem).toEqual(message && { message: expect.stringMatching(message), fix: expect.any(String) })
  })

  it('lists what the server offers, or says why not', async () => {
    const model = await modelServer([])
    const t = await testApp()
    expect(await t.ask('model.list', { settings: settingsFor(model) })).toEqual({
      models: [model.env.WD_MODEL],
      problem: null,
    })
    await model.close()
    expect((await t.ask('model.list', { settings: settingsFor(model) })).problem.message).toContain(
      'refused the connection',
    )
  })
})

describe('a draft by the model', () => {
  const objective = 'Get the car serviced before lunch one day by Easter. $200 is all I have. Not the place in town.'
  async function draft(turn, zone = 'UTC') {
    const t = await testApp({ env: (await modelServer([turn])).env })
    return t.ask('jobs.draft', { objective, zone })
  }

  it('fills in what the rules could not read', async () => {
    const input = {
      spend_under: '$200',
      before_time: '12:00',
      last_day: '2030-04-21',
      forbidden: ['use the garage in town'],
    }
    expect((await draft({ tool: 'set_limits', input })).packet).toMatchObject({
      limits: {
        spendUnder: dollars(200),
        timeOfDay: { from: '00:00', before: '12:00' },
        dates: { from: '2030-03-06', to: '2030-04-21' },
      },
      forbidden: ['use the garage in town'],
    })
  })

  it('counts the days from today where the person is', async () => {
    const { packet } = await draft({ tool: 'set_limits', input: { last_day: '2030-03-05' } }, 'Pacific/Honolulu')
    expect(packet.limits.dates).toEqual({ from: '2030-03-05', to: '2030-03-05' })
  })

  it('drops an amount that the person never wrote, and answers that are malformed', async () => {
    const input = {
      spend_under: '$2000',
      before_time: 'noon',
      last_day: '2030-02-31',
      finish_by: 'Easter',
      forbidden: ['dawdle'],
    }
    const { packet } = await draft({ tool: 'set_limits', input })
    expect(packet.limits.spendUnder).not.toEqual(dollars(2000))
    expect([packet.limits.dates, packet.deadline, packet.forbidden]).toEqual([
      undefined,
      '2030-03-13T09:00:00.000Z',
      ['dawdle'],
    ])
  })

  it('says so when it falls back on the rules', async () => {
    expect((await draft({ fail: 'credentials' })).notes[0]).toMatch(/simple rules, not by the model.*credentials/)
  })
})
