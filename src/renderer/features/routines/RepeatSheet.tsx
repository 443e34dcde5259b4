import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import type { Repeat, Zone } from '../../../../schemas/types.generated.ts'
import { Button } from '../../ui/Button.tsx'
import { Form } from '../../ui/Form.tsx'
import { Refusal } from '../../ui/Notice.tsx'
import { Sheet } from '../../ui/Sheet.tsx'
import { RepeatChoice, repeatForm, repeatFrom } from './RepeatChoice.tsx'

interface Props {
  title: string
  saveLabel: string
  repeat: Repeat
  zone: Zone
  reads: string[]
  children?: ReactNode
  save: (repeat: Repeat) => Promise<unknown>
  onClose: () => void
}

export function RepeatSheet({ title, saveLabel, repeat, zone, reads, children, save, onClose }: Props): ReactNode {
  const [form, setForm] = useState(repeatForm(repeat))
  const saving = useMutation({ mutationFn: () => save(repeatFrom(form) ?? repeat), onSuccess: onClose })
  return (
    <Sheet title={title} onClose={onClose}>
      <Form held={saving.isPending} onSubmit={() => saving.mutate()}>
        <fieldset aria-label="What starts a run">
          <RepeatChoice
            {...{ form, zone, reads }}
            onChange={(changed) => {
              setForm(changed)
              if (saving.isError) saving.reset()
            }}
          />
        </fieldset>
        {children}
        <Refusal error={saving.error} />
        <div className="buttons end">
          <Button onPress={onClose}>Cancel</Button>
          <Button look="primary" teaches="commit" held={saving.isPending} busy={saving.isPending}>
            {saveLabel}
          </Button>
        </div>
      </Form>
    </Sheet>
  )
}
