import { setImmediate as nextTurn } from 'node:timers/promises'
import { UPLOAD_MEGABYTES } from '../../../schemas/limits.ts'
import type * as T from '../../../schemas/types.generated.ts'
import type { FileCheck, FormField } from '../../../schemas/views.ts'
import type { JobFile } from '../domain/connection.ts'
import { sha256 } from '../domain/digest.ts'
import { Refusal } from '../domain/refusal.ts'
import { count, quote } from '../domain/text.ts'
import { DAY, instant, systemZone } from '../domain/time.ts'
import { type Parts, recordHead } from './parts.ts'

const MOST_JOBS_QUEUED = 1000
export const DEFAULT_DAYS = 7
const DEFAULT_MODEL_BUDGET: T.ModelBudget = { calls: 20, tokens: 200_000 }
const DEFAULT_MANUAL_MINUTES = 35

export function withDefaults(draft: T.PacketDraft, now: number): Required<T.PacketDraft> {
  return {
    ...draft,
    zone: draft.zone ?? systemZone(),
    forbidden: draft.forbidden ?? [],
    deadline: draft.deadline ?? instant(now + DEFAULT_DAYS * DAY),
    modelBudget: draft.modelBudget ?? DEFAULT_MODEL_BUDGET,
    manualMinutes: draft.manualMinutes ?? DEFAULT_MANUAL_MINUTES,
  }
}

/** The size is checked here, since the schema's check would count every character. */
export async function fileFrom({ name, base64 }: T.Upload): Promise<JobFile> {
  if (Buffer.byteLength(base64, 'base64') > UPLOAD_MEGABYTES * 2 ** 20)
    throw new Refusal('invalid_input', `${quote(name)} is larger than ${UPLOAD_MEGABYTES} MB.`)
  // Each file is decoded in a turn of its own.
  await nextTurn()
  const bytes = Buffer.from(base64, 'base64')
  return { name, bytes, sha256: sha256(bytes) }
}

export function checkPacket({ catalogue, clock }: Parts, packet: T.TaskPacket): void {
  const { dates, timeOfDay } = packet.limits
  const refuse = (message: string): Refusal => new Refusal('invalid_input', message)
  if (Date.parse(packet.deadline) <= clock.now()) throw refuse('The deadline has already passed.')
  if (dates && dates.from > dates.to) throw refuse('The last day comes before the first.')
  if (timeOfDay && timeOfDay.from === timeOfDay.before)
    throw refuse('The time of day starts and ends at the same time.')
  if (new Set(packet.reads.map(({ connection }) => connection)).size < packet.reads.length)
    throw refuse('A connection is listed twice.')
  const connections = catalogue.usedBy(packet)
  if (connections.length === 0) throw refuse('The job may read nothing and propose nothing, so it could do nothing.')
  const stray = packet.limits.recipients?.find((address) => !/^[^\s@<>,;]*@[^\s@<>,;]+$/.test(address))
  if (stray)
    throw refuse(`"${stray}" is not an address. Write one like name@example.org, or a whole domain like @example.org.`)
  for (const connection of connections) {
    const grant = packet.reads.find((each) => each.connection === connection.name)
    if (connection.setup && !grant)
      throw refuse(`To propose anything in ${connection.label}, the job must also read it.`)
    if (connection.setup && !grant?.accounts.length && !grant?.files.length)
      throw refuse(
        `The job has no ${connection.setup.noun}${connection.file ? ' or file' : ''} to read. Choose one, or add one in Settings.`,
      )
    if (grant && connection.file && grant.files.length > connection.file.most)
      throw refuse(`${connection.label} takes at most ${count(connection.file.most, 'file')}.`)
    connection.checkPacket?.(packet)
  }
}

/** Without the blank ones. A misspelt bound is refused, since it would otherwise bound nothing. */
export function statedValues(
  typed: T.FormValues,
  fields: FormField[],
  refusal: (key: string, names: string) => string,
): T.FormValues {
  const values = Object.fromEntries(Object.entries(typed).filter(([, value]) => value.trim() !== ''))
  const unknown = Object.keys(values).find((key) => !fields.some(({ name }) => name === key))
  if (unknown === undefined) return values
  throw new Refusal('invalid_input', refusal(unknown, fields.map(({ name }) => name).join(', ') || 'nothing'))
}

/** The stored files of these grants. Null if any is missing, or no longer has its hash. */
export function filesIn(grants: T.ReadGrant[], stored: (hash: T.Digest) => Uint8Array | undefined): JobFile[] | null {
  const files = grants.flatMap((grant) => grant.files).map((file) => ({ ...file, bytes: stored(file.sha256) }))
  return files.every((file): file is JobFile => !!file.bytes && sha256(file.bytes) === file.sha256) ? files : null
}

/** What kind of job it would be. Refuses a real one with no model to plan it. */
export function labelsFor(
  { catalogue, models }: Parts,
  packet: Pick<T.TaskPacket, 'reads' | 'actions'>,
): { practice: boolean; plannedByRules: boolean } {
  const practice = catalogue.usedBy(packet).every((connection) => connection.practice)
  const plannedByRules = models.inUse() === null
  if (plannedByRules && !practice)
    throw new Refusal('model_not_set_up', 'Only the practice job runs without a model. Set one up first.')
  return { practice, plannedByRules }
}

export function refuseIfQueueIsFull({ store }: Parts): void {
  if (store.jobs.countBusy() >= MOST_JOBS_QUEUED)
    throw new Refusal('queue_full', `${count(MOST_JOBS_QUEUED, 'job')} are already queued. Let some finish first.`)
}

function grantFrom({ catalogue, store }: Parts, read: T.PacketDraft['reads'][number]): Omit<T.ReadGrant, 'files'> {
  const { name, label, setup, scope: fields = [] } = catalogue.connection(read.connection)
  const known = store.accounts.all().flatMap(({ id, connection }) => (connection === name ? id : []))
  const unasked = setup?.onlyWhenChosen ? [] : setup?.oneAccountPerJob ? known.slice(0, 1) : known
  const accounts = [...new Set(read.accounts ?? unasked)]
  const missing = accounts.find((id) => !known.includes(id))
  if (missing) throw new Refusal('invalid_input', `${label} has no account "${missing}".`)
  if (setup?.oneAccountPerJob && accounts.length > 1)
    throw new Refusal('invalid_input', `A job takes one account of ${label}.`)
  const scope = statedValues(
    read.scope ?? {},
    fields,
    (key, names) => `${label} can't be limited by "${key}". It can be limited by: ${names}.`,
  )
  const chosen = store.accounts.all().flatMap((account) => (accounts.includes(account.id) ? account.label : []))
  return { connection: name, accounts, ...(setup?.onlyWhenChosen && { chosen }), scope }
}

/** The confirmed form as a packet, with the files that go with it. Refuses one under which no job could be done. */
export async function packetFrom(
  parts: Parts,
  draft: T.PacketDraft,
): Promise<{ packet: T.TaskPacket; files: JobFile[] }> {
  const grants: (Omit<T.ReadGrant, 'files'> & { files: JobFile[] })[] = []
  for (const read of draft.reads) {
    const files: JobFile[] = []
    for (const upload of read.files ?? []) files.push(await fileFrom(upload))
    grants.push({ ...grantFrom(parts, read), files })
  }
  const packet: T.TaskPacket = {
    ...withDefaults(draft, parts.clock.now()),
    ...recordHead(parts, 'pkt', parts.newId('job')),
    actions: [...new Set(draft.actions)],
    reads: grants.map(({ files, ...grant }) => ({
      ...grant,
      files: files.map((file) => ({ name: file.name, sha256: file.sha256 })),
    })),
  }
  checkPacket(parts, packet)
  for (const { connection, files } of grants)
    for (const file of files) await inspectFile(parts, connection, file, packet.zone)
  return { packet, files: grants.flatMap(({ files }) => files) }
}

export async function inspectFile(
  { catalogue }: Parts,
  name: string,
  file: JobFile,
  zone: T.Zone = systemZone(),
): Promise<FileCheck> {
  const connection = catalogue.connection(name)
  if (!connection.inspectFile) throw new Refusal('invalid_input', `${connection.label} takes no file.`)
  return connection.inspectFile(file, zone)
}
