import type { ReactNode } from 'react'
import type * as T from '../../../../schemas/types.generated.ts'
import type { JobView } from '../../../../schemas/views.ts'
import { PROOF_WORDS } from '../../../../schemas/wording.ts'
import { recordsOf } from '../../data/timeline.ts'
import { Details, Disclosure } from '../../ui/Disclosure.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { AgentWords } from '../../ui/Text.tsx'
import { LONG_LIST } from '../card/Batch.tsx'
import { ActionFate } from '../receipts/ActionFate.tsx'
import { Answer } from './Answer.tsx'
import { Panel } from './Panel.tsx'
import { Retry } from './Retry.tsx'

/** For the outcomes that could be taken for "done". */
const CAVEATS: Partial<Record<T.Outcome, string>> = {
  submitted: 'A server took it in. That is no proof that anyone has read it or agreed to it.',
  handed_off: 'The app has not done this, and has seen no confirmation. What you need is below.',
  done_differently:
    'You have not approved the difference, and the app will do no more. Take it up with them if it matters.',
}

const ONLY_REPORTED = 'The server says that it did this. The app has not seen the result.'

/** The latest decision is what the job came to, so its actions come first. */
function byDecision({ actions }: T.Report): T.Report['actions'][] {
  const decisionIds = [...new Set(actions.map(({ decisionId }) => decisionId))].toReversed()
  return decisionIds.map((id) => actions.filter(({ decisionId }) => decisionId === id))
}

type RoundProps = { view: JobView; report: T.Report; actions: T.Report['actions'] }

function Fates({ view, report, actions }: RoundProps): ReactNode {
  const receipts = recordsOf(view, 'receipt')
  const isAlone = report.actions.length === 1
  return (
    <ul className="fates">
      {actions.map(({ key, sentence, fate, proof, receiptId }) => (
        <li key={key}>
          <ActionFate
            view={view}
            sentence={isAlone && report.headline.includes(sentence) ? null : sentence}
            fate={fate}
            proof={proof}
            receipt={receipts.find(({ id }) => id === receiptId)}
            brief={!isAlone}
          />
        </li>
      ))}
    </ul>
  )
}

/** In a long list, what went as approved is folded away, so that the one that did not is seen. */
function Round(props: RoundProps): ReactNode {
  const { actions } = props
  const done = actions.filter(({ fate }) => fate === 'done')
  if (done.length <= LONG_LIST) return <Fates {...props} />
  const proofs = [...new Set(done.flatMap(({ proof }) => (proof ? PROOF_WORDS[proof] : [])))]
  return (
    <>
      {done.length < actions.length && <Fates {...props} actions={actions.filter(({ fate }) => fate !== 'done')} />}
      <div className="folded-fates stack tight">
        <strong>
          {done.length} of {actions.length}: {proofs.join('; or ')}
        </strong>
        <Disclosure summary="Each of them">
          <Fates {...props} actions={done} />
        </Disclosure>
      </div>
    </>
  )
}

export function Report(props: { view: JobView; report: T.Report; onRetried: () => void }): ReactNode {
  const { view, report, onRetried } = props
  if (report.outcome === 'answered') return <Answer view={view} report={report} />
  const isReported = report.outcome === 'submitted' && report.actions.some(({ proof }) => proof === 'reported')
  const caveat = isReported ? ONLY_REPORTED : CAVEATS[report.outcome]
  const isAlone = report.actions.length === 1
  // A lone hand-off is set out in full under the report.
  const rounds = isAlone && report.outcome === 'handed_off' ? [] : byDecision(report)
  return (
    <Panel name="Report" state={report.outcome} headline={report.headline}>
      {caveat && <Notice tone={report.outcome === 'done_differently' ? 'caution' : 'neutral'}>{caveat}</Notice>}
      {rounds.map((actions, round) => (
        <div key={round} className="stack tight">
          {round === 1 && <h3 className="eyebrow">Earlier in this job</h3>}
          <Round view={view} report={report} actions={actions} />
        </div>
      ))}
      {view.closingWords && <AgentWords>{view.closingWords}</AgentWords>}
      <Retry view={view} onRetried={onRetried} />
      <Details record={report} />
    </Panel>
  )
}
