import type { Connection } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import { Disk } from './disk.ts'
import { documentsHolder } from './holder.ts'
import { listFiles } from './list.ts'
import { saveFile } from './save.ts'
import { folderSetup } from './setup.ts'

/** Files that the person drops on a job, and folders that they grant. */
export function documents(dataFolder: string): Connection {
  const disk = new Disk(dataFolder)
  const save = saveFile(disk)
  return {
    name: 'documents',
    label: 'Documents',
    readsLabel: 'your documents',
    practice: false,
    personal: true,
    file: null,
    setup: folderSetup(disk),
    holder: documentsHolder(disk),
    reads: [listFiles(disk)],
    actions: [save],

    checkPacket({ reads, actions }) {
      const hasFolder = reads.some(({ connection, accounts }) => connection === 'documents' && accounts.length > 0)
      if (actions.includes(save.kind) && !hasFolder)
        throw new Refusal(
          'invalid_input',
          'To save files, the job needs a folder. Choose one, or grant one in Settings.',
        )
    },
  }
}
