import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { DAY } from '../../src/main/domain/time.ts'
import { entriesOf, modelServer, verified } from '../support/app.ts'
import { commandLine } from '../support/cli.ts'
import { exported } from '../support/exporting.ts'
import { tempFolder } from '../support/folder.ts'
import { DONE, fieldsOf, open, READ_MAIL, startSites, webJob } from '../web/sites.ts'

const [A, B] = ['a.example/', 'b.example/']
const pages = { [A]: 'Page A', [B]: 'Page B' }
const ALLOW = { verb: 'allow', allow: true } as const
const AGAIN = expect.stringContaining('does it a second time')

describe('a permit', () => {
  it('makes the call that was asked about, after a restart too, and costs no model call', async () => {
    const t = await webJob([open(A)], { pages })
    const asked = await t.run()
    expect([asked.job.state, t.net.lookedUp]).toEqual(['needs_decision', []])
    await t.restart()
    const done = await t.allow(asked)
    expect([t.net.opened, t.results()[0].text, done.usage.calls]).toEqual([[A], 'Page A', 2])
    expect(entriesOf(done, 'permit_used')).toEqual([{ requestId: asked.request!.id }])
    await expect(t.decide(asked, ALLOW)).rejects.toMatchObject({ code: 'already_decided' })
  })

  it('covers one call', async () => {
    const t = await webJob([open(A), open(`https://${A}`)], { pages, sites: 'a.example/about' })
    const second = await t.allow(await t.run())
    expect([second.request?.kind, t.net.opened]).toEqual(['permit', [A]])
  })

  it('is spent when the very same call is made later in the job', async () => {
    const t = await webJob([open(A), { tool: 'ask_person', input: { question: 'Again?' } }, open(A)], { pages })
    const again = await t.respond(await t.allow(await t.run()), { verb: 'answer', text: 'Yes' })
    expect([again.request!.warnings[0], t.net.opened]).toEqual([AGAIN, [A]])
  })

  it('is asked for each call of one turn, and no call is made twice', async () => {
    const calls = [open('given.example'), open(A), READ_MAIL, open(B), open('c.example')]
    const t = await webJob([{ tools: calls }], { pages, sites: 'given.example' })
    let view = await t.run()
    for (const [site, allow] of [
      ['a.example', true],
      ['b.example', false],
      ['c.example', true],
    ] as const) {
      expect(fieldsOf(view).Site).toBe(site)
      view = await t.allow(view, allow)
    }
    expect([t.net.opened, view.usage.calls]).toEqual([['given.example/', A, 'c.example/'], 2])
    expect(t.results()).toMatchObject([
      {},
      { text: 'Page A' },
      { words: 'Hello' },
      { declined: expect.any(String) },
      {},
    ])
    expect(entriesOf(view, 'evidence')).toHaveLength(4)
  })

  it('is not used twice because the app quit during the call', async () => {
    const t = await webJob([open(A)], { pages: { [A]: () => {} } })
    const view = await t.decide(await t.run(), ALLOW)
    await expect.poll(() => t.net.opened, { timeout: 20_000 }).toEqual([A])
    await t.restart()
    expect([(await t.follow(view)).request!.warnings[0], t.net.opened]).toEqual([AGAIN, [A]])
  })
})

describe('nothing is opened', () => {
  it('when the person declines: the job goes on without, and they are not asked again', async () => {
    const t = await webJob([open(A), { tool: 'ask_person', input: { question: 'Sure?' } }, open(A)], { pages })
    const done = await t.respond(await t.allow(await t.run(), false), { verb: 'answer', text: 'Sure' })
    expect([done.job.state, t.net.lookedUp]).toEqual(['nothing_to_do', []])
    expect(t.results()).toMatchObject([{ declined: expect.any(String) }, {}, { declined: expect.any(String) }])
  })

  it('when the person rejects the job', async () => {
    const t = await webJob([open(A), open(A)], { pages })
    expect([(await t.respond(await t.run(), { verb: 'reject' })).job.state, t.net.lookedUp]).toEqual(['rejected', []])
  })

  it('when the request expires, until it is prepared afresh and allowed', async () => {
    const t = await webJob([open(A), open(A)], { pages })
    const asked = await t.run()
    t.clock.jump(3 * DAY)
    await expect(t.decide(asked, ALLOW)).rejects.toMatchObject({ code: 'expired' })
    const afresh = await t.follow(await t.ask('jobs.retry', { jobId: asked.job.id }))
    expect([afresh.request?.kind, t.net.lookedUp]).toEqual(['permit', []])
    await t.allow(afresh)
    expect(t.net.opened).toEqual([A])
  })

  describe('by a permit that lay unused', () => {
    /** With its model gone, the job stops between the person's answer and the call. */
    async function allowedAndStopped() {
      const t = await webJob([open(A)], { pages })
      const asked = await t.run()
      await t.restart(undefined, {})
      expect((await t.allow(asked)).stop?.reason).toBe('model_not_set_up')
      await t.restart()
      return { t, retry: async () => t.follow(await t.ask('jobs.retry', { jobId: asked.job.id })) }
    }

    it('past its request’s deadline', async () => {
      const { t, retry } = await allowedAndStopped()
      t.clock.jump(3 * DAY)
      expect([(await retry()).request?.warnings[0], t.net.lookedUp]).toEqual([expect.stringContaining('in time'), []])
    })

    it('in a backup, and was used since', async () => {
      const { t, retry } = await allowedAndStopped()
      const { path } = await t.app.through('cli')('backup.create', { path: join(tempFolder(), 'mine.wdbackup') })
      await retry()
      await t.app.through('cli')('backup.restore', { path })
      expect([(await retry()).request?.warnings[0], t.net.opened]).toEqual([expect.stringContaining('restored'), [A]])
    })
  })
})

it('the exports show what was asked and answered, as text', async () => {
  const t = await webJob([open(`${A}?q=%3Cb%3E`), open(B)], { pages })
  await t.allow(await t.allow(await t.run()), false)
  expect((await exported(t, 'hacp')).text).toMatch(
    /page at a.example[^]*permitted read[^]*page at b.example[^]*without it/,
  )
  for (const format of ['json', 'html', 'hacp'] as const) {
    const { text } = await exported(t, format)
    for (const address of [`https://${A}?q=%3Cb%3E`, `https://${B}`]) expect(text, format).toContain(address)
    if (format === 'html') expect(text).not.toContain('?q=<b>')
  }
})

it('the command line allows and withholds, and asks again after being killed during the call', async () => {
  let kill = () => {}
  const net = await startSites({ [A]: () => kill(), [B]: 'Page B' })
  const model = await modelServer([open(A), open(B), DONE])
  const cli = commandLine({ ...model.env, ...net.env })
  const start = (...args: string[]) => cli.start(args, { script: join(import.meta.dirname, '../web/offline-cli.ts') })
  const requestIn = ({ out }) => /who-decides allow (\S+).*\n.*who-decides withhold \1/.exec(out)![1]!
  const file = join(tempFolder(), 'packet.json')
  writeFileSync(file, JSON.stringify({ objective: 'Look.', reads: [{ connection: 'web' }], actions: [], limits: {} }))

  const asked = await start('run', file).ended
  expect(asked.out).toContain(`> https://${A}`)
  const { child, ended } = start('allow', requestIn(asked))
  kill = () => void child.kill('SIGKILL')
  expect((await ended).signal).toBe('SIGKILL')

  const resumed = await start('resume').ended
  expect([resumed.out, net.opened]).toEqual([AGAIN, [A]])
  const next = await start('withhold', requestIn(resumed)).ended
  const done = await start('allow', requestIn(next), '--json').ended
  expect([JSON.parse(done.out).job.state, net.opened]).toEqual(['nothing_to_do', [A, B]])
  expect((await verified(cli.folder)).problem).toBeNull()
}, 120_000)
