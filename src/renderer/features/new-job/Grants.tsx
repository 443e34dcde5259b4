import type { ReactNode } from 'react'
import { Checkbox } from '../../ui/fields.tsx'
import { FormRow } from '../../ui/FormRow.tsx'
import { Refusal } from '../../ui/Notice.tsx'
import { Text } from '../../ui/Text.tsx'
import { capitalised } from '../../ui/wording.ts'
import { type AuthorityForm, proposable, toggled } from './authority-form.ts'
import { Files } from './Files.tsx'
import { ReadGrant } from './ReadGrant.tsx'
import type { HandedFiles } from './use-handed-files.ts'
import type { Offered } from './use-offered.ts'

interface Props {
  offered: Offered
  form: AuthorityForm
  files: HandedFiles
  onChange: (changes: Partial<AuthorityForm>) => void
}

/** What the job may read and what it may propose, from whichever connections the app has. */
export function Grants({ offered, form, files, onChange }: Props): ReactNode {
  const { connections, error } = offered
  return (
    <>
      <FormRow title="It may read">
        <div className="stack tight">
          <Refusal error={error} />
          {connections
            .filter(({ reads }) => reads !== null)
            .map((connection) => (
              <ReadGrant key={connection.name} connection={connection} form={form} files={files} onChange={onChange} />
            ))}
        </div>
      </FormRow>
      {files.takers.length > 0 && (
        <FormRow title="Files" hint="Kept with the job.">
          <Files files={files} />
        </FormRow>
      )}
      <FormRow title="It may propose to">
        <div className="proposable">
          {proposable(form, offered).map(({ kind, label }) => (
            <Checkbox
              key={kind}
              checked={form.actions.includes(kind)}
              onChange={(on) => onChange({ actions: toggled(form.actions, kind, on) })}
            >
              <Text>{capitalised(label)}</Text>
            </Checkbox>
          ))}
        </div>
      </FormRow>
    </>
  )
}
