import type { ReactNode } from 'react'
import type { RequestView } from '../../../../schemas/views.ts'
import { ConfirmSheet } from '../../ui/ConfirmSheet.tsx'
import { Text } from '../../ui/Text.tsx'
import type { Decider } from './use-decider.ts'

/** A rejection has no undo, so a single key only asks. */
export function RejectSheet(props: { request: RequestView; decider: Decider; onClose: () => void }): ReactNode {
  const { request, decider, onClose } = props
  return (
    <ConfirmSheet
      title="Reject this request?"
      yes="Yes, reject it"
      no="Not now"
      held={decider.held}
      error={decider.refusal}
      onConfirm={() => decider.decide({ verb: 'reject' })}
      onClose={onClose}
    >
      <Text>{request.ifRejected}</Text>
    </ConfirmSheet>
  )
}
