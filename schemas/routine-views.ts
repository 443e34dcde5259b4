// What the api returns about routines.
import type * as T from './types.generated.ts'
import type { FormField, JobSummary, JobView } from './views.ts'

/** A way in which a connection can start a run. */
export interface TriggerView {
  connection: string
  /** Such as "When a mail arrives". */
  label: string
  fields: FormField[]
}

export interface ScheduleReading {
  /** The schedule as it was understood. */
  when: string
  /** What was filled in or needs saying, such as what the 31st means in a short month. */
  notes: string[]
  next: T.ZonedTime[]
}

export interface RoutineView {
  id: T.Id
  title: string
  /** `altered`: it was changed outside the app, and can only be removed. */
  state: 'active' | 'paused' | 'altered'
  /** What starts a run, in plain words. */
  when: string
  /** Null if it is paused or starts on an arrival. It is in the past while the run is held. */
  nextRun: T.ZonedTime | null
  lastRun: JobSummary | null
  /** Why no run is starting, where nothing is wrong. */
  held: string | null
  /** Why no run can start, and what to do. */
  problem: string | null
  /** Null if it was altered. */
  terms: { repeat: T.Repeat; zone: T.Zone; reads: string[]; authority: JobView['authority'] } | null
}
