import { type ReactNode, useState } from 'react'
import { chosenIn } from '../../../../schemas/form-fields.ts'
import { withHiddenShown } from '../../../../schemas/hidden-characters.ts'
import type { FormValues } from '../../../../schemas/types.generated.ts'
import type { AccountView, ChoiceGroup } from '../../../../schemas/views.ts'
import { keptState } from '../../data/kept-state.ts'
import { useCall } from '../../data/mutations.ts'
import { Button } from '../../ui/Button.tsx'
import { DescribedFields } from '../../ui/DescribedFields.tsx'
import { Disclosure } from '../../ui/Disclosure.tsx'
import { Checkbox, Input } from '../../ui/fields.tsx'
import { Form } from '../../ui/Form.tsx'
import { Refusal } from '../../ui/Notice.tsx'
import { Sheet } from '../../ui/Sheet.tsx'
import { Text } from '../../ui/Text.tsx'

const PAGE = 50
const SEARCHED_FROM = 8
/** A text longer than this is cut to about two lines. */
const LONG_TEXT = 300
const SHORT_TEXT = 140

/** A slip of Esc must not cost the choices made for a hundred tools. */
const useUnsaved = keptState<FormValues | null>(null)

interface GroupProps {
  group: ChoiceGroup
  values: FormValues
  onChange: (values: FormValues) => void
}

/** Its switches are at hand. Its other fields, and the rest of a long text, are one step away. */
function Group({ group, values, onChange }: GroupProps): ReactNode {
  const [isWhole, setWhole] = useState(false)
  const text = withHiddenShown(group.text)
  const isLong = text.length > LONG_TEXT
  const switches = group.fields.filter(({ type }) => type === 'switch')
  const others = group.fields.filter(({ type }) => type !== 'switch')
  return (
    <fieldset className="stack tight">
      <legend>
        <Text>{withHiddenShown(group.title)}</Text>
      </legend>
      {text && (
        <p className="muted">
          <Text>{isLong && !isWhole ? `${text.slice(0, SHORT_TEXT).replace(/\s+/g, ' ')}…` : text}</Text>{' '}
          {isLong && (
            <Button look="link" onPress={() => setWhole(!isWhole)}>
              {isWhole ? 'Less' : 'Read all'}
            </Button>
          )}
        </p>
      )}
      {switches.length > 0 && <DescribedFields fields={switches} values={values} onChange={onChange} />}
      {others.length > 0 && (
        <Disclosure
          summary={
            chosenIn({ ...group, fields: others }, values).join(' · ') ||
            `${others.map(({ label }) => label).join(', ')}…`
          }
        >
          <DescribedFields fields={others} values={values} onChange={onChange} />
        </Disclosure>
      )}
    </fieldset>
  )
}

export function ChoicesSheet({ account, onClose }: { account: AccountView; onClose: () => void }): ReactNode {
  const { id, label, choiceGroups, choices } = account
  const [unsaved, setUnsaved] = useUnsaved(id)
  const [query, setQuery] = useState('')
  const [onlyChosen, setOnlyChosen] = useState(false)
  const [most, setMost] = useState(PAGE)
  const saving = useCall('accounts.choose')
  const values = unsaved ?? choices
  const words = query.toLowerCase().split(/\s+/)
  const found = choiceGroups.filter((group) => {
    const all = `${group.title} ${group.text}`.toLowerCase()
    // One that has just been cleared stays until it is saved, so that it does not vanish under the pointer.
    const isChosen = group.fields.some(({ name }) => values[name] || choices[name])
    return (isChosen || !onlyChosen) && words.every((word) => all.includes(word))
  })

  const leave = (): void => {
    setUnsaved(() => null)
    onClose()
  }
  // What the account stopped offering while this was open is left out, as the engine would refuse it.
  const save = (): void => {
    const offered = choiceGroups.flatMap(({ fields }) => fields)
    const made = Object.fromEntries(offered.flatMap(({ name }) => (values[name] ? [[name, values[name]]] : [])))
    saving.mutate({ accountId: id, choices: made }, { onSuccess: leave })
  }
  return (
    <Sheet title={`Choices for ${label}`} onClose={onClose}>
      <Form held={saving.isPending} onSubmit={save}>
        {choiceGroups.length >= SEARCHED_FROM && (
          <div className="choice-search buttons">
            <Input label="Search" value={query} onChange={setQuery} />
            <Checkbox checked={onlyChosen} onChange={setOnlyChosen}>
              Only those with a choice
            </Checkbox>
          </div>
        )}
        <div className="choice-groups">
          {found.slice(0, most).map((group) => (
            <Group
              key={group.fields[0]?.name ?? group.title}
              group={group}
              values={values}
              onChange={(changed) => setUnsaved(() => changed)}
            />
          ))}
          {found.length === 0 && <p className="muted">Nothing matches.</p>}
          {found.length > most && (
            <Button look="quiet" onPress={() => setMost(most + PAGE)}>
              Show more
            </Button>
          )}
        </div>
        <Refusal error={saving.error} />
        <div className="buttons end">
          <output className="hint">
            Showing {Math.min(most, found.length)} of {choiceGroups.length}
            {unsaved && '. Not saved yet'}
          </output>
          <Button onPress={leave}>{unsaved ? 'Discard' : 'Not now'}</Button>
          <Button look="primary" held={saving.isPending}>
            Save
          </Button>
        </div>
      </Form>
    </Sheet>
  )
}
