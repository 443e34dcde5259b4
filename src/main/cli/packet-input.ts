import { readFileSync, statSync } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import { Temporal } from 'temporal-polyfill'
import type { Ask } from '../../../schemas/api.ts'
import { UPLOAD_MEGABYTES } from '../../../schemas/limits.ts'
import type { PacketDraft, Upload } from '../../../schemas/types.generated.ts'
import { formatMoney } from '../../../schemas/values.ts'
import { fileRefusal, notAFile } from '../domain/file-errors.ts'
import { parseMoney } from '../domain/money.ts'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { clip } from '../domain/text.ts'
import { instant } from '../domain/time.ts'
import { accountNamed } from './account-input.ts'

function bytesOf(path: string): Buffer {
  try {
    const found = statSync(path)
    if (found.isDirectory()) throw new Error(notAFile(found))
    if (found.size > UPLOAD_MEGABYTES * 2 ** 20) throw new Error(`it is larger than ${UPLOAD_MEGABYTES} MB`)
    return readFileSync(path)
  } catch (error) {
    throw fileRefusal(path, 'read', error)
  }
}

function uploadOf(path: string): Upload {
  return { name: basename(path), base64: bytesOf(path).toString('base64') }
}

export interface PracticeFlags {
  budget: string
  morning?: boolean
  offers?: string
}

export async function practicePacket(ask: Ask, { budget, morning, offers }: PracticeFlags): Promise<PacketDraft> {
  const file = offers === undefined ? undefined : uploadOf(offers)
  // A bare number is in the currency of the person's own offers.
  const check = file && (await ask('connections.inspectFile', { connection: 'practice', file }))
  const spendUnder = parseMoney(budget, check?.currency ?? 'USD').money
  const wish = morning ? 'I prefer a morning appointment and want' : 'I want'
  return {
    objective: `Schedule my annual car service under ${formatMoney(spendUnder)}. ${wish} the best balance of rating and price`,
    reads: [{ connection: 'practice', files: file ? [file] : [] }],
    actions: ['practice.book'],
    limits: { spendUnder, ...(morning && { timeOfDay: { from: '00:00', before: '12:00' } }) },
  }
}

/** A time with no offset is refused, since it could be hours from what was meant. */
function deadlineFrom(text: string): string {
  try {
    return instant(Temporal.Instant.from(text).epochMilliseconds)
  } catch {
    const form = 'a date and a time with its offset, such as 2027-01-08T17:00+01:00 or 2027-01-08T16:00Z'
    throw new Refusal('invalid_input', `"deadline" must be ${form}, not "${clip(text, 60)}".`)
  }
}

/** In a packet file, a read's `files` are paths from the packet's own folder. The api checks all the rest. */
export function packetFromFile(path: string): PacketDraft {
  const text = new TextDecoder().decode(bytesOf(path))
  let packet: { reads?: { files?: unknown }[]; deadline?: unknown } | null
  try {
    packet = JSON.parse(text) as typeof packet
  } catch (error) {
    throw new Refusal('invalid_input', `${path} is not valid JSON: ${messageOf(error)}`)
  }
  if (typeof packet?.deadline === 'string') packet.deadline = deadlineFrom(packet.deadline)
  for (const read of Array.isArray(packet?.reads) ? packet.reads : [])
    if (Array.isArray(read?.files))
      read.files = read.files.map((file: unknown) =>
        typeof file === 'string' ? uploadOf(resolve(dirname(path), file)) : file,
      )
  return packet as PacketDraft
}

/** In a packet file, an account may be named by its label. */
export async function withAccountIds(ask: Ask, packet: PacketDraft): Promise<PacketDraft> {
  const connections = await ask('connections.list', {})
  for (const read of Array.isArray(packet?.reads) ? packet.reads : []) {
    const known = connections.find(({ name }) => name === read?.connection)?.accounts
    if (known && Array.isArray(read.accounts))
      read.accounts = read.accounts.map((name) => (typeof name === 'string' ? accountNamed(known, name).id : name))
  }
  return packet
}
