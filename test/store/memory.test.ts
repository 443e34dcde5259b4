import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { HOUR, instant } from '../../src/main/domain/time.ts'
import { AuditLog } from '../../src/main/store/audit-log.ts'
import { Database } from '../../src/main/store/database.ts'
import { Jobs } from '../../src/main/store/jobs.ts'
import { testApp } from '../support/app.ts'
import { tamper, tempFolder } from '../support/folder.ts'

const words = (text: string) => ({ kind: 'closing_words', body: { text } }) as const

function opened(folder = tempFolder()) {
  const db = new Database(join(folder, 'who-decides.db'))
  onTestFinished(() => db.close())
  return { db, log: new AuditLog(db), jobs: new Jobs(db) }
}

describe('what the store remembers', () => {
  it('is what is on disk, at each step of a job', async () => {
    const t = await testApp()
    const asked = await t.start()
    const jobId = asked.job.id
    const { db, log, jobs } = opened(t.folder)
    const expectSame = (view) => {
      db.forget()
      const { state, requestId, snoozedUntil } = jobs.get(jobId)
      expect(view.timeline).toEqual(log.history(jobId).entries)
      expect([view.job.state, view.job.request?.id, view.job.request?.snoozedUntil ?? null]).toEqual([
        state,
        requestId ?? undefined,
        snoozedUntil && instant(snoozedUntil),
      ])
      return view
    }
    expectSame(asked)
    expectSame(await t.ask('requests.snooze', { requestId: asked.request!.id, until: instant(t.clock.now() + HOUR) }))
    const { pending } = expectSame(await t.decide(asked, { verb: 'approve', optionId: '1' }, 5))
    expectSame(await t.ask('decisions.withdraw', { decisionId: pending.id }))
    expectSame(await t.ask('jobs.cancel', { jobId }))
  })

  it('gives way to a change made outside the app while it runs', async () => {
    const t = await testApp()
    const asked = await t.start()
    tamper(t.folder, `UPDATE contents SET body = json_set(body, '$.question', 'Forged') WHERE body LIKE '%whyYours%'`)
    await expect(t.approve(asked)).rejects.toMatchObject({ code: 'record_altered' })
    expect(t.ledger()).toEqual([])
  })

  it.each([
    ['a transaction', (db, failing) => expect(failing).toThrow('undone')],
    ['part of a transaction', (db, failing) => db.write(() => expect(failing).toThrow('undone'))],
  ])('holds nothing of %s that was rolled back', (_what, run) => {
    const { db, log } = opened()
    db.write(() => log.append('job', words('Kept.'), 0))
    const before = [log.tip(), log.history('job').entries]
    run(db, () =>
      db.write(() => {
        log.append('job', words('Lost.'), 0)
        throw new Error('undone')
      }),
    )
    expect([log.tip(), log.history('job').entries]).toEqual(before)
  })

  it('cannot be changed by those who read it', async () => {
    const t = await testApp()
    const { payload } = (await t.start()).request!.options[0]!.actions[0]!
    expect(() => Object.assign(payload, { provider: 'Another' })).toThrow(/read only/)
  })

  it('stays within its room, however many jobs are read', () => {
    const { db, log } = opened()
    const jobIds = Array.from({ length: 1500 }, (_, index) => `job_${index}`)
    db.write(() => jobIds.map((jobId) => log.append(jobId, words('x'.repeat(2000)), 0)))
    for (const jobId of jobIds) expect(log.history(jobId).entries).toHaveLength(1)
    expect(db.memory.stories.size).toBeLessThan(1000)
  })
})
