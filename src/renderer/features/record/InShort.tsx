import './record.css'
import type { ReactNode } from 'react'
import type { JobView } from '../../../../schemas/views.ts'
import { CHANNEL_WORDS } from '../../../../schemas/wording.ts'
import { entriesOf } from '../../data/timeline.ts'
import { count, shortTime } from '../../ui/wording.ts'
import type { Ground } from '../timeline/grounds.ts'
import { StepLink } from '../timeline/StepLink.tsx'

const MOST_LINKS = 4

function Answer({ term, links, none }: { term: string; links: Ground[]; none?: string }): ReactNode {
  if (links.length === 0 && !none) return null
  return (
    <div>
      <dt>{term}</dt>
      <dd>
        {links.length === 0 && none}
        {links.slice(0, MOST_LINKS).map((link) => (
          <StepLink key={link.seq} {...link} />
        ))}
        {links.length > MOST_LINKS && <span className="hint">and {links.length - MOST_LINKS} more below</span>}
      </dd>
    </div>
  )
}

/** A reviewer's questions about a job that has ended, each answered with the way to its step. */
export function InShort({ view, record }: { view: JobView; record?: ReactNode }): ReactNode {
  if (!view.report || view.job.erased) return null
  // An approval that was undone or that lapsed allowed nothing, so only those that were claimed are named.
  const claimed = new Set(entriesOf(view, 'claim').map(({ body }) => body.decisionId))
  const approvals = entriesOf(view, 'decision')
    .filter(({ body }) => claimed.has(body.id))
    .map(({ seq, at, body: { by } }) => ({ seq, label: `${by.who}, ${CHANNEL_WORDS[by.channel]}, ${shortTime(at)}` }))
  const evidence = entriesOf(view, 'evidence').map(({ seq, body }) => ({
    seq,
    label: `${body.source}: ${body.summary}`,
  }))
  const refused = [
    { entries: entriesOf(view, 'refusal'), noun: 'refused decision' },
    { entries: entriesOf(view, 'correction'), noun: 'corrected agent step' },
  ].flatMap(({ entries: [first, ...rest], noun }) =>
    first ? { seq: first.seq, label: count(rest.length + 1, noun) } : [],
  )
  const isAltered = view.timeline.some(({ kind }) => kind === 'altered')
  const unless = (none: string): string => (isAltered ? 'The altered record can’t say.' : none)
  return (
    <section className="in-short" aria-label="In short">
      <dl className="terms">
        <Answer term="Allowed by" links={approvals} none={unless('No approval was used.')} />
        <Answer term="On the evidence of" links={evidence} none={unless('Nothing was read.')} />
        <Answer term="Refused on the way" links={refused} />
        {record && (
          <div>
            <dt>Has it been altered?</dt>
            <dd>{record}</dd>
          </div>
        )}
      </dl>
    </section>
  )
}
