import type { ReactNode } from 'react'
import type * as T from '../../../../schemas/types.generated.ts'
import type { JobView } from '../../../../schemas/views.ts'
import { recordsOf } from '../../data/timeline.ts'
import { Details } from '../../ui/Disclosure.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { AgentWords, Text, TextList } from '../../ui/Text.tsx'
import { SourceLink } from '../evidence/SourceLink.tsx'
import { Panel } from './Panel.tsx'

const BULLET = '• '

/** Each line of a figure opens the passage that begins with it, which holds the rows or lines behind it. */
function Figures({ view, evidence, lines }: { view: JobView; evidence: T.Evidence; lines: string[] }): ReactNode {
  return (
    <ul className="worked-out" aria-label="Worked out by the app">
      {lines.map((line, index) => {
        const text = line.startsWith(BULLET) ? line.slice(BULLET.length) : null
        const passage = evidence.passages.find((each) => text?.startsWith(each.text.split('\n', 1).join()))
        return (
          <li key={index} className={text === null ? 'about' : undefined}>
            <Text>{text ?? line}</Text>
            {passage && (
              <SourceLink view={view} source={{ evidenceId: evidence.id, passageId: passage.id }}>
                Source
              </SourceLink>
            )}
          </li>
        )
      })}
    </ul>
  )
}

/** The report of a job that only read. Its paragraphs are what code worked out, any doubts, and how it ended. */
export function Answer({ view, report }: { view: JobView; report: T.Report }): ReactNode {
  const paragraphs = report.headline.split('\n\n')
  const ending = paragraphs.pop() ?? ''
  const read = recordsOf(view, 'evidence')
  // The last of them may have been cut short.
  const parts = paragraphs.map((text) => ({
    lines: text.split('\n'),
    evidence: read.findLast(({ figures }) => figures?.startsWith(text.slice(0, -1))),
  }))
  const doubts = parts.flatMap(({ lines, evidence }) => (evidence ? [] : lines))
  return (
    <Panel name="Report" state={report.outcome} headline={ending}>
      {view.closingWords && <AgentWords label="The agent’s answer">{view.closingWords}</AgentWords>}
      {doubts.length > 0 && (
        <Notice tone="caution">
          <TextList items={doubts} />
        </Notice>
      )}
      {parts.some(({ evidence }) => evidence) && (
        <div className="stack tight">
          <h3 className="eyebrow">Worked out by the app</h3>
          {parts.map(
            ({ lines, evidence }, index) =>
              evidence && <Figures key={index} view={view} evidence={evidence} lines={lines} />,
          )}
        </div>
      )}
      <Details record={report} />
    </Panel>
  )
}
