import type * as T from '../../../schemas/types.generated.ts'
import type { ReadBack } from '../domain/connection.ts'
import { wellFormed } from '../domain/digest.ts'
import { clip } from '../domain/text.ts'
import { type Parts, recordHead } from './parts.ts'

export type Findings = Pick<T.Receipt, 'fate'> &
  Partial<Pick<T.Receipt, 'proof' | 'reported' | 'readBack' | 'comparison' | 'note' | 'source'>>

/** What is known of the call itself. */
export interface Attempt {
  reported: T.JsonObject | null
  note: string | null
  /** `refused` is certain that nothing happened. */
  end: 'over' | 'may_yet_land' | 'refused'
}

export function findingsFrom({ reported, note, end }: Attempt, readBack: ReadBack): Findings {
  const unknown = (reason: string): Findings => ({ fate: 'unknown', reported, note: `${note ?? ''} ${reason}`.trim() })
  switch (readBack.status) {
    case 'found': {
      const { proof, record, comparison } = readBack
      if (comparison.length === 0 && proof !== 'reported')
        return unknown('What was read back could not be compared with the approval.')
      const equal = comparison.every(({ approved, found }) => approved === found)
      return { fate: equal ? 'done' : 'different', proof, reported, readBack: record, comparison, note }
    }
    case 'absent':
      if (reported) return unknown('The other side said that it was done, but has no record of it.')
      return end === 'may_yet_land' ? unknown('It is not there yet, and may still arrive.') : { fate: 'not_done', note }
    case 'unknown':
      return unknown(readBack.reason)
  }
}

/** What the other side sent is cut to fit, since a receipt that could not be written would leave the outcome open. */
export function receiptFor(parts: Parts, claim: T.Claim, action: T.FrozenAction, findings: Findings): T.Receipt {
  const { comparison = [], note } = findings
  return wellFormed({
    ...recordHead(parts, 'rct', claim.jobId),
    claimId: claim.id,
    actionKey: action.key,
    sentence: action.description.sentence,
    proof: null,
    reported: null,
    readBack: null,
    ...findings,
    comparison: comparison.map(({ label, approved, found }) => ({
      label,
      approved: clip(approved, 20_000),
      found: clip(found, 20_000),
    })),
    note: note ? clip(note, 2000) : null,
  })
}
