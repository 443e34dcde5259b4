import { Ban, Hourglass, ListX, Lock, type LucideIcon, ShieldCheck, StepForward, ThumbsDown } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Expectation, FrozenAction } from '../../../../schemas/types.generated.ts'
import { formatMoney, formatTime } from '../../../../schemas/values.ts'
import type { JobView, RequestView } from '../../../../schemas/views.ts'
import { Button } from '../../ui/Button.tsx'
import { Details } from '../../ui/Disclosure.tsx'
import { Sheet } from '../../ui/Sheet.tsx'
import { Text, TextList } from '../../ui/Text.tsx'
import { SourceLink } from '../evidence/SourceLink.tsx'

function Consequence({ icon: Icon, term, text }: { icon: LucideIcon; term: string; text: string }): ReactNode {
  return (
    <div>
      <dt>
        <Icon />
        {term}
      </dt>
      <dd>
        <Text>{text}</Text>
      </dd>
    </div>
  )
}

function confirmationOf({ from, price, time }: Expectation): string {
  const terms = [price && formatMoney(price), time && formatTime(time)].filter(Boolean).join(' and ')
  return `${from.join(' or ')} confirms ${terms || 'it'}`
}

function sequelOf({ continues }: RequestView, actions: FrozenAction[]): string | null {
  const awaited = [...new Set(actions.flatMap(({ expects }) => (expects ? confirmationOf(expects) : [])))]
  if (awaited.length === 0) return continues ? 'The job goes on afterwards.' : null
  return `It counts as done only once ${awaited.length > 2 ? 'each of them confirms' : awaited.join(', and ')}.`
}

interface Props {
  view: JobView
  request: RequestView
  actions: FrozenAction[]
}

/** Where each answer leads, and the way to all that the card leaves out. */
export function Consequences({ view, request, actions }: Props): ReactNode {
  const [open, setOpen] = useState<'ruledOut' | 'forbidden' | null>(null)
  const irreversible = [...new Set(actions.flatMap(({ description }) => description.irreversible ?? []))].join(' ')
  const sequel = sequelOf(request, actions)
  const { ruledOut, forbidden } = request
  return (
    <div className="consequences stack tight">
      <dl>
        {irreversible && <Consequence icon={Lock} term="Can’t be undone" text={irreversible} />}
        {sequel && <Consequence icon={StepForward} term="If you approve" text={sequel} />}
        {request.takes.includes('reject') && (
          <Consequence icon={ThumbsDown} term="If you reject" text={request.ifRejected} />
        )}
        {request.takes.includes('settle') && (
          <Consequence
            icon={Ban}
            term={request.unsettled?.source ? 'If it doesn’t' : 'If it didn’t'}
            text={request.ifRejected}
          />
        )}
        <Consequence icon={Hourglass} term="If you don’t answer" text={request.ifSilent} />
      </dl>
      <div className="one-step-away">
        {ruledOut.length > 0 && (
          <Button look="link" icon={ListX} onPress={() => setOpen('ruledOut')}>
            {ruledOut.length} ruled out
          </Button>
        )}
        <Button look="link" icon={ShieldCheck} onPress={() => setOpen('forbidden')}>
          What the agent may not do
        </Button>
        <Details record={request} />
      </div>
      {open === 'ruledOut' && (
        <Sheet title="Ruled out by your limits" onClose={() => setOpen(null)}>
          <ul className="passages">
            {ruledOut.map(({ text, reason, source }) => (
              <li key={source.passageId} className="stack tight">
                <Text>{text}</Text>
                <SourceLink view={view} source={source}>
                  {reason}
                </SourceLink>
              </li>
            ))}
          </ul>
        </Sheet>
      )}
      {open === 'forbidden' && (
        <Sheet title="The agent may not…" onClose={() => setOpen(null)}>
          <TextList items={forbidden} />
        </Sheet>
      )}
    </div>
  )
}
