import { type ReactNode, useState } from 'react'
import type { Id, Instant } from '../../../../schemas/types.generated.ts'
import type { RequestView } from '../../../../schemas/views.ts'
import { useCanAct } from '../../data/lock.ts'
import { useJobChange } from '../../data/mutations.ts'
import { Button } from '../../ui/Button.tsx'
import { Input } from '../../ui/fields.tsx'
import { Form } from '../../ui/Form.tsx'
import { Notice, Refusal } from '../../ui/Notice.tsx'
import { Sheet } from '../../ui/Sheet.tsx'
import { inputTime, shortTime } from '../../ui/wording.ts'

const MINUTE = 60_000

function snoozeTimes(expiresAt: Instant): { label: string; until: Instant }[] {
  const now = Date.now()
  const at = (daysAhead: number, hour: number): number => {
    const date = new Date(now)
    date.setDate(date.getDate() + daysAhead)
    return date.setHours(hour, 0, 0, 0)
  }
  const times = [
    { label: 'In 15 minutes', time: now + 15 * MINUTE },
    { label: 'In an hour', time: now + 60 * MINUTE },
    { label: 'This evening', time: at(0, 18) },
    { label: 'Tomorrow morning', time: at(1, 9) },
    { label: 'In two days', time: at(2, 9) },
  ]
  return times
    .filter(({ time }) => time > now && time < Date.parse(expiresAt))
    .toSorted((one, other) => one.time - other.time)
    .map(({ label, time }) => ({ label, until: new Date(time).toISOString() }))
}

export function SnoozeSheet({ request, onClose }: { request: RequestView; onClose: () => void }): ReactNode {
  const call = useJobChange('requests.snooze')
  const [times] = useState(() => snoozeTimes(request.expiresAt))
  const [typed, setTyped] = useState('')
  const snooze = (until: Instant): void => call.mutate({ requestId: request.id, until }, { onSuccess: onClose })
  return (
    <Sheet title="Snooze until" onClose={onClose}>
      <p className="muted">Snoozing does not move the deadline, which is {shortTime(request.expiresAt)}.</p>
      {times.length > 0 && (
        <div className="snooze-times">
          {times.map(({ label, until }) => (
            <Button key={label} look="quiet" held={call.isPending} onPress={() => snooze(until)}>
              {label} <span className="muted">{shortTime(until)}</span>
            </Button>
          ))}
        </div>
      )}
      <Form held={!typed || call.isPending} onSubmit={() => snooze(new Date(typed).toISOString())}>
        <div className="buttons snooze-other">
          <Input
            label="Another time"
            type="datetime-local"
            max={inputTime(Date.parse(request.expiresAt) - 1)}
            value={typed}
            onChange={setTyped}
          />
          <Button held={!typed || call.isPending}>Snooze until then</Button>
        </div>
      </Form>
      <Refusal error={call.error} />
    </Sheet>
  )
}

export function Snoozed({ requestId, until }: { requestId: Id; until: Instant }): ReactNode {
  const call = useJobChange('requests.snooze')
  const canAct = useCanAct()
  const bringBack = canAct && (
    <Button held={call.isPending} onPress={() => call.mutate({ requestId, until: null })}>
      Bring back
    </Button>
  )
  return (
    <>
      <Notice announce="status" action={bringBack}>
        Snoozed until {shortTime(until)}.{canAct && ' You can still decide now.'}
      </Notice>
      <Refusal error={call.error} />
    </>
  )
}
