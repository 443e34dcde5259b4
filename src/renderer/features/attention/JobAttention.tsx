import { type ReactNode, useState } from 'react'
import type { JobView } from '../../../../schemas/views.ts'
import { ask } from '../../data/bridge.ts'
import { useCanAct } from '../../data/lock.ts'
import { useCall } from '../../data/mutations.ts'
import { keys, refresh } from '../../data/queries.ts'
import { Button } from '../../ui/Button.tsx'
import { Input } from '../../ui/fields.tsx'
import { Form } from '../../ui/Form.tsx'
import { Refusal } from '../../ui/Notice.tsx'
import { Sheet } from '../../ui/Sheet.tsx'
import { minutes, timeSpent } from './durations.ts'
import { useActiveTime } from './use-active-time.ts'

function EstimateSheet({ view: { job, attention }, onClose }: { view: JobView; onClose: () => void }): ReactNode {
  const [typed, setTyped] = useState(String(attention.manualMinutes))
  const call = useCall('attention.estimate')
  const save = (): void => call.mutate({ jobId: job.id, manualMinutes: Number(typed) }, { onSuccess: onClose })
  return (
    <Sheet title="Your estimate" onClose={onClose}>
      <Form submitsOnEnter held={call.isPending} onSubmit={save}>
        <Input
          label="Minutes it would take by hand"
          type="number"
          min="0"
          max="6000"
          required
          takesFocus
          value={typed}
          onChange={setTyped}
        />
        <Refusal error={call.error} />
        <div className="buttons end">
          <Button onPress={onClose}>Not now</Button>
          <Button look="primary" held={call.isPending}>
            Save
          </Button>
        </div>
      </Form>
    </Sheet>
  )
}

/** Counts the time spent on this job's page, and shows what the job has cost and saved. */
export function JobAttention({ view }: { view: JobView }): ReactNode {
  const { job, attention } = view
  const canAct = useCanAct()
  const [adjusting, setAdjusting] = useState(false)
  // A batch that is refused, as on locking, loses some seconds of an estimate. That is not worth a message.
  const report = (activeMs: number): void =>
    void ask('attention.add', { jobId: job.id, activeMs }).then(
      () => refresh(keys.job(job.id)),
      () => {},
    )
  useActiveTime(report, canAct, `${job.state} ${job.request?.id}`)
  return (
    <section className="figure-strip" aria-label="Time on this job">
      <dl className="figures">
        <div>
          <dt>Your time</dt>
          <dd>{timeSpent(attention.activeMs)}</dd>
        </div>
        <div>
          <dt>By hand, your estimate</dt>
          <dd>
            {minutes(attention.manualMinutes)}
            {canAct && (
              <Button look="link" onPress={() => setAdjusting(true)}>
                Adjust
              </Button>
            )}
          </dd>
        </div>
        {attention.minutesSaved !== null && (
          <div>
            <dt>Saved, an estimate</dt>
            <dd>{minutes(attention.minutesSaved)}</dd>
          </div>
        )}
      </dl>
      {job.practice ? (
        <p className="hint">Practice: not counted in your totals.</p>
      ) : (
        attention.minutesSaved === null && <p className="hint">Only a job that is done and read back saves time.</p>
      )}
      {adjusting && <EstimateSheet view={view} onClose={() => setAdjusting(false)} />}
    </section>
  )
}
