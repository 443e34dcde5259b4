import type { ReactNode } from 'react'
import { type Binding, Checkbox, Input } from '../../ui/fields.tsx'
import { FormRow } from '../../ui/FormRow.tsx'
import { LAST_DAY } from '../../ui/wording.ts'
import { CurrencySelect } from './CurrencySelect.tsx'
import type { LimitsForm } from './limits-form.ts'

interface Props {
  form: LimitsForm
  /** A practice job writes to nobody. */
  practice: boolean
  onChange: (changes: Partial<LimitsForm>) => void
}

export function LimitFields({ form, practice, onChange }: Props): ReactNode {
  const bind = (key: Exclude<keyof LimitsForm, 'replies'>): Binding => ({
    value: form[key],
    onChange: (value) => onChange({ [key]: value }),
  })
  return (
    <>
      <FormRow title="Money" hint="For the whole job. Empty means no spending.">
        <Input label="Spend less than" inputMode="decimal" {...bind('amount')} />
        <CurrencySelect {...bind('currency')} />
      </FormRow>
      <FormRow title="Time of day" hint="Empty means any time.">
        <Input label="From" type="time" {...bind('timeFrom')} />
        <Input label="Before" type="time" {...bind('timeBefore')} />
      </FormRow>
      <FormRow title="Dates" hint="Empty means any day.">
        <Input label="First day" type="date" max={LAST_DAY} {...bind('firstDay')} />
        <Input label="Last day" type="date" max={LAST_DAY} {...bind('lastDay')} />
      </FormRow>
      {!practice && (
        <FormRow title="People" hint="Empty means nobody.">
          <Input
            label="Addresses it may write to"
            hint="With commas between them. A whole domain is written @example.org."
            {...bind('recipients')}
          />
          <div className="whole-row">
            <Checkbox checked={form.replies} onChange={(replies) => onChange({ replies })}>
              It may also reply to whoever wrote a mail that it has read
            </Checkbox>
          </div>
        </FormRow>
      )}
    </>
  )
}
