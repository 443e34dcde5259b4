import type { ReactNode } from 'react'
import { withHiddenShown } from '../../../../schemas/hidden-characters.ts'
import type { ActionDescription, FrozenAction } from '../../../../schemas/types.generated.ts'
import { LongText } from '../../ui/LongText.tsx'
import { OutsideLink } from '../../ui/OutsideLink.tsx'
import { Text } from '../../ui/Text.tsx'

export type Field = ActionDescription['fields'][number]

/** More than these are set one under the other, as a run of them could not be followed. */
const MOST_IN_A_RUN = 7
const ONE_LINE = 90
const LONG_TEXT = { characters: 1500, lines: 20 }

export function isIn(fields: Field[], { label, value }: Field): boolean {
  return fields.some((each) => each.label === label && each.value === value)
}

function isLong({ value }: Field): boolean {
  return value.length > LONG_TEXT.characters || value.split('\n').length > LONG_TEXT.lines
}

function Value(field: Field): ReactNode {
  const { label, value, link } = field
  if (link) return <OutsideLink address={value} />
  return isLong(field) ? <LongText label={label}>{value}</LongText> : <Text>{value}</Text>
}

export function Fields({
  fields,
  listed = fields.length > MOST_IN_A_RUN,
}: {
  fields: Field[]
  listed?: boolean
}): ReactNode {
  if (fields.length === 0) return null
  // A long text comes last, so that a short value is never out of sight beneath it.
  const inOrder = fields.toSorted((one, other) => Number(isLong(one)) - Number(isLong(other)))
  return (
    <dl className={listed ? 'listed-fields' : 'fields'}>
      {inOrder.map((field, index) => (
        <div key={index} className={field.freeText ? 'free-text' : undefined}>
          <dt>
            <Text>{field.label}</Text>
          </dt>
          <dd>
            <Value {...field} />
          </dd>
        </div>
      ))}
    </dl>
  )
}

/** All that a read would send. None of it is a link, since a click would send it before the person has decided. */
export function Permit({ fields }: { fields: Field[] }): ReactNode {
  const plain = fields.map(({ label, value }) => ({ label: withHiddenShown(label), value: withHiddenShown(value) }))
  return (
    <div className="permit">
      <Fields listed fields={plain} />
    </div>
  )
}

/** `compared`: its short fields are already on screen, beside those of the other options. */
export function SingleAction({ action, compared }: { action: FrozenAction; compared: boolean }): ReactNode {
  const { sentence, fields } = action.description
  const shown = fields.filter(({ freeText, link }) => freeText || link || !compared)
  const wraps = shown.some(({ value, freeText, link }) => !freeText && !link && value.length > ONE_LINE)
  return (
    <>
      <p className="sentence">
        <Text>{sentence}</Text>
      </p>
      <Fields fields={shown} listed={wraps || undefined} />
    </>
  )
}

export function Sequence({ actions }: { actions: FrozenAction[] }): ReactNode {
  return (
    <>
      <ol className="action-list sequence">
        {actions.map(({ key, description }) => (
          <li key={key}>
            <p className="step">
              <Text>{description.sentence}</Text>
            </p>
            <Fields fields={description.fields} />
          </li>
        ))}
      </ol>
      <p className="hint">These are done in order. If one can’t be confirmed, the rest are not started.</p>
    </>
  )
}
