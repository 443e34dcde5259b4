import './history.css'
import { type ReactNode, useEffect, useRef } from 'react'
import type { HistoryRow as Row } from '../../../../schemas/history-views.ts'
import type { Id } from '../../../../schemas/types.generated.ts'
import { formatMoney } from '../../../../schemas/values.ts'
import type { JobSummary } from '../../../../schemas/views.ts'
import type { Route } from '../../data/route.ts'
import { JobBadges } from '../../ui/Badge.tsx'
import { RouteLink } from '../../ui/RouteLink.tsx'
import { Text, withoutBidiControls } from '../../ui/Text.tsx'
import { day } from '../../ui/wording.ts'

/** Forgotten once it is used, so that a row which a later search brings back leaves the focus in the field. */
let lastOpened: Id | null = null

function remember(jobId: Id | null): void {
  lastOpened = jobId
}

function Snippet({ pieces }: { pieces: NonNullable<Row['snippet']> }): ReactNode {
  return (
    <span className="snippet">
      <bdi>
        {pieces.map(({ text, isMatch }, index) =>
          isMatch ? <mark key={index}>{withoutBidiControls(text)}</mark> : withoutBidiControls(text),
        )}
      </bdi>
    </span>
  )
}

/** On coming back from its job it takes the focus, which also scrolls the list to where it was. */
export function HistoryRow({ job, to }: { job: JobSummary & Partial<Row>; to: Route }): ReactNode {
  const link = useRef<HTMLAnchorElement>(null)
  useEffect(() => {
    if (lastOpened !== job.id) return
    remember(null)
    // After the page's heading has taken it.
    if (document.activeElement?.tagName !== 'INPUT') requestAnimationFrame(() => link.current?.focus())
  }, [job.id])
  return (
    <li>
      <RouteLink ref={link} className="link-row history-row" to={to} onFollow={() => remember(job.id)}>
        <span className="history-row-line">
          <strong>
            <Text>{job.title}</Text>
          </strong>
          {job.committed && <b>{formatMoney(job.committed)}</b>}
        </span>
        <span className="muted">
          <Text>{job.headline}</Text>
        </span>
        {job.snippet && <Snippet pieces={job.snippet} />}
        <span className="history-row-meta">
          <JobBadges job={job} />
          <time dateTime={job.createdAt}>{day(job.createdAt)}</time>
        </span>
      </RouteLink>
    </li>
  )
}
