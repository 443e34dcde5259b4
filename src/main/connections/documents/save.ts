// Saving a new file into a granted folder.
import type { Digest } from '../../../../schemas/types.generated.ts'
import type { ActionCall, ActionKind, HeldFile, PrepareContext } from '../../domain/connection.ts'
import { sha256 } from '../../domain/digest.ts'
import { ungroundedValues, unsourced } from '../../domain/grounding.ts'
import { messageOf, Refusal } from '../../domain/refusal.ts'
import { clip, count, oneLine, quote } from '../../domain/text.ts'
import { type Disk, LARGEST_FILE, parentOf, pathOf } from './disk.ts'
import { endingOf, folded, safeFileName, safeFolderName } from './file-names.ts'
import { DEEPEST, FILE_INPUT, folderOf, type Spot, spotOf } from './grant.ts'
import { removeDraft, writeNewFile } from './new-file.ts'

type Input = { file?: string; text?: string; folder?: string; name?: string }
type Content = { size: number; sha256: Digest } & ({ file: HeldFile } | { text: string })
type Save = Content & { to: Spot; newFolder: boolean }

/** The card shows all of it. */
const LONGEST_PATH = 600

async function contentOf({ file: id, text }: Input, context: PrepareContext): Promise<Content> {
  if (id && !text) {
    const file = await context.findFile(id)
    if (file.size > LARGEST_FILE)
      throw new Refusal('invalid_input', `${quote(file.name)} is larger than ${LARGEST_FILE / 2 ** 20} MB.`)
    return { file, size: file.size, sha256: file.sha256 }
  }
  if (id || !text?.trim()) throw new Refusal('invalid_input', 'Give either "file" or "text".')
  // Nothing is saved that the card would not show.
  const shown = text.toWellFormed().replaceAll(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, '')
  return { text: shown, size: Buffer.byteLength(shown), sha256: sha256(shown) }
}

async function destinationOf(disk: Disk, input: Input, content: Content, context: PrepareContext): Promise<Spot> {
  const { id: _id, ...folder } = spotOf(input.folder?.trim() ?? '', context.grant, context.accounts)
  const given = input.name?.trim() || ('file' in content ? content.file.name : '')
  const original = 'file' in content ? content.file.name : endingOf(given) === '.md' ? given : 'text.txt'
  const steps: string[] = []
  for (const step of folder.steps)
    steps.push((await disk.reach({ ...folder, steps: [...steps, step] })) ? step : safeFolderName(step))
  const to = { ...folder, steps: [...steps, safeFileName(given, original)] }
  if (to.steps.length > DEEPEST || pathOf(to).length > LONGEST_PATH)
    throw new Refusal('invalid_input', `The path is more than ${DEEPEST} deep or ${LONGEST_PATH} characters long.`)
  return to
}

/** A copy of this content among these files, other than the one that is being copied. */
function copyAmong(disk: Disk, files: Spot[], save: Save): Promise<Spot | null> {
  const ending = endingOf(pathOf(save.to))
  const others = files.filter((spot) => {
    const path = pathOf(spot)
    return endingOf(path) === ending && !('file' in save && save.file.origin === path)
  })
  return disk.firstHolding(others, save)
}

/** Why it can't be saved there, or null. It looks for a copy in its own folder, or in all the granted one. */
async function obstacleTo(disk: Disk, save: Save, signal: AbortSignal, everywhere = false): Promise<string | null> {
  const { to } = save
  const { files: beside } = await disk.filesIn(parentOf(to), signal, 0)
  const below = everywhere ? (await disk.filesIn({ ...to, steps: [] }, signal)).files : []
  const copy = (await copyAmong(disk, beside, save)) ?? (await copyAmong(disk, below, save))
  const named = ({ steps }: Spot): string => `“${oneLine(steps.join('/'))}”`
  if (copy) return `The same file is already there, as ${named(copy)}, and is not filed twice.`
  // A folder may be synced to a system on which letter case makes no difference.
  const isTaken = (await disk.reach(to)) || beside.some((spot) => folded(pathOf(spot)) === folded(pathOf(to)))
  return isTaken ? `The name ${named(to)} is taken, and nothing is overwritten. It needs another name.` : null
}

function warningsOn(text: string, { evidence, personsWords, packet }: PrepareContext): string[] {
  const sources = (): string[] => [
    ...personsWords,
    ...evidence.flatMap(({ summary, passages }) => [summary, ...passages.map((passage) => passage.text)]),
  ]
  return ungroundedValues(text, sources, packet.limits.spendUnder?.currency ?? 'USD').map((value) =>
    unsourced(`The text mentions ${clip(value, 200)}, which`),
  )
}

/** The bytes to write, or what has changed since they were proposed. */
async function ready(disk: Disk, call: ActionCall<Save>): Promise<Uint8Array | string> {
  const { payload: save, accounts, signal, fetchFile } = call
  if (folderOf(accounts, save.to.accountId).root !== save.to.root) return `${save.to.root} is no longer granted.`
  try {
    const obstacle = await obstacleTo(disk, save, signal)
    if (obstacle) return obstacle
    if ('text' in save) return Buffer.from(save.text)
    return (await fetchFile(save.file)) ?? `${quote(save.file.name)} is gone, or is no longer as it was.`
  } catch (error) {
    if (error instanceof Refusal && error.code !== 'service_down') return error.message
    throw error
  }
}

export function saveFile(disk: Disk): ActionKind<Input, Save> {
  const folder = { type: 'string', maxLength: 500 }
  const name = { type: 'string', maxLength: 200 }
  return {
    kind: 'documents.save',
    label: 'save a new file in a folder',
    oncePerJob: false,
    landsWithin: 0,
    whatToCheck: 'Look for the file in the folder.',
    input: {
      type: 'object',
      properties: {
        file: {
          ...FILE_INPUT,
          description:
            'A file that was listed or read. Of a listed mail: ID:document (its one PDF, else the whole mail), ' +
            'ID:attachment-N, or ID (the whole mail).',
        },
        text: { type: 'string', maxLength: 20_000, description: 'In place of a file: text that you wrote.' },
        folder: { ...folder, description: 'A granted folder, with any subfolder: Receipts/2027-01.' },
        name: { ...name, description: 'Without an ending. Omit to keep its own.' },
      },
      additionalProperties: false,
    },

    editable: () => ({
      type: 'object',
      properties: { folder: { ...folder, title: 'Folder' }, name: { ...name, title: 'Name (empty to keep its own)' } },
      additionalProperties: false,
    }),

    async prepare(input, context) {
      const content = await contentOf(input, context)
      const to = await destinationOf(disk, input, content, context)
      const payload = { ...content, to, newFolder: !(await disk.reach(parentOf(to))) }
      const obstacle = await obstacleTo(disk, payload, context.signal, true)
      if (obstacle) throw new Refusal('invalid_input', obstacle)
      return 'file' in content
        ? { payload, facts: [{ text: oneLine(content.file.origin), source: content.file.source }], warnings: [] }
        : { payload, facts: [], warnings: warningsOn(content.text, context) }
    },

    terms: ({ to, sha256: hash }) => ({
      takes: [
        { key: folded(pathOf(to)), what: `the name ${quote(to.steps.at(-1) ?? '')}` },
        { key: `${to.root} ${hash}`, what: 'the same file' },
      ],
    }),

    describe(save) {
      const path = oneLine(pathOf(save.to))
      const title = oneLine(save.to.steps.at(-1) ?? '')
      return {
        title,
        sentence: `Save ${'file' in save ? quote(save.file.name) : 'the agent’s text'} as ${path}.`,
        button: `Save ${clip(title, 60)}`,
        fields: [
          { label: 'Save as', value: path },
          ...(save.newFolder ? [{ label: 'New folder', value: oneLine(pathOf(parentOf(save.to))) }] : []),
          'file' in save
            ? { label: 'From', value: oneLine(save.file.origin) }
            : { label: 'Text', value: save.text, freeText: true },
          { label: 'Size', value: save.size < 1000 ? count(save.size, 'byte') : `${Math.round(save.size / 1000)} kB` },
        ],
        irreversible: null,
      }
    },

    async recheck(call) {
      const found = await ready(disk, call)
      return typeof found === 'string' ? found : null
    },

    async execute(call) {
      const found = await ready(disk, call).catch(messageOf)
      if (typeof found === 'string') throw new Refusal('wrong_state', found)
      await writeNewFile(disk, call.payload.to, call.key, found)
      return { status: 'saved', path: pathOf(call.payload.to) }
    },

    async readBack({ payload: { to, size, sha256: approved }, key }) {
      await removeDraft(disk, to, key)
      const bytes = await disk.read(to)
      if (!bytes) return { status: 'absent' }
      const found = sha256(bytes)
      return {
        status: 'found',
        proof: 'read_back',
        record: { path: pathOf(to), size: bytes.length, sha256: found },
        comparison: [
          { label: 'Size', approved: count(size, 'byte'), found: count(bytes.length, 'byte') },
          { label: 'SHA-256', approved, found },
        ],
      }
    },
  }
}
