// What the reads of a statement have in common.
import type { JsonObject, Passage } from '../../../../../schemas/types.generated.ts'
import { formatDate } from '../../../../../schemas/values.ts'
import type { Finding } from '../../../domain/connection.ts'
import { clip, oneLine } from '../../../domain/text.ts'
import { placesNamed } from '../excerpt.ts'
import { figure, NO_CURRENCY } from '../figures.ts'
import type { Entry, Statement } from './entries.ts'

const ROWS_IN_PASSAGE = 60
const LINES_FOR_PERSON = 50
const MOST_UNREAD = 20

export function periodOf({ entries }: Statement): string {
  return [entries[0], entries.at(-1)].map((entry) => formatDate(entry?.date ?? '')).join(' to ')
}

/** A figure, above the rows that it comes from. */
export function passageOf(id: string, line: string, entries: Entry[]): Passage {
  const rows = entries
    .slice(0, ROWS_IN_PASSAGE)
    .map(
      ({ file, row, unit, date, payee, minor, currency }) =>
        `${oneLine(file)}, ${unit} ${row}: ${formatDate(date)} · ${payee} · ${figure(minor, currency)}`,
    )
  const more = entries.length > rows.length ? [`And ${entries.length - rows.length} more.`] : []
  const places = [...Map.groupBy(entries, ({ file }) => file).values()].map((some) =>
    placesNamed(
      some[0]?.unit ?? 'row',
      some.map(({ row }) => row),
    ),
  )
  return {
    id,
    text: clip([line, ...rows, ...more].join('\n'), 20_000),
    ...(places.length > 0 && { place: clip(places.join('; '), 200) }),
  }
}

function reasonsOf({ unread }: Statement, most: number): string[] {
  return unread.slice(0, most).map(({ file, row, reason }) => `${clip(oneLine(file), 100)}, row ${row}: ${reason}`)
}

export function warningsOf(statement: Statement): string[] {
  return [...statement.notes, ...reasonsOf(statement, MOST_UNREAD)].slice(0, 100).map((warning) => clip(warning, 1000))
}

/** The first line of a passage is its figure. */
const lineOf = ({ text }: Passage): string => text.split('\n', 1).join()

export function findingOf(statement: Statement, summary: string, passages: Passage[], more: JsonObject = {}): Finding {
  const { entries, notes, unread } = statement
  const lines = passages.map(lineOf)
  const warnings = warningsOf(statement)
  const rest =
    lines.length > LINES_FOR_PERSON
      ? [`These are the first ${LINES_FOR_PERSON} of ${lines.length}. All are in the timeline.`]
      : []
  const unreadRows =
    unread.length > 0 ? [{ id: 'unread', text: clip(reasonsOf(statement, 500).join('\n'), 20_000) }] : []
  return {
    source: clip(oneLine([...new Set(entries.map(({ file }) => file))].join(', ')), 500),
    summary: clip(summary, 1000),
    passages: [...passages, ...unreadRows],
    warnings,
    figures: {
      summary: clip(summary, 1000),
      notes: [...notes.slice(0, 99), ...rest].map((note) => clip(note, 1000)),
      lines: passages
        .slice(0, LINES_FOR_PERSON)
        .map((passage) => ({ text: clip(lineOf(passage), 1000), passageId: passage.id })),
    },
    shown: {
      summary,
      lines,
      ...more,
      // A sign that the model added would have no source, and cost a call to correct.
      ...(entries.some(({ currency }) => currency === NO_CURRENCY) && {
        currency: 'Not named. Add no sign to bare amounts.',
      }),
      ...(warnings.length > 0 && { warnings }),
    },
  }
}
