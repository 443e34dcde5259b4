import { type ReactNode, useId } from 'react'
import type { FrozenAction, Option } from '../../../../schemas/types.generated.ts'
import type { RequestView } from '../../../../schemas/views.ts'
import { Text } from '../../ui/Text.tsx'
import { count } from '../../ui/wording.ts'
import { type Field, Fields, isIn } from './Actions.tsx'
import type { Choice } from './use-choice.ts'

const MOST_DIFFERENCES = 3

interface SummaryProps {
  option: Option
  rivals: Option[]
  titleId: string
}

/** Of an option's first step, what not every option has. */
function differences({ description: { fields, title } }: FrozenAction, rivals: Option[]): Field[] {
  return fields.filter(
    (field) =>
      !field.freeText &&
      field.value !== title &&
      rivals.some(({ actions }) => !isIn(actions[0]?.description.fields ?? [], field)),
  )
}

function Summary({ option: { actions, mode }, rivals, titleId }: SummaryProps): ReactNode {
  const [first, ...rest] = actions
  if (!first) return null
  if (mode === 'batch' && rest.length > 0)
    return (
      <>
        <strong id={titleId} className="option-title">
          {count(actions.length, 'item')}
        </strong>
        <p className="option-items">
          <Text>{actions.map(({ description }) => description.title).join(' · ')}</Text>
        </p>
      </>
    )
  const { title, fields } = first.description
  const shown =
    rest.length > 0
      ? differences(first, rivals).slice(0, MOST_DIFFERENCES)
      : fields.filter(({ value, freeText }) => !freeText && value !== title)
  return (
    <>
      <strong id={titleId} className="option-title">
        <Text>{title}</Text>
      </strong>
      {/* A click here chooses the option, so nothing in it is a link. */}
      <Fields listed={false} fields={shown.map(({ label, value }) => ({ label, value }))} />
      {rest.map(({ key, description }) => (
        <p key={key} className="option-items">
          Then: <Text>{description.title}</Text>
        </p>
      ))}
    </>
  )
}

function noteOn({ id }: Option, { recommendation }: RequestView, { takenId }: Choice): string {
  const fate = takenId && (id === takenId ? 'Taken' : 'Not taken')
  return [fate, id === recommendation?.optionId && 'Recommended'].filter(Boolean).join(' · ')
}

export function Options({ request, choice }: { request: RequestView; choice: Choice }): ReactNode {
  const name = useId()
  return (
    <div className="options" role="radiogroup" aria-label="Options">
      {request.options.map((option, index) => {
        const id = `${name}-${option.id}`
        return (
          <label key={option.id} className="option">
            <span className="option-head">
              <input
                type="radio"
                name={name}
                aria-labelledby={`${id}-title`}
                aria-describedby={`${id}-note ${id}-summary`}
                checked={option === choice.option}
                onChange={() => choice.choose(option.id)}
              />
              <span id={`${id}-note`}>{noteOn(option, request, choice)}</span>
              <kbd aria-hidden data-keys={index + 1} />
            </span>
            <div id={`${id}-summary`}>
              <Summary option={option} rivals={request.options} titleId={`${id}-title`} />
            </div>
          </label>
        )
      })}
    </div>
  )
}
