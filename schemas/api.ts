// The whole contract between the engine and its interfaces: the window, the console and the command line.
import type { CommandId } from './commands.ts'
import type * as H from './history-views.ts'
import type * as R from './routine-views.ts'
import type { ApiParams, Id, Settings } from './types.generated.ts'
import type * as V from './views.ts'

export interface ApiResults {
  'app.status': V.AppStatus
  'connections.list': V.ConnectionView[]
  'connections.inspectFile': V.FileCheck
  /** Signs in to see that it works, and saves it only then. A password goes in and never comes out. */
  'accounts.save': V.AccountView
  /** Signs in again, and keeps what it finds. */
  'accounts.test': V.AccountView
  /** Replaces all of the account's choices. */
  'accounts.choose': V.AccountView
  /** Saves each account that a file describes. Null if the person cancelled the dialog. */
  'accounts.import': { label: string; problem: string | null }[] | null
  /** Opens the window's folder dialog. Null if the person cancelled it. */
  'folders.choose': { path: string } | null
  'accounts.remove': null
  'jobs.readyMade': V.ReadyMadeJob[]
  'jobs.draft': V.Draft
  'jobs.create': V.JobView
  /** Open requests come soonest deadline first; all else newest first. */
  'jobs.list': V.GroupPage
  'jobs.get': V.JobView
  /** Runs the job, and answers once it needs the person or has ended. */
  'jobs.follow': V.JobView
  'jobs.cancel': V.JobView
  /** Sets a stopped, expired or unmatched job going again, with other limits if given. */
  'jobs.retry': V.JobView
  /** Recovers and continues whatever is due, and answers with those jobs once they rest. */
  'jobs.resume': V.JobView[]
  /** Oldest first. */
  'routines.list': R.RoutineView[]
  /** Newest first. */
  'routines.runs': V.JobPage
  'routines.triggers': R.TriggerView[]
  /** Says a schedule back, or refuses it with examples. */
  'routines.preview': R.ScheduleReading
  /** From a packet, or from an earlier job. It starts no run. */
  'routines.create': R.RoutineView
  'routines.reschedule': R.RoutineView
  'routines.pause': R.RoutineView
  'routines.resume': R.RoutineView
  /** Starts a run now. */
  'routines.run': V.JobView
  /** Erases all that it holds. Its runs stay. */
  'routines.remove': null
  /** The job that a request belongs to, whatever has become of the request. */
  'requests.find': V.JobView
  'requests.decide': V.JobView
  'requests.editForm': V.EditForm
  'requests.snooze': V.JobView
  'decisions.withdraw': V.JobView
  'settings.get': Settings
  'settings.update': Settings
  'model.get': V.ModelSetup
  /** Null settings go back to practice mode. A secret goes in and never comes out; an empty one removes it. */
  'model.save': V.ModelSetup
  /** The models that a server offers. `settings.model` is not looked at. */
  'model.list': { models: string[]; problem: V.Problem | null }
  /** Makes one small call, to see that the model answers and can call a tool. */
  'model.test': { problem: V.Problem | null }
  'decider.get': V.DeciderSetup
  'decider.save': V.DeciderSetup
  /** The health check, of the Decider in use. */
  'decider.check': { model: string } | { problem: string }
  'usage.days': V.DailyUsage
  'attention.add': V.Attention
  'attention.estimate': V.Attention
  'attention.summary': V.AttentionSummary
  /** Newest first. */
  'history.search': H.HistoryPage
  'history.summary': H.HistorySummary
  'history.conversation': H.Conversation
  /** Hides an ended job from the inbox and the history's usual list, or brings it back. */
  'jobs.archive': V.JobView
  /** Erases all that an ended job holds, for good. */
  'jobs.erase': V.JobView
  'audit.verify': H.Verification
  /** Each of these that takes a file answers null if the person cancelled the dialog. */
  'audit.export': { path: string; jobs: number } | null
  'bundle.open': H.OpenBundle | null
  'bundle.list': V.JobPage
  'bundle.job': V.JobView
  'backup.create': { path: string } | null
  /** `replacedKeptAt` is a backup of what was there before. */
  'backup.restore': { pausedJobs: number; replacedKeptAt: string } | null
  /** For a bug report. The window can't reach the clipboard, so there the app puts it on it. */
  'diagnostics.copy': { text: string; isCopied: boolean }
  'lock.status': V.LockStatus
  'lock.signIn': V.LockStatus
  'lock.signOut': V.LockStatus
  /** Sets, changes or with null removes the passcode, and ends every other sign-in. */
  'lock.setPasscode': V.LockStatus
}

export type Method = keyof ApiParams

export type RefusalCode =
  | 'invalid_input'
  | 'not_found'
  | 'already_decided'
  | 'expired'
  | 'superseded'
  | 'void'
  | 'digest_mismatch'
  | 'record_altered'
  | 'outside_authority'
  | 'too_late'
  | 'wrong_state'
  | 'queue_full'
  | 'service_down'
  | 'model_not_set_up'
  | 'data_folder_busy'
  | 'database_newer'
  | 'database_damaged'
  | 'storage_failed'
  | 'locked'
  | 'wrong_passcode'
  | 'too_many_attempts'
  | 'forbidden'
  | 'needs_consent'
  | 'internal_error'

/** A refusal crosses each boundary as a value. Its message is for the person. */
export type Result<Value> = { ok: true; value: Value } | { ok: false; error: { code: RefusalCode; message: string } }

export type Call = <M extends Method>(method: M, params: ApiParams[M]) => Promise<Result<ApiResults[M]>>

/** The same calls for code that would rather catch a refusal than look for one. */
export type Ask = <M extends Method>(method: M, params: ApiParams[M]) => Promise<ApiResults[M]>

export type AppEvent =
  | { type: 'jobs_changed'; jobIds: Id[] }
  /** The settings, the model, the lock or the app's status. */
  | { type: 'app_changed' }
  | { type: 'progress'; task: H.LongTask; done: number; total: number }
  /** The person chose it in the application menu or the tray. */
  | { type: 'command'; id: CommandId }
  /** The person clicked a notification. */
  | { type: 'show'; jobId: Id | null; requestId: Id | null }

/** What the preload script offers the renderer, as `window.whoDecides`. */
export interface Bridge {
  call: Call
  subscribe: (listener: (event: AppEvent) => void) => () => void
}

export const IPC = { call: 'who-decides:call', event: 'who-decides:event' } as const
