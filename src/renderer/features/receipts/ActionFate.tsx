import './receipts.css'
import { Check, EqualNot } from 'lucide-react'
import type { ReactNode } from 'react'
import type * as T from '../../../../schemas/types.generated.ts'
import type { JobView } from '../../../../schemas/views.ts'
import { FATE_WORDS, PROOF_WORDS, STATE_WORDS } from '../../../../schemas/wording.ts'
import { Badge } from '../../ui/Badge.tsx'
import { Disclosure } from '../../ui/Disclosure.tsx'
import { FATE_LOOKS, STATE_LOOKS } from '../../ui/state-looks.ts'
import { Text } from '../../ui/Text.tsx'
import { capitalised } from '../../ui/wording.ts'
import { ReplyLink } from '../evidence/SourceLink.tsx'

export function Comparison({ rows }: { rows: T.Comparison[] }): ReactNode {
  if (rows.length === 0) return null
  return (
    <table className="comparison" aria-label="What you approved and what was found">
      <thead>
        <tr>
          <th scope="col">Field</th>
          <th scope="col">You approved</th>
          <th scope="col">Found</th>
          <th scope="col">Check</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ label, approved, found }, index) => (
          <tr key={index} data-differs={approved !== found}>
            <th scope="row">
              <Text>{label}</Text>
            </th>
            <td>
              <Text>{approved || '—'}</Text>
            </td>
            <td>
              <Text>{found || '—'}</Text>
            </td>
            <td>
              <span className="verdict">
                {approved === found ? <Check /> : <EqualNot />}
                {approved === found ? 'Same' : 'Differs'}
              </span>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  )
}

interface Props {
  /** Null where the line above has already said it. */
  sentence: string | null
  fate: T.Fate
  proof: T.Proof | null
  receipt: T.Receipt | undefined
  view: JobView
  /** One of several: a comparison that holds no news is folded away. */
  brief: boolean
}

/** "Done" would claim too much for what a server has only taken in, or what the person has yet to do. */
function FateBadge({ fate, proof }: Pick<Props, 'fate' | 'proof'>): ReactNode {
  const state =
    fate !== 'done'
      ? null
      : proof === 'accepted' || proof === 'reported'
        ? 'submitted'
        : proof === 'handed_off'
          ? proof
          : null
  if (state) return <Badge {...STATE_LOOKS[state]}>{STATE_WORDS[state]}</Badge>
  return <Badge {...FATE_LOOKS[fate]}>{FATE_WORDS[fate]}</Badge>
}

export function ActionFate({ view, sentence, fate, proof, receipt, brief }: Props): ReactNode {
  const rows = receipt && proof !== 'handed_off' ? receipt.comparison : []
  const isFolded = brief && rows.length > 0 && fate === 'done' && proof !== 'confirmed'
  return (
    <div className="stack tight">
      {sentence && (
        <strong>
          <Text>{sentence}</Text>
        </strong>
      )}
      <p className="buttons">
        <FateBadge fate={fate} proof={proof} />
        {proof && <span className="hint">{capitalised(PROOF_WORDS[proof])}</span>}
      </p>
      {receipt?.note && (
        <p className="muted">
          <Text>{receipt.note}</Text>
        </p>
      )}
      {isFolded ? (
        <Disclosure summary="What was compared">
          <Comparison rows={rows} />
        </Disclosure>
      ) : (
        <Comparison rows={rows} />
      )}
      <ReplyLink view={view} source={receipt?.source} />
    </div>
  )
}
