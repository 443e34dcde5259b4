// The steps that are done to a job's record, and not by the job.
import { Archive, ArchiveRestore, DatabaseBackup, Eraser } from 'lucide-react'
import type { Entry } from '../../../../schemas/entries.ts'
import type { Actor } from '../../../../schemas/types.generated.ts'
import { CHANNEL_WORDS } from '../../../../schemas/wording.ts'
import type { Look } from '../../ui/state-looks.ts'
import { fullTime } from '../../ui/wording.ts'

export function recordStep(
  entry: Entry<'archive' | 'erasure' | 'restore'>,
): Look & { title: string; text?: string; by: Actor } {
  const { by } = entry.body
  const where = CHANNEL_WORDS[by.channel]
  switch (entry.kind) {
    case 'archive':
      return entry.body.archived
        ? { icon: Archive, tone: 'neutral', title: `You archived it, ${where}`, by }
        : { icon: ArchiveRestore, tone: 'neutral', title: `You took it out of the archive, ${where}`, by }
    case 'erasure':
      return { icon: Eraser, tone: 'neutral', title: `You erased its contents, ${where}`, by }
    case 'restore':
      return {
        icon: DatabaseBackup,
        tone: 'caution',
        title: `You restored a backup, ${where}`,
        text: `It was made on ${fullTime(entry.body.backupMadeAt)}. Whatever this job did after that is not on this record.`,
        by,
      }
  }
}
