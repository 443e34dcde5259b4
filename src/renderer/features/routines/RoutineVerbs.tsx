import { useMutation } from '@tanstack/react-query'
import { CalendarClock, Pause, Play, Trash2, Zap } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { RoutineView } from '../../../../schemas/routine-views.ts'
import type { Id } from '../../../../schemas/types.generated.ts'
import { ask } from '../../data/bridge.ts'
import { useCall } from '../../data/mutations.ts'
import { navigate, openJob } from '../../data/route.ts'
import { Button } from '../../ui/Button.tsx'
import { ConfirmSheet } from '../../ui/ConfirmSheet.tsx'
import { Refusal } from '../../ui/Notice.tsx'
import { RepeatSheet } from './RepeatSheet.tsx'

function RemoveSheet({ routineId, onClose }: { routineId: Id; onClose: () => void }): ReactNode {
  const remove = useCall('routines.remove')
  // The promise outlives this component, which leaves the screen as soon as the routine has gone.
  const confirm = (): void =>
    void remove.mutateAsync({ routineId }).then(
      () => navigate({ page: 'routines' }),
      () => {},
    )
  return (
    <ConfirmSheet
      title="Remove this routine?"
      yes="Yes, remove it"
      no="Keep the routine"
      held={remove.isPending}
      error={remove.error}
      onConfirm={confirm}
      onClose={onClose}
    >
      Its words, authority and files are erased for good. Its runs are jobs of their own: they stay until you erase
      them, and one that is under way goes on.
    </ConfirmSheet>
  )
}

export function RoutineVerbs({ routine: { id: routineId, state, terms } }: { routine: RoutineView }): ReactNode {
  const [sheet, setSheet] = useState<'reschedule' | 'remove' | null>(null)
  const close = (): void => setSheet(null)
  const verb = useMutation({ mutationFn: (work: () => Promise<unknown>) => work() })
  const isPaused = state === 'paused'
  const runNow = (): Promise<void> => ask('routines.run', { routineId }).then(({ job }) => openJob(job.id))
  const toggle = (): Promise<unknown> => ask(isPaused ? 'routines.resume' : 'routines.pause', { routineId })
  return (
    <>
      {isPaused && <p className="hint">What falls due or arrives while it is paused starts no run.</p>}
      <Refusal error={verb.error} />
      <div className="buttons">
        {terms && (
          <>
            <Button icon={isPaused ? Play : Pause} held={verb.isPending} onPress={() => verb.mutate(toggle)}>
              {isPaused ? 'Resume' : 'Pause'}
            </Button>
            <Button icon={Zap} held={verb.isPending} onPress={() => verb.mutate(runNow)}>
              Run now
            </Button>
            <Button icon={CalendarClock} onPress={() => setSheet('reschedule')}>
              Change when…
            </Button>
          </>
        )}
        <Button look="quiet" icon={Trash2} onPress={() => setSheet('remove')}>
          Remove…
        </Button>
      </div>
      {sheet === 'reschedule' && terms && (
        <RepeatSheet
          title="Change when it runs"
          saveLabel="Save"
          repeat={terms.repeat}
          zone={terms.zone}
          reads={terms.reads}
          save={(repeat) => ask('routines.reschedule', { routineId, repeat })}
          onClose={close}
        />
      )}
      {sheet === 'remove' && <RemoveSheet routineId={routineId} onClose={close} />}
    </>
  )
}
