import { type ReactNode, useState } from 'react'
import type { JobSummary } from '../../../../schemas/views.ts'
import { useJobChange } from '../../data/mutations.ts'
import { Button } from '../../ui/Button.tsx'
import { ConfirmSheet } from '../../ui/ConfirmSheet.tsx'

export function CancelJob({ job, onCancelled }: { job: JobSummary; onCancelled: () => void }): ReactNode {
  const [asking, setAsking] = useState(false)
  const cancel = useJobChange('jobs.cancel')
  const close = (): void => setAsking(false)
  // The promise outlives this component, which leaves the screen as soon as the job has ended.
  const confirm = (): void =>
    void cancel.mutateAsync({ jobId: job.id }).then(
      () => {
        close()
        onCancelled()
      },
      () => setAsking(true),
    )
  return (
    <>
      <Button look="quiet" command="cancelJob" onPress={() => setAsking(true)} />
      {asking && (
        <ConfirmSheet
          title="Cancel this job?"
          yes="Yes, cancel it"
          no="Keep the job"
          held={cancel.isPending}
          error={cancel.error}
          onConfirm={confirm}
          onClose={close}
        >
          {job.state === 'executing'
            ? 'The action under way can’t be called back. It will be checked, and no further one will be started.'
            : 'The agent stops and nothing more is done. Anything already done stays done.'}
        </ConfirmSheet>
      )}
    </>
  )
}
