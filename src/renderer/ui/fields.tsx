import { type ChangeEvent, type ReactNode, type RefObject, useEffect, useId, useRef } from 'react'
import { withoutBidiControls } from './Text.tsx'

export interface Binding {
  value: string
  onChange: (value: string) => void
}

interface FieldProps extends Binding {
  label: string
  hint?: string
}

interface ControlProps {
  id: string
  value: string
  'aria-describedby': string | undefined
  onChange: (event: ChangeEvent<{ value: string }>) => void
}

function Field(props: FieldProps & { control: (props: ControlProps) => ReactNode }): ReactNode {
  const { label, hint, value, onChange, control } = props
  const id = useId()
  const hintId = hint ? `${id}-hint` : undefined
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {control({ id, value, 'aria-describedby': hintId, onChange: (event) => onChange(event.target.value) })}
      {hint && (
        <p id={hintId} className="hint">
          {hint}
        </p>
      )}
    </div>
  )
}

function useFocusAtFirst<Control extends HTMLElement>(takesFocus = false): RefObject<Control | null> {
  const ref = useRef<Control>(null)
  useEffect(() => {
    if (takesFocus) ref.current?.focus()
  }, [takesFocus])
  return ref
}

interface InputProps extends FieldProps {
  type?: 'text' | 'password' | 'number' | 'time' | 'date' | 'datetime-local'
  inputMode?: 'decimal' | 'numeric'
  placeholder?: string
  required?: boolean
  min?: string
  max?: string
  maxLength?: number
  autoComplete?: 'off' | 'current-password' | 'new-password'
  /** Only for a field that the person has just asked for. */
  takesFocus?: boolean
}

export function Input({ label, hint, value, onChange, takesFocus, ...input }: InputProps): ReactNode {
  const ref = useFocusAtFirst<HTMLInputElement>(takesFocus)
  return (
    <Field {...{ label, hint, value, onChange }} control={(control) => <input ref={ref} {...control} {...input} />} />
  )
}

interface TextAreaProps extends FieldProps {
  rows?: number
  readOnly?: boolean
  spellCheck?: boolean
  autoComplete?: 'off'
  maxLength?: number
  placeholder?: string
  /** Only for a field that the person has just asked for. */
  takesFocus?: boolean
  /** Each new range takes the focus and is selected, so that typing replaces it. */
  selection?: TextRange
}

export type TextRange = [start: number, end: number]

export function TextArea({ label, hint, value, onChange, takesFocus, selection, ...area }: TextAreaProps): ReactNode {
  const ref = useFocusAtFirst<HTMLTextAreaElement>(takesFocus)
  useEffect(() => {
    if (!selection) return
    ref.current?.focus()
    ref.current?.setSelectionRange(...selection)
  }, [ref, selection])
  return (
    <Field
      {...{ label, hint, value, onChange }}
      control={(control) => <textarea ref={ref} dir="auto" rows={3} {...control} {...area} />}
    />
  )
}

interface ChoiceProps<Value extends string> {
  choices: { value: Value; label: string; hint?: string }[]
  value: Value
  onChange: (value: Value) => void
}

export function Select<Value extends string>(props: ChoiceProps<Value> & { label: string; hint?: string }): ReactNode {
  const { choices, onChange, ...field } = props
  return (
    <Field
      {...field}
      onChange={(value) => onChange(value as Value)}
      control={(control) => (
        <select {...control}>
          {choices.map(({ value, label }) => (
            <option key={value} value={value}>
              {withoutBidiControls(label)}
            </option>
          ))}
        </select>
      )}
    />
  )
}

/** The fieldset around it names the group. */
export function Radios<Value extends string>({ choices, value, onChange }: ChoiceProps<Value>): ReactNode {
  const name = useId()
  return (
    <div className="radios">
      {choices.map((choice) => (
        <label key={choice.value} className="checkbox">
          <input type="radio" name={name} checked={choice.value === value} onChange={() => onChange(choice.value)} />
          <span>
            {choice.label} <span className="hint">{choice.hint}</span>
          </span>
        </label>
      ))}
    </div>
  )
}

interface CheckboxProps {
  children: ReactNode
  checked: boolean
  disabled?: boolean
  onChange: (checked: boolean) => void
}

export function Checkbox({ children, onChange, ...input }: CheckboxProps): ReactNode {
  return (
    <label className="checkbox">
      <input type="checkbox" {...input} onChange={(event) => onChange(event.target.checked)} />
      <span>{children}</span>
    </label>
  )
}
