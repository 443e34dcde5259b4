import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { Draft } from '../../../../schemas/views.ts'
import { ask } from '../../data/bridge.ts'
import { useCall } from '../../data/mutations.ts'
import { useSettings } from '../../data/queries.ts'
import { openJob } from '../../data/route.ts'
import { openRoutine } from '../../data/routines.ts'
import { Button } from '../../ui/Button.tsx'
import { Disclosure } from '../../ui/Disclosure.tsx'
import { type Binding, Input, TextArea } from '../../ui/fields.tsx'
import { Form } from '../../ui/Form.tsx'
import { FormRow } from '../../ui/FormRow.tsx'
import { Notice, Refusal } from '../../ui/Notice.tsx'
import { PageHead } from '../../ui/PageHead.tsx'
import { Loading } from '../../ui/Placeholder.tsx'
import { Text, TextList } from '../../ui/Text.tsx'
import { LAST_DAY } from '../../ui/wording.ts'
import type { WritingTime } from '../attention/use-writing-time.ts'
import { LimitFields } from '../limits/LimitFields.tsx'
import { RepeatChoice, repeatFrom } from '../routines/RepeatChoice.tsx'
import { authorityForm, type AuthorityForm, packetFrom, proposable } from './authority-form.ts'
import { Grants } from './Grants.tsx'
import { useHandedFiles } from './use-handed-files.ts'
import { useOffered } from './use-offered.ts'

interface Props {
  eyebrow: string
  draft: Draft
  edits: Partial<AuthorityForm>
  /** Which unstarted job's files it shows. */
  filesKey: string
  writing: WritingTime
  onChange: (changes: Partial<AuthorityForm>) => void
  onBack: () => void
  onStarted: () => void
}

export function AuthorityStep(props: Props): ReactNode {
  const { eyebrow, draft, edits, filesKey, writing, onChange, onBack, onStarted } = props
  const isFirstRun = useSettings().data?.welcomed === false
  const offered = useOffered(draft)
  const files = useHandedFiles(filesKey, offered.connections)
  const form = authorityForm(draft, edits, files.all, offered)
  const updateSettings = useCall('settings.update')
  // The limits bound only what is proposed, so a job that only reads is spared them.
  const proposes = proposable(form, offered).some(({ kind }) => form.actions.includes(kind))
  const repeat = repeatFrom(form.repeat)
  const start = useMutation({
    async mutationFn() {
      const packet = packetFrom(form, draft, files.all, offered)
      if (repeat) openRoutine(await ask('routines.create', { packet, repeat }))
      else openJob((await ask('jobs.create', { packet, activeMs: writing.total() })).job.id)
    },
    onSuccess() {
      writing.reset()
      files.remove(() => true)
      onStarted()
      if (isFirstRun) updateSettings.mutate({ welcomed: true })
    },
  })
  // A file that is still being checked would be left out of the job.
  const held = files.isChecking || start.isPending
  const bind = (key: 'forbidden' | 'deadline' | 'calls' | 'tokens' | 'manualMinutes'): Binding => ({
    value: form[key],
    onChange: (value) => onChange({ [key]: value }),
  })
  if (offered.connections.length === 0)
    return offered.error ? <Refusal error={offered.error} /> : <Loading what="the form" />
  return (
    <div className="page authority-step">
      <Form held={held} onSubmit={() => start.mutate()}>
        <PageHead eyebrow={eyebrow} title="Check what it may do">
          This form governs the job, not your wording. Nothing is done without your approval.
        </PageHead>
        <blockquote className="objective">
          <Text>{draft.packet.objective}</Text>
        </blockquote>
        {proposes && draft.notes.length > 0 && (
          <Notice title="Please check">
            <TextList items={draft.notes} />
          </Notice>
        )}
        <div className="form-rows panel">
          <Grants offered={offered} form={form} files={files} onChange={onChange} />
          <FormRow title="When">
            <RepeatChoice
              mayBeOnce
              form={form.repeat}
              zone={draft.packet.zone}
              reads={form.reads}
              onChange={(changed) => onChange({ repeat: changed })}
            />
          </FormRow>
          {proposes && <LimitFields form={form} practice={offered.practice} onChange={onChange} />}
          <FormRow title="Forbidden" hint="The agent is told, but code can’t check these.">
            <TextArea label="What it must not do, one to a line" rows={2} {...bind('forbidden')} />
          </FormRow>
          <FormRow title="Time to finish" hint="After this, nothing is done.">
            <Input label="Deadline" type="datetime-local" required max={`${LAST_DAY}T23:59`} {...bind('deadline')} />
          </FormRow>
        </div>
        <Disclosure summary="Model budget and time saved">
          <div className="form-rows panel">
            <FormRow title="Model budget" hint="The job stops at either.">
              <Input label="Model calls" inputMode="numeric" {...bind('calls')} />
              <Input label="Tokens" inputMode="numeric" {...bind('tokens')} />
            </FormRow>
            <FormRow title="Time saved" hint="Your own estimate.">
              <Input label="Minutes it would take by hand" inputMode="numeric" {...bind('manualMinutes')} />
            </FormRow>
          </div>
        </Disclosure>
        <div className="form-foot stack">
          <Refusal error={start.error} />
          <div className="buttons spread">
            <Button onPress={onBack}>Back</Button>
            <Button look="primary" command="commit" held={held}>
              {repeat ? 'Save the routine' : 'Start the job'}
            </Button>
          </div>
        </div>
      </Form>
    </div>
  )
}
