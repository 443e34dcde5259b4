// The part of a mail that its sender wrote.

const LONGEST_READ = 100_000
const QUOTED = /^\s*>/
const OPENS_ATTRIBUTION = /^(on|am|le|el|il|op|em|den) .*\d/i
const ENDS_ATTRIBUTION = /\b(wrote|schrieb|a écrit|escribió|ha scritto|schreef|escreveu|skrev)(\s.{0,200})?:$/i
const DIVIDER =
  /^(-{2,} ?(original message|forwarded message|ursprüngliche nachricht|message d.origine|mensaje original)|begin forwarded message:)/i
const FROM_LINE = /^\*?(from|von|de|da|van) ?:/i
const SENT_LINE = /^\*?(sent|date|gesendet|datum|envoyé|enviado( el)?|inviato|verzonden) ?:/i

/** How many lines "On Tuesday, Ann wrote:" takes up here, as it is often wrapped. */
function attributionAt(lines: string[], index: number): number {
  const [line = '', next = ''] = lines.slice(index, index + 2).map((each) => each.slice(0, 400))
  if (ENDS_ATTRIBUTION.test(line) && (OPENS_ATTRIBUTION.test(line) || line.includes('@'))) return 1
  const isWrapped = OPENS_ATTRIBUTION.test(line) && !OPENS_ATTRIBUTION.test(next) && !QUOTED.test(next)
  return isWrapped && ENDS_ATTRIBUTION.test(next) ? 2 : 0
}

/** A price that is only quoted back from our own mail confirms nothing. Answers between quoted lines are kept. */
export function ownWords(text: string): string {
  const lines = text
    .slice(0, LONGEST_READ)
    .split('\n')
    .map((line) => line.trim())
  const own: string[] = []
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? ''
    if (QUOTED.test(line)) continue
    if (DIVIDER.test(line)) break
    if (FROM_LINE.test(line) && lines.slice(index + 1, index + 4).some((next) => SENT_LINE.test(next))) break
    const attribution = attributionAt(lines, index)
    if (attribution === 0) own.push(line)
    // With no quotation marks there is no telling where the quoted mail ends.
    else if (!QUOTED.test(lines.slice(index + attribution).find(Boolean) ?? '')) break
    else index += attribution - 1
  }
  return own.join('\n').trim()
}
