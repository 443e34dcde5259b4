import type { ReactNode } from 'react'
import type { Id } from '../../../../schemas/types.generated.ts'
import type { JobView } from '../../../../schemas/views.ts'
import { useConversation } from '../../data/history.ts'
import { Disclosure } from '../../ui/Disclosure.tsx'
import { Refusal } from '../../ui/Notice.tsx'
import { Loading } from '../../ui/Placeholder.tsx'
import { AgentWords, Text, TextList } from '../../ui/Text.tsx'
import { count } from '../../ui/wording.ts'

const SHORT = 600

function Sent({ text }: { text: string }): ReactNode {
  const record = (part: string): ReactNode => (
    <pre className="record">
      <Text>{part}</Text>
    </pre>
  )
  return (
    <div className="stack tight">
      <p className="eyebrow">The app sent</p>
      {record(text.length > SHORT ? `${text.slice(0, SHORT)}…` : text)}
      {text.length > SHORT && (
        <Disclosure summary={`All ${count(text.length, 'character')}`}>{record(text)}</Disclosure>
      )}
    </div>
  )
}

function Messages({ jobId }: { jobId: Id }): ReactNode {
  const { data, error } = useConversation(jobId)
  if (error) return <Refusal error={error} />
  if (!data) return <Loading what="the conversation" />
  return (
    <>
      <TextList
        items={data.models.map(({ model, sentTo, calls }) => `${count(calls, 'call')} to ${model} (${sentTo})`)}
      />
      {data.messages.length === 0 && <p className="muted">No message is kept for this job.</p>}
      <ol className="stack conversation" aria-label="Messages">
        {data.messages.map(({ from, text }, index) => (
          <li key={index}>
            {from === 'app' ? <Sent text={text} /> : <AgentWords label="The model answered">{text}</AgentWords>}
          </li>
        ))}
      </ol>
    </>
  )
}

/** Asked for only once it is unfolded. */
export function Conversation({ view: { job, usage, plannedByRules } }: { view: JobView }): ReactNode {
  if (job.erased || usage.calls === 0) return null
  return (
    <Disclosure summary="What was sent to the model">
      {plannedByRules ? (
        <p className="muted">Nothing. Simple rules on this computer stood in for the model.</p>
      ) : (
        <Messages jobId={job.id} />
      )}
    </Disclosure>
  )
}
