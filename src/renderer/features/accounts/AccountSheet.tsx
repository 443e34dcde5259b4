import './accounts.css'
import { type ReactNode, useState } from 'react'
import type { FormValues } from '../../../../schemas/types.generated.ts'
import type { AccountView, SetupView } from '../../../../schemas/views.ts'
import { isSecret } from '../../../../schemas/form-fields.ts'
import { ask } from '../../data/bridge.ts'
import { typedPath } from '../../data/typed-path.ts'
import { useAttempt } from '../../data/use-attempt.ts'
import { Button } from '../../ui/Button.tsx'
import { DescribedFields } from '../../ui/DescribedFields.tsx'
import { Radios } from '../../ui/fields.tsx'
import { Form } from '../../ui/Form.tsx'
import { Notice, Refusal } from '../../ui/Notice.tsx'
import { Sheet } from '../../ui/Sheet.tsx'
import { Text } from '../../ui/Text.tsx'
import { Consent, consentIn } from './Consent.tsx'

interface Props {
  connection: string
  setup: SetupView
  account?: AccountView
  onSaved?: (account: AccountView) => void
  onClose: () => void
}

/** What is typed lives only here, and goes when the sheet closes. */
export function AccountSheet({ connection, setup, account, onSaved, onClose }: Props): ReactNode {
  const { noun, saveLabel, presets } = setup
  const only = presets.length === 1 ? presets[0] : undefined
  const [chosen, setChosen] = useState(only?.label ?? account?.settings.preset ?? '')
  const [typed, setTyped] = useState<FormValues>(account?.settings ?? {})
  const attempt = useAttempt()
  const consent = consentIn(attempt.error)
  const preset = presets.find(({ label }) => label === chosen)
  const fields = preset?.fields ?? []
  const values: FormValues = { ...preset?.values }
  for (const { name } of fields) values[name] = typed[name] ?? values[name] ?? ''
  const folders = fields.filter(({ type }) => type === 'folder')
  const secrets = fields.filter(isSecret).map(({ label }) => `“${label}”`)
  const busy = attempt.pending !== null
  const held = busy || fields.length === 0 || folders.some(({ name, optional }) => !optional && !values[name])

  // A password that was typed for one provider must not go to another.
  const choose = (label: string): void => {
    setChosen(label)
    setTyped(account?.settings.preset === label ? account.settings : {})
    attempt.reset()
  }
  const save = (agreedTo?: string): void =>
    attempt.run('save', async () => {
      const paths = Object.fromEntries(folders.map(({ name }) => [name, typedPath(values[name] ?? '')]))
      const saved = await ask('accounts.save', {
        connection,
        ...(account && { accountId: account.id }),
        ...(agreedTo && { agreedTo }),
        values: { ...values, ...paths, preset: chosen },
      })
      onClose()
      onSaved?.(saved)
    })
  return (
    <Sheet title={`${account ? 'Change' : 'Add'} ${noun}`} onClose={onClose}>
      <Form submitsOnEnter held={held} onSubmit={save}>
        {!only && (
          <fieldset className="providers" aria-label={`Kind of ${noun}`} disabled={busy}>
            <Radios choices={presets.map(({ label }) => ({ value: label, label }))} value={chosen} onChange={choose} />
          </fieldset>
        )}
        {!preset && <p className="muted">Choose what kind of {noun} it is.</p>}
        {preset?.note && (
          <Notice
            key={chosen}
            announce="status"
            {...(fields.length === 0 && { tone: 'caution', title: 'Not supported' })}
          >
            <Text>{preset.note}</Text>
          </Notice>
        )}
        {fields.length > 0 && <DescribedFields fields={fields} values={values} onChange={setTyped} />}
        {account && secrets.length > 0 && (
          <p className="hint">What was in {secrets.join(' and ')} is typed afresh with each change.</p>
        )}
        <Refusal error={consent ? null : attempt.error} />
        <div className="buttons end">
          <output className="hint">{busy && 'Checking…'}</output>
          <Button onPress={onClose}>Not now</Button>
          <Button look="primary" held={held} busy={busy}>
            {saveLabel}
          </Button>
        </div>
      </Form>
      {consent && <Consent text={consent} onAgree={() => save(consent)} onCancel={attempt.reset} />}
    </Sheet>
  )
}
