import { Coffee, Hand, Signpost } from 'lucide-react'
import type { ReactNode } from 'react'
import { useCanAct } from '../../data/lock.ts'
import { useJobCount, useJobList, useSettings } from '../../data/queries.ts'
import { navigate, openJob } from '../../data/route.ts'
import { Button } from '../../ui/Button.tsx'
import { Failed, Loading, Placeholder } from '../../ui/Placeholder.tsx'
import { count } from '../../ui/wording.ts'
import { Welcome } from './Welcome.tsx'

function NoJobs(): ReactNode {
  const { data: settings, isPending } = useSettings()
  const canAct = useCanAct()
  if (isPending) return <Loading what="your jobs" />
  if (canAct && !settings?.welcomed) return <Welcome />
  return (
    <Placeholder icon={Signpost} title="No jobs yet">
      <p>The agent works in the background, and stops whenever a decision is yours.</p>
      {canAct && (
        <div className="buttons">
          <Button look="primary" onPress={() => navigate({ page: 'new' })}>
            Hand over your first job
          </Button>
          <Button onPress={() => navigate({ page: 'practice' })}>Try the practice job</Button>
        </div>
      )}
    </Placeholder>
  )
}

/** The detail pane while no job is open. It never opens one by itself: a card comes only when it is asked for. */
export function Overview(): ReactNode {
  const needsYou = useJobList('needs_you')
  const total = useJobCount('needs_you')
  const lists = [needsYou, useJobList('working'), useJobList('waiting'), useJobList('done')]
  const error = lists.find((list) => list.error)?.error
  if (error) {
    const retry = (): void => lists.forEach((list) => void list.refetch())
    return <Failed title="Your jobs could not be loaded" error={error} onRetry={retry} />
  }
  if (lists.some((list) => list.isPending)) return <Loading what="your jobs" />
  if (lists.every((list) => list.data?.length === 0)) return <NoJobs />

  const [first, ...others] = needsYou.data ?? []
  if (!first)
    return (
      <Placeholder icon={Coffee} title="Nothing needs you">
        <p>You can close this window. Work goes on, and you will be told when a decision is yours.</p>
      </Placeholder>
    )
  const many = count(total ?? others.length + 1, 'job')
  return (
    <Placeholder icon={Hand} title={`${many} ${others.length > 0 ? 'need' : 'needs'} you`}>
      <p>Nothing happens until you decide.</p>
      <Button look="primary" onPress={() => openJob(first.id)}>
        {others.length > 0 ? 'Review the most urgent' : 'Review it'}
      </Button>
    </Placeholder>
  )
}
