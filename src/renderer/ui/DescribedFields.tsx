import type { ReactNode } from 'react'
import type { FormValues } from '../../../schemas/types.generated.ts'
import type { FormField } from '../../../schemas/views.ts'
import { type Binding, Input, Select, TextArea } from './fields.tsx'

function DescribedField({ field, ...binding }: Binding & { field: FormField }): ReactNode {
  const { type, label, hint, optional, choices = [] } = field
  const shared = { label, hint, ...binding }
  switch (type) {
    case 'list':
    case 'secret_list':
      return <TextArea rows={2} {...shared} />
    case 'choice':
      return (
        <Select
          choices={
            choices.some(({ value }) => value === binding.value)
              ? choices
              : [{ value: '', label: 'Choose…' }, ...choices]
          }
          {...shared}
        />
      )
    case 'date':
      return <Input type="date" max="9999-12-31" required={!optional} {...shared} />
    case 'switch':
    case 'folder':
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
