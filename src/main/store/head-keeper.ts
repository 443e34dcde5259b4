import { randomUUID } from 'node:crypto'
import { readdirSync, renameSync, rmSync } from 'node:fs'
import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Tip } from '../domain/chain.ts'
import type { Clock } from '../domain/time.ts'
import type { AuditLog } from './audit-log.ts'
import type { Breaks } from './breaks.ts'
import type { WriteWatcher } from './database.ts'
import { type Head, headFileIn, headFinding, signHead } from './head-file.ts'
import { createSigner, keyFileIn, readSigner, type Signer } from './signing.ts'
import { flushFile, flushFileInBackground, readIfThere, replaceFile, setAsideIfThere } from './small-files.ts'

/** Long enough for a burst of commits to share one signature. */
const SIGN_AFTER = 250
const DRAFT = /^audit-head\.json\.\d+$/

const discard = (draft: string): Promise<void> => rm(draft, { force: true }).catch(() => {})

/**
 * Keeps the signed head, for the folder's owner. It signs only the tip that this process has itself written or checked,
 * and flushes the journal first: a head that outlasted its entries would make a power cut look like tampering.
 */
export class HeadKeeper implements WriteWatcher {
  readonly signer: Signer
  readonly #file: string
  readonly #journal: string
  readonly #log: AuditLog
  readonly #breaks: Breaks
  readonly #clock: Clock
  #tip: Tip
  #timer: NodeJS.Timeout | null = null
  #isRecordingBreak = false

  constructor(folder: string, journal: string, log: AuditLog, breaks: Breaks, clock: Clock) {
    this.#file = headFileIn(folder)
    this.#journal = journal
    this.#log = log
    this.#breaks = breaks
    this.#clock = clock
    // A kill may have left one.
    for (const name of readdirSync(folder)) if (DRAFT.test(name)) void discard(join(folder, name))
    const signer = readSigner(folder)
    const finding = headFinding(log, readIfThere(this.#file), signer?.publicKey ?? null)
    if (finding) breaks.record(finding)
    this.#tip = log.tip()
    if (signer) {
      this.signer = signer
      // Now rather than at the first write, which may be an approval.
      this.#signNow('open')
      return
    }
    // A key that can't be read may yet be mended, and the head shows what it had signed.
    const suffix = `old-${randomUUID().slice(0, 8)}`
    for (const file of [this.#file, keyFileIn(folder)]) setAsideIfThere(file, suffix)
    const created = createSigner(folder)
    this.signer = created
    // The head first, so that no crash leaves a key without one: that is how a deleted record looks.
    this.#signNow('open')
    created.save()
  }

  /** Nothing is written on top of a change that someone else made, until that is on the record. */
  objects(): boolean {
    const { seq, hash } = this.#log.tip()
    return !this.#isRecordingBreak && (seq !== this.#tip.seq || hash !== this.#tip.hash)
  }

  recordObjection(): void {
    if (!this.objects()) return
    const { seq } = this.#log.tip()
    this.#isRecordingBreak = true
    try {
      this.#breaks.record({
        message: `The record was changed while the app was running: it had written up to entry ${this.#tip.seq}.`,
        seq: Math.min(seq, this.#tip.seq) + Number(seq !== this.#tip.seq),
        jobId: null,
        doubtsBefore: seq + 1,
      })
      this.#signNow('open')
    } finally {
      this.#isRecordingBreak = false
    }
  }

  beforeCommit(): () => void {
    const tip = this.#log.tip()
    return () => {
      if (tip.seq === this.#tip.seq && tip.hash === this.#tip.hash) return
      this.#tip = tip
      this.#signSoon()
    }
  }

  #text(status: Head['status'], next?: Tip): string {
    return signHead(this.signer, { ...this.#tip, status, at: this.#clock.now(), next })
  }

  #signNow(status: Head['status'], next?: Tip): void {
    if (this.#timer) clearTimeout(this.#timer)
    this.#timer = null
    flushFile(this.#journal)
    replaceFile(this.#file, this.#text(status, next))
  }

  #signSoon(): void {
    if (this.#timer) return
    const timer = setTimeout(() => void this.#signInBackground(timer), SIGN_AFTER).unref()
    this.#timer = timer
  }

  /** The flushes are off this thread, where they could come between an approval and its effect. */
  async #signInBackground(timer: NodeJS.Timeout): Promise<void> {
    const tip = this.#tip
    const draft = `${this.#file}.${tip.seq}`
    try {
      const text = this.#text('open')
      await flushFileInBackground(this.#journal)
      await writeFile(draft, text, { mode: 0o600, flush: true })
      if (this.#timer === timer) renameSync(draft, this.#file)
      else rmSync(draft)
    } catch {
      // An open head may lag. The next commit, or closing, signs again.
      await discard(draft)
    }
    if (this.#timer !== timer) return
    this.#timer = null
    if (this.#tip !== tip) this.#signSoon()
  }

  /** While `swap` runs the head vouches for both chains, so a crash leaves one that verifies. */
  async across(next: Tip, swap: () => Promise<void>): Promise<void> {
    this.#signNow('open', next)
    try {
      await swap()
    } finally {
      if (this.#log.tip().hash === next.hash) this.#tip = next
      this.#signNow('open')
    }
  }

  close(): void {
    try {
      this.#signNow('closed')
    } catch {
      // On a full disk the head stays open, as after a crash.
    }
  }
}
