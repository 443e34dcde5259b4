import type { ReactNode } from 'react'
import { navigate, type Route } from '../data/route.ts'

interface Props {
  label: string
  parts: { label: string; to: Route; isCurrent: boolean }[]
}

/** The parts of a page, of which one is shown. */
export function Segments({ label, parts }: Props): ReactNode {
  return (
    <fieldset className="segments" aria-label={label}>
      {parts.map((part) => (
        <button
          key={part.label}
          type="button"
          className="button"
          aria-current={part.isCurrent ? 'page' : undefined}
          onClick={() => navigate(part.to)}
        >
          {part.label}
        </button>
      ))}
    </fieldset>
  )
}
