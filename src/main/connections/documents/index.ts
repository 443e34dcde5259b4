import type { Connection } from '../../domain/connection.ts'
import { Refusal } from '../../domain/refusal.ts'
import { addAmounts } from './add-amounts.ts'
import { Disk } from './disk.ts'
import { documentsHolder } from './holder.ts'
import { ENDINGS } from './kinds.ts'
import { listFiles } from './list.ts'
import { inspectFile, readFile } from './read.ts'
import { saveFile } from './save.ts'
import { folderSetup } from './setup.ts'
import { findRecurring, totalStatement } from './statement/reads.ts'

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
    file: {
      label: 'Files for this job',
      hint: 'PDF, CSV, text, .eml or .ics.',
      most: 10,
      extensions: ENDINGS,
    },
    inspectFile,
    setup: folderSetup(disk),
    holder: documentsHolder(disk),
    reads: [listFiles(disk), readFile(disk), findRecurring(disk), totalStatement(disk), addAmounts],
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
