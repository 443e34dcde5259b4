import type { ReactNode } from 'react'
import type { FormValues } from '../../../schemas/types.generated.ts'
import type { FormField } from '../../../schemas/views.ts'
import { type Binding, Checkbox, Input, Select, TextArea } from './fields.tsx'
import { FolderField } from './FolderField.tsx'
import { LAST_DAY } from './wording.ts'

function DescribedField({ field, ...binding }: Binding & { field: FormField }): ReactNode {
  const { type, label, hint, optional, choices = [] } = field
  const shared = { label, hint, ...binding }
  switch (type) {
    case 'list':
      return <TextArea rows={2} spellCheck={false} {...shared} />
    case 'secret_list':
      return (
        <TextArea
          rows={2}
          spellCheck={false}
          autoComplete="off"
          placeholder={optional ? 'Optional' : undefined}
          {...shared}
        />
      )
    case 'choice':
      return (
        <Select
          choices={
            choices.some(({ value }) => value === (optional ? '' : binding.value))
              ? choices
              : [{ value: '', label: optional ? 'None' : 'Choose…' }, ...choices]
          }
          {...shared}
        />
      )
    case 'date':
      return <Input type="date" max={LAST_DAY} required={!optional} {...shared} />
    case 'switch':
      return (
        <Checkbox checked={binding.value === 'yes'} onChange={(on) => binding.onChange(on ? 'yes' : '')}>
          {label} <span className="hint">{hint}</span>
        </Checkbox>
      )
    case 'folder':
      return <FolderField field={field} {...binding} />
    case 'secret':
    case 'text':
      return (
        <Input
          type={type === 'secret' ? 'password' : 'text'}
          autoComplete={type === 'secret' ? 'new-password' : 'off'}
          placeholder={optional ? 'Optional' : undefined}
          required={!optional}
          {...shared}
        />
      )
  }
}

interface Props {
  fields: FormField[]
  values: FormValues
  onChange: (values: FormValues) => void
}

/** A form that a connection has described. */
export function DescribedFields({ fields, values, onChange }: Props): ReactNode {
  return (
    <div className="described-fields">
      {fields.map((field) => (
        <DescribedField
          key={field.name}
          field={field}
          value={values[field.name] ?? ''}
          onChange={(value) => onChange({ ...values, [field.name]: value })}
        />
      ))}
    </div>
  )
}
