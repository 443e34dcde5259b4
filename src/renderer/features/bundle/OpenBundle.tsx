import { PackageOpen } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { IS_DESKTOP } from '../../data/host.ts'
import { useCanAct } from '../../data/lock.ts'
import { useCall } from '../../data/mutations.ts'
import { navigate } from '../../data/route.ts'
import { Button } from '../../ui/Button.tsx'
import { Form } from '../../ui/Form.tsx'
import { Refusal } from '../../ui/Notice.tsx'
import { PathField, pathParam } from '../../ui/PathField.tsx'
import { Sheet } from '../../ui/Sheet.tsx'
import { TaskProgress } from '../audit/TaskProgress.tsx'
import { useOpenedBundle } from './opened-bundle.ts'

export function OpenBundle({ look }: { look?: 'quiet' }): ReactNode {
  const [asking, setAsking] = useState(false)
  const [typed, setTyped] = useState('')
  const [, setBundle] = useOpenedBundle()
  const call = useCall('bundle.open')
  const canAct = useCanAct()
  // A watcher in a browser may be another user of this computer, for whom the app reads no files.
  if (!canAct && !IS_DESKTOP) return null

  const close = (): void => {
    call.reset()
    setAsking(false)
  }
  const open = (): void =>
    call.mutate(pathParam(typed), {
      onSuccess(bundle) {
        setAsking(false)
        if (!bundle) return
        setBundle(bundle)
        navigate({ page: 'bundle' })
      },
    })
  const start = (): void => {
    setAsking(true)
    if (IS_DESKTOP) open()
  }
  return (
    <>
      <Button look={look} icon={PackageOpen} onPress={start}>
        Open a bundle
      </Button>
      {asking && (
        <Sheet title="Open a bundle" onClose={close}>
          <Form submitsOnEnter held={call.isPending} onSubmit={open}>
            <p className="muted">
              A signed export is checked, then shown read-only. Nothing in it joins your own history.
            </p>
            <PathField label="Full path of the bundle" value={typed} onChange={setTyped} />
            {call.isPending && <TaskProgress task="bundle" label="Checking the bundle…" />}
            <Refusal error={call.error} />
            <div className="buttons end">
              <Button onPress={close}>Not now</Button>
              <Button look="primary" held={call.isPending}>
                {IS_DESKTOP ? 'Choose a file…' : 'Open it'}
              </Button>
            </div>
          </Form>
        </Sheet>
      )}
    </>
  )
}
