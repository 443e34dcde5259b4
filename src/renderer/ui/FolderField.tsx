import { FolderOpen } from 'lucide-react'
import type { ReactNode } from 'react'
import type { FormField } from '../../../schemas/views.ts'
import { IS_DESKTOP } from '../data/host.ts'
import { useCall } from '../data/mutations.ts'
import { Button } from './Button.tsx'
import { type Binding, Input } from './fields.tsx'
import { Refusal } from './Notice.tsx'
import { Text } from './Text.tsx'

/** A browser can't tell a page where a folder is, so in the console its path is typed. */
export function FolderField({ field, value, onChange }: Binding & { field: FormField }): ReactNode {
  const { label, hint = '', optional } = field
  const choosing = useCall('folders.choose')
  if (!IS_DESKTOP)
    return (
      <div className="folder-field">
        <Input
          label={label}
          hint={`Its full path on the computer that runs the console. ${hint}`}
          required={!optional}
          placeholder={optional ? 'Optional' : undefined}
          maxLength={4000}
          value={value}
          onChange={onChange}
        />
      </div>
    )
  return (
    <fieldset className="field folder-field">
      <legend>{label}</legend>
      <div className="buttons">
        <Button
          icon={FolderOpen}
          held={choosing.isPending}
          onPress={() => choosing.mutate({}, { onSuccess: (chosen) => chosen && onChange(chosen.path) })}
        >
          {value ? 'Choose another…' : 'Choose…'}
        </Button>
        <output className={value ? undefined : 'muted'}>
          <Text>{value || (optional ? 'Optional' : 'None chosen yet')}</Text>
        </output>
        {optional && value && (
          <Button look="link" onPress={() => onChange('')}>
            Clear
          </Button>
        )}
      </div>
      {hint && <p className="hint">{hint}</p>}
      <Refusal error={choosing.error} />
    </fieldset>
  )
}
