import { Archive, ArchiveRestore, Download, Eraser } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { JobSummary } from '../../../../schemas/views.ts'
import { useJobChange } from '../../data/mutations.ts'
import { Button } from '../../ui/Button.tsx'
import { Refusal } from '../../ui/Notice.tsx'
import { useStartExport } from '../audit/Exporting.tsx'
import { EraseSheet } from './EraseSheet.tsx'

/** What can be done with the record of a job that has ended. */
export function RecordVerbs({ job }: { job: JobSummary }): ReactNode {
  const [erasing, setErasing] = useState(false)
  const startExport = useStartExport()
  const archive = useJobChange('jobs.archive')
  return (
    <>
      <Button look="quiet" icon={Download} onPress={() => startExport({ jobId: job.id })}>
        Export
      </Button>
      <Button
        look="quiet"
        icon={job.archived ? ArchiveRestore : Archive}
        held={archive.isPending}
        onPress={() => archive.mutate({ jobId: job.id, archived: !job.archived })}
      >
        {job.archived ? 'Unarchive' : 'Archive'}
      </Button>
      {!job.erased && (
        <Button look="quiet" icon={Eraser} onPress={() => setErasing(true)}>
          Erase
        </Button>
      )}

      <Refusal error={archive.error} />
      {erasing && <EraseSheet job={job} onClose={() => setErasing(false)} />}
    </>
  )
}
