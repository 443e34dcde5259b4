import './evidence.css'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import type { Evidence } from '../../../../schemas/types.generated.ts'
import { Button } from '../../ui/Button.tsx'
import { Details } from '../../ui/Disclosure.tsx'
import { Warnings } from '../../ui/Notice.tsx'
import { Text } from '../../ui/Text.tsx'
import { fullTime } from '../../ui/wording.ts'

/** Of more than this, such as a statement's rows, the cited one is shown among its neighbours. */
const MOST_AT_FIRST = 12
const NEIGHBOURS = 2

export function EvidenceView({ evidence, citedId }: { evidence: Evidence; citedId?: string }): ReactNode {
  const cited = useRef<HTMLLIElement>(null)
  const [isWhole, setWhole] = useState(false)
  const { passages } = evidence
  const at = passages.findIndex(({ id }) => id === citedId)
  const [from, to] = at < 0 ? [0, MOST_AT_FIRST] : [Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1]
  const shown = isWhole || passages.length <= MOST_AT_FIRST ? passages : passages.slice(from, to)
  useEffect(() => {
    cited.current?.scrollIntoView({ block: 'nearest' })
  }, [citedId, isWhole])
  return (
    <>
      <p className="muted">
        <Text>{evidence.source}</Text>, as read on {fullTime(evidence.at)}.
      </p>
      <ul className="passages">
        {shown.map(({ id, text, place, ruledOut }) => (
          <li key={id} ref={id === citedId ? cited : undefined} aria-current={id === citedId || undefined}>
            <p className="hint">
              <Text>
                {[id === citedId && 'The cited passage', place, ruledOut && `Ruled out: ${ruledOut}`]
                  .filter(Boolean)
                  .join(' · ')}
              </Text>
            </p>
            {id === citedId ? (
              <mark>
                <Text>{text}</Text>
              </mark>
            ) : (
              <Text>{text}</Text>
            )}
          </li>
        ))}
      </ul>
      {shown.length < passages.length && (
        <div>
          <Button look="link" onPress={() => setWhole(true)}>
            Show all {passages.length} passages
          </Button>
        </div>
      )}
      <Warnings warnings={evidence.warnings} />
      <Details record={evidence} />
    </>
  )
}
