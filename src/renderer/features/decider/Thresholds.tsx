import './decider.css'
import { type ReactNode, useId } from 'react'
import { USUAL_THRESHOLDS } from '../../../../schemas/models.ts'
import type * as T from '../../../../schemas/types.generated.ts'
import { useCanAct } from '../../data/lock.ts'
import { Button } from '../../ui/Button.tsx'
import { FormRow } from '../../ui/FormRow.tsx'
import { Refusal } from '../../ui/Notice.tsx'
import { useSettingChanges } from '../settings/use-setting-changes.ts'
import { percent } from './wording.ts'

const THRESHOLDS: { name: keyof T.Thresholds; title: string; label: string }[] = [
  {
    name: 'injection',
    title: 'Misleading text',
    label: 'Hold text back if the chance that it misleads the agent is above',
  },
  {
    name: 'routing',
    title: 'Choice of model',
    label: 'Use the small or the frontier model if its confidence is at least',
  },
  {
    name: 'grounded',
    title: 'Guessing',
    label: 'Stop a step if the chance that it rests on what the agent knows is below',
  },
  {
    name: 'premature',
    title: 'Acting too early',
    label: 'Stop a step if the chance that it comes too early is at least',
  },
]

export function Thresholds({ saved }: { saved: T.Settings }): ReactNode {
  const id = useId()
  const canAct = useCanAct()
  const [{ thresholds }, change, error] = useSettingChanges(saved)
  const set = (changes: Partial<T.Thresholds>): void => change({ thresholds: { ...thresholds, ...changes } })
  return (
    <section className="stack tight" aria-labelledby={id}>
      <div className="buttons spread">
        <h2 id={id} className="eyebrow">
          When its advice is followed
        </h2>
        {canAct && (
          <Button
            look="link"
            held={THRESHOLDS.every(({ name }) => thresholds[name] === USUAL_THRESHOLDS[name])}
            onPress={() => set(USUAL_THRESHOLDS)}
          >
            Back to the defaults
          </Button>
        )}
      </div>
      <Refusal error={error} />
      <div className="form-rows panel">
        {THRESHOLDS.map(({ name, title, label }) => (
          <FormRow key={name} title={title} hint={`${percent(USUAL_THRESHOLDS[name])} by default.`}>
            <div className="threshold">
              <label htmlFor={id + name}>{label}</label>
              <input
                id={id + name}
                type="range"
                value={Math.round(thresholds[name] * 100)}
                aria-valuetext={percent(thresholds[name])}
                onChange={(event) => set({ [name]: event.target.valueAsNumber / 100 })}
              />
              <strong aria-hidden>{percent(thresholds[name])}</strong>
            </div>
          </FormRow>
        ))}
      </div>
    </section>
  )
}
