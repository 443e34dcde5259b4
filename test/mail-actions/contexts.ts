import type { Evidence, Letter, Limits, Passage, TaskPacket } from '../../schemas/types.generated.ts'
import type { Accounts, PrepareContext } from '../../src/main/domain/connection.ts'
import { frozen } from '../../src/main/store/memory.ts'
import { dollars } from '../support/packets.ts'

/** A Saturday. */
export const NOW = '2027-01-02T15:00:00.000Z'

export function letter(from: string, words: string, head: Partial<Letter> = {}): Passage {
  const id = head.id ?? 'm1'
  return {
    id,
    text: words,
    letter: { head: { id, from, at: NOW, answers: [], kind: 'answer', ...head }, words, looksForged: false },
  }
}

export function evidenceOf(passages: Passage[], more: Partial<Evidence> = {}): Evidence {
  const head = { id: 'evi_1', jobId: 'job_1', at: NOW, connection: 'mail', read: 'read_mail', input: {}, hash: '' }
  return frozen({ ...head, source: 'Your mail', summary: '', passages, warnings: [], shown: {}, ...more })
}

export function contextOf(evidence: Evidence[], changes: Partial<PrepareContext> = {}): PrepareContext {
  const limits: Limits = { spendUnder: dollars(180) }
  return {
    packet: frozen({ zone: 'America/New_York', limits }) as TaskPacket,
    grant: { connection: 'mail', files: [], accounts: [], scope: {} },
    accounts: {} as Accounts,
    sent: [],
    files: () => [],
    now: Date.parse(NOW),
    signal: new AbortController().signal,
    evidence,
    personsWords: ['Get the car serviced.'],
    byAgent: true,
    ...changes,
  }
}
