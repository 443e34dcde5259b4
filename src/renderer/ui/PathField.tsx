import type { ReactNode } from 'react'
import { IS_DESKTOP } from '../data/host.ts'
import { typedPath } from '../data/typed-path.ts'
import { type Binding, Input } from './fields.tsx'

/** The window asks for the file in a native dialog instead. */
export function PathField({ label, ...binding }: Binding & { label: string }): ReactNode {
  if (IS_DESKTOP) return null
  return (
    <Input
      label={label}
      hint="A file on the computer that runs the console."
      required
      takesFocus
      maxLength={4000}
      {...binding}
    />
  )
}

export function pathParam(typed: string): { path?: string } {
  return IS_DESKTOP ? {} : { path: typedPath(typed) }
}
