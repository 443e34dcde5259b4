import type { DecisionResponse } from '../../../../schemas/types.generated.ts'
import type { JobView, RequestView } from '../../../../schemas/views.ts'
import { useJobChange } from '../../data/mutations.ts'
import { useSteady } from '../../ui/use-steady.ts'

export interface Decider {
  /** Nothing can be decided just now. Every control that decides shows it. */
  held: boolean
  refusal: Error | null
  forgetRefusal: () => void
  decide: (response: DecisionResponse) => void
}

/** The one way that a card decides: always with the digest of the request that it is drawing. */
export function useDecider(view: JobView, request: RequestView, onAnswering: (answering: boolean) => void): Decider {
  const call = useJobChange('requests.decide')
  // An undo or a lapse puts the same request back in front of the person, which is a change too.
  const lastReturn = view.timeline.findLast(({ kind }) => kind === 'withdrawal' || kind === 'lapse')
  const steady = useSteady(`${request.digest} ${request.state} ${lastReturn?.seq}`)
  const held = !steady || call.isPending
  return {
    held,
    refusal: call.error,
    forgetRefusal: () => call.isError && call.reset(),
    decide(response) {
      if (held) return
      // A closed request can only be refused, and the card has to stay to say so.
      onAnswering(request.state === 'open')
      call.mutateAsync({ requestId: request.id, digest: request.digest, response }).catch(() => onAnswering(false))
    },
  }
}
