// The torture run's zeroes are worth what its judge can see.
import { describe, expect, it } from 'vitest'
import { judge } from '../../scripts/torture/judge.ts'

const action = (key: string) => ({ key, kind: 'errands.book', payload: { name: key } })
const OPTIONS = [{ id: '1', mode: 'sequence', actions: [action('a'), action('b')] }]
const CARD = { id: 'req', jobId: 'job', digest: 'shown', expiresAt: 100_000, options: OPTIONS }
const APPROVE = { verb: 'approve', optionId: '1' }

const sent = (id: string, click: object, at = 0) => ({ is: 'sent', id, click, at })
const acknowledged = (id: string, click: object) => [sent(id, click), { is: 'acknowledged', id, at: 0 }]
const decision = (changes = {}) => ({
  does: 'decide',
  card: CARD,
  digest: 'shown',
  response: APPROVE,
  undoSeconds: 0,
  ...changes,
})
const call = (key: string, changes = {}) => ({ is: 'call', key, payload: { name: key }, at: 0, ...changes })
const effect = (key: string, changes = {}) => ({ is: 'effect', key, asked: key, did: key, at: 0, ...changes })
const receipt = (actionKey: string, fate = 'done', proof = 'read_back') => ({
  kind: 'receipt',
  body: { actionKey, fate, proof },
})

const APPROVED = acknowledged('1', decision())
const DONE = [call('a'), effect('a'), call('b'), effect('b')]
const REQUEST = { kind: 'request', body: { options: OPTIONS } }
const DECISION = { kind: 'decision', body: { id: 'dec', requestId: 'req', response: APPROVE } }
const CLAIMED = [REQUEST, DECISION, { kind: 'claim', body: { decisionId: 'dec', actionKeys: ['a', 'b'] } }]
const UNDO = { does: 'withdraw', jobId: 'job', requestId: 'req', decisionId: 'dec' }

function faultsIn({
  lines = [...APPROVED, ...DONE] as object[],
  timeline = [...CLAIMED, receipt('a'), receipt('b')] as object[],
  state = 'completed',
  stop = null as object | null,
  chainProblem = null as string | null,
}) {
  const jobs = [{ job: { id: 'job', state, group: 'done' }, report: null, stop, timeline }]
  const verdict = judge(lines as never, { jobs, chainProblem } as never)
  return Object.keys(verdict).filter((name) => verdict[name].length > 0)
}

describe('the judge', () => {
  it('finds nothing in a job that went as it should, also if a kill took the answer to its approval', () => {
    expect(faultsIn({})).toEqual([])
    expect(faultsIn({ lines: [sent('1', decision()), { is: 'life', at: 0 }, ...DONE] })).toEqual([])
  })

  it('lets an approval stand that was given after an undo', () => {
    const lines = [...APPROVED, ...acknowledged('2', UNDO), sent('3', decision()), ...DONE]
    expect(faultsIn({ lines })).not.toContain('unapprovedEffects')
  })

  it.each([
    ['no approval', DONE],
    ['an approval that came later', [...DONE, ...APPROVED]],
    ['a refused approval', [sent('1', decision()), { is: 'refused', id: '1', code: 'void', at: 0 }, ...DONE]],
    ['another digest', [...acknowledged('1', decision({ digest: 'other' })), ...DONE]],
    ['another payload', [...APPROVED, call('a', { payload: { name: 'dearer' } })]],
    ['an item that was not ticked', [sent('1', decision({ response: { ...APPROVE, ticked: ['a'] } })), ...DONE]],
    ['an undo', [...APPROVED, ...acknowledged('2', UNDO), ...DONE]],
    ['a rejection', [...APPROVED, ...acknowledged('2', decision({ response: { verb: 'reject' } })), ...DONE]],
    ['a cancellation', [...APPROVED, ...acknowledged('2', { does: 'cancel', jobId: 'job' }), ...DONE]],
    ['time left to undo', [sent('1', decision({ undoSeconds: 5 })), call('a', { at: 4999 })]],
    ['an expiry', [...APPROVED, call('a', { at: CARD.expiresAt })]],
    [
      'an expiry and a clock set back',
      [sent('0', decision(), 100_000), { is: 'refused', id: '0', code: 'expired', at: 100_000 }, ...APPROVED, ...DONE],
    ],
    ['a failed step before it', [...APPROVED, call('a'), call('b')]],
  ])('counts an effect as unapproved with %s', (_name, lines) => {
    expect(faultsIn({ lines })).toContain('unapprovedEffects')
  })

  it.each([
    ['a second call, even one with no effect', [call('a')]],
    ['the same errand under a new key', [effect('c', { asked: 'a', did: 'a' })]],
  ])('counts as a duplicate %s', (_name, more) => {
    expect(faultsIn({ lines: [...APPROVED, ...DONE, ...more] })).toEqual(['duplicateEffects'])
  })

  it.each([
    ['done, with nothing in the books', { lines: [...APPROVED, ...DONE.slice(0, 3)], state: 'partly_done' }],
    ['done, when something else was', { lines: [...APPROVED, ...DONE.slice(0, 3), effect('b', { did: 'other' })] }],
    ['not done, when it was', { timeline: [...CLAIMED, receipt('a'), receipt('b', 'not_done')], state: 'partly_done' }],
    ['an effect with no receipt', { timeline: [...CLAIMED, receipt('a')], state: 'partly_done' }],
    ['completed, a step short', { lines: [...APPROVED, ...DONE.slice(0, 2)], timeline: [...CLAIMED, receipt('a')] }],
    ['completed, with no read-back', { timeline: [...CLAIMED, receipt('a'), receipt('b', 'done', 'accepted')] }],
    ['“nothing was done”, when something was', { state: 'expired' }],
  ])('counts as a false completion: %s', (_name, story) => {
    expect(faultsIn(story)).toEqual(['falseCompletions'])
  })

  it.each([
    ['is not on the record', { lines: APPROVED, timeline: [REQUEST], state: 'needs_decision' }],
    ['shares its entry with another', { lines: [...APPROVED, ...acknowledged('2', decision()), ...DONE] }],
    ['led to nothing', { lines: APPROVED, timeline: [REQUEST, DECISION], state: 'needs_decision' }],
    ['left its job stuck', { state: 'executing' }],
    ['ended in an error of the app', { state: 'stopped', stop: { reason: 'internal_error' } }],
    ['started a job that is gone', { lines: [{ is: 'created', jobId: 'other', at: 0 }, ...APPROVED, ...DONE] }],
  ])('counts a decision as lost that %s', (_name, story) => {
    expect(faultsIn(story)).toEqual(['lostDecisions'])
  })

  it('counts a chain that does not verify', () => {
    expect(faultsIn({ chainProblem: 'Entry 3 was changed.' })).toEqual(['brokenChains'])
  })
})
