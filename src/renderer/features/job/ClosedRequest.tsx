import type { ReactNode } from 'react'
import type { JobView, RequestView } from '../../../../schemas/views.ts'
import { CHANNEL_WORDS } from '../../../../schemas/wording.ts'
import { lapseOf, lastDecisionOn } from '../../data/timeline.ts'
import { Button } from '../../ui/Button.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { Text } from '../../ui/Text.tsx'
import { shortTime } from '../../ui/wording.ts'
import { decisionInWords } from '../timeline/decision-words.ts'

function howDecided(view: JobView, request: RequestView): string {
  const decision = lastDecisionOn(view, request.id)
  if (!decision) return 'It takes no second answer.'
  const lapse = lapseOf(view, request.id)
  const how = `${decisionInWords(decision.response)}, ${CHANNEL_WORDS[decision.by.channel]}, on ${shortTime(decision.at)}.`
  return lapse ? `${how} It was not carried out: ${lapse.reason}` : how
}

function fateOf(view: JobView, request: RequestView): { title: string; text: string } | null {
  switch (request.state) {
    case 'open':
      return null
    case 'decided':
      return { title: 'This request has already been decided', text: howDecided(view, request) }
    case 'expired':
      return {
        title: 'This request has expired',
        text: `Its deadline was ${shortTime(request.expiresAt)}. Silence is never taken for a yes.`,
      }
    case 'superseded':
      return {
        title: 'This request was replaced by an edited one',
        text: 'The version below can no longer be approved.',
      }
    case 'void':
      return {
        title: 'This request was withdrawn',
        text: 'Its job was cancelled or stopped before it was carried out.',
      }
  }
}

/** What became of the request that the person came for, or was looking at. */
export function ClosedRequest(props: { view: JobView; request: RequestView; onMoveOn: () => void }): ReactNode {
  const { view, request, onMoveOn } = props
  const fate = fateOf(view, request)
  const moveOn = (
    <Button look={view.request ? 'primary' : 'plain'} onPress={onMoveOn}>
      {view.request ? 'Show the new request' : 'Dismiss'}
    </Button>
  )
  return (
    fate && (
      <Notice announce="status" title={fate.title} action={moveOn}>
        <Text>{fate.text}</Text>
      </Notice>
    )
  )
}
