// What a benchmark reports, and how it is printed: as Markdown, which docs/performance.md takes as it is.

export interface Figure {
  what: string
  value: number
  unit: '×' | 'ms' | 'MB' | ''
  /** The most that it may be. */
  goal?: number
  detail?: string
}

export interface Row {
  title: string
  figures: Figure[]
}

export interface Setting {
  isQuick: boolean
  /** Holds the long histories, which are slow to build. */
  kept: string
  /** A new folder, removed at the end of the run. */
  newFolder: () => string
}

export function amount(value: number, unit: Figure['unit'] = ''): string {
  const maximumFractionDigits = value < 10 ? 2 : value < 100 ? 1 : 0
  return `${value.toLocaleString('en-US', { maximumFractionDigits })} ${unit}`.trim()
}

export function ratio(what: string, [ours = NaN, other = NaN]: number[], unit: Figure['unit'], goal?: number): Figure {
  return { what, value: ours / other, unit: '×', goal, detail: `${amount(ours, unit)} against ${amount(other, unit)}` }
}

const meets = ({ value, goal = Infinity }: Figure): boolean => value <= goal

/** Null for a row without a goal. */
export function holds({ figures }: Row): boolean | null {
  return figures.some(({ goal }) => goal !== undefined) ? figures.every(meets) : null
}

function cells(figure: Figure): string[] {
  const { value, unit, goal } = figure
  return [amount(value, unit), ...(goal === undefined ? ['', ''] : [amount(goal, unit), meets(figure) ? 'yes' : 'NO'])]
}

function table(lines: string[][]): string {
  const columns = lines[0]!.map((_, column) => column).filter((column) => lines.slice(1).some((line) => line[column]))
  const widths = columns.map((column) => Math.max(3, ...lines.map((line) => line[column]!.length)))
  const [head, ...body] = lines.map((line) => columns.map((column, at) => line[column]!.padEnd(widths[at]!)))
  return [head!, widths.map((width) => '-'.repeat(width)), ...body].map((line) => `| ${line.join(' | ')} |`).join('\n')
}

export function details({ title, figures }: Row): string {
  const lines = figures.map((figure) => [figure.what, ...cells(figure), figure.detail ?? ''])
  return `### ${title}\n\n${table([['What', 'Measured', 'Goal', 'Holds', 'Detail'], ...lines])}\n`
}

/** Each row is shown by the figure that misses its goal by most or, if none does, by its first. */
export function summary(rows: Row[], failures: Record<string, string>): string {
  const measured = rows
    .filter((row) => holds(row) !== null)
    .map(({ title, figures }) => {
      const missed = figures
        .filter((figure) => !meets(figure))
        .toSorted((a, b) => b.value / b.goal! - a.value / a.goal!)
      const shown = missed[0] ?? figures[0]!
      return [title, ...cells(shown), shown.what]
    })
  const failed = Object.entries(failures).map(([name, why]) => [name, 'not measured', '', 'NO', why])
  const lines = [...measured, ...failed]
  return lines.length > 0 ? table([['Row', 'Measured', 'Goal', 'Holds', 'Of'], ...lines]) : ''
}

/** Puts the largest first, where all of a row's figures have one goal. */
export function worstFirst(figures: Figure[]): Figure[] {
  return figures.toSorted((a, b) => b.value - a.value)
}
