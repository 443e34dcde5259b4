import { expect } from '@playwright/test'
import { seedAccounts, test } from '../screens/real-world.ts'
import { letItLand } from '../screens/screen.ts'
import { PASSCODE } from '../screens/seed.ts'
import { ME } from '../support/mail/servers.ts'
import { askThrough, notifications, runJob } from './desktop.ts'

for (const isLocked of [false, true])
  test(`a revoked password is told once${isLocked ? ', with nothing revealed while locked' : ''}`, async ({
    desktop,
    world,
  }) => {
    await seedAccounts(desktop.folder, world, async () => {})
    Object.assign(desktop.env, world.env)
    const page = await desktop.launch()
    const ask = askThrough(page)
    const { job, request } = await runJob(page, world.packet)
    await ask('requests.decide', {
      requestId: request!.id,
      digest: request!.digest,
      response: { verb: 'approve', optionId: '1' },
    })
    expect((await ask('jobs.follow', { jobId: job.id })).job.state).toBe('waiting')
    await letItLand(page)
    if (isLocked) {
      await ask('lock.setPasscode', { passcode: PASSCODE })
      await ask('lock.signOut', {})
    }
    await desktop.minimize()

    await world.mail.changePassword(ME, 'revoked')
    await expect.poll(notifications.count, { timeout: 30_000 }).toBe(1)
    expect(notifications.dismissAndRead()).toEqual(
      isLocked
        ? { title: 'Something is waiting', body: 'Unlock Who Decides to see it.' }
        : { title: 'An account needs attention', body: expect.stringContaining(ME) },
    )
    if (isLocked) await ask('lock.signIn', { passcode: PASSCODE })
    const [account] = (await ask('connections.list', {})).flatMap(({ accounts }) =>
      accounts.filter(({ problem }) => problem),
    )
    await ask('accounts.test', { accountId: account!.id })
    await ask('settings.update', { undoSeconds: 5 })
    await letItLand(page)
    expect(notifications.count()).toBe(0)
  })
