import type { ReactNode } from 'react'
import { withHiddenShown } from '../../../../schemas/hidden-characters.ts'
import { Button } from '../../ui/Button.tsx'
import { Sheet } from '../../ui/Sheet.tsx'
import { Text } from '../../ui/Text.tsx'
import { useSteady } from '../../ui/use-steady.ts'

/** What the engine wants agreed to, if that is why it refused. In the window the main process asks instead. */
export function consentIn(error: Error | null): string | null {
  return error?.cause === 'needs_consent' ? error.message : null
}

/** The buttons come after the whole text, and no key presses them. */
export function Consent(props: { text: string; onAgree: () => void; onCancel: () => void }): ReactNode {
  const { text, onAgree, onCancel } = props
  const isSteady = useSteady(text)
  return (
    <Sheet title="Do you allow this?" role="alertdialog" onClose={onCancel}>
      <p className="record">
        <Text>{withHiddenShown(text)}</Text>
      </p>
      <div className="buttons end">
        <Button onPress={onCancel}>Cancel</Button>
        <Button held={!isSteady} onPress={onAgree}>
          Allow
        </Button>
      </div>
    </Sheet>
  )
}
