import { mkdirSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import pLimit from 'p-limit'
import type { Actor, Id } from '../../../schemas/types.generated.ts'
import type { Finding } from '../domain/bookkeeping.ts'
import { GENESIS, type Tip } from '../domain/chain.ts'
import type { Watch } from '../domain/pace.ts'
import { Refusal } from '../domain/refusal.ts'
import { fingerprintOf } from '../domain/signature.ts'
import { type Clock, instant } from '../domain/time.ts'
import { AuditLog } from './audit-log.ts'
import {
  assertFree,
  clearStaging,
  type Destination,
  notRestored,
  stageBackup,
  type Staged,
  writeBackup,
} from './backups.ts'
import type { Breaks } from './breaks.ts'
import type { Database } from './database.ts'
import { scrub } from './erasure.ts'
import { headFinding, signHead } from './head-file.ts'
import type { HeadKeeper } from './head-keeper.ts'
import type { PasscodeTable } from './passcode.ts'
import { prepareToRestore } from './restoration.ts'
import type { SettingsTable } from './settings.ts'
import { openSnapshot } from './snapshot.ts'
import { verifySnapshot } from './verification.ts'

interface Needs {
  folder: string
  db: Database
  head: HeadKeeper
  breaks: Breaks
  clock: Clock
  newId: (prefix: string) => Id
  passcode: PasscodeTable
  settings: SettingsTable
}

/** Roughly the percentage of a backup's time that goes on verifying. */
const VERIFYING = 90

/** Reports a step's progress between two percentages of the whole. */
function partOf({ signal, progress }: Watch, from: number, to: number): Watch {
  return { signal, progress: (done, total) => progress(from + Math.floor(((to - from) * done) / (total || 1)), 100) }
}

function notBackedUp({ message }: Finding): Refusal {
  return new Refusal(
    'record_altered',
    `The record was changed outside the app, so a backup of it could not be restored. ${message} ` +
      'To keep it as it is, quit Who Decides and copy the data folder.',
  )
}

/** What only the folder's owner may do to the database as a whole. */
export class Custody {
  readonly #needs: Needs
  /** A scrub writes through another connection, which a backup would take for another program. */
  readonly #inTurn = pLimit(1)

  constructor(needs: Needs) {
    this.#needs = needs
    clearStaging(needs.folder)
    // A crash may have come between an erasure and its scrub.
    needs.db.emptyJournal()
  }

  scrub(signal: AbortSignal): Promise<void> {
    return this.#inTurn(() => scrub(this.#needs.db, signal))
  }

  /** Compares the end of the chain with what this process last wrote, and puts any difference on the record. */
  checkTip(): void {
    this.#needs.head.recordObjection()
  }

  backUp(to: Destination, watch: Watch): Promise<void> {
    return this.#inTurn(() => this.#backUp(to, watch))
  }

  /** A signature on an altered record would promise a backup that a restore refuses, so it is verified first. */
  async #backUp(to: Destination, watch: Watch): Promise<void> {
    const { folder, db, breaks } = this.#needs
    const { othersCommits } = db
    this.checkTip()
    if (breaks.first) throw notBackedUp(breaks.first)
    if (dirname(resolve(to.path)) === resolve(folder))
      throw new Refusal('invalid_input', 'Keep the backup somewhere other than the data folder.')
    assertFree(to)
    const snapshot = openSnapshot(db.file)
    try {
      // The tip has just been compared with what this process wrote, which is all that the head could add.
      const { finding, touched } = await verifySnapshot(snapshot, () => null, partOf(watch, 0, VERIFYING))
      if (finding) {
        breaks.record(finding, touched)
        throw notBackedUp(finding)
      }
    } finally {
      snapshot.close()
    }
    // The copy is of a later moment. It is as sound as the verified one if all that came between is this process's own.
    const vouchFor = (tip: Tip): string => {
      // It was made by the file's name, which may since have been given to another database.
      const isOurs = (new AuditLog(db).hashAt(tip.seq) ?? GENESIS) === tip.hash
      if (isOurs && db.othersCommits === othersCommits) return this.#backupHead(tip)
      throw new Refusal(
        'wrong_state',
        'Another program has changed the database, so no backup was made. Try again, or restart Who Decides.',
      )
    }
    await writeBackup(db.file, vouchFor, to, partOf(watch, VERIFYING, 100))
  }

  #backupHead(tip: Tip): string {
    const { head, clock } = this.#needs
    return signHead(head.signer, { ...tip, status: 'backup', at: clock.now() })
  }

  /** `atRest` is called once the backup has passed its checks, to run the swap while no job is moving. */
  async restore(
    path: string,
    by: Actor,
    watch: Watch,
    atRest: (swap: () => Promise<Restored>) => Promise<Restored>,
  ): Promise<Restored> {
    const { folder, db, settings } = this.#needs
    // Watch mode has to be carried over, so damaged settings are refused before any job is stopped.
    settings.get()
    let opened: Database | undefined
    try {
      const staged = await stageBackup(folder, path)
      opened = staged.db
      const snapshot = openSnapshot(staged.file)
      try {
        const ofHead = (): Finding | null => headFinding(snapshot.log, staged.headText, staged.head.publicKey)
        const { finding } = await verifySnapshot(snapshot, ofHead, watch)
        if (finding) throw notRestored(path, `It fails verification: ${finding.message}`, 'record_altered')
      } finally {
        snapshot.close()
      }
      return await atRest(() => {
        this.checkTip()
        return db.frozen(() => this.#swapIn(staged, by, watch))
      })
    } finally {
      opened?.close()
      clearStaging(folder)
    }
  }

  async #swapIn(staged: Staged, by: Actor, watch: Watch): Promise<Restored> {
    const { folder, db, head, clock, newId } = this.#needs
    const name = `${instant(clock.now()).slice(0, 19).replaceAll(':', '-')} ${newId('replaced')}.wdbackup`
    const replacedKeptAt = join(folder, 'replaced', name)
    mkdirSync(dirname(replacedKeptAt), { recursive: true, mode: 0o700 })
    // Unverified, since a restore is the way out of a broken record.
    await writeBackup(db.file, (tip) => this.#backupHead(tip), { path: replacedKeptAt, overwrite: false }, watch)

    const event = { by, backupMadeAt: instant(staged.head.at), signer: fingerprintOf(staged.head.publicKey) }
    const paused = prepareToRestore(staged.db, event, this.#needs)
    await head.across(new AuditLog(staged.db).tip(), () => db.replaceWith(staged.db, watch.progress))
    return { paused, replacedKeptAt }
  }
}

export interface Restored {
  paused: Id[]
  replacedKeptAt: string
}
