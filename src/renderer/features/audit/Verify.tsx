import { OctagonAlert, ShieldCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { useVerification } from '../../data/history.ts'
import { keptState } from '../../data/kept-state.ts'
import { useStatus } from '../../data/queries.ts'
import { openJob } from '../../data/route.ts'
import { Button } from '../../ui/Button.tsx'
import { Notice, Refusal } from '../../ui/Notice.tsx'
import { Sheet } from '../../ui/Sheet.tsx'
import { Text } from '../../ui/Text.tsx'
import { TaskProgress } from './TaskProgress.tsx'
import { Verdict } from './Verdict.tsx'

/** There is one sheet for all the buttons, as a result can take the banner, and its button, off the screen. */
const useSheetOpen = keptState(false)

export function VerifyButton({ look, children = 'Verify' }: { look?: 'link'; children?: string }): ReactNode {
  const [, setOpen] = useSheetOpen('verify')
  return (
    <Button look={look} icon={ShieldCheck} onPress={() => setOpen(() => true)}>
      {children}
    </Button>
  )
}

function VerifySheet({ onClose }: { onClose: () => void }): ReactNode {
  const { data, error, isFetching, refetch } = useVerification()
  const result = isFetching || error ? undefined : data
  const badJob = result?.problem?.jobId
  return (
    <Sheet title="Verify the record" onClose={onClose}>
      {isFetching ? <TaskProgress task="verify" label="Checking every entry…" /> : <Refusal error={error} />}
      {result && <Verdict verification={result} subject="the record" />}
      {result && (
        <p className="hint">
          {result.problem
            ? 'Nothing more is carried out for a job whose record is in doubt. A backup from before the change can be restored in Settings, under Your data.'
            : 'Someone who can read this computer’s signing key could rewrite the record and sign it again. A bundle kept elsewhere would show that.'}
        </p>
      )}
      <div className="buttons end">
        {error && !isFetching && <Button onPress={() => void refetch()}>Try again</Button>}
        {badJob && (
          <Button
            look="primary"
            onPress={() => {
              onClose()
              openJob(badJob)
            }}
          >
            Open its job
          </Button>
        )}
        <Button onPress={onClose}>{isFetching ? 'Hide' : 'Done'}</Button>
      </div>
    </Sheet>
  )
}

/** Belongs above every screen: the warning of a broken chain, and the sheet that checks it. */
export function ChainGuard(): ReactNode {
  const brokenChain = useStatus().data?.brokenChain
  const [open, setOpen] = useSheetOpen('verify')
  return (
    <>
      {brokenChain && (
        <aside className="banner broken-chain" aria-label="Altered record">
          <Notice
            tone="bad"
            icon={OctagonAlert}
            announce="alert"
            title="The record has been altered"
            action={<VerifyButton>See where</VerifyButton>}
          >
            <Text>{brokenChain}</Text>
          </Notice>
        </aside>
      )}
      {open && <VerifySheet onClose={() => setOpen(() => false)} />}
    </>
  )
}
