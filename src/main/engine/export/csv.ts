// One row for each action of an approved option, and one for a job that has none.
import type * as T from '../../../../schemas/types.generated.ts'
import { minorDigits, wallClock } from '../../../../schemas/values.ts'
import { answerLines, FATE_WORDS, PROOF_WORDS, STATE_WORDS } from '../../../../schemas/wording.ts'
import { mayHaveHappened } from '../../domain/history.ts'
import { countedOnce } from '../../domain/spending.ts'
import { clip, oneLine } from '../../domain/text.ts'
import type { ExportedJob, Source } from './source.ts'

// prettier-ignore
const COLUMNS = [
  'Job', 'Started', 'Title', 'State', 'Practice', 'Action', 'Kind', 'Details', 'Result', 'Proof', 'Price', 'Committed',
  'Currency', 'Approved', 'Approved by', 'Through', 'Note', 'Time zone', 'Decision', 'Request digest', 'Receipt',
] as const

type Row = Partial<Record<(typeof COLUMNS)[number], string>>

/** Under Excel's limit of 32,767. */
const LONGEST_CELL = 30_000

/** Where lists are split at semicolons, a spreadsheet starts a cell after each one, quoted or not. */
const FORMULA = /(^|;)(?=[ "]*[=+\-@＝＋－＠])/g

function line(cells: readonly string[]): string {
  const safe = cells.map((text) => clip(oneLine(text), LONGEST_CELL).replaceAll(FORMULA, "$1'"))
  return `${safe.map((text) => (/[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text)).join(',')}\r\n`
}

function amountOf({ minor, currency }: T.Money): string {
  const digits = minorDigits(currency)
  return (minor / 10 ** digits).toFixed(digits)
}

function rowsOf({ part, history }: ExportedJob, { zone }: Source): Row[] {
  const time = (instant: T.Instant): string => {
    const clock = wallClock(instant, zone)
    return `${clock.date} ${clock.time}`
  }
  const job: Row = {
    Job: part.id,
    Started: time(part.createdAt),
    Title: part.title,
    State: part.erased ? 'Erased' : STATE_WORDS[part.state],
    Practice: part.practice ? 'yes' : 'no',
    'Time zone': zone,
  }
  const committed = new Set(countedOnce(history.effects).map(({ key }) => key))
  const rows = history.rounds.flatMap(({ decision, fates }) =>
    fates.map((each): Row => {
      const { action, fate, receipt } = each
      const { cost } = action
      return {
        ...job,
        Action: action.description.sentence,
        Kind: action.kind,
        Details: action.description.fields.map(({ label, value }) => `${label}: ${value}`).join(' | '),
        Result: FATE_WORDS[fate],
        Proof: receipt?.proof ? PROOF_WORDS[receipt.proof] : '',
        ...(cost && { Price: amountOf(cost), Currency: cost.currency }),
        ...(cost && mayHaveHappened(each) && committed.has(action.key) && { Committed: amountOf(cost) }),
        ...(fate !== 'left_out' && {
          Approved: time(decision.at),
          'Approved by': decision.by.who,
          Through: decision.by.channel,
        }),
        Note: receipt?.note ?? '',
        Decision: decision.id,
        'Request digest': decision.requestDigest,
        Receipt: receipt?.id ?? '',
      }
    }),
  )
  if (rows.length > 0) return rows
  const report = history.last('report')
  return [{ ...job, Details: report ? answerLines(report).join(' | ') : '', Note: part.headline }]
}

export async function* csv(source: Source): AsyncGenerator<string> {
  // Without the byte order mark, Excel reads UTF-8 as the machine's own code page.
  yield `\ufeff${line(COLUMNS)}`
  for await (const job of source.jobs()) {
    const rows: Row[] = 'problem' in job ? [{ Job: job.id, State: 'ALTERED', Note: job.problem }] : rowsOf(job, source)
    for (const row of rows) yield line(COLUMNS.map((column) => row[column] ?? ''))
  }
}
