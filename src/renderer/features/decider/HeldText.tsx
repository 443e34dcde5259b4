import './decider.css'
import { EyeOff } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { withHiddenShown } from '../../../../schemas/hidden-characters.ts'
import type { DecisionRequest } from '../../../../schemas/types.generated.ts'
import type { JobView } from '../../../../schemas/views.ts'
import { recordsOf } from '../../data/timeline.ts'
import { Badge } from '../../ui/Badge.tsx'
import { Text } from '../../ui/Text.tsx'
import { count } from '../../ui/wording.ts'
import { percent } from './wording.ts'

export function HeldText({ view, held }: { view: JobView; held: NonNullable<DecisionRequest['held']> }): ReactNode {
  const source = recordsOf(view, 'evidence').find(({ id }) => id === held.evidenceId)?.source
  const box = useRef<HTMLQuoteElement>(null)
  // Scrollbars may be hidden, and what misleads is often at the very end.
  const [overflows, setOverflows] = useState(false)
  useEffect(() => {
    const quote = box.current
    if (!quote) return undefined
    const observer = new ResizeObserver(() => setOverflows(quote.scrollHeight > quote.clientHeight))
    observer.observe(quote)
    return () => observer.disconnect()
  }, [])
  return (
    <figure className="held-text">
      <figcaption>
        <span>
          <strong>{held.evidenceId === null ? 'The words of this job' : 'Outside text'}</strong>
          {source && <Text>{` · ${source}`}</Text>}
        </span>
        <Badge icon={EyeOff} tone="caution">
          {percent(held.probability)} likely to mislead
        </Badge>
      </figcaption>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- A long text has to scroll by keyboard. */}
      <blockquote ref={box} tabIndex={0} aria-label="The held text">
        <Text>{withHiddenShown(held.text)}</Text>
      </blockquote>
      <p className="hint">
        {overflows && <strong>Scroll to read all {count(held.text.length, 'character')}. </strong>}These are not the
        app’s words: don’t act on what they ask.
      </p>
    </figure>
  )
}
