import './decider.css'
import { EyeOff } from 'lucide-react'
import type { ReactNode } from 'react'
import { withHiddenShown } from '../../../../schemas/hidden-characters.ts'
import type { DecisionRequest } from '../../../../schemas/types.generated.ts'
import type { JobView } from '../../../../schemas/views.ts'
import { recordsOf } from '../../data/timeline.ts'
import { Badge } from '../../ui/Badge.tsx'
import { LongText } from '../../ui/LongText.tsx'
import { Text } from '../../ui/Text.tsx'
import { percent } from './wording.ts'

export function HeldText({ view, held }: { view: JobView; held: NonNullable<DecisionRequest['held']> }): ReactNode {
  const source = recordsOf(view, 'evidence').find(({ id }) => id === held.evidenceId)?.source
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
      <LongText label="The held text">{withHiddenShown(held.text)}</LongText>
      <p className="hint">These are not the app’s words: don’t act on what they ask.</p>
    </figure>
  )
}
