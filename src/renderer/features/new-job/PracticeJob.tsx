import './new-job.css'
import type { ReactNode } from 'react'
import { keptState } from '../../data/kept-state.ts'
import { usePracticeDraft } from '../../data/queries.ts'
import { navigate } from '../../data/route.ts'
import { Failed, Loading } from '../../ui/Placeholder.tsx'
import { useWritingTime } from '../attention/use-writing-time.ts'
import type { AuthorityForm } from './authority-form.ts'
import { AuthorityStep } from './AuthorityStep.tsx'

const useEdits = keptState<Partial<AuthorityForm>>({})

/** Straight to the limits. It has a draft of its own, so a job that is half written is left as it is. */
export function PracticeJob(): ReactNode {
  const { data: draft, error, refetch } = usePracticeDraft()
  const [edits, update] = useEdits('practice')
  const writing = useWritingTime('practice', true)
  if (error)
    return <Failed title="The practice job could not be drafted" error={error} onRetry={() => void refetch()} />
  if (!draft) return <Loading what="the practice job" />
  return (
    <AuthorityStep
      eyebrow="Practice job: nothing real is booked"
      draft={draft}
      edits={edits}
      filesKey="practice"
      writing={writing}
      onChange={(changes) => update((before) => ({ ...before, ...changes }))}
      onBack={() => navigate({ page: 'inbox' })}
      onStarted={() => update(() => ({}))}
    />
  )
}
