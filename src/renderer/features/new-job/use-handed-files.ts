// The files of a job that has not started. Each is checked by the connection that takes it, as soon as it is handed over.
import { UPLOAD_MEGABYTES } from '../../../../schemas/limits.ts'
import type { Upload } from '../../../../schemas/types.generated.ts'
import type { ConnectionView, FileCheck } from '../../../../schemas/views.ts'
import { ask } from '../../data/bridge.ts'
import { keptState } from '../../data/kept-state.ts'
import { count, ZONE } from '../../ui/wording.ts'

export type Taker = ConnectionView & { file: NonNullable<ConnectionView['file']> }

/** With neither `checked` nor `problem`, it is still being read. */
export interface HandedFile {
  id: string
  file: File
  connection: string
  checked?: { upload: Upload; check: FileCheck }
  problem?: string
}

export interface HandedFiles {
  all: HandedFile[]
  /** The one that takes the most files comes first. */
  takers: Taker[]
  isChecking: boolean
  add: (files: File[], to?: Taker) => void
  remove: (which: (file: HandedFile) => boolean) => void
}

const useKept = keptState<HandedFile[]>([])

async function uploadOf(file: File): Promise<Upload> {
  if (file.size > UPLOAD_MEGABYTES * 2 ** 20) throw new Error(`It is larger than ${UPLOAD_MEGABYTES} MB.`)
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.addEventListener('error', () => reject(new Error('It could not be opened as a file. Is it a folder?')))
    reader.addEventListener('load', () => {
      const url = typeof reader.result === 'string' ? reader.result : ''
      resolve({ name: file.name, base64: url.split(';base64,')[1] ?? '' })
    })
    reader.readAsDataURL(file)
  })
}

function isSame(one: File, other: File): boolean {
  return one.name === other.name && one.size === other.size && one.lastModified === other.lastModified
}

/** Three firms may each send a "quote.pdf", so a name alone replaces only a file that was refused. */
function withFile(before: HandedFile[], handed: HandedFile, { most }: Taker['file']): HandedFile[] {
  const isRival = ({ connection, problem }: HandedFile): boolean => connection === handed.connection && !problem
  const kept = before.filter((each) =>
    each.problem
      ? each.file.name !== handed.file.name
      : !(isRival(each) && (most === 1 || isSame(each.file, handed.file))),
  )
  const isFull = kept.filter(isRival).length >= most
  return [...kept, isFull ? { ...handed, problem: `A job takes at most ${count(most, 'file')}.` } : handed]
}

export function useHandedFiles(key: string, connections: ConnectionView[]): HandedFiles {
  const [kept, update] = useKept(key)
  const takers = connections
    .filter((connection): connection is Taker => connection.file !== null)
    .toSorted((one, other) => other.file.most - one.file.most)
  const all = kept.map((handed) =>
    takers.some(({ name }) => name === handed.connection)
      ? handed
      : { ...handed, checked: undefined, problem: 'This job does not read such a file.' },
  )

  const inspect = async ({ id, file, connection }: HandedFile): Promise<void> => {
    const found = await uploadOf(file)
      .then(async (upload) => ({
        checked: { upload, check: await ask('connections.inspectFile', { connection, file: upload, zone: ZONE }) },
      }))
      .catch((error: Error) => ({ problem: error.message }))
    update((files) => files.map((each) => (each.id === id ? { ...each, ...found } : each)))
  }
  const add = async (files: File[], to?: Taker): Promise<void> => {
    const added: HandedFile[] = []
    update((before) => {
      let after = before
      for (const file of files) {
        const isOfItsKind = ({ file: { extensions } }: Taker): boolean =>
          extensions.some((extension) => file.name.toLowerCase().endsWith(extension))
        // One of no known kind is tried all the same: the connection says best why it can't be used.
        const taker = to ?? takers.find(isOfItsKind) ?? takers[0]
        if (taker) after = withFile(after, { id: crypto.randomUUID(), file, connection: taker.name }, taker.file)
      }
      added.push(...after.filter((each) => !before.includes(each) && !each.problem))
      return after
    })
    for (const handed of added) await inspect(handed)
  }
  return {
    all,
    takers,
    isChecking: all.some(({ checked, problem }) => !checked && !problem),
    add: (files, to) => void add(files, to),
    remove: (which) => update((files) => files.filter((each) => !which(each))),
  }
}
