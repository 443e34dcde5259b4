import { TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { FrozenAction } from '../../../../schemas/types.generated.ts'
import type { JobView } from '../../../../schemas/views.ts'
import { Button } from '../../ui/Button.tsx'
import { Checkbox } from '../../ui/fields.tsx'
import { Text } from '../../ui/Text.tsx'
import { SourceLink } from '../evidence/SourceLink.tsx'
import { type Field, Fields, isIn } from './Actions.tsx'
import type { Choice } from './use-choice.ts'

export const LONG_LIST = 6
/** A shorter value may stand in a sentence by chance. */
const NO_COINCIDENCE = 20

interface Props {
  view: JobView
  actions: FrozenAction[]
  choice: Choice
  closed: boolean
}

/** The fields that set an item apart, less what its sentence has just said. */
function ownFields({ description: { fields, title, sentence } }: FrozenAction, shared: Field[]): Field[] {
  const isSaid = ({ value, freeText, link }: Field): boolean =>
    !freeText && !link && (value === title || value.length >= NO_COINCIDENCE) && sentence.includes(value)
  return fields.filter((field) => !isIn(shared, field) && !isSaid(field))
}

/** What all the items share is shown once, so that what differs can be seen. */
export function Batch({ view, actions, choice, closed }: Props): ReactNode {
  const shared = (actions[0]?.description.fields ?? []).filter((field) =>
    actions.every(({ description }) => isIn(description.fields, field)),
  )
  const isAllTicked = choice.actions.length === actions.length
  const isLong = actions.length > LONG_LIST
  const tickAll = (): void => {
    for (const { key } of actions) choice.tick(key, !isAllTicked)
  }
  return (
    <div className="batch" data-beside={!isLong && shared.some(({ freeText }) => freeText)}>
      <div className="stack tight">
        <div className="buttons spread">
          <p className="hint">
            {choice.actions.length} of {actions.length} ticked. Each is done on its own.
          </p>
          {!closed && (
            <Button look="link" onPress={tickAll}>
              {isAllTicked ? 'Untick all' : 'Tick all'}
            </Button>
          )}
        </div>
        <ul className="action-list" data-long={isLong && !closed}>
          {actions.map((action) => (
            <li key={action.key}>
              <Checkbox
                checked={choice.actions.includes(action)}
                disabled={closed}
                onChange={(on) => choice.tick(action.key, on)}
              >
                <Text>{action.description.sentence}</Text>
              </Checkbox>
              <div className="item-details">
                <Fields fields={ownFields(action, shared)} />
                {isLong && action.facts[0] && (
                  <SourceLink view={view} source={action.facts[0].source}>
                    Source
                  </SourceLink>
                )}
              </div>
              {/* A short list is in view together with the warnings above it. */}
              {isLong &&
                action.warnings.map((warning) => (
                  <p key={warning} className="item-warning">
                    <TriangleAlert aria-label="Warning" />
                    <Text>{warning}</Text>
                  </p>
                ))}
            </li>
          ))}
        </ul>
      </div>
      {shared.length > 0 && (
        <div className="stack tight">
          <p className="hint shared-title">The same in each</p>
          <Fields fields={shared} />
        </div>
      )}
    </div>
  )
}
