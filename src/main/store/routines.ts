import type { Digest, Id, Letter, Routine } from '../../../schemas/types.generated.ts'
import type { JobState } from '../../../schemas/views.ts'
import type { JobFile } from '../domain/connection.ts'
import { Refusal } from '../domain/refusal.ts'
import { clip, oneLine } from '../domain/text.ts'
import { routineProblem } from '../domain/validation.ts'
import type { Database } from './database.ts'
import type { SetupRecord } from './setup-record.ts'

export type Arrival = Required<Pick<Letter, 'id' | 'identity' | 'at'>>

/** Where a routine stands. The columns of the table say what each is. */
export interface Standing {
  state: 'active' | 'paused' | 'restored'
  dueAt: number | null
  watchFrom: number | null
  caughtUpTo: number | null
  pausedAt: number | null
}

export interface RoutineRow extends Standing {
  id: Id
  title: string
  routine: Routine
  waiting: number
  problem: string | null
}

/** Nothing else that it holds can be believed. */
export interface AlteredRoutine {
  id: Id
  title: string
  state: 'altered'
}

export interface RoutineChange extends Partial<Standing> {
  routine?: Routine
  /** None of these starts a run from now on. */
  seen?: Arrival[]
  /** When the run began that `seen` has started. */
  startedAt?: number
  /** What arrived before this can't be come across again. */
  forgetBefore?: number
}

export interface RunRow {
  id: Id
  state: JobState
  createdAt: number
}

type Stored = (Omit<RoutineRow, 'routine'> & { routine: string }) | AlteredRoutine

const ROUTINES = `SELECT id, title, routine, state, due_at AS dueAt, watch_from AS watchFrom, caught_up_to AS caughtUpTo,
  paused_at AS pausedAt, waiting, problem FROM routines`
const RUNS = `SELECT id, state, created_at AS createdAt FROM routine_runs JOIN jobs ON id = job_id WHERE routine_id = ?`
const COLUMNS = {
  routine: 'routine',
  state: 'state',
  dueAt: 'due_at',
  watchFrom: 'watch_from',
  caughtUpTo: 'caught_up_to',
  pausedAt: 'paused_at',
}

export function routineAltered(): Refusal {
  return new Refusal(
    'record_altered',
    'The stored routines were changed outside the app, so this one will not run again. Remove it and make a new one.',
  )
}

function stored(routine: Routine): string {
  const problem = routineProblem(routine)
  if (problem) throw new TypeError(`A routine is not valid: ${problem}`)
  return JSON.stringify(routine)
}

/** Routines hold authority that is used with nobody looking, so every read compares them with the record. */
export class RoutinesTable {
  readonly #db: Database
  readonly #record: SetupRecord

  constructor(db: Database, record: SetupRecord) {
    this.#db = db
    this.#record = record
  }

  #rows(where: string, ...values: unknown[]): (RoutineRow | AlteredRoutine)[] {
    return this.#db.read(() => {
      const rows = this.#db.all<Stored>(`${ROUTINES} ${where} ORDER BY rowid`, ...values)
      const isIntact = rows.length === 0 || this.#record.vouchesFor('routines')
      return rows.map((row) =>
        isIntact && row.state !== 'altered'
          ? { ...row, routine: JSON.parse(row.routine) as Routine }
          : { id: row.id, title: row.title, state: 'altered' },
      )
    })
  }

  /** Oldest first. */
  all(): (RoutineRow | AlteredRoutine)[] {
    return this.#rows('')
  }

  find(id: Id): RoutineRow | AlteredRoutine | undefined {
    return this.#rows('WHERE id = ?', id)[0]
  }

  get(id: Id): RoutineRow | AlteredRoutine {
    const row = this.find(id)
    if (!row) throw new Refusal('not_found', `There is no routine "${clip(id, 64)}".`)
    return row
  }

  intact(id: Id): RoutineRow {
    const row = this.get(id)
    if (row.state === 'altered') throw routineAltered()
    return row
  }

  /** Marking them first keeps an honest change from putting an edit on the record as if it were the app's own. */
  #change(work: () => void): void {
    this.#record.change('routines', () => {
      if (!this.#record.vouchesFor('routines')) this.#db.run(`UPDATE routines SET state = 'altered'`)
      work()
    })
  }

  add(id: Id, routine: Routine, files: JobFile[], start: RoutineChange): void {
    this.#change(() => {
      const title = clip(oneLine(routine.authority.objective), 200)
      const sql = `INSERT INTO routines (id, title, routine, state) VALUES (?, ?, ?, 'active')`
      this.#db.run(sql, id, title, stored(routine))
      for (const file of files) this.#db.run('REPLACE INTO routine_files VALUES (?, ?, ?)', id, file.sha256, file.bytes)
      this.#apply(id, start)
    })
  }

  update(id: Id, change: RoutineChange): void {
    this.#change(() => {
      if (!this.#db.get(`SELECT 1 FROM routines WHERE id = ? AND state <> 'altered'`, id)) throw routineAltered()
      this.#apply(id, change)
    })
  }

  #apply(id: Id, { seen = [], startedAt, forgetBefore, routine, ...standing }: RoutineChange): void {
    for (const [field, value] of Object.entries({ ...standing, ...(routine && { routine: stored(routine) }) }))
      this.#db.run(`UPDATE routines SET ${COLUMNS[field as keyof typeof COLUMNS]} = ? WHERE id = ?`, value, id)
    const insert = `INSERT ${startedAt === undefined ? 'OR IGNORE ' : ''}INTO routine_arrivals VALUES (?, ?, ?, ?)`
    for (const { identity, at } of seen) this.#db.run(insert, id, identity, Date.parse(at), startedAt ?? null)
    if (forgetBefore !== undefined)
      this.#db.run('DELETE FROM routine_arrivals WHERE routine_id = ? AND arrived_at < ?', id, forgetBefore)
  }

  /** After a restore. What was waiting when the backup was made may have had its run since, so none of it is kept. */
  pauseAll(): void {
    this.#change(() =>
      this.#db.run(`UPDATE routines SET state = 'restored', paused_at = 0, waiting = 0 WHERE state <> 'altered'`),
    )
  }

  remove(id: Id): void {
    this.#change(() => {
      for (const table of ['routine_arrivals', 'routine_files'])
        this.#db.run(`DELETE FROM ${table} WHERE routine_id = ?`, id)
      this.#db.run('DELETE FROM routines WHERE id = ?', id)
    })
  }

  /** Returns whether that is a change. */
  note(id: Id, { waiting, problem }: Partial<Pick<RoutineRow, 'waiting'>> & Pick<RoutineRow, 'problem'>): boolean {
    const sql = `UPDATE routines SET waiting = coalesce(@waiting, waiting), problem = @problem
      WHERE id = @id AND (waiting <> coalesce(@waiting, waiting) OR problem IS NOT @problem)`
    return this.#db.run(sql, { id, waiting: waiting ?? null, problem }) > 0
  }

  file(id: Id, sha256: Digest): Uint8Array | undefined {
    const sql = 'SELECT bytes FROM routine_files WHERE routine_id = ? AND sha256 = ?'
    return this.#db.get<{ bytes: Buffer }>(sql, id, sha256)?.bytes
  }

  /** By identity, with when its run began, if it had one. */
  seen(id: Id): Map<string, number | null> {
    const sql = 'SELECT identity, started_at AS at FROM routine_arrivals WHERE routine_id = ?'
    return new Map(this.#db.all<{ identity: string; at: number | null }>(sql, id).map((row) => [row.identity, row.at]))
  }

  lastArrival(id: Id): number | null {
    const sql = 'SELECT max(arrived_at) AS at FROM routine_arrivals WHERE routine_id = ?'
    return this.#db.get<{ at: number | null }>(sql, id)?.at ?? null
  }

  /** Call in the transaction that makes the job. */
  addRun(id: Id, jobId: Id, movedOn: RoutineChange): void {
    this.update(id, movedOn)
    this.#db.run('INSERT INTO routine_runs VALUES (?, ?)', jobId, id)
  }

  routineOf(jobId: Id): Id | undefined {
    return this.#db.get<{ id: Id }>('SELECT routine_id AS id FROM routine_runs WHERE job_id = ?', jobId)?.id
  }

  /** Newest first, by the order in which they were made: the clock may have been set back. */
  runs(id: Id, limit: number, offset = 0): RunRow[] {
    return this.#db.all(`${RUNS} ORDER BY routine_runs.rowid DESC LIMIT ? OFFSET ?`, id, limit, offset)
  }

  unfinishedRuns(id: Id): RunRow[] {
    // From the unfinished jobs, which stay few however many runs there have been.
    const sql = `SELECT id, state, created_at AS createdAt FROM jobs CROSS JOIN routine_runs ON id = job_id
      WHERE ended = 0 AND routine_id = ?`
    return this.#db.all(sql, id)
  }

  lastRunIn(id: Id, states: JobState[]): RunRow | undefined {
    const sql = `${RUNS} AND state IN (SELECT value FROM json_each(?)) ORDER BY routine_runs.rowid DESC LIMIT 1`
    return this.#db.get(sql, id, JSON.stringify(states))
  }
}
