import './routines.css'
import type { ReactNode } from 'react'
import type { FormValues, Repeat, Zone } from '../../../../schemas/types.generated.ts'
import { useTriggers } from '../../data/routines.ts'
import { DescribedFields } from '../../ui/DescribedFields.tsx'
import { Radios } from '../../ui/fields.tsx'
import { ScheduleField } from './ScheduleField.tsx'

/** What was typed for one choice is kept while another is looked at. */
export interface RepeatForm {
  on: 'once' | Repeat['on']
  words: string
  connection: string
  values: FormValues
}

export function repeatForm(repeat: Repeat | null): RepeatForm {
  return { on: 'once', words: '', connection: '', values: {}, ...repeat }
}

/** Null for a job that is done once. */
export function repeatFrom({ on, words, connection, values }: RepeatForm): Repeat | null {
  if (on === 'once') return null
  return on === 'schedule' ? { on, words } : { on, connection, values }
}

interface Props {
  form: RepeatForm
  zone: Zone
  /** The connections that the job reads. Only those can start it. */
  reads: string[]
  mayBeOnce?: boolean
  onChange: (form: RepeatForm) => void
}

/** Once, on a schedule, or when something arrives. The fieldset around it names the group. */
export function RepeatChoice({ form, zone, reads, mayBeOnce = false, onChange }: Props): ReactNode {
  const all = useTriggers().data ?? []
  const trigger = form.on === 'arrival' ? all.find(({ connection }) => connection === form.connection) : undefined
  const triggers = all.filter((each) => each === trigger || reads.includes(each.connection))
  const choices = [
    ...(mayBeOnce ? [{ value: 'once', label: 'Once' }] : []),
    { value: 'schedule', label: 'On a schedule' },
    ...triggers.map(({ connection, label }) => ({ value: `arrival ${connection}`, label })),
  ]
  const choose = (value: string): void => {
    const [on, connection = form.connection] = value.split(' ') as [RepeatForm['on'], string?]
    onChange({ ...form, on, connection, values: connection === form.connection ? form.values : {} })
  }
  return (
    <div className="repeat-choice whole-row">
      {choices.length > 1 && (
        <Radios choices={choices} value={trigger ? `arrival ${trigger.connection}` : form.on} onChange={choose} />
      )}
      {form.on === 'schedule' && (
        <ScheduleField zone={zone} value={form.words} onChange={(words) => onChange({ ...form, words })} />
      )}
      {trigger && (
        <DescribedFields
          fields={trigger.fields}
          values={form.values}
          onChange={(values) => onChange({ ...form, values })}
        />
      )}
      {form.on !== 'once' && (
        <p className="hint">
          {trigger && 'Only what arrives from now on counts. '}
          Each run asks for its own approvals. Its deadline, and any days that it may choose, move with it. Runs start
          while Who Decides is open, and catch up when it opens again.
        </p>
      )}
    </div>
  )
}
