// What the api returns. Views are drawn from the records and are never stored.
import type { AlteredEntry, Entry } from './entries.ts'
import type * as T from './types.generated.ts'

/** The lists of the inbox, in the order in which they are shown. */
export const GROUPS: T.Group[] = ['needs_you', 'working', 'waiting', 'done']

export type JobState = T.JobState

/** `superseded`: replaced by the person's edit. `void`: its job was cancelled, or its record altered. */
export type RequestState = 'open' | 'decided' | 'expired' | 'superseded' | 'void'

export interface JobSummary {
  id: T.Id
  title: string
  state: JobState
  group: T.Group
  /** One sentence on where the job stands. */
  headline: string
  /** It touches nothing real. */
  practice: boolean
  archived: boolean
  /** Only its tombstone is left. */
  erased: boolean
  createdAt: T.Instant
  updatedAt: T.Instant
  request: { id: T.Id; expiresAt: T.Instant; snoozedUntil: T.Instant | null } | null
}

export interface JobPage {
  jobs: JobSummary[]
  /** Pass as `cursor` for the next page. */
  next: number | null
}

export interface GroupPage extends JobPage {
  /** On all pages together. Null for ended jobs that fill more than one. */
  total: number | null
}

export interface RequestView extends T.DecisionRequest {
  /** Send this back with the decision. */
  digest: T.Digest
  state: RequestState
}

export interface JobView {
  job: JobSummary
  /** Null only if its record was altered or erased. */
  packet: T.TaskPacket | null
  /** The packet's authority in plain sentences. */
  authority: { may: string[]; mayNot: string[] }
  /** The rule-based planner stands where the model would. */
  plannedByRules: boolean
  /** The open request. */
  request: RequestView | null
  /** Every request of the job, oldest first. */
  requests: RequestView[]
  /** The approval that is in its undo delay. */
  pending: T.HumanDecision | null
  /** Set while the job is waiting. */
  wait: T.WaitEvent | null
  /** Set once the job has ended. */
  report: T.Report | null
  /** The agent's own words. They prove nothing. */
  closingWords: string | null
  /** Set while the job is stopped, and when it ended with no match. */
  stop: T.Stop | null
  /** The label of the button that sets the job going again, if that is possible. */
  retry: string | null
  usage: Usage
  attention: Attention
  timeline: (Entry | AlteredEntry)[]
}

/** A field of a form that a connection describes and the window draws. Every value is a string. */
export interface FormField {
  name: string
  label: string
  /**
   * A `secret` or `secret_list` goes to the keychain. A list has one item a line. A `date` is YYYY-MM-DD,
   * a `folder` a full path, and a `switch` "yes" or empty.
   */
  type: 'text' | 'secret' | 'list' | 'secret_list' | 'date' | 'choice' | 'folder' | 'switch'
  hint?: string
  optional?: boolean
  choices?: { value: string; label: string }[]
}

/** One way to set up an account, such as a provider, and the fields that the person fills in for it. */
export interface AccountPreset {
  label: string
  /** What to know first, such as where to get an app password. */
  note: string
  /** None if the provider is not supported, and `note` then says why. */
  fields: FormField[]
  /** The values that it fixes or suggests. They are sent along with what is typed. */
  values: T.FormValues
}

/** Things to decide about an account once it is known what it offers, such as about one of a server's tools. */
export interface ChoiceGroup {
  /** These two may be outside text. */
  title: string
  text: string
  fields: FormField[]
}

export interface SetupView {
  /** What one account is called, in lower case, such as "mail account" or "folder". */
  noun: string
  /** The label of the button that checks and saves one. */
  saveLabel: string
  presets: AccountPreset[]
  oneAccountPerJob: boolean
  /** A job gets only the accounts that the person ticks for it, and none unasked. */
  onlyWhenChosen: boolean
  /** Accounts can be taken from such a file. */
  importsFrom: { label: string; hint: string; extensions: string[] } | null
}

export interface AccountView {
  id: T.Id
  label: string
  /** Without its secrets. `preset` is the label of the preset that it was made with. */
  settings: T.FormValues
  choiceGroups: ChoiceGroup[]
  /** By the name of the field. */
  choices: T.FormValues
  /** What last went wrong with it, until something works again. */
  problem: string | null
}

export interface ReadyMadeJob {
  id: string
  title: string
  summary: string
  /** Words to start from. The person fills in what is in [square brackets]. */
  objective: string
  /** The labels of the connections that have to be set up first. */
  missing: string[]
  /** The schedule that suits it, in words. */
  repeats?: string
}

export interface ConnectionView {
  name: string
  label: string
  /** It touches nothing real. A job is either practice or real. */
  practice: boolean
  /** What reading it means, completing "It may read …". Null if it has nothing to read. */
  reads: string | null
  /** Null if it needs no account. */
  setup: SetupView | null
  accounts: AccountView[]
  /** How a job's reading can be narrowed. */
  scope: FormField[]
  /** The files that the person may hand over with it, if any. */
  file: { label: string; hint: string; extensions: string[]; most: number } | null
  /** A label completes "It may propose to …". */
  actions: { kind: string; label: string }[]
}

export interface FileCheck {
  summary: string
  /** Each row that could not be read, by name. */
  warnings: string[]
  /** The currency that the file's prices name, if they agree on one. */
  currency: T.Currency | null
}

export interface Draft {
  packet: Required<T.PacketDraft>
  /** What the person should check or fill in. */
  notes: string[]
}

export interface EditForm {
  /** A JSON Schema of an object with string properties. A choice is a `oneOf` of `const` and `title`. */
  schema: T.JsonObject
  values: T.JsonObject
}

export interface AppStatus {
  /** The model that new jobs use and where their data goes, or null in practice mode. */
  model: { label: string; sendsTo: string } | null
  /** False, with no model, means that the environment names one wrongly: `problems` says how. */
  practiceMode: boolean
  /** What is wrong with the audit chain, if anything has been found. */
  brokenChain: string | null
  zone: T.Zone
  /** Things that are wrong with the app itself, each with what to do. */
  problems: string[]
}

export interface Problem {
  message: string
  fix: string
}

export interface ModelSetup {
  /** What is saved. */
  settings: T.ModelSettings | null
  hasSecret: boolean
  /** With no real keychain, secrets are held in memory until the app exits. */
  secretsKeptIn: 'keychain' | 'memory'
  /** `WD_PROVIDER` is set, and counts instead of what is saved. */
  overridden: boolean
}

export interface DeciderSetup {
  /** Of the one in use. */
  url: string | null
  hasToken: boolean
  /** `DECIDER_URL` is set, and counts instead of what is saved. */
  overridden: boolean
}

export interface Usage {
  calls: number
  tokens: number
  /** One amount for each currency, from the prices that the person gave. Minor units are not rounded here. */
  cost: T.Money[]
  /** Calls to a model with no price, which `cost` leaves out. */
  unpricedCalls: number
}

export interface DailyUsage {
  /** The last fourteen, oldest first. */
  days: (Usage & { date: T.CalendarDate })[]
  /** Today's, raised or not. */
  cap: T.ModelBudget
}

export interface Attention {
  activeMs: number
  /** The person's estimate of doing it by hand. */
  manualMinutes: number
  /** To one decimal. Null until the job is completed, which means read back. */
  minutesSaved: number | null
}

/** Of completed jobs, leaving out practice. An estimate. */
export interface AttentionSummary {
  minutesSaved: number
  jobs: number
  /** The last twelve, oldest first, each named by its Monday. */
  weeks: { monday: T.CalendarDate; minutesSaved: number; jobs: number }[]
}

export interface LockStatus {
  /** `watching` is locked with watch mode on: reads are answered, and every write is refused. */
  state: 'open' | 'locked' | 'watching'
  /** Without one, a locked console opens only through the link that it prints. */
  hasPasscode: boolean
  /** After too many wrong passcodes, when the next may be tried. */
  retryAt: T.Instant | null
}
