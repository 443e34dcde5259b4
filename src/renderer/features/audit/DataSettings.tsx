import { DatabaseBackup, Download } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { IS_DESKTOP } from '../../data/host.ts'
import { useCanAct } from '../../data/lock.ts'
import { useCall } from '../../data/mutations.ts'
import { Button } from '../../ui/Button.tsx'
import { FormRow } from '../../ui/FormRow.tsx'
import { Notice, Refusal } from '../../ui/Notice.tsx'
import { Diagnostics } from './Diagnostics.tsx'
import { RestoreSheet } from './RestoreSheet.tsx'
import { Saved } from './Saved.tsx'
import { TaskProgress } from './TaskProgress.tsx'

export function DataSettings(): ReactNode {
  const canAct = useCanAct()
  const backup = useCall('backup.create')
  const [restoring, setRestoring] = useState(false)
  return (
    <>
      <div className="form-rows panel">
        <FormRow title="Back up" hint="Jobs go on meanwhile.">
          <div className="stack tight">
            <p>Saves every job and its whole record in one file. Keep it somewhere safe: it is not encrypted.</p>
            {canAct && (
              <div className="buttons">
                <Button icon={Download} held={backup.isPending} onPress={() => backup.mutate({})}>
                  {IS_DESKTOP ? 'Back up…' : 'Back up to Downloads'}
                </Button>
              </div>
            )}
            {backup.isPending && <TaskProgress task="backup" label="Backing up…" />}
            {backup.data && <Saved title="Backed up" path={backup.data.path} />}
            <Refusal error={backup.error} />
          </div>
        </FormRow>
        <FormRow title="Restore" hint="Nothing happens twice.">
          <div className="stack tight">
            <p>
              Replaces what is here with a backup. Open requests and unused approvals become void, and unfinished jobs
              are paused.
            </p>
            {canAct && (
              <div className="buttons">
                <Button icon={DatabaseBackup} onPress={() => setRestoring(true)}>
                  Restore…
                </Button>
              </div>
            )}
          </div>
        </FormRow>
        <Diagnostics />
      </div>
      <Notice title="Exporting and erasing">
        Export a range of dates from History. A job that has ended can be exported, archived or erased on its own page.
      </Notice>
      {restoring && <RestoreSheet onClose={() => setRestoring(false)} />}
    </>
  )
}
