import { CornerLeftUp } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../ui/Button.tsx'
import { Text } from '../../ui/Text.tsx'
import type { Ground } from './grounds.ts'

export function stepId(seq: number): string {
  return `step-${seq}`
}

/** The focus both marks the step and tells a screen reader where the link has led. */
function goToStep(seq: number): void {
  const step = document.getElementById(stepId(seq))
  step?.scrollIntoView({ block: 'center' })
  step?.focus({ preventScroll: true })
}

export function StepLink({ seq, label }: Ground): ReactNode {
  return (
    <Button look="link" onPress={() => goToStep(seq)}>
      <Text>{label}</Text>
    </Button>
  )
}

export function Grounds({ grounds }: { grounds: Ground[] }): ReactNode {
  if (grounds.length === 0) return null
  return (
    <p className="grounds">
      <CornerLeftUp />
      {grounds.map((ground) => (
        <StepLink key={ground.seq} {...ground} />
      ))}
    </p>
  )
}
