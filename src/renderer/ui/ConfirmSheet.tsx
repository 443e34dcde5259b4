import type { ReactNode } from 'react'
import { Button } from './Button.tsx'
import { Refusal } from './Notice.tsx'
import { Sheet } from './Sheet.tsx'

interface Props {
  title: string
  /** What it leads to. */
  children: ReactNode
  yes: string
  no: string
  held: boolean
  error: Error | null
  onConfirm: () => void
  onClose: () => void
}

/** Asks before something that can't be taken back. No key says yes. */
export function ConfirmSheet({ title, children, yes, no, held, error, onConfirm, onClose }: Props): ReactNode {
  return (
    <Sheet title={title} role="alertdialog" onClose={onClose}>
      <p className="muted">{children}</p>
      <Refusal error={error} />
      <div className="buttons end">
        <Button onPress={onClose}>{no}</Button>
        <Button look="danger" held={held} onPress={onConfirm}>
          {yes}
        </Button>
      </div>
    </Sheet>
  )
}
