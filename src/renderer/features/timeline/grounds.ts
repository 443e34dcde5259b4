// Which earlier steps a step rests on. Every link is one that the records themselves hold.
import type { AlteredEntry, Entry } from '../../../../schemas/entries.ts'
import type { DecisionRequest, Id } from '../../../../schemas/types.generated.ts'
import type { JobView } from '../../../../schemas/views.ts'
import { entriesOf } from '../../data/timeline.ts'

export interface Ground {
  seq: number
  label: string
}

type Linked = 'packet' | 'evidence' | 'request' | 'decision' | 'claim'

/** Empty if the step is missing, as it is when it was altered. Where there are several of a kind, they are numbered. */
function ground(view: JobView, kind: Linked, id: Id, label: string): Ground[] {
  const all = entriesOf(view, kind)
  const index = all.findIndex(({ body }) => body.id === id)
  const entry = all[index]
  return entry ? [{ seq: entry.seq, label: all.length > 1 ? `${label} (${index + 1} of ${all.length})` : label }] : []
}

function evidenceCitedIn({ options, ruledOut }: DecisionRequest): Id[] {
  const facts = options.flatMap(({ actions }) => actions).flatMap((action) => action.facts)
  return [...new Set([...facts, ...ruledOut].map(({ source }) => source.evidenceId))]
}

export function groundsOf(view: JobView, entry: Entry | AlteredEntry): Ground[] {
  switch (entry.kind) {
    case 'evidence':
    case 'correction': {
      const packet = entriesOf(view, 'packet').findLast(({ seq }) => seq < entry.seq)
      const label = entry.kind === 'evidence' ? 'Under your authority' : 'Checked against your authority'
      return packet ? ground(view, 'packet', packet.body.id, label) : []
    }
    case 'request': {
      const { packetId, edited } = entry.body
      return [
        ...ground(view, 'packet', packetId, 'Under your authority'),
        ...evidenceCitedIn(entry.body).flatMap((id) => ground(view, 'evidence', id, 'From the evidence')),
        ...(edited ? ground(view, 'request', edited.requestId, 'Replaces the request') : []),
      ]
    }
    case 'decision':
      return ground(view, 'request', entry.body.requestId, 'Answers the request')
    case 'refusal':
    case 'expiry':
      return ground(view, 'request', entry.body.requestId, 'About the request')
    case 'withdrawal':
    case 'lapse':
      return ground(view, 'decision', entry.body.decisionId, 'About your decision')
    case 'claim':
      return ground(view, 'decision', entry.body.decisionId, 'Authorised by your decision')
    case 'receipt':
      return ground(view, 'claim', entry.body.claimId, 'Under the approval taken up')
    case 'report':
      return entry.body.authorisedBy.flatMap(({ decisionId }) =>
        ground(view, 'decision', decisionId, 'Rests on your decision'),
      )
    default:
      return []
  }
}
