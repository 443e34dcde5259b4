import type { ReactNode } from 'react'
import type { JobView } from '../../../../schemas/views.ts'
import { recordsOf } from '../../data/timeline.ts'
import { Disclosure } from '../../ui/Disclosure.tsx'
import { TextList } from '../../ui/Text.tsx'
import { count } from '../../ui/wording.ts'
import { adviceInWords, isQuiet } from './advice-step.ts'

/** There is some for nearly every step, which would bury the timeline. */
export function QuietAdvice({ view }: { view: JobView }): ReactNode {
  const quiet = recordsOf(view, 'advice').filter(isQuiet)
  if (quiet.length === 0) return null
  return (
    <Disclosure summary={`${count(quiet.length, 'check')} by the Decider raised no doubt`}>
      <p className="muted">These are its estimates. They are advice, and approve nothing.</p>
      <TextList items={quiet.map(adviceInWords)} />
    </Disclosure>
  )
}
