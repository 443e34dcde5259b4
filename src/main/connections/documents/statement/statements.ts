// Several statements as one: of one account month by month, with or without overlap, or of several accounts.
import type { CalendarDate } from '../../../../../schemas/types.generated.ts'
import { Refusal } from '../../../domain/refusal.ts'
import { clip, oneLine, quote } from '../../../domain/text.ts'
import { plainText } from '../../plain-text.ts'
import { placesNamed } from '../excerpt.ts'
import { isPdf } from '../kinds.ts'
import { rowsOf } from '../rows.ts'
import { byDate, type Entry, type Statement, type StatementFile, statementIn, type Told } from './entries.ts'
import { isHeader } from './headings.ts'

export interface Statements extends Statement {
  /** For each file, the last day that is known of its account. */
  ends: Map<string, CalendarDate>
}

type Export = { id: string; entries: Entry[]; first: CalendarDate; last: CalendarDate }

const identity = ({ date, minor, currency, payee, details }: Entry): string =>
  [date, minor, currency, payee, details].join('\n')

async function readStatement(file: StatementFile, told: Told): Promise<Statement> {
  if (isPdf(file.bytes)) return (await import('./printed.ts')).printedStatement(file, told)
  const { text, notes } = plainText(file.bytes)
  // Full-width digits and the narrow spaces between thousands become plain ones.
  const statement = statementIn(file.id, await rowsOf(text.normalize('NFKC'), isHeader), told)
  return { ...statement, notes: [...statement.notes, ...notes] }
}

/** What `later` repeats of `earlier`. Null if they differ on the days that both cover, as two accounts do. */
function repeatsOf(earlier: Export, later: Export): Entry[] | null {
  const within = ({ entries }: Export, { first, last }: Export): Entry[] =>
    entries.filter(({ date }) => date >= first && date <= last)
  const [theirs, ours] = [within(earlier, later), within(later, earlier)]
  const known = Map.groupBy(theirs, identity)
  const repeats = ours.filter((entry) => known.get(identity(entry))?.pop())
  if (repeats.length * 2 > Math.min(theirs.length, ours.length)) return repeats
  // A card's months are cut by the day of booking, so the days of purchase overlap a little.
  const mostlyWithin = theirs.length * 2 > earlier.entries.length || ours.length * 2 > later.entries.length
  return mostlyWithin ? null : []
}

/** Oldest first. What two exports of one account both hold is counted once. */
export async function readStatements(files: StatementFile[], told: Told): Promise<Statements> {
  const all: Statements = { entries: [], notes: [], unread: [], ends: new Map() }
  const exports: Export[] = []
  const extend = ({ id }: Export, { last }: Export): void => {
    if (last > (all.ends.get(id) ?? '')) all.ends.set(id, last)
  }
  for (const file of files) {
    const { entries, notes, unread } = await readStatement(file, told).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error
      throw new Refusal('invalid_input', `${quote(file.id)} can't be summed as a statement. ${error.message}`)
    })
    entries.sort(byDate)
    const later = { id: file.id, entries, first: entries[0]?.date ?? '', last: entries.at(-1)?.date ?? '' }
    extend(later, later)
    const repeated = new Set<Entry>()
    for (const earlier of exports) {
      const repeats = repeatsOf(earlier, later)
      if (!repeats) continue
      for (const entry of repeats) repeated.add(entry)
      extend(earlier, later)
      extend(later, earlier)
    }
    exports.push(later)
    const rows = [...repeated].map(({ row }) => row).toSorted((one, other) => one - other)
    if (rows.length > 0)
      notes.push(`Counted once, as another file has the same: ${placesNamed(entries[0]?.unit ?? 'row', rows)}.`)
    all.entries = all.entries.concat(entries.filter((entry) => !repeated.has(entry)))
    all.unread = all.unread.concat(unread)
    all.notes.push(...notes.map((note) => `${clip(oneLine(file.id), 100)}: ${note}`))
  }
  all.entries.sort(byDate)
  return all
}
