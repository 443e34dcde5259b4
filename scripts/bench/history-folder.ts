// Builds a data folder with a long history, by cloning real jobs with new ids, words, amounts and times.
import { randomUUID } from 'node:crypto'
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { runDigest } from '../../src/main/domain/bookkeeping.ts'
import { contentHashOf, GENESIS, linkHash } from '../../src/main/domain/chain.ts'
import { sha256 } from '../../src/main/domain/digest.ts'
import { DAY, instant } from '../../src/main/domain/time.ts'
import { AuditLog } from '../../src/main/store/audit-log.ts'
import { Database } from '../../src/main/store/database.ts'
import { headFileIn, signHead } from '../../src/main/store/head-file.ts'
import { SearchIndex } from '../../src/main/store/search-index.ts'
import { createSigner } from '../../src/main/store/signing.ts'
import { TestClock } from '../../test/support/clock.ts'
import type { Setting } from './figures.ts'
import { COST, runTemplates, type Story } from './history-templates.ts'

type Row = Record<string, string | number | null>

/** In a history of any size, ten jobs spread over it have this word, this kind of action and this amount. */
export const RARE = { word: 'xylophone', actionKind: 'mail.unsubscribe', minor: 123_456, jobs: 10 }
const SPAN = 5 * 365 * DAY
const OPEN_JOBS = 20
const KINDS = ['mail.send', 'mail.move', 'calendar.add', 'calendar.move', 'handoff.to_person']
const ENDINGS: Story[] = ['completed', 'completed', 'completed', 'completed', 'sentBack', 'rejected', 'not_done']
const FREQUENT = 'the to and for invoice appointment renewal insurance service dentist quote contract contact'.split(
  ' ',
)
const SYLLABLES = 'con ba ter mi ser lo an pre vi da ke ru sto fa gen ho in ju ple ne or ti wa ex cha del'.split(' ')
const VOCABULARY = 50_000
const TIME = /(_at|At)$/
const BLANK =
  /Qq\w+|\b[a-z]{3}_[0-9a-z]{16}\b|\d{4}-\d\d-\d\dT[\d:.]{12}Z|\b[0-9a-f]{64}\b|errands(\.run)?(?=")|77\.77|(?<="minor":)7777/g

function randomNumbers(): () => number {
  let state = 1
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647
}

/** By Zipf's law: a few words are in nearly every job, and most are in very few. */
function wordAt(chance: number): string {
  const rank = Math.floor(VOCABULARY ** chance) - 1
  const digits = (rank + SYLLABLES.length).toString(SYLLABLES.length).split('').toReversed()
  return FREQUENT[rank] ?? digits.map((digit) => SYLLABLES[parseInt(digit, SYLLABLES.length)]).join('')
}

interface Template {
  entries: { seq: number; kind: string; body: string }[]
  tables: [name: string, rows: Row[]][]
}

function templateOf(db: Database, jobId: string): Template {
  const where = {
    jobs: 'id = ?',
    attention: 'job_id = ?',
    runs: 'job_id = ?',
    requests: 'job_id = ?',
    decisions: 'job_id = ?',
    attempts: 'decision_id IN (SELECT id FROM decisions WHERE job_id = ?)',
  }
  return {
    entries: db.all('SELECT seq, kind, body FROM audit JOIN contents USING (seq) WHERE job_id = ? ORDER BY seq', jobId),
    tables: Object.entries(where).map(([table, test]) => [
      table,
      db.all<Row>(`SELECT * FROM ${table} WHERE ${test}`, jobId).map(({ ended: _generated, ...row }) => row),
    ]),
  }
}

function clone(db: Database, { entries, tables }: Template, at: number, isRare: boolean, random: () => number): void {
  const shift = at - new TestClock().now()
  const kind = isRare ? RARE.actionKind : (KINDS[Math.floor(random() * KINDS.length)] ?? '')
  const minor = isRare ? RARE.minor : 500 + Math.floor(random() * 9000)
  const filled = new Map([
    ['Qqplanted', isRare ? RARE.word : ''],
    ['Qqreference', `R${Math.floor(random() * 1e9)}`],
    ['errands.run', kind],
    ['errands', kind.replace(/\..*/, '')],
    [String(COST), String(minor / 100)],
    ['7777', String(minor)],
  ])
  const fresh = (blank: string): string => {
    if (blank.startsWith('Qq')) return wordAt(random())
    if (blank.endsWith('Z')) return instant(Date.parse(blank) + shift)
    return blank[3] === '_' ? blank.slice(0, 4) + randomUUID().replaceAll('-', '').slice(-16) : blank
  }
  const fill = (text: string): string =>
    text.replaceAll(BLANK, (blank) => filled.get(blank) ?? filled.set(blank, fresh(blank)).get(blank) ?? '')

  const jobId = fill(String(tables[0]?.[1][0]?.id))
  let tip = db.get<{ seq: number; hash: string }>('SELECT seq, hash FROM audit ORDER BY seq DESC LIMIT 1')
  const offset = (tip?.seq ?? 0) + 1 - (entries[0]?.seq ?? 0)
  const moved = (name: string, value: number): number =>
    value + (TIME.test(name) ? shift : /seq$/i.test(name) ? offset : 0)
  for (const { run, seen_seq: seq } of tables.find(([table]) => table === 'runs')?.[1] ?? []) {
    const saved = { run: String(run), seenSeq: Number(seq) }
    filled.set(runDigest(saved), runDigest({ run: fill(saved.run), seenSeq: saved.seenSeq + offset }))
  }
  for (const entry of entries) {
    const salt = randomUUID()
    const body = fill(entry.body).replaceAll(
      /"(\w+(?:At|Seq))":(\d+)/g,
      (_all, name: string, value: string) => `"${name}":${moved(name, Number(value))}`,
    )
    if (entry.kind === 'request') filled.set(sha256(entry.body), sha256(body))
    const link = { seq: entry.seq + offset, jobId, kind: entry.kind, at, contentHash: contentHashOf(salt, body) }
    tip = { seq: link.seq, hash: linkHash(tip?.hash ?? null, link) }
    db.run('INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?)', link.seq, jobId, link.kind, at, link.contentHash, tip.hash)
    db.run('INSERT INTO contents VALUES (?, ?, ?)', link.seq, salt, body)
  }
  for (const [table, rows] of tables)
    for (const row of rows) {
      const values = Object.entries(row).map(([column, value]) => {
        if (typeof value !== 'number') return value && fill(value)
        return moved(column, value)
      })
      db.run(`INSERT INTO ${table} (${Object.keys(row).join()}) VALUES (${values.map(() => '?').join()})`, ...values)
    }
}

/** The jobs are spread over the five years before a `TestClock` starts, and the last twenty await a decision. */
export async function buildHistoryFolder(folder: string, jobs: number): Promise<void> {
  const source = join(folder, 'templates')
  const jobIds = await runTemplates(source)
  const real = new Database(join(source, 'who-decides.db'))
  const ended = ENDINGS.map((story) => templateOf(real, jobIds[story]))
  const open = templateOf(real, jobIds.open)
  real.close()
  rmSync(source, { recursive: true })

  const db = new Database(join(folder, 'who-decides.db'))
  const index = new SearchIndex(db, new AuditLog(db))
  const [now, random] = [new TestClock().now(), randomNumbers()]
  db.run('PRAGMA synchronous = OFF')
  db.run('PRAGMA cache_size = -200000')
  for (let made = 0; made < jobs;) {
    db.write(() => {
      for (const last = Math.min(jobs, made + 2000); made < last; made++) {
        const isOpen = made >= jobs - OPEN_JOBS
        const isRare = !isOpen && made % Math.ceil(jobs / RARE.jobs) === 0
        const template = isOpen ? open : (ended[isRare ? 0 : Math.floor(random() * ended.length)] ?? open)
        clone(db, template, isOpen ? now : now - Math.round(SPAN * (1 - made / jobs)), isRare, random)
      }
    })
  }
  db.run('INSERT INTO credits SELECT * FROM credits_due')
  // Hundreds of transactions even so, which leaves the index in several segments, as use does.
  while (index.indexSlice(Math.max(32_000, 40 * jobs)));
  const tip = db.get<{ seq: number; hash: string }>('SELECT seq, hash FROM audit ORDER BY seq DESC LIMIT 1')
  const head = { seq: 0, hash: GENESIS, ...tip, status: 'closed' as const, at: now }
  const signer = createSigner(folder)
  writeFileSync(headFileIn(folder), signHead(signer, head), { mode: 0o600 })
  signer.save()
  db.close()
}

interface History {
  folder: string
  jobs: number
}

export async function historyOf(jobs: number, { kept }: Setting): Promise<History> {
  const folder = join(kept, `history-${jobs}`)
  // The head is written last, so a folder without it was interrupted.
  if (!existsSync(headFileIn(folder))) {
    rmSync(folder, { recursive: true, force: true })
    await buildHistoryFolder(folder, jobs)
  }
  return { folder, jobs }
}

export async function historyFolders(setting: Setting): Promise<{ short: History; long: History }> {
  return { short: await historyOf(1000, setting), long: await historyOf(setting.isQuick ? 5000 : 100_000, setting) }
}
