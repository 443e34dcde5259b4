import type { Id, RestoreEvent } from '../../../schemas/types.generated.ts'
import { APP_ID } from '../domain/chain.ts'
import { type Clock, instant } from '../domain/time.ts'
import { AuditLog } from './audit-log.ts'
import type { Database } from './database.ts'
import { JobChange } from './job-change.ts'
import { PasscodeTable } from './passcode.ts'
import { RoutinesTable } from './routines.ts'
import { SettingsTable } from './settings.ts'
import { SetupRecord } from './setup-record.ts'

interface Needs {
  clock: Clock
  newId: (prefix: string) => Id
  /** Of the data that is being replaced. */
  passcode: PasscodeTable
  settings: SettingsTable
}

/** Makes a staged backup safe to run: it knows nothing of what was done after it was made. Returns the jobs paused. */
export function prepareToRestore(db: Database, event: RestoreEvent, needs: Needs): Id[] {
  const { clock, newId } = needs
  const log = new AuditLog(db)
  const setup = new SetupRecord(db, log, clock)
  return db.write(() => {
    log.append(APP_ID, { kind: 'restore', body: event }, clock.now())
    // Or restoring would be a way past the lock, or a way to be shut out by a forgotten passcode.
    const [table, current] = [new PasscodeTable(db, setup), needs.passcode.get()]
    if (current) table.set(current.salt, current.hash)
    else table.remove()
    new SettingsTable(db, setup).update({ watchMode: needs.settings.get().watchMode })
    new RoutinesTable(db, setup).pauseAll()

    const unfinished = db.all<{ id: Id; state: string }>(
      'SELECT id, state FROM jobs WHERE ended = 0 ORDER BY moved_seq',
    )
    for (const { id: jobId, state } of unfinished) {
      const history = log.decisions(jobId)
      const inDoubt = state === 'executing' || history.interrupted ? history.yetToStart.map(({ key }) => key) : []
      const change = new JobChange(db, log, jobId, clock.now())
      change.append({ kind: 'restore', body: { ...event, inDoubt } })
      change.stop({
        id: newId('stp'),
        jobId,
        at: instant(change.now),
        reason: 'restored',
        message: 'This job was restored from a backup. What it was about to do may already have happened.',
        fix: 'Check whether it has. Then cancel the job, or try again: nothing is done without a new approval.',
        agentWords: null,
      })
      change.seal()
    }
    return unfinished.map(({ id }) => id)
  })
}
