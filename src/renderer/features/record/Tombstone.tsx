import './record.css'
import { Eraser } from 'lucide-react'
import type { ReactNode } from 'react'
import type { JobView } from '../../../../schemas/views.ts'
import { STATE_WORDS } from '../../../../schemas/wording.ts'
import { entriesOf } from '../../data/timeline.ts'
import { Text } from '../../ui/Text.tsx'
import { fullTime } from '../../ui/wording.ts'

export function Tombstone({ view }: { view: JobView }): ReactNode {
  const erasure = entriesOf(view, 'erasure').at(-1)
  const left = {
    Started: fullTime(view.job.createdAt),
    'Ended as': STATE_WORDS[view.job.state],
    ...(erasure && { Erased: `${fullTime(erasure.at)}, by ${erasure.body.by.who}` }),
  }
  return (
    <section className="tombstone standing stack" aria-label="Erased job">
      <header>
        <span className="emblem" data-tone="neutral">
          <Eraser />
        </span>
        <div>
          <h2>Its contents were erased</h2>
          <p className="muted">
            Its words, evidence, decisions and receipts are gone for good. The kind, time and hash of each step remain,
            so the record can still be verified.
          </p>
        </div>
      </header>
      <dl className="terms">
        {Object.entries(left).map(([term, text]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd>
              <Text>{text}</Text>
            </dd>
          </div>
        ))}
      </dl>
    </section>
  )
}
