import './history.css'
import { ChartColumn } from 'lucide-react'
import type { ReactNode } from 'react'
import type { HistoryFigures, HistorySummary } from '../../../../schemas/history-views.ts'
import type { Money, Outcome, Verb } from '../../../../schemas/types.generated.ts'
import { formatDate, formatMoney, minorDigits } from '../../../../schemas/values.ts'
import { STATE_WORDS } from '../../../../schemas/wording.ts'
import { useSummary } from '../../data/history.ts'
import { BarChart } from '../../ui/BarChart.tsx'
import { ColumnChart } from '../../ui/ColumnChart.tsx'
import { Failed, Loading } from '../../ui/Placeholder.tsx'
import { STATE_LOOKS } from '../../ui/state-looks.ts'
import { count } from '../../ui/wording.ts'
import { minutes } from '../attention/durations.ts'
import { HistoryHead } from './HistoryHead.tsx'
import { Nothing } from './Nothing.tsx'

const VERB_WORDS: Record<Verb, string> = {
  approve: 'Approved',
  edit: 'Edited',
  send_back: 'Sent back',
  answer: 'Answered',
  settle: 'Settled',
  allow: 'Held text, a read or a cap',
  reject: 'Rejected',
}

const sum = (counts: Record<string, number>): number => Object.values(counts).reduce((all, each) => all + each, 0)

/** "$139", "$1.2K". */
function roughMoney({ minor, currency }: Money): string {
  return (minor / 10 ** minorDigits(currency)).toLocaleString('en-US', {
    style: 'currency',
    currency,
    notation: 'compact',
  })
}

function Chart({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="panel stack tight" aria-label={title}>
      <h2 className="eyebrow">{title}</h2>
      {children}
    </section>
  )
}

interface MonthlyProps extends Pick<HistorySummary, 'months'> {
  title: string
  valueOf: (figures: HistoryFigures) => number
  write: (value: number) => string
  /** For above a column, where there is little room. */
  writeShort: (value: number) => string
}

function Monthly({ title, months, valueOf, write, writeShort }: MonthlyProps): ReactNode {
  const columns = months.map((figures) => {
    const value = valueOf(figures)
    const month = formatDate(`${figures.month}-01`).replace('1 ', '')
    return { label: month.slice(0, 3), value, shown: writeShort(value), cells: [month, write(value)] }
  })
  const most = Math.max(...columns.map(({ value }) => value))
  const summary = `${title}, in each of the last ${columns.length} months. This month ${write(columns.at(-1)?.value ?? 0)}, at most ${write(most)}.`
  return (
    <Chart title={title}>
      <ColumnChart summary={summary} headings={['Month', title]} columns={columns} />
    </Chart>
  )
}

function Figures({ total, months }: HistorySummary): ReactNode {
  const decisions = Object.entries(total.decisions) as [Verb, number][]
  const outcomes = Object.entries(total.outcomes) as [Outcome, number][]
  const figures = {
    'Decisions made': sum(total.decisions).toLocaleString('en-US'),
    'Money committed': total.committed.map(formatMoney).join(' + ') || 'None',
    'Saved, an estimate': minutes(total.minutesSaved),
  }
  return (
    <>
      <dl className="figures">
        {Object.entries(figures).map(([name, figure]) => (
          <div key={name} className="panel">
            <dt>{name}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      <div className="chart-pair">
        <Chart title="Decisions">
          <BarChart bars={decisions.map(([verb, value]) => ({ label: VERB_WORDS[verb], value }))} />
        </Chart>
        <Chart title="Outcomes">
          <BarChart
            bars={outcomes.map(([state, value]) => ({
              label: STATE_WORDS[state],
              value,
              tone: STATE_LOOKS[state].tone,
            }))}
          />
        </Chart>
      </div>
      {total.committed.map(({ currency }) => (
        <Monthly
          key={currency}
          title={`Money committed (${currency})`}
          months={months}
          valueOf={({ committed }) => committed.find((money) => money.currency === currency)?.minor ?? 0}
          write={(minor) => formatMoney({ minor, currency })}
          writeShort={(minor) => roughMoney({ minor, currency })}
        />
      ))}
      <Monthly
        title="Minutes saved (an estimate)"
        months={months}
        valueOf={({ minutesSaved }) => minutesSaved}
        write={minutes}
        writeShort={(value) => String(value < 1 ? value : Math.round(value))}
      />
    </>
  )
}

function Body(): ReactNode {
  const { data, error, refetch } = useSummary()
  if (error) return <Failed title="The summary could not be loaded" error={error} onRetry={() => void refetch()} />
  if (!data) return <Loading what="the summary" />
  const practice = data.practiceJobs > 0 && (
    <p className="hint">Not counted: {count(data.practiceJobs, 'practice job')}.</p>
  )
  if (sum(data.total.decisions) + sum(data.total.outcomes) === 0)
    return (
      <Nothing icon={ChartColumn} title="Nothing to sum up yet">
        <p>Decisions, outcomes, money committed and time saved are charted here as real jobs go by.</p>
        {practice}
      </Nothing>
    )
  return (
    <>
      <Figures {...data} />
      {practice}
    </>
  )
}

export function Summary(): ReactNode {
  return (
    <div className="page totals">
      <HistoryHead current="summary" />
      <Body />
    </div>
  )
}
