import type { ReactNode } from 'react'
import type { Figures, Id, Report } from '../../../../schemas/types.generated.ts'
import type { JobView } from '../../../../schemas/views.ts'
import { NO_FIGURES } from '../../../../schemas/wording.ts'
import { Details } from '../../ui/Disclosure.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { AgentWords, Text, TextList } from '../../ui/Text.tsx'
import { SourceLink } from '../evidence/SourceLink.tsx'
import { Panel } from './Panel.tsx'

function Working({ view, evidenceId, figures }: { view: JobView; evidenceId: Id; figures: Figures }): ReactNode {
  return (
    <ul className="worked-out" aria-label="Worked out by the app">
      {[figures.summary, ...figures.notes].map((text, index) => (
        <li key={`about-${index}`} className="about">
          <Text>{text}</Text>
        </li>
      ))}
      {figures.lines.map(({ text, passageId }, index) => (
        <li key={index}>
          <Text>{text}</Text>
          <SourceLink view={view} source={{ evidenceId, passageId }}>
            Source
          </SourceLink>
        </li>
      ))}
    </ul>
  )
}

/** The report of a job that only read. */
export function Answer({ view, report }: { view: JobView; report: Report }): ReactNode {
  const { workings = [], doubts = [] } = report.answer ?? {}
  const cautions = workings.length > 0 ? doubts : [NO_FIGURES, ...doubts]
  return (
    <Panel name="Report" state={report.outcome} headline={report.headline}>
      {view.closingWords && <AgentWords label="The agent’s answer">{view.closingWords}</AgentWords>}
      {cautions.length > 0 && (
        <Notice tone="caution">
          <TextList items={cautions} />
        </Notice>
      )}
      {workings.length > 0 && (
        <div className="stack tight">
          <h3 className="eyebrow">Worked out by the app</h3>
          {workings.map((working) => (
            <Working key={working.evidenceId} view={view} {...working} />
          ))}
        </div>
      )}
      <Details record={report} />
    </Panel>
  )
}
