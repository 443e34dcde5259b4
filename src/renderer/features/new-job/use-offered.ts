import type { ConnectionView, Draft } from '../../../../schemas/views.ts'
import { useConnections, useStatus } from '../../data/queries.ts'

export interface Offered {
  connections: ConnectionView[]
  practice: boolean
  error: Error | null
}

/** A job is either practice or real, and is offered only its own side. Until it is drafted, the app's mode says which. */
export function useOffered(draft: Draft | null): Offered {
  const { data: all = [], error } = useConnections()
  const isPracticeMode = useStatus().data?.practiceMode ?? false
  const practice = draft
    ? all.some((each) => each.practice && draft.packet.reads.some(({ connection }) => connection === each.name))
    : isPracticeMode
  return { connections: all.filter((each) => each.practice === practice), practice, error }
}
