// What a connection offers the engine: reads, and kinds of action.
import type * as T from '../../../schemas/types.generated.ts'
import type { ChoiceGroup, ConnectionView, FileCheck, FormField, SetupView } from '../../../schemas/views.ts'

export interface JobFile {
  name: string
  sha256: T.Digest
  bytes: Uint8Array
}

export interface Account {
  id: T.Id
  label: string
  settings: T.FormValues
  /** What the person has chosen, of the fields that `Setup.choiceGroups` offers for it now. */
  choices: T.FormValues
}

export type CheckedAccount = Pick<Account, 'label' | 'settings'>

export interface Accounts {
  /** Both throw a `Refusal` that says what to do, if the account was removed or its secret is not at hand. */
  get: (accountId: T.Id) => Account
  secret: (accountId: T.Id, field: string) => Promise<string>
  /** Shows a problem on the account, or with null that it works. Cheap when nothing changes. */
  report: (accountId: T.Id, problem: string | null) => void
}

export interface ReadContext {
  packet: T.TaskPacket
  /** What the packet allows of this connection. A read must keep within its `accounts` and `scope`. */
  grant: T.ReadGrant
  accounts: Accounts
  /** The keys of the job's actions that may have happened. */
  sent: T.Id[]
  /** The files that the person handed over for this connection. */
  files: () => JobFile[]
  /** All that the job has read, from any connection, oldest first. */
  evidence: T.Evidence[]
  /** The objective, and every note and answer of the person, less what the agent suggested to them. */
  personsWords: string[]
  /** What else of the person's own the job may read, each completing "It may read …". */
  alsoReads: string[]
  now: number
  signal: AbortSignal
}

/** A file that stays with its connection until another one needs its bytes. An approval covers its hash. */
export interface HeldFile {
  connection: string
  name: string
  size: number
  sha256: T.Digest
  /** Where it comes from, for the card. */
  origin: string
  source: T.PassageRef
  /** Whatever its connection needs to find it again. */
  locator: T.JsonObject
}

export interface Holder {
  /** The file that an id in this connection's evidence stands for, or null if the id is not one of its own. */
  find(id: string, context: ReadContext): Promise<Omit<HeldFile, 'connection'> | null>
  /** Null if it is gone. The engine checks the hash. */
  fetch(
    file: HeldFile,
    call: Pick<ActionCall<unknown>, 'accounts' | 'signal' | 'handedOver'>,
  ): Promise<Uint8Array | null>
}

export interface PrepareContext extends ReadContext {
  /** Asks each connection that the job may read. Throws a `Refusal` if none has it. */
  findFile: (id: string) => Promise<HeldFile>
  /** False when the input is the person's own edit, whose values need no source. */
  byAgent: boolean
}

/** `shown` is the part that the model gets. */
export type Finding = Pick<T.Evidence, 'source' | 'summary' | 'passages' | 'warnings' | 'figures' | 'shown'>

/** Why a read must not be made without the person's leave. All but the fields' values is in the app's own words. */
export interface Permit {
  question: string
  whyYours: string
  /** All that would be sent, and to whom. */
  fields: T.Field[]
  warnings: string[]
  button: string
}

export interface Read<Input = T.JsonObject> {
  /** The tool name that the model sees. */
  name: string
  description: string
  input: T.JsonObject
  /** Added to the description, to spare the model a call: what this job was given, by the person's own names for it. */
  granted?(grant: T.ReadGrant, accounts: Accounts): string
  /** For a read that tells someone something. It must send nothing itself. A permit covers one `run`. */
  permit?(input: Input, context: ReadContext): Permit | null | Promise<Permit | null>
  /** A `Refusal` for `invalid_input` or `outside_authority` goes back to the agent; any other error stops the job. */
  run(input: Input, context: ReadContext): Promise<Finding>
}

/** What an action commits the person to, which is what their limits are checked against. */
export interface Terms {
  cost?: T.Money
  /** It accepts a price or pays one, and the two count once. */
  deal?: T.FrozenAction['deal']
  starts?: T.ZonedTime
  /** Who is told of it. */
  recipients?: string[]
  /** Those among them who wrote what it answers. */
  answered?: string[]
  /** What no other action of its option may take too, such as a file's name. `what` completes "Both have …". */
  takes?: { key: string; what: string }[]
}

export interface Prepared<Payload> {
  payload: Payload
  facts: T.FrozenAction['facts']
  warnings: string[]
  /** The job is not completed until the other party has confirmed this. */
  expects?: T.Expectation
}

export type ReadBack =
  | {
      status: 'found'
      proof: Exclude<T.Proof, 'your_word' | 'confirmed'>
      record: T.JsonObject
      comparison: T.Comparison[]
    }
  /** Certainly not there. */
  | { status: 'absent' }
  | { status: 'unknown'; reason: string }

export interface ActionCall<Payload> {
  payload: Payload
  /** The idempotency key. */
  key: T.Id
  accounts: Accounts
  /** Null if it is gone, or no longer has that hash. */
  fetchFile: (file: HeldFile) => Promise<Uint8Array | null>
  /** The bytes of a file that the person handed to this job. */
  handedOver: (sha256: T.Digest) => Uint8Array | null
  signal: AbortSignal
}

export interface ActionKind<Input = T.JsonObject, Payload = T.JsonObject> {
  kind: string
  /** Completes "It may propose to …". */
  label: string
  /** The JSON Schema of what the agent supplies. */
  input: T.JsonObject
  /** Doing it twice in one job is never what the person asked for. */
  oncePerJob: boolean
  /** Its terms can hold a cost, so a draft that has no budget says so. */
  mayCost?: true
  /** For this many milliseconds after it began, a call that was cut off may still take effect. */
  landsWithin: number
  /** Where the person can see for themselves whether it happened. */
  whatToCheck: string
  /** The JSON Schema of the string fields of the input that the person may edit. The others keep their values. */
  editable(evidence: T.Evidence[], input: Input): T.JsonObject
  /** Those fields are in this object of the input, and not at its top. */
  editsWithin?: string
  /** Builds the payload from stored evidence, and may read. A `Refusal` is treated as that of a read is. */
  prepare(input: Input, context: PrepareContext): Prepared<Payload> | Promise<Prepared<Payload>>
  terms(payload: Payload): Terms
  describe(payload: Payload): T.ActionDescription
  /** Says what has changed since the proposal, or null. Throws if the other side can't be asked. */
  recheck(call: ActionCall<Payload>): Promise<string | null>
  /**
   * Called at most once for a key, and must not retry. Returns what the other side reported.
   * It throws a `Refusal` only when it is certain that nothing happened; any other error leaves that open.
   */
  execute(call: ActionCall<Payload>): Promise<T.JsonObject>
  /** `reported` is null when `execute` failed or the app died during it. */
  readBack(call: ActionCall<Payload>, reported: T.JsonObject | null): Promise<ReadBack>
}

export interface Setup extends SetupView {
  /** Applied first, to move a secret that was typed into a plain field to a secret one. */
  tidy?(values: T.FormValues): T.FormValues
  /** What the person must read and agree to before `check` is called, such as a whole command. It holds no secret. */
  consent?(values: T.FormValues): string | null | Promise<string | null>
  /**
   * Signs in with the typed values, secrets included. Returns what to keep beside the secrets, or throws a `Refusal`.
   * If an optional secret was given, the setting `has_NAME` says so.
   */
  check(values: T.FormValues, signal: AbortSignal): Promise<CheckedAccount>
  /** A choice whose field is no longer offered is dropped, so a field's name can pin what it was about. */
  choiceGroups?(account: CheckedAccount): ChoiceGroup[]
  /** Throws a `Refusal` if they don't go together. */
  checkChoices?(account: Account): void
  /** The accounts in a file of `importsFrom`: for each, what would be typed for it or why it can't be used. */
  readFile?(bytes: Uint8Array): Promise<({ label: string } & ({ values: T.FormValues } | { problem: string }))[]>
}

/** What lets a job wait for other people. */
export interface Post {
  /** The read that opens a letter, given `{ id }`. */
  opensWith: string
  /** All that others have sent since then, junk included. It is called on every change, so it should remember. */
  lettersSince(accountId: T.Id, since: number, accounts: Accounts, signal: AbortSignal): Promise<T.Letter[]>
  /** Calls back when something may have arrived, and after each reconnection, until the returned function is called. */
  listen(accountId: T.Id, accounts: Accounts, changed: () => void): () => void
}

/** What lets something that arrives start a run of a routine. */
export interface Trigger extends Pick<Post, 'opensWith' | 'listen'> {
  /** Such as "When a mail arrives". */
  label: string
  /** What the person says it must be like. */
  fields: FormField[]
  /** The label, with those values in it. */
  describe(values: T.FormValues): string
  /**
   * All that matches, is within the job's scope, and has come since then. Never what the app itself sent or set off.
   * It is called on every change, so it should remember. It throws a `Refusal` if the values can't be used.
   */
  arrivals(
    accountId: T.Id,
    wanted: { values: T.FormValues; scope: T.FormValues; zone: T.Zone; since: number },
    accounts: Accounts,
    signal: AbortSignal,
  ): Promise<Required<Pick<T.Letter, 'id' | 'identity' | 'at'>>[]>
}

export interface Connection extends Pick<ConnectionView, 'name' | 'label' | 'file' | 'practice'> {
  /** Completes "It may read …". */
  readsLabel: string | null
  /** What it reads is the person's own, and must not reach others unasked. */
  personal: boolean
  setup?: Setup
  scope?: FormField[]
  post?: Post
  trigger?: Trigger
  holder?: Holder
  reads: Read[]
  actions: ActionKind[]
  /** Throws a `Refusal` if the file can't be used. */
  inspectFile?(file: JobFile, zone: T.Zone): Promise<FileCheck>
  /** Throws a `Refusal` if no job could be done under this packet. */
  checkPacket?(packet: T.TaskPacket): void
  /** Drops what it holds for an account that was changed or removed, or with no id for all, as after sleep. */
  disconnect?(accountId?: T.Id): void
  /** The app is quitting. Resolves once nothing that it started is left. */
  close?(): Promise<void>
}
