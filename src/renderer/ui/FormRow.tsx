import { type ReactNode, useId } from 'react'

/** A titled group of fields: side by side with its title where there is room. */
export function FormRow({ title, hint, children }: { title: string; hint?: string; children: ReactNode }): ReactNode {
  const id = useId()
  return (
    <fieldset className="form-row" aria-labelledby={id}>
      <div>
        <strong id={id}>{title}</strong>
        {hint && <p className="hint">{hint}</p>}
      </div>
      <div className="form-row-fields">{children}</div>
    </fieldset>
  )
}
