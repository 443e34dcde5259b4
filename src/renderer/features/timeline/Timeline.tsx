import './timeline.css'
import { type ReactNode, useId } from 'react'
import type { JobView } from '../../../../schemas/views.ts'
import { recordsOf } from '../../data/timeline.ts'
import { Details, Disclosure } from '../../ui/Disclosure.tsx'
import { Text, TextList } from '../../ui/Text.tsx'
import { count, day, fullTime, timeOfDay } from '../../ui/wording.ts'
import { isQuiet } from './advice-step.ts'
import { signInInWords } from './decision-words.ts'
import { groundsOf } from './grounds.ts'
import { QuietAdvice } from './QuietAdvice.tsx'
import { Grounds, stepId } from './StepLink.tsx'
import { type ShownEntry, stepOf } from './steps.tsx'

function Row({ view, entry, startsDay }: { view: JobView; entry: ShownEntry; startsDay: boolean }): ReactNode {
  const { icon: Icon, tone = 'neutral', title, text, notTaken = [], by, more } = stepOf(view, entry)
  return (
    <li id={stepId(entry.seq)} tabIndex={-1} className="timeline-row" data-kind={entry.kind}>
      <span className="emblem" data-tone={tone}>
        <Icon />
      </span>
      <div className="timeline-step">
        <p className="timeline-title">
          <Text>{title}</Text>
          <time dateTime={entry.at}>{startsDay ? fullTime(entry.at) : timeOfDay(entry.at)}</time>
        </p>
        {text && (
          <p className="muted">
            <Text>{text}</Text>
          </p>
        )}
        {notTaken.length > 0 && (
          <div className="not-taken">
            <strong>Not taken</strong>
            <TextList items={notTaken} />
          </div>
        )}
        {by && (
          <p className="hint">
            <Text>{signInInWords(by)}</Text>
          </p>
        )}
        <Grounds grounds={groundsOf(view, entry)} />
        {more && <Disclosure summary={more.name}>{more.content}</Disclosure>}
      </div>
    </li>
  )
}

function ModelCalls({ view }: { view: JobView }): ReactNode {
  const { calls, tokens } = view.usage
  if (calls === 0) return null
  const lines = recordsOf(view, 'model_call').map(
    ({ model, inputTokens, outputTokens }) => `${model}: ${count(inputTokens, 'token')} in, ${outputTokens} out`,
  )
  const summary = view.plannedByRules
    ? `${count(calls, 'turn')} of the practice planner`
    : `${count(calls, 'model call')}, ${count(tokens, 'token')}`
  return (
    <Disclosure summary={summary}>
      <TextList items={lines} />
    </Disclosure>
  )
}

export function Timeline({ view, children }: { view: JobView; children?: ReactNode }): ReactNode {
  const id = useId()
  const entries = view.timeline
    .filter((entry) => entry.kind !== 'model_call')
    .filter((entry) => entry.kind !== 'advice' || !isQuiet(entry.body))
  return (
    <section className="timeline stack" aria-labelledby={id}>
      <h2 id={id} className="eyebrow">
        Timeline
      </h2>
      <ol>
        {entries.map((entry, index) => {
          const before = entries[index - 1]
          return (
            <Row key={entry.seq} view={view} entry={entry} startsDay={!before || day(before.at) !== day(entry.at)} />
          )
        })}
      </ol>
      <div className="stack tight">
        {children}
        <QuietAdvice view={view} />
        <ModelCalls view={view} />
        <Details record={{ jobId: view.job.id, entries: view.timeline }} />
      </div>
    </section>
  )
}
