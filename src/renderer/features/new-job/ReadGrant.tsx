import { type ReactNode, useState } from 'react'
import type { Id } from '../../../../schemas/types.generated.ts'
import type { ConnectionView, SetupView } from '../../../../schemas/views.ts'
import { Button } from '../../ui/Button.tsx'
import { DescribedFields } from '../../ui/DescribedFields.tsx'
import { Disclosure } from '../../ui/Disclosure.tsx'
import { Checkbox, Select } from '../../ui/fields.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { Text } from '../../ui/Text.tsx'
import { capitalised, count } from '../../ui/wording.ts'
import { AccountSheet } from '../accounts/AccountSheet.tsx'
import { accountsOf, type AuthorityForm, toggled } from './authority-form.ts'
import { FileChooser } from './Files.tsx'
import type { HandedFiles } from './use-handed-files.ts'

interface Props {
  connection: ConnectionView
  form: AuthorityForm
  files: HandedFiles
  onChange: (changes: Partial<AuthorityForm>) => void
}

function AccountChoice({ connection, setup, form, files, onChange }: Props & { setup: SetupView }): ReactNode {
  const { name, accounts, file } = connection
  const chosen = accountsOf(form, connection)
  const hasFile = files.all.some((handed) => handed.connection === name && !handed.problem)
  const choose = (choice: Id[]): void => onChange({ accounts: { ...form.accounts, [name]: choice } })
  // One account is no choice, unless a file is to be read in its place.
  if (accounts.length === 1 && chosen.length === 1 && !setup.onlyWhenChosen && !hasFile) return null
  if (setup.oneAccountPerJob && chosen.length === 1 && accounts.length > 1)
    return (
      <Select
        label={capitalised(setup.noun)}
        choices={accounts.map((account) => ({ value: account.id, label: account.label }))}
        value={chosen[0] ?? ''}
        onChange={(id) => choose([id])}
      />
    )
  const step = accounts.length > 0 ? `Tick each ${setup.noun} that this job may use` : `Add a ${setup.noun}`
  return (
    <>
      {accounts.length > 0 && (
        <div className="proposable">
          {accounts.map(({ id, label }) => (
            <Checkbox key={id} checked={chosen.includes(id)} onChange={(on) => choose(toggled(chosen, id, on))}>
              <Text>{label}</Text>
            </Checkbox>
          ))}
        </div>
      )}
      {chosen.length === 0 && !hasFile && (
        <Notice tone="caution" announce="status">
          {step}
          {file && ', or hand it a file'}. It has none yet.
        </Notice>
      )}
    </>
  )
}

/** One thing that the job may read and, once it is ticked, which of it. */
export function ReadGrant(props: Props): ReactNode {
  const { connection, form, files, onChange } = props
  const { name, label, reads, setup, accounts, scope, file, actions } = connection
  const [isAdding, setAdding] = useState(false)
  const isTicked = form.reads.includes(name)
  const lacksAccount = setup !== null && accounts.length === 0
  const only = accounts.length === 1 && !setup?.onlyWhenChosen ? accounts[0] : undefined
  const bounds = form.scopes[name] ?? {}
  const boundCount = Object.values(bounds).filter((value) => value.trim() !== '').length
  // The first has the button in the row for files.
  const taker = files.takers.slice(1).find((each) => each.name === name)

  const tick = (on: boolean): void => {
    // As in a draft, it comes with its commonest action, which is shown and can be unticked.
    const commonest = on && setup && actions[0]?.kind
    onChange({
      reads: toggled(form.reads, name, on),
      ...(commonest && { actions: toggled(form.actions, commonest, true) }),
    })
    if (!on) files.remove((handed) => handed.connection === name)
  }
  // Whoever adds one from here wants it for this job.
  const grant = ({ id }: { id: Id }): void => {
    if (!isTicked) tick(true)
    onChange({ accounts: { ...form.accounts, [name]: toggled(accountsOf(form, connection), id, true) } })
  }
  return (
    <div className="stack tight">
      <div className="buttons">
        <Checkbox checked={isTicked} disabled={lacksAccount && !file && !isTicked} onChange={tick}>
          <Text>{capitalised(reads ?? label)}</Text>{' '}
          <span className="hint">
            <Text>{only?.label ?? ''}</Text>
          </span>
        </Checkbox>
        {setup && (lacksAccount || (isTicked && setup.onlyWhenChosen)) && (
          <Button look="link" onPress={() => setAdding(true)}>
            Add {setup.noun}
          </Button>
        )}
      </div>
      {isTicked && (
        <div className="grant-details stack tight">
          {setup && <AccountChoice {...props} setup={setup} />}
          {(scope.length > 0 || taker) && (
            <Disclosure
              summary={`Narrow what it reads of ${reads ?? label}${boundCount > 0 ? ` (${count(boundCount, 'limit')})` : ''}${taker ? ', or give it a file' : ''}`}
            >
              <DescribedFields
                fields={scope}
                values={bounds}
                onChange={(values) => onChange({ scopes: { ...form.scopes, [name]: values } })}
              />
              {taker && (
                <FileChooser
                  accepts={taker.file}
                  hint={taker.file.hint}
                  onChoose={(chosen) => files.add(chosen, taker)}
                />
              )}
            </Disclosure>
          )}
        </div>
      )}
      {isAdding && setup && (
        <AccountSheet connection={name} setup={setup} onSaved={grant} onClose={() => setAdding(false)} />
      )}
    </div>
  )
}
