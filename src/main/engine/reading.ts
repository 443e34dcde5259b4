import type { HeldFile, ReadContext } from '../domain/connection.ts'
import { sha256, wellFormed } from '../domain/digest.ts'
import { type History, recordAltered } from '../domain/history.ts'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { clip, oneLine } from '../domain/text.ts'
import { MINUTE, within } from '../domain/time.ts'
import type { Parts } from './parts.ts'

const READ_LIMIT = 2 * MINUTE

/** A refusal that the one who asked can put right by asking differently. */
export function isMistake(error: unknown): error is Refusal {
  return error instanceof Refusal && (error.code === 'invalid_input' || error.code === 'outside_authority')
}

/** Lets a connection read for a job, with what the packet grants of it and no more. */
export async function reading<Value>(
  { catalogue, clock, store, accounts }: Parts,
  history: History,
  connection: string,
  cancel: AbortSignal,
  work: (context: ReadContext) => Value | Promise<Value>,
): Promise<Value> {
  const { packet, jobId, effects, evidence, personsWords } = history
  const grant = packet.reads.find((each) => each.connection === connection) ?? {
    connection,
    files: [],
    accounts: [],
    scope: {},
  }
  const files: ReadContext['files'] = () =>
    grant.files.map((file) => {
      const bytes = store.jobs.file(jobId, file.sha256)
      if (!bytes || sha256(bytes) !== file.sha256) throw recordAltered()
      return { ...file, bytes }
    })
  const alsoReads = packet.reads
    .map((each) => catalogue.connection(each.connection))
    .flatMap(({ name, personal, readsLabel }) => (personal && name !== connection ? (readsLabel ?? []) : []))
  const sent = effects.map(({ key }) => key)
  const context = { packet, grant, accounts, files, sent, evidence, personsWords, alsoReads, now: clock.now() }
  try {
    return wellFormed(
      await within(clock, READ_LIMIT, async (limit) => work({ ...context, signal: AbortSignal.any([limit, cancel]) })),
    )
  } catch (error) {
    if (error instanceof Refusal) throw error
    throw new Refusal(
      'service_down',
      `${catalogue.connection(connection).label} could not be read: ${messageOf(error)}`,
      { cause: error },
    )
  }
}

/** Each connection looks under its own grant, so one can't be used to reach past another's. */
export async function findFile(parts: Parts, history: History, id: string, cancel: AbortSignal): Promise<HeldFile> {
  for (const { connection } of history.packet.reads) {
    const { holder } = parts.catalogue.connection(connection)
    const file = holder && (await reading(parts, history, connection, cancel, (context) => holder.find(id, context)))
    if (file) return { ...file, connection }
  }
  throw new Refusal('invalid_input', `"${clip(oneLine(id), 200)}" is no file that this job has read of.`)
}
