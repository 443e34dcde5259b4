import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Actor, Id } from '../../../schemas/types.generated.ts'
import type { Finding } from '../domain/bookkeeping.ts'
import type { Watch } from '../domain/pace.ts'
import { readingOnly, Refusal } from '../domain/refusal.ts'
import { AccountsTable } from './accounts.ts'
import { AttentionTable } from './attention.ts'
import { AuditLog } from './audit-log.ts'
import { type BreakNeeds, Breaks } from './breaks.ts'
import { Custody } from './custody.ts'
import { Database } from './database.ts'
import { eraseJob } from './erasure.ts'
import { HeadKeeper } from './head-keeper.ts'
import { JobChange } from './job-change.ts'
import { jobFinding } from './job-check.ts'
import { type JobRow, Jobs } from './jobs.ts'
import { PasscodeTable } from './passcode.ts'
import { RoutinesTable } from './routines.ts'
import { Search } from './search.ts'
import { SecretsTable } from './secrets.ts'
import { SettingsTable } from './settings.ts'
import { SetupRecord } from './setup-record.ts'
import { readSigner, requireSigner, type Signer } from './signing.ts'
import { openSnapshot, type Snapshot } from './snapshot.ts'
import { Transitions } from './transitions.ts'
import { folderFinding, type Verdict, verifyFolder } from './verification.ts'

export interface Store {
  folder: string
  jobs: Jobs
  log: AuditLog
  transitions: Transitions
  settings: SettingsTable
  accounts: AccountsTable
  routines: RoutinesTable
  attention: AttentionTable
  secrets: SecretsTable
  passcode: PasscodeTable
  search: Search
  breaks: Breaks
  readonly signer: Signer
  /** Throws unless this process owns the folder. */
  custody: () => Custody
  verify: (watch: Watch) => Promise<Verdict & { signer: string | null }>
  /** Whether an owner would have something to put right at its start: no key yet, or a head that does not match. */
  needsOwner: () => boolean
  checkJob: (jobId: Id) => Finding | null
  erase: (job: JobRow, by: Actor) => void
  snapshot: () => Snapshot
  /** Several queries that see one moment. */
  read: <Value>(work: () => Value) => Value
  close: () => void
}

export interface StoreOptions extends BreakNeeds {
  /** Only the owner of the folder writes to the record. */
  isOwner: boolean
  committed: (jobId: Id) => void
}

const databaseIn = (folder: string): string => join(folder, 'who-decides.db')

/** Opening a folder makes a database in it, and an empty one would pass for an intact record. */
export function assertHasDatabase(folder: string): void {
  if (!existsSync(databaseIn(folder)))
    throw new Refusal('not_found', `There is no record to verify: ${databaseIn(folder)} does not exist.`)
}

export function openStore(folder: string, options: StoreOptions): Store {
  const db = new Database(databaseIn(folder))
  try {
    return storeOn(db, folder, options)
  } catch (error) {
    db.close()
    throw error
  }
}

function storeOn(db: Database, folder: string, options: StoreOptions): Store {
  const { isOwner, clock, newId, committed } = options
  const log = new AuditLog(db, isOwner)
  const search = new Search(db, log)
  const setup = new SetupRecord(db, log, clock)
  const settings = new SettingsTable(db, setup)
  const passcode = new PasscodeTable(db, setup)
  const breaks = new Breaks(db, log, options)
  const head = isOwner ? new HeadKeeper(folder, db.journal, log, breaks, clock) : null
  const custody = head && new Custody({ folder, db, head, breaks, clock, newId, passcode, settings })
  db.watcher = head
  let signer = head?.signer
  return {
    folder,
    jobs: new Jobs(db),
    log,
    transitions: new Transitions(db, log, clock, (jobId) => {
      search.index.catchUpSoon()
      committed(jobId)
    }),
    settings,
    accounts: new AccountsTable(db, setup),
    routines: new RoutinesTable(db, setup),
    attention: new AttentionTable(db, log, clock),
    secrets: new SecretsTable(db, setup),
    passcode,
    search,
    breaks,
    get signer() {
      return (signer ??= requireSigner(folder))
    },
    custody() {
      if (!custody) throw readingOnly()
      return custody
    },
    verify: (watch) => verifyFolder(folder, db.file, watch),
    needsOwner: () => readSigner(folder) === null || db.read(() => folderFinding(folder, log)) !== null,
    checkJob(jobId) {
      const altered = log.history(jobId).entries.find(({ kind }) => kind === 'altered')
      return altered ? { message: `Entry ${altered.seq} was changed.`, seq: altered.seq, jobId } : jobFinding(db, jobId)
    },
    erase(job, by) {
      db.write(() => {
        search.remove(job.id)
        eraseJob(db, new JobChange(db, log, job.id, clock.now()), job, by)
      })
      committed(job.id)
    },
    snapshot: () => openSnapshot(db.file),
    read: (work) => db.read(work),
    close() {
      search.index.close()
      head?.close()
      db.close()
    },
  }
}
