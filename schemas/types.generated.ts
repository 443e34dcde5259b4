// Generated from the JSON Schemas in this folder by `npm run generate`.

export type Group = 'needs_you' | 'working' | 'waiting' | 'done'
/** some words */
export type Objective = string
/** an id */
export type Id = string
/** a currency code such as USD */
export type Currency = string
/** a time of day such as 08:30 */
export type ClockTime = string
/** a date such as 2027-01-08 */
export type CalendarDate = string
/** a time zone such as Europe/Paris */
export type Zone = string
/** In the words of the person. The agent is told; code cannot check them. */
export type Forbidden = string[]
/** a UTC time such as 2027-01-08T14:30:00.000Z */
export type Instant = string
/** What the job would take by hand, by the estimate of the person. */
export type ManualMinutes = number
/** Milliseconds that the person has spent on the job. */
export type ActiveMs = number
/** Holds no secret. */
export type ModelSettings =
  | {
      provider: 'bedrock'
      model: string
      /** an AWS region such as us-east-1 */
      region: string
      signIn: 'profile' | 'keys' | 'api-key'
      profile?: string
    }
  | {
      provider: 'openai-compatible'
      model: string
      baseUrl: ServerAddress
    }
/** an http or https address with no password in it */
export type ServerAddress = string
/** A file on this computer. The window never sends one: the person picks it in a dialog. */
export type Path = string
export type ExportFormat = 'json' | 'html' | 'csv' | 'hacp'
/** What starts a run, as the person typed it. */
export type Repeat =
  | {
      on: 'schedule'
      words: string
    }
  | {
      on: 'arrival'
      connection: string
      values: FormValues
    }
export type DecisionResponse =
  | {
      verb: 'approve'
      optionId: Id
      /** Of a batch, the keys of the items to do. Absent means all. */
      ticked?: Id[]
    }
  | {
      verb: 'edit'
      optionId: Id
      actionKey: Id
      input: JsonObject
    }
  | {
      verb: 'send_back'
      /** some words */
      note: string
    }
  | {
      verb: 'answer'
      /** some words */
      text: string
    }
  | {
      verb: 'settle'
      happened: boolean
    }
  | {
      verb: 'allow'
      allow: boolean
    }
  | {
      verb: 'reject'
    }
export type UndoSeconds = number
/** How much a notification shows: only that a decision waits, the action as code describes it, or free text too. */
export type Reveal = 'nothing' | 'action' | 'all'
/** For a million tokens. */
export type Prices = {
  model: string
  input: Money
  output: Money
  cachedInput?: Money
}[]
export type Channel = 'window' | 'notification' | 'console' | 'cli'
/** `approved` is the undo delay. `stopped` has a typed reason and can be tried again. An outcome means it has ended. */
export type JobState = 'working' | 'needs_decision' | 'approved' | 'executing' | 'waiting' | 'stopped' | Outcome
/** `completed` needs its actions read back or confirmed. `submitted` rests on acceptance by a server, `attested` on the word of the person. `answered` only read. */
export type Outcome =
  | 'completed'
  | 'submitted'
  | 'attested'
  | 'handed_off'
  | 'partly_done'
  | 'done_differently'
  | 'not_done'
  | 'unknown'
  | 'answered'
  | 'nothing_to_do'
  | 'no_match'
  | 'rejected'
  | 'expired'
  | 'cancelled'
/** a SHA-256 digest of 64 lower-case hex digits */
export type Digest = string
/** What became of one action. `skipped` was approved and never attempted; `left_out` was not ticked. */
export type Fate = 'done' | 'different' | 'not_done' | 'unknown' | 'skipped' | 'left_out'
/** How it is known that an action happened. `accepted` is only a server taking it in, and `reported` a server saying that it did it; `handed_off` is the person taking it on. */
export type Proof = 'confirmed' | 'read_back' | 'accepted' | 'reported' | 'your_word' | 'handed_off'
export type Verb = 'approve' | 'edit' | 'send_back' | 'answer' | 'settle' | 'allow' | 'reject'
/** Why the work ended, whatever had been done by then. */
export type Ending = 'finished' | 'answered' | 'nothing_to_do' | 'no_match' | 'rejected' | 'expired' | 'cancelled'
/** What the words were read as. */
export type Schedule =
  | (CalendarSchedule & {
      from?: never
      minutes?: never
    })
  | (IntervalSchedule & {
      every?: never
      first?: never
      month?: never
      places?: never
      times?: never
      unit?: never
      weekdays?: never
    })
export type StopReason =
  | 'no_match'
  | 'missing_authority'
  | 'deadline_passed'
  | 'budget_spent'
  | 'model_not_set_up'
  | 'model_credentials'
  | 'model_unknown'
  | 'model_throttled'
  | 'model_unreachable'
  | 'model_refused'
  | 'model_misbehaved'
  | 'service_down'
  | 'restored'
  | 'record_altered'
  | 'internal_error'

export interface Upload {
  name: string
  /** The bytes of the file, at most 10 MB. */
  base64: string
}
/** A task packet before the defaults are filled in. */
export interface PacketDraft {
  objective: Objective
  reads: {
    connection: string
    files?: Upload[]
    /** Absent means all of them, or the first where a job takes one. */
    accounts?: Id[]
    scope?: FormValues
  }[]
  actions: string[]
  limits: Limits
  zone?: Zone
  forbidden?: Forbidden
  deadline?: Instant
  modelBudget?: ModelBudget
  manualMinutes?: ManualMinutes
}
/** What was typed into a form that a connection described. */
export interface FormValues {
  [k: string]: string
}
/** All that the job spends stays strictly under `spendUnder`. What is absent is not allowed, except for the times. */
export interface Limits {
  spendUnder?: Money
  timeOfDay?: {
    from: ClockTime
    before: ClockTime
  }
  dates?: {
    from: CalendarDate
    to: CalendarDate
  }
  /** Addresses, or a whole domain as "@example.org". */
  recipients?: string[]
  /** It may also answer whoever wrote what it has read. */
  replies?: boolean
}
export interface Money {
  /** Cents, or the smallest unit of the currency. */
  minor: number
  currency: Currency
}
export interface ModelBudget {
  calls: number
  tokens: number
}
/** Without `secret`, the one held for the same server is used. */
export interface ModelTrial {
  settings: ModelSettings
  secret?: ModelSecret
}
export interface ModelSecret {
  apiKey?: string
  accessKeyId?: string
  secretAccessKey?: string
  sessionToken?: string
}
/** The parameters of each call to the api. */
export interface ApiParams {
  'diagnostics.copy': {
    [k: string]: never
  }
  'app.status': {
    [k: string]: never
  }
  'connections.list': {
    [k: string]: never
  }
  'connections.inspectFile': {
    connection: string
    file: Upload
    zone?: Zone
  }
  'jobs.draft': {
    objective: Objective
    zone?: Zone
    /** Files are being handed to it, so it is real even with no account. */
    withFiles?: boolean
    /** Do not ask the model, even if one is set up. */
    byRules?: boolean
    /** The id of the ready-made job that the words started from. */
    readyMade?: string
  }
  'jobs.create': {
    packet: PacketDraft
    activeMs?: ActiveMs
  }
  'jobs.list': {
    group: Group
    cursor?: number
    limit?: number
  }
  'jobs.get': {
    jobId: Id
  }
  'jobs.follow': {
    jobId: Id
  }
  'jobs.cancel': {
    jobId: Id
  }
  'jobs.retry': {
    jobId: Id
    limits?: Limits
  }
  'jobs.resume': {
    [k: string]: never
  }
  'routines.list': {
    [k: string]: never
  }
  'routines.triggers': {
    [k: string]: never
  }
  'routines.runs': {
    routineId: Id
    cursor?: number
    limit?: number
  }
  'routines.preview': {
    words: string
    zone?: Zone
  }
  'routines.create': {
    repeat: Repeat
    packet?: PacketDraft
    jobId?: Id
  }
  'routines.reschedule': {
    routineId: Id
    repeat: Repeat
  }
  'routines.pause': {
    routineId: Id
  }
  'routines.resume': {
    routineId: Id
  }
  'routines.run': {
    routineId: Id
  }
  'routines.remove': {
    routineId: Id
  }
  'requests.find': {
    requestId: Id
  }
  'requests.decide': {
    requestId: Id
    digest: string
    response: DecisionResponse
    undoSeconds?: UndoSeconds
  }
  'requests.editForm': {
    requestId: Id
    actionKey: Id
  }
  'requests.snooze': {
    requestId: Id
    until: Instant | null
  }
  'decisions.withdraw': {
    decisionId: Id
  }
  'settings.get': {
    [k: string]: never
  }
  'settings.update': {
    undoSeconds?: UndoSeconds
    reveal?: Reveal
    quietHours?: QuietHours | null
    startAtLogin?: boolean
    welcomed?: boolean
    watchMode?: boolean
    thresholds?: Thresholds
    tiers?: Tiers
    prices?: Prices
    dailyCap?: ModelBudget
  }
  'model.get': {
    [k: string]: never
  }
  'model.save': {
    settings: ModelSettings | null
    secret?: ModelSecret
  }
  'model.list': ModelTrial
  'model.test': ModelTrial
  'attention.add': {
    jobId: Id
    activeMs: ActiveMs
  }
  'attention.estimate': {
    jobId: Id
    manualMinutes: ManualMinutes
  }
  'attention.summary': {
    zone?: Zone
  }
  'lock.status': {
    [k: string]: never
  }
  'lock.signIn': {
    passcode: string
  }
  'lock.signOut': {
    [k: string]: never
  }
  'lock.setPasscode': {
    current?: string
    passcode: string | null
  }
  'jobs.readyMade': {
    [k: string]: never
  }
  'accounts.save': {
    connection: string
    accountId?: Id
    values: FormValues
    /** The message of the `needs_consent` refusal that the person has read and agreed to. */
    agreedTo?: string
  }
  'accounts.test': {
    accountId: Id
  }
  'accounts.remove': {
    accountId: Id
  }
  /** Dates are of the start of a job, and inclusive. Amounts are of the money that it committed. */
  'history.search': {
    /** Any typed text is a valid query. */
    text?: string
    from?: CalendarDate
    to?: CalendarDate
    zone?: Zone
    states?: string[]
    connection?: string
    actionKind?: string
    atLeast?: Money
    atMost?: Money
    /** True finds the archived jobs instead of the others. */
    archived?: boolean
    cursor?: number
    limit?: number
  }
  'history.summary': {
    zone?: Zone
  }
  'history.conversation': {
    jobId: Id
  }
  'jobs.archive': {
    jobId: Id
    archived: boolean
  }
  'jobs.erase': {
    jobId: Id
  }
  'audit.verify': {
    [k: string]: never
  }
  /** One job, or the jobs started between two dates, or with neither all of them. */
  'audit.export': {
    format: ExportFormat
    jobId?: Id
    from?: CalendarDate
    to?: CalendarDate
    zone?: Zone
    path?: Path
  }
  'bundle.open': {
    path?: Path
  }
  'bundle.list': {
    bundleId: Id
    cursor?: number
  }
  'bundle.job': {
    bundleId: Id
    jobId: Id
  }
  'backup.create': {
    path?: Path
  }
  'backup.restore': {
    path?: Path
  }
  'decider.get': {
    [k: string]: never
  }
  'decider.save': {
    url: ServerAddress | null
    /** Absent keeps the one held for the same server. Empty removes it. */
    token?: string
  }
  'decider.check': {
    [k: string]: never
  }
  'usage.days': {
    zone?: Zone
  }
  'accounts.choose': {
    accountId: Id
    choices: FormValues
  }
  'accounts.import': {
    connection: string
    path?: Path
    /** The message of the `needs_consent` refusal that the person has read and agreed to. */
    agreedTo?: string
  }
  'folders.choose': {
    [k: string]: never
  }
}
export interface JsonObject {
  [k: string]: unknown
}
export interface QuietHours {
  from: ClockTime
  before: ClockTime
}
export interface Thresholds {
  /** Above this, text is held back. */
  injection: number
  /** Below this confidence, the medium model is used. */
  routing: number
  /** Below this, arguments count as guessed. */
  grounded: number
  /** From this on, a call counts as premature. */
  premature: number
}
/** Other models of the same provider. The one that is set up is the medium one. */
export interface Tiers {
  small?: string
  frontier?: string
}
/** The first part of a bundle. */
export interface BundleHeader {
  type: 'who-decides-bundle'
  version: 1
  exportedAt: Instant
  scope: string
  jobs: number
  /** Of the whole record, oldest first: a restore may have dropped jobs that would have been among these. */
  restores: Restore[]
  publicKey: string
}
export interface Restore {
  at: Instant
  by: Actor
  backupMadeAt: Instant
  /** The fingerprint of the key that signed the backup. */
  signer: string
}
/** Who did something, through which channel, and under which sign-in, if there was one. */
export interface Actor {
  /** The account name on this computer. */
  who: string
  channel: Channel
  signIn: SignIn | null
}
export interface SignIn {
  id: Id
  method: 'passcode' | 'link'
  at: Instant
}
/** Where a job stood. Its entries follow, in the order of `seqs`. */
export interface BundleJob {
  type: 'job'
  id: Id
  title: string
  state: JobState
  headline: string
  practice: boolean
  plannedByRules: boolean
  archived: boolean
  erased: boolean
  createdAt: Instant
  updatedAt: Instant
  activeMs: number
  manualMinutes: number
  /** Items: What had become of a request. */
  requests: {
    id: Id
    state: 'open' | 'decided' | 'expired' | 'superseded' | 'void'
  }[]
  seqs: number[]
}
/** An entry of the audit chain. Bookkeeping has text for a body, and an erased entry has no salt and no body. */
export interface BundleEntry {
  type: 'entry'
  seq: number
  kind: string
  at: Instant
  previous: Digest | null
  contentHash: Digest
  hash: Digest
  salt: string | null
  body: JsonObject | string | null
}
/** The last part: a signature over all the others. */
export interface BundleSeal {
  type: 'seal'
  signature: string
}
/** That an approval was consumed, and for which actions. Each has at most one attempt. */
export interface Claim {
  id: Id
  jobId: Id
  at: Instant
  decisionId: Id
  requestId: Id
  actionKeys: Id[]
}
export interface ZonedTime {
  instant: Instant
  zone: Zone
}
export interface PassageRef {
  evidenceId: Id
  passageId: string
}
export interface Option {
  id: Id
  /** A sequence stops at the first action that lacks its proof; the items of a batch are independent. */
  mode: 'sequence' | 'batch'
  actions: FrozenAction[]
}
/** An action whose bytes no longer change. `key` is its idempotency key. */
export interface FrozenAction {
  key: Id
  kind: string
  input: JsonObject
  payload: JsonObject
  description: ActionDescription
  facts: {
    text: string
    source: PassageRef
  }[]
  expects?: Expectation
  cost?: Money
  deal?: Deal
  warnings: string[]
}
/** Drawn by code from the payload. */
export interface ActionDescription {
  /** What sets it apart from the other options. */
  title: string
  /** The whole action, in the imperative. */
  sentence: string
  button: string
  fields: Field[]
  irreversible: string | null
}
export interface Field {
  label: string
  value: string
  freeText?: boolean
  /** An https address that the person may want to open. */
  link?: boolean
}
/** What a confirmation by the other party has to match. */
export interface Expectation {
  /** Addresses, or a whole domain as "@example.org". */
  from: string[]
  inThread: boolean
  price?: Money
  time?: ZonedTime
}
/** Whether an action accepts its price or pays it, and the other party's domain. */
export interface Deal {
  step: 'accepts' | 'pays'
  with: string
}
/** All that the person is shown. An approval covers the digest of this record. */
export interface DecisionRequest {
  id: Id
  jobId: Id
  at: Instant
  packetId: Id
  /** Approve an action, answer a question, settle an unknown outcome, release held text, permit one read, or raise a cap on model use. */
  kind: 'act' | 'question' | 'settle' | 'release' | 'permit' | 'raise_cap'
  /** For `question`, the words of the agent; otherwise written by code. */
  question: string
  whyYours: string
  /** The recommended one first. */
  options: Option[]
  recommendation: {
    optionId: Id
    /** The words of the agent; empty after an edit by the person. */
    reason: string
  } | null
  /** The words of the agent. */
  suggestedAnswers: string[]
  unsettled: {
    claimId: Id
    action: FrozenAction
    whatToCheck: string
    source?: PassageRef
  } | null
  ruledOut: {
    text: string
    reason: string
    source: PassageRef
  }[]
  forbidden: string[]
  ifRejected: string
  ifSilent: string
  warnings: string[]
  /** The responses that this request takes. */
  takes: Verb[]
  /** The agent expects more work after this decision. */
  continues: boolean
  edited: {
    requestId: Id
    changes: {
      label: string
      before: string
      after: string
    }[]
  } | null
  expiresAt: Instant
  /** What is held back from the model. With no evidence, it is the objective. */
  held?: {
    /** Outside text, whole. */
    text: string
    evidenceId: Id | null
    probability: number
  }
  /** A read that would tell someone something. `call` is the digest of the read, its input and these fields. */
  permit?: {
    call: Digest
    fields: Field[]
  }
  cap?: {
    of: 'job' | 'day'
    raisedTo: ModelBudget
  }
  /** The buttons of a request that takes `allow`. */
  choices?: {
    allow: boolean
    label: string
  }[]
  /** Advice from the Decider. It only orders the inbox. */
  urgency?: number
}
export interface ModelCallEvent {
  model: string
  /** Where the call went. Absent for the practice planner, which sends nothing anywhere. */
  sentTo?: string
  inputTokens: number
  outputTokens: number
  /** Of the input tokens, those read from the cache of the provider. */
  cachedTokens?: number
}
/** The agent was told that it had made a mistake. */
export interface CorrectionEvent {
  reason: string
}
/** A decision was refused. */
export interface RefusalEvent {
  requestId: Id
  verb: Verb
  code: string
  message: string
  by: Actor
}
export interface AttemptEvent {
  claimId: Id
  actionKey: Id
}
export interface WithdrawalEvent {
  decisionId: Id
  by: Actor
}
/** An approval was not carried out, for what the last check found. */
export interface LapseEvent {
  decisionId: Id
  cause: 'stale' | 'unavailable'
  reason: string
}
export interface ExpiryEvent {
  requestId: Id
}
export interface SnoozeEvent {
  requestId: Id
  until: Instant | null
  by: Actor
}
export interface CancellationEvent {
  by: Actor
}
/** The person set a job going again, perhaps with wider authority. */
export interface RetryEvent {
  by: Actor
  newPacketId: Id | null
}
export interface ClosingWordsEvent {
  /** The words of the agent. */
  text: string
}
export interface WaitEvent {
  until: Instant
  wakeOn: 'every_reply' | 'first_reply' | 'date'
  /** Whose reply is waited for, and to which action. */
  awaited: {
    actionKey: Id
    from: string[]
    since: Instant
  }[]
}
export interface WakeEvent {
  timeIsUp: boolean
  letters: Letter[]
  /** Who has not answered. */
  silent: string[]
}
/** Something that another party sent. `at` is when it arrived, by the clock of the server. */
export interface Letter {
  /** How a read names it. */
  id: string
  /** In lower case. */
  from: string
  at: Instant
  /** The keys of the actions whose thread it is in, or which it reports as undelivered. */
  answers: Id[]
  kind: 'answer' | 'automatic_reply' | 'bounce'
  /** Unlike `id`, it stays the same when the letter is filed elsewhere. */
  identity?: string
}
export interface ArchiveEvent {
  archived: boolean
  by: Actor
}
/** The tombstone: all that the job held before this entry has been erased for good. */
export interface ErasureEvent {
  by: Actor
}
/** Written to each job that a restore paused, and once for the app as a whole. */
export interface RestoreEvent {
  by: Actor
  backupMadeAt: Instant
  /** The fingerprint of the key that signed the backup. */
  signer: string
  /** The claimed actions that had not been started when the backup was made, and may have been since. */
  inDoubt?: Id[]
}
/** What the Decider said, and what the app did about it. It never approves anything. */
export interface AdviceEvent {
  use: 'guard' | 'routing' | 'review' | 'triage'
  subject: string
  probabilities: {
    [k: string]: number
  }
  result: 'passed' | 'held' | 'nudged' | 'asked' | 'small' | 'medium' | 'frontier' | 'scored' | 'unavailable'
  problem: string | null
}
/** Written before a permitted read is made, so that one permit never covers two. */
export interface PermitUsedEvent {
  requestId: Id
}
/** A part of the evidence that a card can open. */
export interface Passage {
  id: string
  text: string
  /** Where in the source, such as "row 4". */
  place?: string
  data?: JsonObject
  /** The host found that this meets the limits. */
  candidate?: boolean
  /** Why the host found that it does not. */
  ruledOut?: string
  letter?: {
    head: Letter
    /** What its sender wrote, without quoted text. */
    words: string
    /** The server that received it doubted its sender. */
    looksForged: boolean
  }
}
/** What code worked out, for the person. A job that ends with an answer reports it. Each line names the passage behind it. */
export interface Figures {
  summary: string
  notes: string[]
  lines: {
    text: string
    passageId: string
  }[]
}
/** What one read returned, kept by the host. */
export interface Evidence {
  id: Id
  jobId: Id
  at: Instant
  connection: string
  read: string
  input: JsonObject
  /** Where it came from, in plain words. */
  source: string
  summary: string
  passages: Passage[]
  warnings: string[]
  figures?: Figures
  shown: JsonObject
  hash: Digest
}
/** The response of the person to one request. */
export interface HumanDecision {
  id: Id
  jobId: Id
  at: Instant
  requestId: Id
  requestDigest: Digest
  response: DecisionResponse
  by: Actor
  notBefore: Instant
}
export interface Comparison {
  label: string
  approved: string
  found: string
}
/** What became of one action. */
export interface Receipt {
  id: Id
  jobId: Id
  at: Instant
  claimId: Id
  actionKey: Id
  sentence: string
  fate: Fate
  proof: Proof | null
  reported: JsonObject | null
  readBack: JsonObject | null
  comparison: Comparison[]
  note: string | null
  source?: PassageRef
}
/** How a job ended. Written by code. */
export interface Report {
  id: Id
  jobId: Id
  at: Instant
  outcome: Outcome
  ending: Ending
  headline: string
  authorisedBy: {
    decisionId: Id
    requestId: Id
    requestDigest: Digest
  }[]
  actions: {
    key: Id
    decisionId: Id
    sentence: string
    fate: Fate
    proof: Proof | null
    receiptId: Id | null
  }[]
  /** For a job that only read. The agent's own answer stands apart from it. */
  answer?: {
    /** Newest first. */
    workings: {
      evidenceId: Id
      figures: Figures
    }[]
    /** What could not be read, and values in the agent's answer that have no source. */
    doubts: string[]
  }
}
/** Days of the calendar and times on the wall clock. The day, week, month or year of `first` is the first that counts. */
export interface CalendarSchedule {
  unit: 'day' | 'week' | 'month' | 'year'
  every: number
  first: CalendarDate
  times: ClockTime[]
  /** 1 is January. */
  month?: number
  /** 0 is Monday. */
  weekdays?: number[]
  /** Which days of the month, counting only `weekdays` if there are any. One past the end is the last. */
  places?: number[]
}
/** Time that has passed, for an interval that does not fit the day. */
export interface IntervalSchedule {
  minutes: number
  from: Instant
}
/** A job that repeats: the authority that each run is given, and what starts one. */
export interface Routine {
  authority: {
    objective: Objective
    zone: Zone
    reads: ReadGrant[]
    actions: string[]
    limits: Limits
    forbidden: Forbidden
    modelBudget: ModelBudget
    manualMinutes: ManualMinutes
  }
  /** A run's deadline, from its start. */
  minutesToFinish: number
  /** The days that a run may choose, counted from the day on which it starts. */
  daysAhead?: {
    from: number
    to: number
  }
  repeat: Repeat
  schedule?: Schedule
}
export interface ReadGrant {
  connection: string
  files: {
    name: string
    sha256: Digest
  }[]
  accounts: Id[]
  scope: FormValues
  /** What the accounts were called when the person chose them one by one. */
  chosen?: string[]
}
export interface Settings {
  undoSeconds: UndoSeconds
  model: ModelSettings | null
  reveal: Reveal
  quietHours: QuietHours | null
  startAtLogin: boolean
  /** The first-run welcome has been seen. */
  welcomed: boolean
  /** While locked, anyone at this computer may read, and nobody may change anything. */
  watchMode: boolean
  deciderUrl: ServerAddress | null
  thresholds: Thresholds
  tiers: Tiers
  prices: Prices
  dailyCap: ModelBudget
  raisedCap: /** The daily cap, as raised for one day. */
  {
    date: CalendarDate
    to: ModelBudget
  } | null
}
/** Why a job halted without a request, and the smallest thing that would fix it. */
export interface Stop {
  id: Id
  jobId: Id
  at: Instant
  reason: StopReason
  message: string
  fix: string
  agentWords: string | null
}
/** The routine whose authority this is, and why it started this run. */
export interface RunOfRoutine {
  id: Id
  cause: 'schedule' | 'arrival' | 'person'
  dueAt?: Instant
  lastRunAt?: Instant
  seenThroughAt?: Instant
  /** What arrived, by the read that opens it and its id. None of its words are here. */
  arrival?: {
    read: string
    id: string
  }
}
/** The authority that a person gave to one job. */
export interface TaskPacket {
  id: Id
  jobId: Id
  at: Instant
  objective: Objective
  zone: Zone
  reads: ReadGrant[]
  /** The action kinds that may be proposed. */
  actions: string[]
  limits: Limits
  forbidden: Forbidden
  deadline: Instant
  modelBudget: ModelBudget
  manualMinutes: ManualMinutes
  routine?: RunOfRoutine
}
