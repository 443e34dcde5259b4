// The files of a job by their ids: those handed to it, and those in its folders.
import type { Evidence } from '../../../../schemas/types.generated.ts'
import type { Holder, ReadContext } from '../../domain/connection.ts'
import { sha256 } from '../../domain/digest.ts'
import { Refusal } from '../../domain/refusal.ts'
import { quote } from '../../domain/text.ts'
import { type Disk, pathOf } from './disk.ts'
import { folded } from './file-names.ts'
import { folderOf, handedNames, type Spot, spotOf } from './grant.ts'

export interface OpenedFile {
  id: string
  name: string
  bytes: Uint8Array
  /** For the person. */
  origin: string
  /** Null if it was handed to the job. */
  spot: Spot | null
}

export async function openFile(disk: Disk, given: string, context: ReadContext): Promise<OpenedFile> {
  const names = handedNames(context.grant)
  const index = names.findIndex((name) => folded(name) === folded(given))
  const [name, handed] = [names[index], index < 0 ? undefined : context.files()[index]]
  if (name && handed) return { id: name, name, bytes: handed.bytes, origin: `Your file ${name}`, spot: null }

  const { id, ...spot } = spotOf(given, context.grant, context.accounts)
  const bytes = await disk.read(spot)
  if (!bytes) throw new Refusal('invalid_input', `There is no file ${quote(given)}. Use list_files.`)
  return { id, name: spot.steps.at(-1) ?? '', bytes, origin: pathOf(spot), spot }
}

/** The id of a file, which the model may have spelt another way when it read it. */
export function fileRead(given: string, evidence: Evidence[]): string {
  const id = evidence.find(({ read, input }) => read === 'read_file' && input.file === given)?.passages[0]?.data?.file
  return typeof id === 'string' ? id : given
}

export function documentsHolder(disk: Disk): Holder {
  return {
    async find(given, context) {
      const id = fileRead(given, context.evidence)
      for (const { id: evidenceId, connection, passages } of context.evidence.toReversed()) {
        const passage = connection === 'documents' && passages.find(({ data }) => data?.file === id)
        if (!passage) continue
        const { name, bytes, origin, spot } = await openFile(disk, id, context)
        const source = { evidenceId, passageId: passage.id }
        return { name, size: bytes.length, sha256: sha256(bytes), origin, source, locator: { spot } }
      }
      return null
    },

    async fetch(file, { accounts, handedOver }) {
      const spot = file.locator.spot as Spot | null
      if (!spot) return handedOver(file.sha256)
      return folderOf(accounts, spot.accountId).root === spot.root ? disk.read(spot) : null
    },
  }
}
