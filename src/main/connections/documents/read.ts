import type { Zone } from '../../../../schemas/types.generated.ts'
import type { FileCheck } from '../../../../schemas/views.ts'
import type { JobFile, Read, ReadContext } from '../../domain/connection.ts'
import { sha256 } from '../../domain/digest.ts'
import { Refusal } from '../../domain/refusal.ts'
import { clip, oneLine } from '../../domain/text.ts'
import { inBackground } from '../background/index.ts'
import type { Disk } from './disk.ts'
import { type Excerpt, excerptShown, FROM_INPUT } from './excerpt.ts'
import { FILE_INPUT } from './grant.ts'
import { openFile } from './holder.ts'
import type { Document } from './kinds.ts'

/** That a file can't be read is a finding too, which the person should see. */
export async function excerptOf(document: Document, from: number, { packet, signal }: ReadContext): Promise<Excerpt> {
  try {
    return await inBackground('documents', 'excerpt', [document, from, packet.zone], signal)
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'invalid_input' || from > 1) throw error
    return { size: '', parts: [], notes: [error.message], next: null }
  }
}

export function readFile(disk: Disk): Read<{ file: string; from?: number }> {
  return {
    name: 'read_file',
    description: 'Read a PDF, CSV, text, .eml or .ics file.',
    input: { type: 'object', properties: { file: FILE_INPUT, from: FROM_INPUT }, required: ['file'] },

    async run({ file, from = 1 }, context) {
      const { id, name, bytes, origin } = await openFile(disk, file, context)
      const excerpt = await excerptOf({ name, bytes }, from, context)
      const title = clip(oneLine(name), 200)
      const { passages, ...rest } = excerptShown(excerpt, sha256(id).slice(0, 12), title)
      const [first, ...others] = excerpt.parts.map(({ place }) => place)
      return {
        ...rest,
        source: clip(oneLine(origin), 500),
        summary: first ? `Read ${title}, ${[first, ...others.slice(-1)].join(' to ')}.` : `Found no text in ${title}.`,
        passages: passages.map((passage) => ({ ...passage, data: { file: id } })),
      }
    },
  }
}

export async function inspectFile({ name, bytes }: JobFile, zone: Zone): Promise<FileCheck> {
  try {
    return await inBackground('documents', 'inspect', [{ name, bytes }, zone])
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    throw new Refusal('invalid_input', `${clip(oneLine(name), 100)} can't be used. ${error.message}`)
  }
}
