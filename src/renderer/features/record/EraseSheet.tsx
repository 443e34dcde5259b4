import { type ReactNode, useState } from 'react'
import type { JobSummary } from '../../../../schemas/views.ts'
import { forgetSearches } from '../../data/history.ts'
import { useJobChange } from '../../data/mutations.ts'
import { Button } from '../../ui/Button.tsx'
import { Checkbox } from '../../ui/fields.tsx'
import { Notice, Refusal } from '../../ui/Notice.tsx'
import { Sheet } from '../../ui/Sheet.tsx'
import { Text } from '../../ui/Text.tsx'

export function EraseSheet({ job, onClose }: { job: JobSummary; onClose: () => void }): ReactNode {
  const [understood, setUnderstood] = useState(false)
  const erase = useJobChange('jobs.erase')
  const confirm = (): void =>
    void erase.mutateAsync({ jobId: job.id }).then(
      () => {
        forgetSearches()
        onClose()
      },
      // The sheet shows the refusal.
      () => {},
    )
  return (
    <Sheet title="Erase this job for good?" role="alertdialog" onClose={onClose}>
      <p className="sentence">
        <Text>{job.title}</Text>
      </p>
      <p className="muted">
        Its words, evidence, decisions, receipts and all that was sent to the model are removed from this app, and with
        them your proof of what was done. A tombstone says that a job was here. Nothing done in the world is undone.
      </p>
      <Notice tone="caution" title="Exports and backups are not touched">
        Any that you have made still hold this job, and restoring such a backup brings it back.
      </Notice>
      <Checkbox checked={understood} onChange={setUnderstood}>
        I understand that this can’t be undone
      </Checkbox>
      <Refusal error={erase.error} />
      <div className="buttons end">
        <Button onPress={onClose}>Keep the job</Button>
        <Button look="danger" held={!understood || erase.isPending} busy={erase.isPending} onPress={confirm}>
          Erase for good
        </Button>
      </div>
    </Sheet>
  )
}
