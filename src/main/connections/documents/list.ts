// Finding files by name.
import type { Read } from '../../domain/connection.ts'
import { wallClock } from '../../../../schemas/values.ts'
import { Refusal } from '../../domain/refusal.ts'
import { clip, count, oneLine, quote } from '../../domain/text.ts'
import { type Disk, entryAt, MOST_ENTRIES, pathOf } from './disk.ts'
import { folded } from './file-names.ts'
import { DEEPEST, FILE_INPUT, grantInWords, handedNames, namedFolders, type Spot, spotOf } from './grant.ts'

const PER_PAGE = 50

export function listFiles(disk: Disk): Read<{ folder?: string; name?: string; page?: number }> {
  return {
    name: 'list_files',
    description: 'List files, subfolders included.',
    input: {
      type: 'object',
      properties: {
        folder: { ...FILE_INPUT, minLength: 0, description: 'Default: all.' },
        name: { type: 'string', maxLength: 200, description: 'Words that the path must hold.' },
        page: { type: 'integer', minimum: 1 },
      },
    },
    granted: grantInWords,

    async run({ folder, name = '', page = 1 }, { grant, accounts, signal, packet }) {
      const found: { id: string; spot?: Spot }[] = folder ? [] : handedNames(grant).map((id) => ({ id }))
      const warnings: string[] = []
      for (const path of folder ? [folder] : namedFolders(grant, accounts).keys()) {
        const start = spotOf(path, grant, accounts)
        if (!(await disk.reach(start))?.isDirectory())
          throw new Refusal('invalid_input', `There is no folder ${quote(path)}.`)
        const { files, isWhole } = await disk.filesIn(start, signal)
        for (const spot of files)
          found.push({ id: [start.id, ...spot.steps.slice(start.steps.length)].join('/'), spot })
        if (!isWhole)
          warnings.push(
            `Not all of ${quote(start.id)} was looked through: it holds more than ${count(MOST_ENTRIES, 'item')}, ` +
              `is more than ${DEEPEST} folders deep, or is partly closed. Name a subfolder.`,
          )
      }
      const words = folded(name).split(/[\s*]+/)
      const matching = found
        .filter(({ id }) => words.every((word) => folded(id).includes(word)))
        .toSorted((one, other) => (one.id < other.id ? -1 : 1))
      const listed = await Promise.all(
        matching.slice((page - 1) * PER_PAGE, page * PER_PAGE).map(async ({ id, spot }) => {
          const entry = spot && (await entryAt(pathOf(spot)).catch(() => null))
          if (!entry || entry.nlink > 1n) return { file: id }
          return { file: id, size: Number(entry.size), changed: wallClock(Number(entry.mtimeMs), packet.zone).date }
        }),
      )
      return {
        source: 'Your documents',
        summary: `Listed ${listed.length} of ${count(matching.length, 'file')}.`,
        passages: listed.map(({ file }, index) => ({
          id: `listed-${index + 1}`,
          text: clip(oneLine(file), 1000),
          data: { file },
        })),
        warnings,
        shown: {
          files: listed,
          ...(matching.length > page * PER_PAGE && { total: matching.length, next_page: page + 1 }),
          ...(warnings.length > 0 && { warnings }),
        },
      }
    },
  }
}
