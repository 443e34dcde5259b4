import { type ReactNode, useState } from 'react'
import { forgetSearches } from '../../data/history.ts'
import { IS_DESKTOP } from '../../data/host.ts'
import { useCall } from '../../data/mutations.ts'
import { refresh } from '../../data/queries.ts'
import { Button } from '../../ui/Button.tsx'
import { Form } from '../../ui/Form.tsx'
import { Notice, Refusal } from '../../ui/Notice.tsx'
import { PathField, pathParam } from '../../ui/PathField.tsx'
import { Sheet } from '../../ui/Sheet.tsx'
import { TextList } from '../../ui/Text.tsx'
import { count } from '../../ui/wording.ts'
import { FilePath } from './Saved.tsx'
import { TaskProgress } from './TaskProgress.tsx'

const CONSEQUENCES = [
  'The backup’s open requests, and approvals that had not been carried out, become void.',
  'Its unfinished jobs are paused, as their actions may already have happened.',
  'Nothing done in the world is undone, and the restore itself goes on the record.',
  'What is here now is first saved as a backup of its own.',
]

function reloadEverything(): void {
  forgetSearches()
  refresh([])
}

export function RestoreSheet({ onClose }: { onClose: () => void }): ReactNode {
  const [typed, setTyped] = useState('')
  const call = useCall('backup.restore')
  // What is behind the sheet is being replaced, and the result has to be read.
  const close = (): void => {
    if (!call.isPending) onClose()
  }
  const restore = (): void => void call.mutateAsync(pathParam(typed)).then(reloadEverything, () => {})
  return (
    <Sheet title={call.data ? 'Restored' : 'Restore from a backup?'} role="alertdialog" onClose={close}>
      {call.data ? (
        <>
          <Notice tone="good" announce="status" title="The backup is in place">
            {call.data.pausedJobs === 0
              ? 'It held no unfinished job.'
              : `${count(call.data.pausedJobs, 'unfinished job')} paused. Check what has already happened before you set one going again.`}
          </Notice>
          <p className="muted">
            What was here before is kept as <FilePath>{call.data.replacedKeptAt}</FilePath>
          </p>
          <div className="buttons end">
            <Button onPress={onClose}>Done</Button>
          </div>
        </>
      ) : (
        <Form held={call.isPending} onSubmit={restore}>
          <p>The backup replaces every job that is here now, and nothing happens twice.</p>
          <TextList items={CONSEQUENCES} />
          <PathField label="Full path of the backup" value={typed} onChange={setTyped} />
          {call.isPending && <TaskProgress task="restore" label="Restoring…" />}
          <Refusal error={call.error} />
          <div className="buttons end">
            <Button held={call.isPending} onPress={onClose}>
              Keep what is here
            </Button>
            <Button look="danger" held={call.isPending}>
              {IS_DESKTOP ? 'Choose a backup and restore…' : 'Restore it'}
            </Button>
          </div>
        </Form>
      )}
    </Sheet>
  )
}
