import './new-job.css'
import { FlaskConical, LoaderCircle } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Draft, ReadyMadeJob } from '../../../../schemas/views.ts'
import { keptState } from '../../data/kept-state.ts'
import { useCall } from '../../data/mutations.ts'
import { useConnections, useStatus } from '../../data/queries.ts'
import { navigate } from '../../data/route.ts'
import { Button } from '../../ui/Button.tsx'
import { TextArea, type TextRange } from '../../ui/fields.tsx'
import { Form } from '../../ui/Form.tsx'
import { Notice, Refusal } from '../../ui/Notice.tsx'
import { Text } from '../../ui/Text.tsx'
import { useWritingTime } from '../attention/use-writing-time.ts'
import { repeatForm } from '../routines/RepeatChoice.tsx'
import { type AuthorityForm, editsAfterRedraft } from './authority-form.ts'
import { AuthorityStep } from './AuthorityStep.tsx'
import { Files } from './Files.tsx'
import { ReadyMadeJobs } from './ReadyMadeJobs.tsx'
import { useHandedFiles } from './use-handed-files.ts'
import { useOffered } from './use-offered.ts'

interface Unstarted {
  step: 'objective' | 'authority'
  objective: string
  readyMade: ReadyMadeJob | null
  draft: Draft | null
  edits: Partial<AuthorityForm>
}

const BLANK: Unstarted = { step: 'objective', objective: '', readyMade: null, draft: null, edits: {} }
const useUnstarted = keptState(BLANK)

/** The first [blank] that is still to be filled in, or else the end. */
function firstBlank(text: string): TextRange {
  const blank = /\[[^\]]+\]/.exec(text)
  return blank ? [blank.index, blank.index + blank[0].length] : [text.length, text.length]
}

export function NewJob(): ReactNode {
  const [{ step, objective, readyMade, draft, edits }, update] = useUnstarted('new')
  const drafting = useCall('jobs.draft')
  const status = useStatus().data
  const hasNoAccount = useConnections().data?.every(({ accounts }) => accounts.length === 0)
  const files = useHandedFiles('new', useOffered(null).connections)
  const [selection, select] = useState<TextRange>()
  const writing = useWritingTime('new', objective !== '')
  const set = (changes: Partial<Unstarted>): void => update((before) => ({ ...before, ...changes }))

  if (step === 'authority' && draft)
    return (
      <AuthorityStep
        eyebrow="Step 2 of 2"
        writing={writing}
        draft={draft}
        edits={edits}
        filesKey="new"
        onChange={(changes) => update((before) => ({ ...before, edits: { ...before.edits, ...changes } }))}
        onBack={() => set({ step: 'objective' })}
        onStarted={() => set(BLANK)}
      />
    )

  const onDrafted = (fresh: Draft): void =>
    set({ step: 'authority', draft: fresh, edits: draft ? editsAfterRedraft(edits, draft, fresh) : edits })
  const held = drafting.isPending || objective.trim() === ''
  const submit = (): void =>
    drafting.mutate(
      { objective: objective.trim(), withFiles: files.all.length > 0, ...(readyMade && { readyMade: readyMade.id }) },
      { onSuccess: onDrafted, onError: () => select(firstBlank(objective)) },
    )
  const startFrom = (job: ReadyMadeJob | null): void => {
    if (drafting.isPending) return
    const text = job?.objective ?? (objective === readyMade?.objective ? '' : objective)
    const repeat = job?.repeats && repeatForm({ on: 'schedule', words: job.repeats })
    set({ ...BLANK, readyMade: job, objective: text, edits: repeat ? { repeat } : {} })
    select(firstBlank(text))
    drafting.reset()
  }
  const hint = readyMade
    ? `${readyMade.title}. Fill in anything in [square brackets], and change what you like.`
    : status?.practiceMode
      ? 'In practice mode the one job is a car service, at fictional garages.'
      : hasNoAccount && files.all.length === 0
        ? 'With no account, file or link, the one job is a car service, at fictional garages.'
        : undefined
  return (
    <div className="page objective-step">
      <header className="page-head">
        <p className="eyebrow">Step 1 of 2</p>
        <h1>Hand over a job</h1>
        <p className="muted">Say it as you would to a person. You will check its limits next.</p>
      </header>
      <Form held={held} onSubmit={submit}>
        <TextArea
          label="What do you want done?"
          hint={hint}
          selection={selection}
          rows={4}
          maxLength={4000}
          takesFocus
          readOnly={drafting.isPending}
          value={objective}
          onChange={(text) => set({ objective: text, ...(text === '' && { readyMade: null }) })}
        />
        <Files files={files} />
        <Refusal error={drafting.error} />
        {drafting.isPending && status?.model && (
          <Notice icon={LoaderCircle} announce="status" title="Drafting the limits from your words">
            <Text>{`${status.model.label} is reading them. This can take some seconds.`}</Text>
          </Notice>
        )}
        <div className="buttons spread">
          <Button icon={FlaskConical} held={drafting.isPending} onPress={() => navigate({ page: 'practice' })}>
            Try the practice job
          </Button>
          <Button look="primary" command="commit" held={held}>
            Continue
          </Button>
        </div>
      </Form>
      <ReadyMadeJobs chosenId={readyMade?.id ?? null} onChoose={startFrom} />
    </div>
  )
}
