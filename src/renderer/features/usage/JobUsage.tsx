import type { ReactNode } from 'react'
import type { JobView } from '../../../../schemas/views.ts'
import { useCanAct } from '../../data/lock.ts'
import { navigate } from '../../data/route.ts'
import { Button } from '../../ui/Button.tsx'
import { count } from '../../ui/wording.ts'
import { UsageFigures } from './UsageFigures.tsx'

export function JobUsage({ view: { usage, packet, plannedByRules, request } }: { view: JobView }): ReactNode {
  const canAct = useCanAct()
  // The card that asks to raise the job's cap has these figures itself.
  if (plannedByRules || usage.calls === 0 || request?.cap?.of === 'job') return null
  return (
    <section className="figure-strip" aria-label="Model use on this job">
      <UsageFigures usage={usage} cap={packet?.modelBudget} />
      {usage.unpricedCalls > 0 && (
        <p className="hint">
          {count(usage.unpricedCalls, 'call')} with no price.{' '}
          {canAct && (
            <Button look="link" onPress={() => navigate({ page: 'settings', section: 'usage' })}>
              Set prices
            </Button>
          )}
        </p>
      )}
    </section>
  )
}
