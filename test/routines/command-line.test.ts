import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { App } from '../../src/main/api/app.ts'
import { commandLine } from '../support/cli.ts'
import { TestClock } from '../support/clock.ts'
import { tempFolder } from '../support/folder.ts'
import { PRACTICE } from '../support/packets.ts'

const SLOW = { timeout: 120_000 }

it('adds, lists, pauses, resumes, runs and removes a routine', SLOW, async () => {
  const { run, json } = commandLine()
  const packet = join(tempFolder(), 'packet.json')
  writeFileSync(packet, JSON.stringify(PRACTICE))
  expect(await json('routine', 'add', packet, '--schedule', 'now and then')).toMatchObject({
    exit: 1,
    error: { code: 'invalid_input', message: expect.stringContaining('every weekday at 8') },
  })
  expect((await run('routine', 'add', packet, '--on', 'mail', '--match', 'subject=x')).err).toContain('must also read')
  expect((await run('routine', 'preview', 'Fridays 5pm')).out).toMatch(
    /^Every Friday at 17:00 \(Europe\/Paris\)\n {2}Fri/,
  )

  const { routine } = await json('routine', 'add', packet, '--schedule', 'yearly on 3 March')
  expect(routine.when).toBe('Every year on the 3rd of March at 09:00 (America/New_York)')
  expect((await json('routine', 'pause', routine.id)).routine.state).toBe('paused')
  expect((await json('routine', 'resume', routine.id)).routine.state).toBe('active')
  const { job } = await json('routine', 'run', routine.id)
  expect(job.state).toBe('needs_decision')
  expect((await run('routine', 'list')).out).toMatch(
    new RegExp(`Next run: .* 3 Mar .*09:00\n {2}Last run: .*${job.id}`),
  )
  expect((await run('routine', 'show', routine.id)).out).toContain('It may not spend $180 or more')
  expect((await json('routine', 'remove', routine.id)).removed.id).toBe(routine.id)
  expect((await json('routine', 'list')).routines).toEqual([])
})

it('starts what is due on "resume", once', SLOW, async () => {
  const { folder, json } = commandLine()
  const app = await App.open({ env: { WD_DATA_DIR: folder }, ownWithin: 0, clock: new TestClock('2020-01-01') })
  const repeat = { on: 'schedule', words: 'yearly on 3 March' } as const
  const { id } = await app.through('cli')('routines.create', { packet: PRACTICE, repeat })
  await app.close()
  expect((await json('resume')).jobs).toMatchObject([{ job: { state: 'needs_decision' }, packet: { routine: { id } } }])
  expect(await json('resume')).toMatchObject({ jobs: [], problems: [] })
})
