import type { RoutineView, ScheduleReading, TriggerView } from '../../../../schemas/routine-views.ts'
import type * as T from '../../../../schemas/types.generated.ts'
import type { JobPage } from '../../../../schemas/views.ts'
import type { JobFile } from '../../domain/connection.ts'
import { recordAltered } from '../../domain/history.ts'
import { Refusal } from '../../domain/refusal.ts'
import { packetOfRun, termsFrom } from '../../domain/routine.ts'
import { readSchedule } from '../../domain/schedule/words.ts'
import { nextRun, scheduleInWords } from '../../domain/schedule/index.ts'
import { clip, count } from '../../domain/text.ts'
import { instant, systemZone } from '../../domain/time.ts'
import type { RoutineChange } from '../../store/routines.ts'
import { checkPacket, filesIn, packetFrom, statedValues } from '../packets.ts'
import { type Parts, recordHead } from '../parts.ts'
import type { Scheduler } from '../scheduler.ts'
import { summaryOf } from '../views.ts'
import { startWatching, unseenArrivals, watchOf } from './arrivals.ts'
import { earlierRuns, obstacleTo } from './holds.ts'
import { startRun } from './runs.ts'
import { problemOf, routineView } from './views.ts'

const MOST_ROUTINES = 100
const RUNS_PREVIEWED = 4
const PAGE = 20

interface Running {
  /** A restore makes a new one. */
  scheduler: () => Scheduler
  /** Leaves no copy of what was deleted. */
  scrub: () => Promise<void>
}

/** All that a person can ask of their routines. */
export class Routines {
  readonly #parts: Parts
  readonly #running: Running

  constructor(parts: Parts, running: Running) {
    this.#parts = parts
    this.#running = running
  }

  list(): RoutineView[] {
    const { store } = this.#parts
    return store.read(() => store.routines.all().map((row) => routineView(this.#parts, row)))
  }

  runs({ routineId, cursor = 0, limit = PAGE }: T.ApiParams['routines.runs']): JobPage {
    const { routines, jobs } = this.#parts.store
    const runs = routines.runs(routines.get(routineId).id, limit + 1, cursor)
    const next = runs.splice(limit).length > 0 ? cursor + limit : null
    return { jobs: runs.map(({ id }) => summaryOf(jobs.get(id))), next }
  }

  /** Of those that the person expects to be running. */
  async problems(): Promise<string[]> {
    const { store, catalogue } = this.#parts
    const meantToRun = store.routines.all().filter(({ state }) => state === 'active' || state === 'altered')
    if (meantToRun.length > 0) await catalogue.load()
    return meantToRun.flatMap((row) => {
      const problem = problemOf(this.#parts, row)
      return problem === null ? [] : `The routine “${clip(row.title, 60)}” can’t start. ${problem}`
    })
  }

  triggers(): TriggerView[] {
    return this.#parts.catalogue.all.flatMap(({ name, trigger }) =>
      trigger ? { connection: name, label: trigger.label, fields: trigger.fields } : [],
    )
  }

  preview({ words, zone = systemZone() }: T.ApiParams['routines.preview']): ScheduleReading {
    let at = this.#parts.clock.now()
    const { schedule, notes } = readSchedule(words, zone, at)
    const next = Array.from({ length: RUNS_PREVIEWED }, () => (at = nextRun(schedule, zone, at)))
    return {
      when: scheduleInWords(schedule, zone),
      notes,
      next: next.map((time) => ({ instant: instant(time), zone })),
    }
  }

  /** The job's limits as they now stand, and the time that it was given at first. */
  #packetOf(jobId: T.Id): { packet: T.TaskPacket; files: JobFile[] } {
    const { jobs, log } = this.#parts.store
    if (jobs.get(jobId).erased) throw new Refusal('wrong_state', 'This job was erased, so there is nothing to repeat.')
    const history = log.decisions(jobId).intact()
    if (history.wasFoundAltered) throw recordAltered()
    const [{ at, deadline } = history.packet] = history.all('packet')
    const files = filesIn(history.packet.reads, (hash) => jobs.file(jobId, hash))
    if (!files) throw recordAltered()
    return { packet: { ...history.packet, at, deadline }, files }
  }

  /** The routine with what starts it, and where it then stands. Throws a `Refusal` if that can't be understood. */
  async #startedBy(
    terms: Omit<T.Routine, 'repeat'>,
    repeat: T.Repeat,
  ): Promise<RoutineChange & { routine: T.Routine }> {
    const { zone } = terms.authority
    if (repeat.on === 'schedule') {
      const now = this.#parts.clock.now()
      const { schedule } = readSchedule(repeat.words, zone, now)
      const dueAt = nextRun(schedule, zone, now)
      return { routine: { ...terms, repeat, schedule }, dueAt, watchFrom: null, caughtUpTo: null }
    }
    const { schedule: _earlier, ...kept } = terms
    const fields = watchOf(this.#parts, { ...kept, repeat })?.trigger.fields ?? []
    const values = statedValues(
      repeat.values,
      fields,
      (key, names) => `Nothing can be matched by "${key}". It can be matched by: ${names}.`,
    )
    const routine = { ...kept, repeat: { ...repeat, values } }
    return { routine, ...(await startWatching(this.#parts, routine)) }
  }

  async create({ repeat, packet: draft, jobId }: T.ApiParams['routines.create']): Promise<RoutineView> {
    const parts = this.#parts
    const given = draft && !jobId ? await packetFrom(parts, draft) : jobId && !draft ? this.#packetOf(jobId) : null
    if (!given) throw new Refusal('invalid_input', 'Give either a packet or the job to repeat.')
    const [id, terms] = [parts.newId('rtn'), termsFrom(given.packet)]
    checkPacket(parts, packetOfRun(terms, recordHead(parts, 'pkt', given.packet.jobId), { id, cause: repeat.on }))
    const obstacle = obstacleTo(parts, terms)
    if (obstacle !== null) throw new Refusal('wrong_state', obstacle)
    const { routine, ...start } = await this.#startedBy(terms, repeat)
    if (parts.store.routines.all().length >= MOST_ROUTINES)
      throw new Refusal('queue_full', `There are ${count(MOST_ROUTINES, 'routine')} already. Remove one first.`)
    parts.store.routines.add(id, routine, given.files, start)
    return this.#changed(id)
  }

  #review(id: T.Id): void {
    this.#running.scheduler().routines.review(id)
    this.#parts.emit({ type: 'routines_changed' })
  }

  #changed(id: T.Id): RoutineView {
    this.#review(id)
    return routineView(this.#parts, this.#parts.store.routines.get(id))
  }

  async reschedule({ routineId, repeat }: T.ApiParams['routines.reschedule']): Promise<RoutineView> {
    const { routines } = this.#parts.store
    const change = await this.#startedBy(routines.intact(routineId).routine, repeat)
    routines.update(routines.intact(routineId).id, change)
    routines.note(routineId, { waiting: 0, problem: null })
    return this.#changed(routineId)
  }

  pause(id: T.Id): RoutineView {
    const { store, clock } = this.#parts
    if (store.routines.intact(id).state === 'active')
      store.routines.update(id, { state: 'paused', pausedAt: clock.now() })
    return this.#changed(id)
  }

  /** What fell due or arrived during the pause is passed over. Arrivals that were waiting before it still get their runs. */
  async resume(id: T.Id): Promise<RoutineView> {
    const { store, clock } = this.#parts
    const paused = store.routines.intact(id)
    if (paused.state === 'active') return this.#changed(id)
    const arrivals = await unseenArrivals(this.#parts, paused)
    const { state, routine, dueAt } = store.routines.intact(id)
    const now = clock.now()
    const isPast = routine.schedule && dueAt !== null && dueAt <= now
    if (state !== 'active')
      store.routines.update(id, {
        state: 'active',
        pausedAt: null,
        dueAt: isPast && routine.schedule ? nextRun(routine.schedule, routine.authority.zone, now) : dueAt,
        // A server keeps the time of arrival in whole seconds.
        seen: arrivals.filter(({ at }) => Date.parse(at) + 999 >= (paused.pausedAt ?? 0)),
      })
    return this.#changed(id)
  }

  /** Returns the run. It takes the place of one that is overdue, and leaves the later ones as they are. */
  runNow(id: T.Id): T.Id {
    const row = this.#parts.store.routines.intact(id)
    const obstacle = obstacleTo(this.#parts, row.routine)
    if (obstacle !== null) throw new Refusal('wrong_state', obstacle)
    const { holding, givingWay } = earlierRuns(this.#parts, row)
    if (holding) throw new Refusal('wrong_state', 'An earlier run has not ended. Finish it or cancel it first.')
    const jobId = startRun(this.#parts, row, { cause: 'person', givingWay })
    this.#running.scheduler().drive(jobId)
    return jobId
  }

  /** Its runs are jobs of their own, and stay. */
  async remove(id: T.Id): Promise<null> {
    const { routines } = this.#parts.store
    routines.remove(routines.get(id).id)
    this.#review(id)
    await this.#running.scrub()
    return null
  }
}
