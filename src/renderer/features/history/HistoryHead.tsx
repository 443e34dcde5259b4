import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { useCanAct } from '../../data/lock.ts'
import { Button } from '../../ui/Button.tsx'
import { PageHead } from '../../ui/PageHead.tsx'
import { Segments } from '../../ui/Segments.tsx'
import { useStartExport } from '../audit/Exporting.tsx'
import { VerifyButton } from '../audit/Verify.tsx'
import { OpenBundle } from '../bundle/OpenBundle.tsx'
import { useSearchForm } from './search-form.ts'

const VIEWS = [
  { page: 'history', label: 'Jobs' },
  { page: 'summary', label: 'Summary' },
] as const

export function HistoryHead({ current }: { current: 'history' | 'summary' }): ReactNode {
  const canAct = useCanAct()
  const [{ from, to }] = useSearchForm()
  const startExport = useStartExport()
  return (
    <>
      <PageHead title="History">What was done in your name, who allowed it, and on what evidence.</PageHead>
      <div className="buttons spread">
        <Segments
          label="Views"
          parts={VIEWS.map(({ page, label }) => ({ label, to: { page }, isCurrent: page === current }))}
        />
        <div className="buttons">
          <OpenBundle look="quiet" />
          {canAct && (
            <Button look="quiet" icon={Download} onPress={() => startExport({ from, to })}>
              Export
            </Button>
          )}
          <VerifyButton />
        </div>
      </div>
    </>
  )
}
