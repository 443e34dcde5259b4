import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Dialog, Heading, Modal, ModalOverlay } from 'react-aria-components'

interface Props {
  title: string
  role?: 'dialog' | 'alertdialog'
  onClose: () => void
  children: ReactNode
}

/** Opened by a key, the library would wait for transitions to end first, and a quick Esc would go to the page behind. */
function takeFocus(dialog: HTMLElement | null): void {
  if (!dialog?.contains(document.activeElement)) dialog?.focus({ preventScroll: true })
}

/** A modal dialog. Esc and a click outside close it, and closing never decides. */
export function Sheet({ title, role, onClose, children }: Props): ReactNode {
  return (
    <ModalOverlay className="sheet-overlay" isOpen isDismissable onOpenChange={onClose}>
      <Modal className="sheet">
        <Dialog ref={takeFocus} role={role} className="stack">
          <div className="sheet-head">
            <Heading slot="title">{title}</Heading>
            <button type="button" className="button quiet" aria-label="Close" onClick={onClose}>
              <X />
            </button>
          </div>
          {children}
        </Dialog>
      </Modal>
    </ModalOverlay>
  )
}
