// A request as it is shown, with nothing that decides. The card and the timeline both draw it from here.
import './action-list.css'
import './card.css'
import './options.css'
import { ArrowRight } from 'lucide-react'
import type { ReactNode } from 'react'
import type { DecisionRequest, FrozenAction } from '../../../../schemas/types.generated.ts'
import type { JobView, RequestView } from '../../../../schemas/views.ts'
import { Notice, Warnings } from '../../ui/Notice.tsx'
import { AgentWords, Text } from '../../ui/Text.tsx'
import { HeldText } from '../decider/HeldText.tsx'
import { SourceLink } from '../evidence/SourceLink.tsx'
import { CapReached } from '../usage/CapReached.tsx'
import { Permit, Sequence, SingleAction } from './Actions.tsx'
import { Batch, LONG_LIST } from './Batch.tsx'
import { Options } from './Options.tsx'
import { Unsettled } from './Unsettled.tsx'
import type { Choice } from './use-choice.ts'

const MOST_FACTS = 3

interface Props {
  view: JobView
  request: RequestView
  choice: Choice
}

function Changes({ changes }: NonNullable<DecisionRequest['edited']>): ReactNode {
  return (
    <Notice title="Your edit, checked afresh">
      <ul className="changes">
        {changes.map(({ label, before, after }) => (
          <li key={label}>
            <Text>{`${label}:`}</Text>{' '}
            {before && (
              <>
                <del>
                  <Text>{before}</Text>
                </del>
                <ArrowRight aria-label="becomes" />
              </>
            )}
            <ins>
              <Text>{after || '(removed)'}</Text>
            </ins>
          </li>
        ))}
      </ul>
    </Notice>
  )
}

export function Facts({ view, actions }: { view: JobView; actions: FrozenAction[] }): ReactNode {
  const facts = actions.flatMap((action) => action.facts).slice(0, MOST_FACTS)
  if (facts.length === 0) return null
  return (
    <ul className="facts" aria-label="Facts">
      {facts.map(({ text, source }, index) => (
        <li key={index}>
          <SourceLink view={view} source={source}>
            {text}
          </SourceLink>
        </li>
      ))}
    </ul>
  )
}

function Proposal({ view, request, choice }: Props): ReactNode {
  const { option, actions } = choice
  const [first] = option?.actions ?? []
  if (!option || !first) return null
  const compared = request.options.length > 1
  return (
    <>
      {compared && <Options request={request} choice={choice} />}
      {request.recommendation?.reason && (
        <AgentWords label="The agent recommends">{request.recommendation.reason}</AgentWords>
      )}
      <div className="stack tight">
        {option.actions.length === 1 ? (
          <SingleAction action={first} compared={compared} />
        ) : option.mode === 'batch' ? (
          <Batch view={view} actions={option.actions} choice={choice} closed={request.state !== 'open'} />
        ) : (
          <Sequence actions={option.actions} />
        )}
        {/* The first few facts of a long list would say nothing of the rest, so there each item has its own. */}
        {option.actions.length <= LONG_LIST && <Facts view={view} actions={actions} />}
      </div>
    </>
  )
}

function Subject(props: Props): ReactNode {
  const { kind, question, unsettled, held, permit } = props.request
  switch (kind) {
    case 'act':
      return <Proposal {...props} />
    case 'question':
      return <AgentWords label="The agent asks">{question}</AgentWords>
    case 'settle':
      return unsettled && <Unsettled view={props.view} unsettled={unsettled} />
    case 'release':
      return held && <HeldText view={props.view} held={held} />
    case 'permit':
      return permit && <Permit fields={permit.fields} />
    case 'raise_cap':
      return <CapReached view={props.view} request={props.request} />
  }
}

export function headingOf({ kind, question, unsettled, cap }: DecisionRequest): string {
  switch (kind) {
    case 'act':
    case 'release':
    case 'permit':
      return question
    case 'question':
      return 'The agent has a question'
    case 'settle':
      return unsettled?.source ? 'Does this reply confirm it?' : 'Outcome unknown: did this happen?'
    case 'raise_cap':
      return cap?.of === 'day' ? 'The daily cap on model use is reached' : 'This job’s cap on model use is reached'
  }
}

export function RequestBody(props: Props): ReactNode {
  const { edited, warnings } = props.request
  return (
    <>
      <Warnings warnings={warnings} />
      {edited && <Changes {...edited} />}
      <Subject {...props} />
    </>
  )
}
