import { describe, expect, it, vi } from 'vitest'
import apiParams from '../../schemas/api-params.json' with { type: 'json' }
import { HOUR, SECOND } from '../../src/main/domain/time.ts'
import { entriesOf, testApp } from '../support/app.ts'
import { PRACTICE } from '../support/packets.ts'

const passcode = 'correct horse'
const METHODS = Object.keys(apiParams.properties)

async function locked({ watchMode = false } = {}) {
  const t = await testApp()
  const asked = await t.start()
  const owner = t.app.through('window')
  await owner('lock.setPasscode', { passcode })
  await owner('settings.update', { watchMode })
  return { t, asked, owner }
}

async function notRefusedAsLocked(client) {
  const results = await Promise.all(METHODS.map((method) => client.call(method, null)))
  return METHODS.filter((_, index) => results[index].error?.code !== 'locked').toSorted()
}

describe('with a passcode', () => {
  it.each(['window', 'notification', 'console', 'cli'])('the %s can do nothing but sign in', async (channel) => {
    const { t } = await locked()
    expect(await notRefusedAsLocked(t.app.client(channel))).toEqual(['lock.signIn', 'lock.signOut', 'lock.status'])
  })

  it('watch mode answers reads, and refuses all else', async () => {
    const { t, asked } = await locked({ watchMode: true })
    const watcher = t.app.client('console')
    expect((await watcher.asking()('jobs.get', { jobId: asked.job.id })).job.id).toBe(asked.job.id)
    const allowed = await notRefusedAsLocked(watcher)
    expect(
      allowed.filter(
        (method) =>
          !/^lock\.s(ign|tatus)|^audit\.verify$|^bundle\.|^history\.|\.(get|list|find|status|summary|days|runs|triggers|preview)$/.test(
            method,
          ),
      ),
    ).toEqual([])
    expect(allowed).not.toContain('model.list')
  })

  it('a decision records its channel and sign-in', async () => {
    const { t, asked } = await locked()
    const client = t.app.client('window')
    await client.asking()('lock.signIn', { passcode })
    const { id: requestId, digest } = asked.request
    const done = await client.asking('notification')('requests.decide', {
      requestId,
      digest,
      response: { verb: 'reject' },
    })
    expect(entriesOf(done, 'decision')[0].by).toMatchObject({ channel: 'notification', signIn: { method: 'passcode' } })
  })

  it.each([
    ['after twelve hours, even asleep', ({ t }) => t.clock.jump(12 * HOUR)],
    ['when the clock is set far back', ({ t }) => t.clock.jump(-2 * HOUR)],
    ['when the screen locks', ({ t }) => t.app.signOutEveryone()],
    ['on signing out', ({ owner }) => owner('lock.signOut', {})],
    [
      'when someone else changes the passcode',
      async ({ t }) => {
        const other = t.app.through('cli')
        await other('lock.signIn', { passcode })
        await other('lock.setPasscode', { current: passcode, passcode: 'battery staple' })
      },
    ],
  ])('a sign-in ends %s', async (_when, happen) => {
    const scene = await locked()
    expect((await scene.owner('lock.status', {})).state).toBe('open')
    await happen(scene)
    await expect(scene.owner('settings.get', {})).rejects.toMatchObject({ code: 'locked' })
  })

  it('guesses made at once all count, and the wait outlasts a restart', async () => {
    const { t } = await locked()
    const guesses = await Promise.all(
      Array.from({ length: 8 }, (_, n) => t.app.client('cli').call('lock.signIn', { passcode: `guess ${n}` })),
    )
    expect(guesses.map(({ error }) => error.code)).toEqual([
      ...Array(5).fill('wrong_passcode'),
      ...Array(3).fill('too_many_attempts'),
    ])
    await t.restart()
    await expect(t.ask('lock.signIn', { passcode })).rejects.toThrow('Try again in 30 seconds')
    t.clock.jump(30 * SECOND)
    expect(await t.ask('lock.signIn', { passcode })).toEqual({ state: 'open', hasPasscode: true, retryAt: null })
  })

  it('changing or removing it takes the current one', async () => {
    const { t, owner, asked } = await locked({ watchMode: true })
    await expect(owner('lock.setPasscode', { passcode: null })).rejects.toThrow(/current passcode/)
    await expect(owner('lock.setPasscode', { current: 'wrong', passcode: null })).rejects.toMatchObject({
      code: 'wrong_passcode',
    })
    await owner('lock.setPasscode', { current: passcode, passcode: null })
    expect(await t.ask('settings.get', {})).toMatchObject({ watchMode: false })
    const cancelled = await owner('jobs.cancel', { jobId: asked.job.id })
    expect(entriesOf(cancelled, 'cancellation')[0].by.signIn).toBeNull()
  })

  it('a locked client hears nothing of jobs, and the observer can read but not decide', async () => {
    const { t, owner, asked } = await locked()
    const [heard, observed] = [vi.fn(), vi.fn()]
    t.app.client('window').subscribe(heard)
    t.app.observer.subscribe(observed)
    await owner('jobs.create', { packet: PRACTICE })
    await vi.waitFor(() => expect(observed).toHaveBeenCalledWith(expect.objectContaining({ type: 'jobs_changed' })))
    expect(heard).not.toHaveBeenCalledWith(expect.objectContaining({ type: 'jobs_changed' }))
    expect((await t.app.observer.call('jobs.get', { jobId: asked.job.id })).ok).toBe(true)
    expect((await t.app.observer.call('jobs.cancel', { jobId: asked.job.id })).error.code).toBe('forbidden')
  })
})

describe('the console', () => {
  it('needs its link when there is no passcode, and the passcode when there is one', async () => {
    const t = await testApp()
    const browser = t.app.client('console')
    expect(await browser.asking()('lock.status', {})).toMatchObject({ state: 'locked', hasPasscode: false })
    await expect(browser.asking()('lock.signIn', { passcode })).rejects.toMatchObject({ code: 'wrong_state' })
    expect(browser.signInByLink()).toBe(true)
    expect((await browser.call('settings.get', {})).ok).toBe(true)

    await t.ask('lock.setPasscode', { passcode })
    expect(browser.signInByLink()).toBe(false)
    expect((await browser.call('settings.get', {})).error.code).toBe('locked')
  })
})
