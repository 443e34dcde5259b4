import { type ReactNode, useEffect, useRef } from 'react'
import { isKeyFor } from './commands.ts'

interface Props {
  children: ReactNode
  held?: boolean
  /** For a form that starts and decides nothing, such as a passcode's. */
  submitsOnEnter?: boolean
  onSubmit: () => void
}

function onKeyDown(this: HTMLFormElement, event: KeyboardEvent): void {
  if (isKeyFor('commit', event)) {
    event.preventDefault()
    if (!event.repeat) this.requestSubmit()
  } else if (event.key === 'Enter' && event.target instanceof HTMLInputElement && event.target.type !== 'file') {
    event.preventDefault()
  }
}

/** Submitted by its button or by Cmd/Ctrl+Enter, and not by a plain Enter in a field. */
export function Form({ children, held = false, submitsOnEnter = false, onSubmit }: Props): ReactNode {
  const ref = useRef<HTMLFormElement>(null)
  useEffect(() => {
    const form = submitsOnEnter ? null : ref.current
    form?.addEventListener('keydown', onKeyDown)
    return () => form?.removeEventListener('keydown', onKeyDown)
  }, [submitsOnEnter])
  return (
    <form
      ref={ref}
      className="stack"
      onSubmit={(event) => {
        event.preventDefault()
        // React hands a sheet's events on to the form that opened it.
        event.stopPropagation()
        if (!held) onSubmit()
      }}
    >
      {children}
    </form>
  )
}
