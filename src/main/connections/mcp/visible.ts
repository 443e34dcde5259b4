const UNSEEN = /(?![\n\t ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800⟨]/gu
const SPACES: Record<string, string> = { ' ': '⟨space⟩', '\t': '⟨tab⟩', '\n': '⟨line break⟩' }

/** Text with nothing in it that the eye would miss. Only the app writes ⟨, so no text can pass for such a mark. */
export function visible(text: string): string {
  const marked = text.replaceAll(
    UNSEEN,
    (sign) => `⟨U+${sign.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}⟩`,
  )
  const core = marked.trim()
  const start = marked.indexOf(core)
  return `${spelt(marked.slice(0, start))}${core}${spelt(marked.slice(start + core.length))}`
}

function spelt(spaces: string): string {
  return spaces.replaceAll(/\s/g, (space) => SPACES[space] ?? space)
}

export function visibleLine(text: string): string {
  return visible(text).replaceAll(/[\n\t]| {2,}/g, spelt)
}
