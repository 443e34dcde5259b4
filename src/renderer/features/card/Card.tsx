import { CalendarClock } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { JobView, RequestView } from '../../../../schemas/views.ts'
import { useCanAct } from '../../data/lock.ts'
import { useEditable } from '../../data/queries.ts'
import { lapseOf } from '../../data/timeline.ts'
import { useCommand } from '../../ui/commands.ts'
import { Notice, Refusal } from '../../ui/Notice.tsx'
import { Text } from '../../ui/Text.tsx'
import { shortTime } from '../../ui/wording.ts'
import { AnswerField, useReply } from './AnswerField.tsx'
import { Consequences } from './Consequences.tsx'
import { EditSheet } from './EditSheet.tsx'
import { RejectSheet } from './RejectSheet.tsx'
import { headingOf, RequestBody } from './RequestBody.tsx'
import { SendBackSheet } from './SendBackSheet.tsx'
import { Snoozed, SnoozeSheet } from './Snooze.tsx'
import { useChoice } from './use-choice.ts'
import { useDecider } from './use-decider.ts'
import { type SheetName, Verbs } from './Verbs.tsx'

interface Props {
  view: JobView
  request: RequestView
  /** True when a decision is sent from this card, and false again if it is refused. */
  onAnswering: (answering: boolean) => void
}

/** It stays on screen if its request closes under the person, with whatever they were typing, but loses its verbs. */
export function Card({ view, request, onAnswering }: Props): ReactNode {
  const choice = useChoice(view, request)
  const decider = useDecider(view, request, onAnswering)
  const [reply] = useReply(request.id)
  const [sheet, setSheet] = useState<SheetName | null>(null)
  const isOpen = request.state === 'open'
  const isAnswerable = useCanAct() && isOpen
  const editable = useEditable(request.id, isAnswerable ? (choice.option?.actions ?? []) : [])
  const lapse = isOpen && lapseOf(view, request.id)
  const snoozedUntil = isOpen && view.job.request?.snoozedUntil

  const chooseByDigit = (digit: string): void => {
    const option = request.options[Number(digit) - 1]
    if (option) choice.choose(option.id)
  }
  useCommand('choose', chooseByDigit, request.options.length > 1)
  const show = (name: SheetName | null): void => {
    decider.forgetRefusal()
    setSheet(name)
  }
  const sheetProps = { request, decider, onClose: () => show(null) }
  return (
    <section className="card panel" aria-label={isOpen ? 'Decision' : 'Closed request'} data-closed={!isOpen}>
      <div className="card-body stack">
        <header className="card-head">
          <div>
            <h2>{headingOf(request)}</h2>
            <p className="muted">
              <Text>{request.whyYours}</Text>
            </p>
          </div>
          <p className="deadline">
            <CalendarClock />
            {isOpen ? `Answer by ${shortTime(request.expiresAt)}` : 'No longer open'}
          </p>
        </header>
        {snoozedUntil && <Snoozed requestId={request.id} until={snoozedUntil} />}
        {lapse && (
          <Notice tone="caution" announce="status" title="Your approval was not carried out">
            <Text>{lapse.reason}</Text> Nothing was done, and you can approve it again.
          </Notice>
        )}
        <RequestBody view={view} request={request} choice={choice} />
        {request.takes.includes('answer') && (isAnswerable || reply) && (
          <AnswerField request={request} decider={decider} />
        )}
        <Consequences view={view} request={request} actions={choice.actions} />
      </div>
      {(isAnswerable || decider.refusal) && (
        <div className="card-foot stack tight">
          {!sheet && <Refusal error={decider.refusal} />}
          {isAnswerable && (
            <Verbs
              request={request}
              choice={choice}
              decider={decider}
              reply={reply}
              canEdit={editable.length > 0}
              onOpen={show}
            />
          )}
        </div>
      )}
      {sheet === 'edit' && choice.option && <EditSheet {...sheetProps} option={choice.option} />}
      {sheet === 'sendBack' && <SendBackSheet {...sheetProps} />}
      {sheet === 'reject' && <RejectSheet {...sheetProps} />}
      {sheet === 'snooze' && <SnoozeSheet request={request} onClose={sheetProps.onClose} />}
    </section>
  )
}
